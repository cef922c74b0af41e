/** Timed samples, kept on disk until they are used, so that memory does not grow with the log. */
import { unspool, type Spool, type Spooled } from './spool.ts';

const FIRST_ROWS = 32;
const BLOCK_ROWS = 2048;
/** The usual interval is the median of this many from each block. */
const SAMPLED_INTERVALS = 15;
/** The most blocks that a cursor may have to hold at once. */
const MAX_OPEN_BLOCKS = 32;

/** Rows that are in order of time. */
interface Block {
  readonly firstNs: number;
  readonly lastNs: number;
  readonly cells: Spooled;
}

/** Rows of a time and some values. They may be added in any order, and are read in order of time, and then of adding. */
export class Track {
  count = 0;
  /** Whether the first value was ever finite, and its greatest size. */
  hasValue = false;
  largest = 0;
  readonly #spool: Spool;
  readonly #width: number;
  #blocks: Block[] = [];
  #intervalsNs: number[] = [];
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
    if (isFinite) this.largest = Math.max(this.largest, Math.abs(value));
  }

  addRow(timeNs: number, values: ArrayLike<number>): void {
    const at = this.#extend(timeNs);
    for (let i = 0; i < values.length; i++) this.#cells[at + i] = values[i];
  }

  /** From its earliest row to its latest. */
  spanNs(): number {
    this.#flush();
    const startNs = this.#blocks.reduce((ns, { firstNs }) => Math.min(ns, firstNs), Infinity);
    return this.#blocks.reduce((ns, { lastNs }) => Math.max(ns, lastNs - startNs), 0);
  }

  /** NaN with fewer than two times. */
  usualIntervalNs(): number {
    this.#flush();
    return this.#intervalsNs.sort((a, b) => a - b)[(this.#intervalsNs.length - 1) >> 1] ?? NaN;
  }

  /** It begins at the last row before `fromNs`, or earlier. */
  cursor(fromNs = -Infinity): Cursor {
    this.#flush();
    for (let span = MAX_OPEN_BLOCKS; mostAtOnce(this.#blocks) > MAX_OPEN_BLOCKS; span *= MAX_OPEN_BLOCKS)
      this.#merge(span);
    const beforeNs = this.#blocks.reduce((ns, { lastNs }) => (lastNs < fromNs ? Math.max(ns, lastNs) : ns), -Infinity);
    return new Cursor(
      this.#blocks.filter(({ lastNs }) => lastNs >= beforeNs),
      this.#width,
    );
  }

  /** Puts each `span` blocks in order among themselves, as a pass of a merge sort does. */
  #merge(span: number): void {
    const merged = new Track(this.#spool, this.#width - 1);
    for (let first = 0; first < this.#blocks.length; first += span) {
      const cursor = new Cursor(this.#blocks.slice(first, first + span), this.#width);
      for (; cursor.timeNs < Infinity; cursor.next()) {
        const at = merged.#extend(cursor.timeNs);
        for (let i = 0; i < this.#width - 1; i++) merged.#cells[at + i] = cursor.value(i);
      }
      merged.#flush();
    }
    this.#blocks = merged.#blocks;
    this.#intervalsNs = merged.#intervalsNs;
  }

  /** Gives the place of the new row's first value. */
  #extend(timeNs: number): number {
    const width = this.#width;
    if (this.#used === BLOCK_ROWS * width) this.#flush();
    else if (this.#used === this.#cells.length) {
      const grown = new Float64Array(2 * this.#used || FIRST_ROWS * width);
      grown.set(this.#cells);
      this.#cells = grown;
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
    const spooled = this.#spool.put(new Uint8Array(cells.buffer, 0, cells.byteLength));
    this.#blocks.push({ firstNs: cells[0], lastNs: cells[used - width], cells: spooled });
    const stride = width * Math.ceil(used / width / SAMPLED_INTERVALS);
    for (let at = width; at < used; at += stride) {
      if (cells[at] > cells[at - width]) this.#intervalsNs.push(cells[at] - cells[at - width]);
    }
    [this.#used, this.#isSorted] = [0, true];
  }
}

/** How many blocks overlap in time, at the worst. */
function mostAtOnce(blocks: readonly Block[]): number {
  const firsts = Float64Array.from(blocks, ({ firstNs }) => firstNs).sort();
  const lasts = Float64Array.from(blocks, ({ lastNs }) => lastNs).sort();
  let [most, ended] = [0, 0];
  firsts.forEach((firstNs, begun) => {
    while (lasts[ended] <= firstNs) ended++;
    most = Math.max(most, begun + 1 - ended);
  });
  return most;
}

function sorted(cells: Float64Array, width: number): Float64Array {
  const starts = Array.from({ length: cells.length / width }, (_, row) => row * width);
  const result = new Float64Array(cells.length);
  starts
    .sort((a, b) => cells[a] - cells[b])
    .forEach((at, row) => result.set(cells.subarray(at, at + width), row * width));
  return result;
}

/** How far a cursor has come in a block. Its cells are read when its turn first comes. */
interface Place {
  readonly order: number;
  cells: Float64Array;
  at: number;
  timeNs: number;
}

const UNREAD = new Float64Array();
const latestFirst = (a: Place, b: Place): number => b.timeNs - a.timeNs || b.order - a.order;

/** Merges a track's blocks. It holds only those whose times overlap, which in a log that is in order is one. */
export class Cursor {
  /** Of the row that it stands at. Infinity past the last. */
  timeNs = -Infinity;
  readonly #blocks: readonly Block[];
  readonly #width: number;
  readonly #waiting: Place[];
  #head: Place = { order: 0, cells: UNREAD, at: 0, timeNs: -Infinity };
  /** Up to this time, no other block has a row. */
  #aloneUntilNs = -Infinity;

  constructor(blocks: readonly Block[], width: number) {
    this.#blocks = blocks;
    this.#width = width;
    this.#waiting = blocks
      .map(({ firstNs }, order) => ({ order, cells: UNREAD, at: 0, timeNs: firstNs }))
      .sort(latestFirst);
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
    const [waiting, head] = [this.#waiting, this.#head];
    if (head.at < head.cells.length) {
      head.timeNs = head.cells[head.at];
      let at = waiting.length;
      for (; at > 0 && latestFirst(waiting[at - 1], head) > 0; at--) waiting[at] = waiting[at - 1];
      waiting[at] = head;
    }
    const next = waiting.pop();
    if (next?.cells === UNREAD) next.cells = new Float64Array(unspool(this.#blocks[next.order].cells).buffer);
    this.#head = next ?? head;
    this.timeNs = next?.timeNs ?? Infinity;
    this.#aloneUntilNs = waiting.at(-1)?.timeNs ?? Infinity;
  }
}
