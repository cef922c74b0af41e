/** A program's output as lines, and its log within limits. */
import { plural } from '../../core/wording.ts';

export const MAX_LINE_BYTES = 2 ** 20;
export const MAX_LOG_CHARACTERS = 1000;
export const MAX_LOG_LINES_A_CYCLE = 100;
export const MAX_LOG_LINES = 200_000;
/** The account of a failure ends with so many. */
const LAST_LINES = 15;

const NEWLINE = 0x0a;
// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/** Cuts a stream into lines. One longer than MAX_LINE_BYTES is given at once, cut, and the rest of it is dropped. */
export class Lines {
  readonly #take: (line: string, cut: boolean) => void;
  #pieces: Buffer[] = [];
  #bytes = 0;

  constructor(take: (line: string, cut: boolean) => void) {
    this.#take = take;
  }

  /** What has come since the last newline. */
  get unfinished(): string {
    return Buffer.concat(this.#pieces).toString();
  }

  /** The bytes are only lent. */
  add(bytes: Buffer): void {
    let from = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      if (this.#bytes === 0) this.#take(bytes.toString('utf8', from, end), false);
      else if (this.#hold(bytes.subarray(from, end))) this.#take(this.unfinished, false);
      if (this.#bytes > 0) [this.#pieces, this.#bytes] = [[], 0];
    }
    if (from < bytes.length) this.#hold(bytes.subarray(from));
  }

  /** Whether the line is still within its limit. */
  #hold(piece: Buffer): boolean {
    if (this.#bytes > MAX_LINE_BYTES) return false;
    this.#pieces.push(Buffer.from(piece));
    if ((this.#bytes += piece.length) <= MAX_LINE_BYTES) return true;
    this.#take(this.unfinished, true);
    this.#pieces = [];
    return false;
  }
}

export class Log {
  /** Whatever the limits left out. */
  readonly last: string[] = [];
  #lines: string[] = [];
  #dropped = 0;
  #kept = 0;

  add(line: string): void {
    const text = shortened(line);
    if (this.last.push(text) > LAST_LINES) this.last.shift();
    if (this.#lines.length < MAX_LOG_LINES_A_CYCLE) this.#lines.push(text);
    else this.#dropped++;
  }

  /** The lines since the last call, if there are any. */
  take(): string[] | undefined {
    if (this.#lines.length === 0) return undefined;
    const [lines, dropped] = [this.#lines, this.#dropped];
    [this.#lines, this.#dropped] = [[], 0];
    if (this.#kept >= MAX_LOG_LINES) return undefined;
    if (dropped > 0)
      lines.push(`Furrow: ${plural(dropped, 'more line')} left out. A cycle may print ${MAX_LOG_LINES_A_CYCLE}.`);
    this.#kept += lines.length;
    if (this.#kept >= MAX_LOG_LINES)
      lines.push(`Furrow: the log ends here. A run keeps ${plural(MAX_LOG_LINES, 'line')}.`);
    return lines;
  }
}

export function shortened(line: string): string {
  const text = line.slice(0, MAX_LOG_CHARACTERS).replace(COLOUR, '').trimEnd();
  return line.length > MAX_LOG_CHARACTERS ? `${text}…` : text;
}
