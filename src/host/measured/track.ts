/** Timed samples, kept on disk until they are put on the step grid, so that memory does not grow with the log. */
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';

const BLOCK_ROWS = 2048;
/** The usual interval is the median of this many from each block. */
const SAMPLED_INTERVALS = 15;

/** Rows that are in order of time. */
interface Block {
  readonly firstNs: number;
  readonly lastNs: number;
  read(): Float64Array;
}

/** One temporary file, for all the tracks of a log. */
export class Spool {
  readonly #folder = mkdtempSync(join(tmpdir(), 'furrow-import-'));
  readonly #file = openSync(join(this.#folder, 'samples'), 'w+');
  #bytes = 0;

  /** Gives what reads the cells back. */
  put(cells: Float64Array): () => Float64Array {
    const [position, { length, byteLength }] = [this.#bytes, cells];
    try {
      writeFileSync(this.#file, cells);
    } catch (error) {
      throw new InputError(`An import needs room in ${tmpdir()}: ${messageOf(error)}`);
    }
    this.#bytes += byteLength;
    return () => {
      const back = new Float64Array(length);
      readSync(this.#file, back, 0, byteLength, position);
      return back;
    };
  }

  close(): void {
    closeSync(this.#file);
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** Rows of a time and some values. They may be added in any order, and are read in order of time. */
export class Track {
  count = 0;
  /** Whether the first value was ever finite, and whether it was ever other than zero. */
  hasValue = false;
  hasNonZero = false;
  readonly #spool: Spool;
  readonly #width: number;
  readonly #blocks: Block[] = [];
  readonly #intervalsNs: number[] = [];
  #cells = new Float64Array();
  #used = 0;
  #isSorted = true;

  constructor(spool: Spool, values = 1) {
    this.#spool = spool;
    this.#width = 1 + values;
  }

  add(timeNs: number, value: number): void {
    const at = this.#extend(timeNs);
    const isFinite = Number.isFinite(value);
    this.#cells[at] = isFinite ? value : NaN;
    this.hasValue ||= isFinite;
    this.hasNonZero ||= isFinite && value !== 0;
  }

  addRow(timeNs: number, values: ArrayLike<number>): void {
    const at = this.#extend(timeNs);
    for (let i = 0; i < values.length; i++) this.#cells[at + i] = values[i];
  }

  /** NaN with fewer than two times. */
  usualIntervalNs(): number {
    this.#flush();
    return this.#intervalsNs.sort((a, b) => a - b)[(this.#intervalsNs.length - 1) >> 1] ?? NaN;
  }

  /** It begins at the last row before `fromNs`, or earlier. */
  cursor(fromNs = -Infinity): Cursor {
    this.#flush();
    const beforeNs = this.#blocks.reduce((ns, { lastNs }) => (lastNs < fromNs ? Math.max(ns, lastNs) : ns), -Infinity);
    const blocks = this.#blocks.filter(({ lastNs }) => lastNs >= beforeNs);
    return new Cursor(blocks.sort((a, b) => a.firstNs - b.firstNs).reverse(), this.#width);
  }

  /** Gives the place of the new row's first value. */
  #extend(timeNs: number): number {
    const width = this.#width;
    if (this.#used === this.#cells.length) {
      if (this.#used > 0) this.#flush();
      else this.#cells = new Float64Array(BLOCK_ROWS * width);
    }
    const at = this.#used;
    if (at > 0 && timeNs < this.#cells[at - width]) this.#isSorted = false;
    this.#cells[at] = timeNs;
    this.#used += width;
    this.count++;
    return at + 1;
  }

  #flush(): void {
    const [width, used] = [this.#width, this.#used];
    if (used === 0) return;
    const cells = this.#isSorted ? this.#cells.subarray(0, used) : sorted(this.#cells.subarray(0, used), width);
    this.#blocks.push({ firstNs: cells[0], lastNs: cells[used - width], read: this.#spool.put(cells) });
    const stride = width * Math.ceil(used / width / SAMPLED_INTERVALS);
    for (let at = width; at < used; at += stride) {
      if (cells[at] > cells[at - width]) this.#intervalsNs.push(cells[at] - cells[at - width]);
    }
    [this.#used, this.#isSorted] = [0, true];
  }
}

function sorted(cells: Float64Array, width: number): Float64Array {
  const starts = Array.from({ length: cells.length / width }, (_, row) => row * width);
  const result = new Float64Array(cells.length);
  starts
    .sort((a, b) => cells[a] - cells[b])
    .forEach((at, row) => result.set(cells.subarray(at, at + width), row * width));
  return result;
}

/** Merges a track's blocks. It holds only those whose times overlap, which in a log that is in order is one. */
export class Cursor {
  /** Of the row that it stands at. Infinity past the last. */
  timeNs = -Infinity;
  readonly #waiting: Block[];
  readonly #width: number;
  readonly #open: { cells: Float64Array; at: number }[] = [];
  #head = { cells: new Float64Array() as Float64Array, at: 0 };
  /** Up to this time, no other block has a row. */
  #aloneUntilNs = -Infinity;

  /** The earliest block comes last. */
  constructor(blocks: Block[], width: number) {
    this.#waiting = blocks;
    this.#width = width;
    this.#choose();
  }

  value(index = 0): number {
    return this.#head.cells[this.#head.at + 1 + index] ?? NaN;
  }

  next(): void {
    const head = this.#head;
    head.at += this.#width;
    if (head.at < head.cells.length && head.cells[head.at] < this.#aloneUntilNs) this.timeNs = head.cells[head.at];
    else this.#choose();
  }

  #choose(): void {
    const [open, waiting, head] = [this.#open, this.#waiting, this.#head];
    if (head.at >= head.cells.length && open.includes(head)) open.splice(open.indexOf(head), 1);
    let [firstNs, secondNs] = [Infinity, Infinity];
    for (let i = 0; i < open.length || (waiting.at(-1)?.firstNs ?? Infinity) < firstNs; i++) {
      const block = (open[i] ??= { cells: waiting.pop()!.read(), at: 0 });
      const timeNs = block.cells[block.at];
      secondNs = Math.min(secondNs, Math.max(firstNs, timeNs));
      if (timeNs < firstNs) [firstNs, this.#head] = [timeNs, block];
    }
    this.timeNs = firstNs;
    this.#aloneUntilNs = Math.min(secondNs, waiting.at(-1)?.firstNs ?? Infinity);
  }
}
