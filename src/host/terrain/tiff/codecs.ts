/**
 * TIFF's kinds of compression. Each is told how large its block is, and stops there: those of the geotiff library grow
 * without limit on a damaged file, and lose LERC's mask.
 */
import { inflateSync, zstdDecompressSync } from 'node:zlib';
import { getDecoder, type ImageFileDirectory } from 'geotiff';
import lerc from 'lerc';

export interface BlockShape {
  readonly width: number;
  readonly height: number;
  readonly bytes: number;
}

export interface Block {
  readonly bytes: Uint8Array;
  /** LERC's: zero for each cell that has no value. */
  readonly mask?: Uint8Array | null;
  /** LERC moves an alpha band into its mask, which leaves fewer samples to a cell. */
  readonly samples?: number;
}

export type Codec = (packed: Buffer, shape: BlockShape, tags: ImageFileDirectory) => Block | Promise<Block>;

/** The file is sound, but Furrow cannot read it as it is. */
export class NeedsConverting extends Error {}

const inflate: Codec = (packed, { bytes }) => ({ bytes: inflateSync(packed, { maxOutputLength: bytes }) });

export const CODECS: Partial<Record<number, Codec>> = {
  1: (bytes) => ({ bytes }),
  5: (packed, { bytes }) => ({ bytes: decodeLzw(packed, bytes) }),
  7: decodeJpeg,
  8: inflate,
  32773: (packed, { bytes }) => ({ bytes: decodePackBits(packed, bytes) }),
  32946: inflate,
  34887: decodeLerc,
  50000: (packed, { bytes }) => ({ bytes: zstdDecompressSync(packed, { maxOutputLength: bytes }) }),
};

/** Those that take a predictor. Others ignore the tag. */
export const PREDICTED = [5, 8, 32946, 50000];

export const UNSUPPORTED_CODECS: Partial<Record<number, string>> = {
  2: 'CCITT',
  3: 'CCITT',
  4: 'CCITT',
  6: 'old-style JPEG',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50001: 'WebP',
  50002: 'JPEG XL',
  52546: 'JPEG XL',
};

const LZW_CLEAR = 256;
const LZW_END = 257;
const LZW_CODES = 4096;

/** Each entry of the table is a stretch of what has been written already. */
function decodeLzw(packed: Uint8Array, size: number): Uint8Array {
  const out = new Uint8Array(size);
  const starts = new Uint32Array(LZW_CODES);
  const lengths = new Uint32Array(LZW_CODES);
  let written = 0;
  let next = LZW_END + 1;
  for (let bit = 0; written < size;) {
    const width = Math.min(32 - Math.clz32(next), 12);
    if (bit + width > packed.length * 8) break;
    const code = readBits(packed, bit, width);
    bit += width;
    if (code === LZW_END) break;
    if (code === LZW_CLEAR) {
      next = LZW_END + 1;
      continue;
    }
    if (code >= next) throw new Error('a code of its LZW is unknown');

    const length = code < LZW_CLEAR ? 1 : Math.min(lengths[code], size - written);
    if (code < LZW_CLEAR) out[written] = code;
    else for (let i = 0; i < length; i++) out[written + i] = out[starts[code] + i];
    // The new entry is this stretch and the first byte of the one to come.
    if (next < LZW_CODES) {
      starts[next] = written;
      lengths[next++] = length + 1;
    }
    written += length;
  }
  return out.subarray(0, written);
}

/** Up to 32 bits, the highest first. */
export function readBits(bytes: Uint8Array, bit: number, count: number): number {
  let value = 0;
  let held = -(bit & 7);
  for (let at = bit >>> 3; held < count; at++, held += 8) {
    value = value * 256 + (held < 0 ? bytes[at] & (255 >> -held) : bytes[at]);
  }
  return Math.floor(value / (1 << (held - count)));
}

function decodePackBits(packed: Buffer, size: number): Uint8Array {
  const out = Buffer.alloc(size);
  let written = 0;
  for (let at = 0; at < packed.length - 1 && written < size;) {
    const header = packed.readInt8(at++);
    if (header >= 0) {
      written += packed.copy(out, written, at, at + header + 1);
      at += header + 1;
    } else if (header > -128) {
      const end = Math.min(written + 1 - header, size);
      out.fill(packed[at++], written, end);
      written = end;
    }
  }
  return out.subarray(0, written);
}

function decodeLerc(packed: Buffer, shape: BlockShape, tags: ImageFileDirectory): Block {
  const wrapping = tags.getValue('LercParameters')?.[1] ?? 0;
  const limit = { maxOutputLength: 2 * shape.bytes + 4096 };
  const blob = wrapping === 0 ? packed : (wrapping === 1 ? inflateSync : zstdDecompressSync)(packed, limit);
  if (blob.toString('latin1', 0, 6) !== 'Lerc2 ') throw new Error('a block is not LERC');

  // The header gained a checksum in version 3, and a count of samples in 4.
  const version = blob.readInt32LE(6);
  const [height, width, samples] = [0, 4, 8].map((at) => blob.readUint32LE((version >= 3 ? 14 : 10) + at));
  if (width !== shape.width || height > shape.height || (version >= 4 && samples > 2)) throw wrongSize();
  try {
    const { pixels, mask, dimCount } = lerc.decode(new Uint8Array(blob).buffer, { returnPixelInterleavedDims: true });
    return { bytes: new Uint8Array(pixels[0].buffer), mask, samples: dimCount };
  } catch (error) {
    // The library misspells a method that it needs for some unsigned 32-bit numbers.
    throw error instanceof TypeError ? new NeedsConverting('Its kind of LERC is unsupported.') : error;
  }
}

async function decodeJpeg(packed: Buffer, shape: BlockShape, tags: ImageFileDirectory): Promise<Block> {
  // Each segment gives its length, up to the one that gives the picture's size.
  let at = 2;
  while (packed.readUint16BE(at) < 0xffc0 || packed.readUint16BE(at) > 0xffc2) at += 2 + packed.readUint16BE(at + 2);
  if (packed.readUint16BE(at + 5) > shape.height || packed.readUint16BE(at + 7) !== shape.width) throw wrongSize();
  const parameters = { tileWidth: shape.width, tileHeight: shape.height, planarConfiguration: 1, bitsPerSample: 8 };
  const all = { ...parameters, predictor: 1, JPEGTables: tags.getValue('JPEGTables') };
  return { bytes: new Uint8Array(await (await getDecoder(7, all)).decode(new Uint8Array(packed).buffer)) };
}

function wrongSize(): Error {
  return new Error('a block is not of the size that the file gives');
}
