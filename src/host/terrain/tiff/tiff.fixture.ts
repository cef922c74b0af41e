/** A small TIFF writer that follows the specification, and shares nothing with the reader. */
import { deflateSync } from 'node:zlib';

/** Text, whole numbers, or doubles, by the tag's number. */
export type Tags = Record<number, string | number[] | Float64Array>;
export interface Image {
  readonly tags: Tags;
  /** An empty one is a strip that was never written. */
  readonly strips: readonly Uint8Array[];
}

export const Tag = {
  kind: 254, width: 256, height: 257, bits: 258, compression: 259, samples: 277, rowsPerStrip: 278, planes: 284,
  predictor: 317, extraSamples: 338, format: 339, cell: 33550, tiePoint: 33922, metadata: 42112, noData: 42113,
} as const; // prettier-ignore

export const Key = {
  model: 1024, rasterType: 1025, citation: 1026, geographic: 2048, projected: 3072, projectedCitation: 3073,
  unit: 3076, vertical: 4096, verticalUnit: 4099,
} as const; // prettier-ignore

export const UTM = { [Key.model]: 1, [Key.projected]: 26916 };

export function geoKeys(keys: Record<number, number | string>): Tags {
  let text = '';
  const entries = Object.entries(keys).flatMap(([key, value]) => {
    if (typeof value === 'number') return [Number(key), 0, 1, value];
    text += `${value}|`;
    return [Number(key), 34737, value.length + 1, text.length - value.length - 1];
  });
  const directory: Tags = { 34735: [1, 1, 0, entries.length / 4, ...entries] };
  return text ? { ...directory, 34737: text } : directory;
}

export function bandMetadata(items: Record<string, string | number>): Tags {
  const xml = Object.entries(items).map(([name, value]) => `<Item name="${name}" sample="0">${value}</Item>`);
  return { [Tag.metadata]: `<GDALMetadata>${xml.join('')}</GDALMetadata>` };
}

/** One deflated strip a row, in cells of 2 units. `cellAt` gives a cell's samples. */
export function image(
  [columns, rows]: readonly [number, number],
  cellAt: (column: number, row: number) => number | number[],
  tags: Tags = {},
  { type = 'Float32', predictor = 1, bigEndian = false } = {},
): Image {
  const bits = Number(/\d+/.exec(type));
  const samples = [cellAt(0, 0)].flat().length;
  const strips = Array.from({ length: rows }, (_, row) => {
    const values = Array.from({ length: columns }, (_, column) => cellAt(column, row)).flat();
    return deflateSync(encodeRow(values, type, samples, predictor, bigEndian));
  });
  const format = type.startsWith('Float') ? 3 : type.startsWith('Int') ? 2 : 1;
  return {
    strips,
    tags: {
      [Tag.width]: [columns],
      [Tag.height]: [rows],
      [Tag.bits]: Array(samples).fill(bits),
      [Tag.format]: Array(samples).fill(format),
      [Tag.samples]: [samples],
      [Tag.compression]: [8],
      [Tag.predictor]: [predictor],
      [Tag.rowsPerStrip]: [1],
      [Tag.cell]: Float64Array.of(2, 2, 0),
      [Tag.tiePoint]: Float64Array.of(0, 0, 0, 500_000, 4_500_000, 0),
      ...geoKeys(UTM),
      ...tags,
    },
  };
}

function encodeRow(values: number[], type: string, stride: number, predictor: number, bigEndian: boolean): Buffer {
  const size = Number(/\d+/.exec(type)) / 8;
  // Each sample, with its highest byte first.
  let samples = values.map((value) => {
    const view = new DataView(new ArrayBuffer(size));
    view[`set${type}` as 'setFloat32'](0, value);
    return Buffer.from(view.buffer);
  });
  if (predictor === 3) {
    const planes = Array.from({ length: size }, (_, byte) => samples.map((sample) => sample[byte])).flat();
    return Buffer.from(planes.map((byte, i) => byte - (planes[i - stride] ?? 0)));
  }
  if (predictor === 2) {
    const whole = samples.map((sample) => BigInt(`0x${sample.toString('hex')}`));
    const differences = whole.map((value, i) => BigInt.asUintN(8 * size, value - (whole[i - stride] ?? 0n)));
    samples = differences.map((value) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex'));
  }
  return Buffer.concat(bigEndian ? samples : samples.map((sample) => sample.reverse()));
}

export function tiff(images: Image | Image[], { bigEndian = false } = {}): Buffer {
  const pack = (size: number, values: ArrayLike<number>): Buffer => {
    const view = new DataView(new ArrayBuffer(size * values.length));
    const set = size === 2 ? 'setUint16' : size === 4 ? 'setUint32' : 'setFloat64';
    Array.from(values).forEach((value, i) => view[set](i * size, value, !bigEndian));
    return Buffer.from(view.buffer);
  };
  let file = Buffer.concat([Buffer.from(bigEndian ? 'MM' : 'II'), pack(2, [42]), pack(4, [0])]);
  const append = (bytes: Uint8Array): number => (file = Buffer.concat([file, bytes])).length - bytes.length;

  let link = 4;
  for (const { tags, strips } of [images].flat()) {
    const all: Tags = { 273: strips.map(append), 279: strips.map((strip) => strip.length), ...tags };
    const entries = Object.entries(all).map(([tag, value]) => {
      const [type, size] = typeof value === 'string' ? [2, 1] : Array.isArray(value) ? [4, 4] : [12, 8];
      const bytes = typeof value === 'string' ? Buffer.from(`${value}\0`) : pack(size, value);
      const field = bytes.length > 4 ? pack(4, [append(bytes)]) : Buffer.concat([bytes], 4);
      return Buffer.concat([pack(2, [Number(tag), type]), pack(4, [bytes.length / size]), field]);
    });
    const at = append(Buffer.concat([pack(2, [entries.length]), ...entries, pack(4, [0])]));
    file.set(pack(4, [at]), link);
    link = file.length - 4;
  }
  return file;
}
