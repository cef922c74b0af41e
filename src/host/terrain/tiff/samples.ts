/** From a block's unpacked bytes to numbers. Every machine that runs Furrow is little-endian. */
import { readBits } from './codecs.ts';

export interface Encoding {
  /** 1 for unsigned, 2 for signed and 3 for floating point. */
  readonly format: number;
  readonly bits: number;
  readonly littleEndian: boolean;
  /** 1 for none, 2 for differences between samples, and 3 for differences between the bytes of floats. */
  readonly predictor: number;
  /** How many samples make a cell, and how many a row. */
  readonly perCell: number;
  readonly perRow: number;
}

type View = new (buffer: ArrayBuffer) => ArrayLike<number | bigint>;

const UNSIGNED = 1;
const VIEWS: Partial<Record<number, Partial<Record<number, View>>>> = {
  1: { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: BigUint64Array },
  2: { 8: Int8Array, 16: Int16Array, 32: Int32Array, 64: BigInt64Array },
  3: { 16: Float16Array, 32: Float32Array, 64: Float64Array },
};

export function isSupported({ format, bits, predictor }: Encoding): boolean {
  if (VIEWS[format]?.[bits]) return [1, 2, 3].includes(predictor);
  // Odd widths are packed with the highest bit first. Writers disagree about 24.
  return format === UNSIGNED && bits >= 1 && bits < 32 && bits !== 24 && predictor === 1;
}

export function rowBytes({ bits, perRow }: Encoding): number {
  return Math.ceil((bits * perRow) / 8);
}

/** Returns what decodes one row. Each result is overwritten by the next. */
export function rowDecoder(encoding: Encoding): (bytes: Uint8Array) => ArrayLike<number | bigint> {
  const { format, bits, littleEndian, predictor, perCell, perRow } = encoding;
  const View = VIEWS[format]?.[bits];
  if (!View) {
    const samples = new Uint32Array(perRow);
    return (bytes) => {
      for (let i = 0; i < perRow; i++) samples[i] = readBits(bytes, i * bits, bits);
      return samples;
    };
  }

  const buffer = new ArrayBuffer(rowBytes(encoding));
  const row = Buffer.from(buffer);
  const samples = new View(buffer);
  const size = bits / 8;
  return (bytes) => {
    if (predictor === 3) {
      // The highest byte of every sample comes first, then the next of each, whatever the file's order.
      addUp(bytes, 1, perCell);
      for (let byte = 0; byte < size; byte++) {
        for (let i = 0; i < perRow; i++) row[(i + 1) * size - 1 - byte] = bytes[byte * perRow + i];
      }
      return samples;
    }
    row.set(bytes);
    if (!littleEndian && bits > 8) row[`swap${bits as 16 | 32 | 64}`]();
    if (predictor === 2) addUp(row, size, perCell);
    return samples;
  };
}

/** Undoes differences between whole numbers of `size` bytes that lie `stride` numbers apart. */
function addUp(bytes: Uint8Array, size: number, stride: number): void {
  const back = size * stride;
  for (let at = back; at < bytes.length;) {
    for (let sum = 0, end = at + size; at < end; at++) {
      sum = (sum >> 8) + bytes[at] + bytes[at - back];
      bytes[at] = sum;
    }
  }
}
