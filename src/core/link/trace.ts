/** A recorded link in mahimahi's format: each line is a time, in ms, at which 1500 bytes may cross. */
import { InputError } from '../errors.ts';

export const TRACE_SLOT_BYTES = 1500;
/** What one command weighs on a traced link. */
export const COMMAND_BYTES = 100;

/** Blank lines and `#` comments are passed over. The trace repeats from its last time. */
export function parseTrace(text: string, file: string): Float64Array {
  const timesMs: number[] = [];
  text.split(/\r\n|\r|\n/).forEach((raw, index) => {
    const entry = raw.replace(/#.*/, '').trim();
    if (entry === '') return;
    const refuse = (message: string): never => {
      throw new InputError([{ file, line: index + 1, message }]);
    };
    if (!/^\d{1,15}$/.test(entry)) refuse(`"${entry.slice(0, 40)}" is not a time. Give one whole number of ms a line.`);
    const previousMs = timesMs.at(-1) ?? 0;
    if (Number(entry) < previousMs) refuse(`${entry} comes after ${previousMs}. Put the times in rising order.`);
    timesMs.push(Number(entry));
  });
  if (!(timesMs.at(-1)! > 0)) {
    throw new InputError([{ file, message: 'This trace has no length. Give at least one time above 0 ms.' }]);
  }
  return Float64Array.from(timesMs);
}
