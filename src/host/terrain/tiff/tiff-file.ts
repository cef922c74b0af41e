/** A TIFF's images, and the cells of each. The geotiff library reads the tags. */
import { open, type FileHandle } from 'node:fs/promises';
import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { InputError, messageOf } from '../../../core/errors.ts';
import { statInput } from '../../text.ts';
import { refuse } from '../raster.ts';
import { CODECS, NeedsConverting, PREDICTED, UNSUPPORTED_CODECS, type BlockShape, type Codec } from './codecs.ts';
import { isSupported, rowBytes, rowDecoder, type Encoding } from './samples.ts';

const MB = 2 ** 20;
const MAX_TAG_BYTES = 16 * MB;
/** A strip or a tile, unpacked. The largest grid fits in one as doubles. */
const MAX_BLOCK_BYTES = 200 * MB;
/** All of them, with what overhangs the grid. */
const MAX_UNPACKED_BYTES = 1024 * MB;
/** Enough for a grid, its mask, and every overview of both. */
const MAX_IMAGES = 64;
const SEPARATE_PLANES = 2;

/** Receives a stretch of one row: where it starts in the grid, and its cells, with NaN where the file has none. */
export type Take = (at: number, cells: Float32Array) => void;

/** Opens a TIFF for the length of `use`. Whatever goes wrong is an InputError. */
export async function withTiff<T>(file: string, use: (tiff: TiffFile) => Promise<T>): Promise<T> {
  let handle: FileHandle | undefined;
  try {
    handle = await open(file);
    return await use(new TiffFile(file, handle));
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (error instanceof NeedsConverting) {
      const command = `gdal_translate -ot Float32 -co COMPRESS=DEFLATE -co TILED=YES "${file}" converted.tif`;
      refuse(file, `${error.message} Convert it with: ${command}`);
    }
    return refuse(file, `The GeoTIFF is damaged or cut short (${messageOf(error)}). Copy or export it again.`);
  } finally {
    await handle?.close();
  }
}

export class TiffFile {
  readonly #file: string;
  readonly #handle: FileHandle;
  readonly #size: number;

  constructor(file: string, handle: FileHandle) {
    this.#file = file;
    this.#handle = handle;
    this.#size = statInput(file).size;
  }

  async images(): Promise<GeoTIFFImage[]> {
    let tagBytes = 0;
    const fetch = async ([{ offset, length }]: { offset: number; length: number }[]): Promise<ArrayBuffer[]> => {
      if (offset >= this.#size) this.#cutShort();
      if ((tagBytes += length) > MAX_TAG_BYTES) needsConverting(`Its tags pass the limit of ${MAX_TAG_BYTES / MB} MB.`);
      return [(await this.#read(offset, length)).buffer];
    };
    const tiff = await GeoTIFF.fromSource({ fetch } as Parameters<typeof GeoTIFF.fromSource>[0]);
    // Lists that the library puts off reading come back little-endian, whatever the file is.
    tiff.parser.eager = true;
    const images = [await tiff.getImage(0)];
    while (images.length < MAX_IMAGES && images.at(-1)!.fileDirectory.nextIFDByteOffset !== 0) {
      images.push(await tiff.getImage(images.length));
    }
    return images;
  }

  /** Checks that an image can be read, and returns what reads one of its bands. */
  bandReader(image: GeoTIFFImage): (band: number, take: Take) => Promise<void> {
    const tags = image.fileDirectory;
    const [columns, rows] = [image.getWidth(), image.getHeight()];
    const { codec, encoding, shape } = this.#layoutOf(image);
    const across = Math.ceil(columns / shape.width);
    const count = across * Math.ceil(rows / shape.height);
    if (shape.bytes > MAX_BLOCK_BYTES || count * shape.bytes > MAX_UNPACKED_BYTES) {
      needsConverting(
        `Its blocks pass the limit of ${MAX_BLOCK_BYTES / MB} MB each, or ${MAX_UNPACKED_BYTES / MB} MB in all.`,
      );
    }
    const separate = image.planarConfiguration === SEPARATE_PLANES;
    const { offsets, lengths } = this.#blocksOf(image, separate ? count * image.getSamplesPerPixel() : count);

    return async (band, take) => {
      for (let block = 0; block < count; block++) {
        const index = separate ? band * count + block : block;
        const [left, top] = [(block % across) * shape.width, Math.floor(block / across) * shape.height];
        const cells = new Float32Array(Math.min(shape.width, columns - left)).fill(NaN);
        const height = Math.min(shape.height, rows - top);
        const takeRow = (row: number): void => take((top + row) * columns + left, cells);
        if (lengths[index] === 0) {
          for (let row = 0; row < height; row++) takeRow(row);
          continue;
        }
        // No codec doubles what it is given.
        const packed = await this.#read(offsets[index], Math.min(lengths[index], 2 * shape.bytes + 4096));
        const { bytes, mask, samples: perCell = encoding.perCell } = await codec(packed, shape, tags);
        const actual = { ...encoding, perCell, perRow: perCell * shape.width };
        const [decode, length] = [rowDecoder(actual), rowBytes(actual)];
        if (bytes.length < height * length) throw new Error('a block has too few cells');

        const sample = separate ? 0 : band;
        for (let row = 0; row < height; row++) {
          const samples = decode(bytes.subarray(row * length, (row + 1) * length));
          for (let i = 0; i < cells.length; i++) {
            const value = sample < perCell ? Number(samples[i * perCell + sample]) : 1;
            cells[i] = mask?.[row * shape.width + i] === 0 ? NaN : value;
          }
          takeRow(row);
        }
      }
    };
  }

  #layoutOf(image: GeoTIFFImage): { codec: Codec; encoding: Encoding; shape: BlockShape } {
    const compression = tagOf<number>(image, 'Compression') ?? 1;
    const name = UNSUPPORTED_CODECS[compression] ?? `number ${compression}`;
    const codec = CODECS[compression] ?? needsConverting(`Its compression, ${name}, is unsupported.`);

    const [width, height] = [image.getTileWidth(), image.getTileHeight()];
    if (!(width >= 1 && height >= 1)) throw new Error('its blocks have no size');
    const perCell = image.planarConfiguration === SEPARATE_PLANES ? 1 : image.getSamplesPerPixel();
    const encoding = {
      format: image.getSampleFormat(),
      bits: image.getBitsPerSample(),
      littleEndian: image.littleEndian,
      predictor: PREDICTED.includes(compression) ? (tagOf<number>(image, 'Predictor') ?? 1) : 1,
      perCell,
      perRow: perCell * width,
    };
    const { format, bits, predictor } = encoding;
    if (!isSupported(encoding) || tagOf(image, 'FillOrder') === 2) {
      needsConverting(`Its kind of number (format ${format}, ${bits} bits, predictor ${predictor}) is unsupported.`);
    }
    return { codec, encoding, shape: { width, height, bytes: height * rowBytes(encoding) } };
  }

  #blocksOf(image: GeoTIFFImage, count: number): Record<'offsets' | 'lengths', number[]> {
    const list = (tag: string): number[] => Array.from(tagOf<number[]>(image, tag)?.slice(0, count) ?? [], Number);
    const offsets = list(image.isTiled ? 'TileOffsets' : 'StripOffsets');
    const lengths = list(image.isTiled ? 'TileByteCounts' : 'StripByteCounts');
    const whole = offsets.length === count && lengths.length === count;
    if (!whole || offsets.some((offset, i) => !(offset + lengths[i] <= this.#size))) this.#cutShort();
    return { offsets, lengths };
  }

  /** Zeros past the end of the file, since the library reads ahead. */
  async #read(offset: number, length: number): Promise<Buffer<ArrayBuffer>> {
    const bytes = Buffer.alloc(length);
    await this.#handle.read(bytes, 0, length, offset);
    return bytes;
  }

  #cutShort(): never {
    refuse(this.#file, `The GeoTIFF is cut short at ${this.#size} bytes. Copy or export it again.`);
  }
}

function needsConverting(reason: string): never {
  throw new NeedsConverting(reason);
}

/** All tags are loaded at once, which the library's types do not allow for. */
function tagOf<T>({ fileDirectory }: GeoTIFFImage, name: string): T | undefined {
  return fileDirectory.getValue(name as 'ImageWidth') as T | undefined;
}
