/** A recorded link in mahimahi's format: each line is a time, in ms, at which 1500 bytes may cross. */
import { InputError } from '../errors.ts';

export const TRACE_SLOT_BYTES = 1500;
/** What one command weighs on a traced link. */
export const COMMAND_BYTES = 100;

/** Over three hours of a link that carries 10 Mbit/s. */
export const MAX_TRACE_TIMES = 10_000_000;

const NO_LENGTH = 'This trace has no length. Give at least one time above 0 ms.';

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const HASH = 35;

/** Blank lines and `#` comments are passed over. The trace repeats from its last time. */
export function parseTrace(text: string, file: string): Float64Array {
  const refuse = (message: string, line?: number): never => {
    throw new InputError([{ file, line, message }]);
  };
  let count = 0;
  forEachEntry(text, (_start, _end, line) => {
    if (++count > MAX_TRACE_TIMES) {
      refuse(`This passes the limit of ${MAX_TRACE_TIMES / 1e6} million times. Cut the trace short: it repeats.`, line);
    }
  });

  if (count === 0) refuse(NO_LENGTH);

  const timesMs = new Float64Array(count);
  let lastMs = 0;
  count = 0;
  forEachEntry(text, (start, end, line) => {
    const entry = text.slice(start, end).trim();
    if (entry === '') return;
    if (!/^\d{1,15}$/.test(entry)) {
      refuse(`"${entry.slice(0, 40)}" is not a time. Give one whole number of ms a line.`, line);
    }
    const timeMs = Number(entry);
    if (timeMs < lastMs) refuse(`${entry} comes after ${lastMs}. Put the times in rising order.`, line);
    timesMs[count++] = lastMs = timeMs;
  });
  if (lastMs === 0) refuse(NO_LENGTH);
  return count === timesMs.length ? timesMs : timesMs.slice(0, count);
}

/** Finds what each line holds before its comment. It makes no strings, so that empty lines cost no memory. */
function forEachEntry(text: string, visit: (start: number, end: number, line: number) => void): void {
  let start = -1;
  let inComment = false;
  let line = 1;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : LINE_FEED;
    if (code === LINE_FEED || code === RETURN || code === HASH) {
      if (start >= 0) visit(start, at, line);
      start = -1;
      inComment = code === HASH;
      if (code === RETURN || (code === LINE_FEED && text.charCodeAt(at - 1) !== RETURN)) line++;
    } else if (start < 0 && !inComment && code !== SPACE && code !== TAB) {
      start = at;
    }
  }
}
