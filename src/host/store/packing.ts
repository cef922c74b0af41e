/**
 * Packs columns of numbers without loss.
 *
 * A block has three bytes for each column, its form and its length, then the columns in turn, then a CRC-32 of all
 * that. Everything is little-endian.
 *
 * Physical signals are smooth, and so are the bits of their floats, read as integers. Each such word is therefore
 * stored as its distance from the straight line through the two before it, in as few bytes as its group of rows needs.
 * That halves a run, and costs less than writing the other half would.
 */
import { crc32 } from 'node:zlib';
import { bytesOf } from './serialize.ts';

export type Column = Float32Array | Float64Array;

/** A constant is one double. `whole` words are 32-bit integers, and `single` words the bits of floats. */
const Form = { constant: 0, whole: 1, single: 2, double: 3 } as const;

/** A column's length must fit in 16 bits. */
const MAX_ROWS = 8000;
const GROUP_ROWS = 20;
const ENTRY_BYTES = 3;
const CRC_BYTES = 4;

const words = new Int32Array(MAX_ROWS);
const singles = new Float32Array(words.buffer);
const residuals = new Int32Array(GROUP_ROWS);
let scratch = Buffer.alloc(0);

/** The result is valid until the next call. */
export function pack(columns: readonly Column[]): Buffer {
  const most = columns.length * (ENTRY_BYTES + 8 * (columns[0].length + 1)) + CRC_BYTES;
  if (scratch.length < most) scratch = Buffer.alloc(most);
  const view = new DataView(scratch.buffer, scratch.byteOffset);
  let at = ENTRY_BYTES * columns.length;
  columns.forEach((column, index) => {
    const form = formOf(column);
    let end = at + 8;
    if (form === Form.constant) view.setFloat64(at, column[0], true);
    else if (form === Form.double) end = at + bytesOf(column).copy(scratch, at);
    else {
      (form === Form.whole ? words : singles).set(column);
      end = writeWords(column.length, view, at);
    }
    view.setUint8(ENTRY_BYTES * index, form);
    view.setUint16(ENTRY_BYTES * index + 1, end - at, true);
    at = end;
  });
  view.setUint32(at, crc32(scratch.subarray(0, at)), true);
  return scratch.subarray(0, at + CRC_BYTES);
}

/** A packed block, whose columns are unpacked only when asked for. It throws a RangeError where it is malformed. */
export class Block {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #starts: number[];
  readonly width: number;

  /** A block has as many columns as it takes to fill it, since a run's earlier blocks may lack its later signals. */
  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const offsets = [0];
    let width = 0;
    for (; ENTRY_BYTES * width + offsets[width] + CRC_BYTES < bytes.length; width++) {
      offsets.push(offsets[width] + this.#view.getUint16(ENTRY_BYTES * width + 1, true));
    }
    this.width = width;
    this.#starts = offsets.map((offset) => ENTRY_BYTES * width + offset);
    const end = this.#starts[width];
    if (end + CRC_BYTES !== bytes.length || this.#view.getUint32(end, true) !== crc32(bytes.subarray(0, end))) {
      throw new RangeError('A block of samples fails its checksum.');
    }
  }

  /** Fills `out` from column `index`, beginning at `firstRow`. */
  unpack(index: number, firstRow: number, out: Column): void {
    if (index >= this.width) throw new RangeError('A column of samples is missing.');
    const form = this.#bytes[ENTRY_BYTES * index];
    const start = this.#starts[index];
    const endRow = firstRow + out.length;
    let end = Infinity;
    if (form === Form.constant) {
      out.fill(this.#view.getFloat64(start, true));
      end = start + 8;
    } else if (form === Form.whole || form === Form.single) {
      end = readWords(endRow, this.#view, start);
      out.set((form === Form.whole ? words : singles).subarray(firstRow, endRow));
    } else if (form === Form.double && out instanceof Float64Array) {
      end = start + 8 * endRow;
      bytesOf(out).set(this.#bytes.subarray(start + 8 * firstRow, end));
    }
    if (end > this.#starts[index + 1]) throw new RangeError('A column of samples is malformed.');
  }
}

function formOf(column: Column): number {
  // A column that equals itself shifted by one row is constant.
  const [bytes, size] = [bytesOf(column), column.BYTES_PER_ELEMENT];
  if (bytes.compare(bytes, size, bytes.length, 0, bytes.length - size) === 0) return Form.constant;
  if (isWhole(column)) return Form.whole;
  if (column instanceof Float32Array) return Form.single;
  return column.every((value) => Math.fround(value) === value || Number.isNaN(value)) ? Form.single : Form.double;
}

/** An integer has no negative zero. */
function isWhole(column: Column): boolean {
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    if (value !== (value | 0) || (value === 0 && 1 / value < 0)) return false;
  }
  return true;
}

/** Each group is a byte that gives the size of its residuals, 0 to 4, and then those, with the sign in the low bit. */
function writeWords(count: number, view: DataView, at: number): number {
  let last = 0;
  let slope = 0;
  for (let first = 0; first < count; first += GROUP_ROWS) {
    const rows = Math.min(GROUP_ROWS, count - first);
    let bits = 0;
    for (let row = 0; row < rows; row++) {
      const rise = (words[first + row] - last) | 0;
      const bend = (rise - slope) | 0;
      bits |= residuals[row] = (bend << 1) ^ (bend >> 31);
      last = words[first + row];
      slope = rise;
    }
    const size = (39 - Math.clz32(bits)) >> 3;
    view.setUint8(at++, size);
    // Each write is four bytes, and the next overwrites those that were not needed.
    for (let row = 0; row < rows; row++, at += size) view.setInt32(at, residuals[row], true);
  }
  return at;
}

function readWords(count: number, view: DataView, at: number): number {
  let last = 0;
  let slope = 0;
  for (let first = 0; first < count; first += GROUP_ROWS) {
    const end = Math.min(count, first + GROUP_ROWS);
    const size = view.getUint8(at++);
    const mask = size === 0 ? 0 : (-1 >>> (32 - 8 * size)) | 0;
    for (let row = first; row < end; row++, at += size) {
      const residual = view.getInt32(at, true) & mask;
      slope = (slope + ((residual >>> 1) ^ -(residual & 1))) | 0;
      words[row] = last = (last + slope) | 0;
    }
  }
  return at;
}
