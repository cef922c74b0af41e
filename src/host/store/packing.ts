/**
 * Packs columns of numbers without loss, each in the narrowest form that holds it.
 *
 * A packed block has one byte for each column, which names its form, and then the columns in turn, little-endian.
 */
import { bytesOf } from './serialize.ts';

export type Column = Float32Array | Float64Array;

/** `byte` and `short` are whole numbers, stored as their rise above the least. That and a constant are doubles. */
const Form = { constant: 0, byte: 1, short: 2, single: 3, double: 4 } as const;
const HEAD_BYTES = [8, 8, 8, 0, 0];
const ROW_BYTES = [0, 1, 2, 4, 8];

let scratch = Buffer.alloc(0);

/** The result is valid until the next call. */
export function pack(columns: readonly Column[]): Buffer {
  const most = columns.length * (9 + 8 * columns[0].length);
  if (scratch.length < most) scratch = Buffer.alloc(most);
  const view = new DataView(scratch.buffer, scratch.byteOffset);
  let at = columns.length;
  columns.forEach((column, index) => {
    const form = packColumn(column, view, at);
    scratch[index] = form;
    at += HEAD_BYTES[form] + ROW_BYTES[form] * column.length;
  });
  return scratch.subarray(0, at);
}

/** A packed block, whose columns are unpacked only when asked for. */
export class Block {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #starts: number[] = [];

  /** Throws a RangeError unless `bytes` holds exactly that many columns and rows. */
  constructor(bytes: Uint8Array, width: number, rows: number) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = width;
    for (let index = 0; index < width; index++) {
      this.#starts.push(at);
      at += HEAD_BYTES[bytes[index]] + ROW_BYTES[bytes[index]] * rows;
    }
    if (at !== bytes.length) throw new RangeError('A block of samples has the wrong length.');
  }

  /** Fills `out` from column `index`, beginning at `firstRow`. */
  unpack(index: number, firstRow: number, out: Column): void {
    const view = this.#view;
    const form = this.#bytes[index];
    const base = HEAD_BYTES[form] ? view.getFloat64(this.#starts[index], true) : 0;
    const at = this.#starts[index] + HEAD_BYTES[form] + ROW_BYTES[form] * firstRow;
    if (form === Form.constant) out.fill(base);
    else if (form === Form.byte) for (let i = 0; i < out.length; i++) out[i] = base + view.getUint8(at + i);
    else if (form === Form.short) for (let i = 0; i < out.length; i++) out[i] = base + view.getUint16(at + 2 * i, true);
    else if (ROW_BYTES[form] === out.BYTES_PER_ELEMENT) bytesOf(out).set(this.#bytes.subarray(at, at + out.byteLength));
    else if (form === Form.single) for (let i = 0; i < out.length; i++) out[i] = view.getFloat32(at + 4 * i, true);
    else throw new RangeError('A column of single precision holds doubles.');
  }
}

function packColumn(column: Column, view: DataView, at: number): number {
  if (isConstant(column)) {
    view.setFloat64(at, column[0], true);
    return Form.constant;
  }
  const [least, span] = wholeRange(column);
  if (span <= 0xffff) {
    view.setFloat64(at, least, true);
    if (span <= 0xff) for (let i = 0; i < column.length; i++) view.setUint8(at + 8 + i, column[i] - least);
    else for (let i = 0; i < column.length; i++) view.setUint16(at + 8 + 2 * i, column[i] - least, true);
    return span <= 0xff ? Form.byte : Form.short;
  }
  if (column instanceof Float64Array && fitsSingle(column)) {
    for (let i = 0; i < column.length; i++) view.setFloat32(at + 4 * i, column[i], true);
    return Form.single;
  }
  scratch.set(bytesOf(column), at);
  return column instanceof Float64Array ? Form.double : Form.single;
}

function isConstant(column: Column): boolean {
  for (let i = 1; i < column.length; i++) if (!Object.is(column[i], column[0])) return false;
  return true;
}

/** The least value and the rise to the greatest. The rise is infinite unless all are 32-bit integers. */
function wholeRange(column: Column): [least: number, span: number] {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < column.length; i++) {
    const value = column[i];
    if (!Object.is(value | 0, value)) return [0, Infinity];
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return [least, most - least];
}

function fitsSingle(column: Float64Array): boolean {
  for (let i = 0; i < column.length; i++) if (!Object.is(Math.fround(column[i]), column[i])) return false;
  return true;
}
