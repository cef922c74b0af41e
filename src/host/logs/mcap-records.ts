/** Walks an MCAP file's records by their lengths, so that each is weighed before it is read. */
import { open, type FileHandle } from 'node:fs/promises';
import { constants, zstdDecompressSync } from 'node:zlib';
import { Opcode, type McapTypes } from '@mcap/core';
import { inMegabytes, LIMITS, pastLimit } from './limits.ts';
import type { UnpackLz4 } from './lz4.ts';

const MAGIC_BYTES = 8;
/** An opcode and a length. */
const PREFIX_BYTES = 1 + 8;
/** From a chunk's opcode to its compression's name: the prefix, two times, a size, a CRC and the name's length. */
const CHUNK_FIXED_BYTES = PREFIX_BYTES + 8 + 8 + 8 + 4 + 4;
const READ_BYTES = 2 ** 18;

/** Indexes and attachments are never read, however large. */
const WANTED: ReadonlySet<number> = new Set([Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE, Opcode.CHUNK]);

export class McapRecords {
  /** Whether the footer was reached. */
  isWhole = false;
  readonly #path: string;
  readonly #file: string;
  readonly #unpackLz4: UnpackLz4;
  /** A writer may repeat a definition in every chunk, so each opcode and id counts once. */
  readonly #definitions = new Set<number>();
  #definitionBytes = 0;

  constructor(path: string, file: string, unpackLz4: UnpackLz4) {
    this.#unpackLz4 = unpackLz4;
    this.#path = path;
    this.#file = file;
  }

  readonly decompressHandlers: McapTypes.DecompressHandlers = {
    zstd: (bytes, claimed) => {
      const size = Math.max(constants.Z_MIN_CHUNK, this.#checkSize(claimed));
      return this.#weighAll(zstdDecompressSync(bytes, { maxOutputLength: size, chunkSize: size + 1 }));
    },
    lz4: (bytes, claimed) => this.#weighAll(this.#unpackLz4(bytes, this.#checkSize(claimed))),
  };

  /** The wanted records, one or more at a time. A chunk that was cut short gives the records that it still has. */
  async *pieces(onRead?: (share: number) => void): AsyncGenerator<Uint8Array> {
    const handle = await open(this.#path);
    try {
      const { size } = await handle.stat();
      for (let at = MAGIC_BYTES; at + PREFIX_BYTES <= size;) {
        onRead?.(at / size);
        let bytes = await read(handle, at, Math.min(READ_BYTES, size - at));
        const [opcode, length] = [bytes[0], lengthAt(bytes, 0)];
        // A disk that lost power leaves zeros.
        if (opcode === 0) return;
        if ((this.isWhole = opcode === Opcode.FOOTER)) return;
        if (WANTED.has(opcode) && length > bytes.length) {
          bytes = await read(handle, at, this.#checkSize(Math.min(length, size - at)));
        }
        if (length > size - at) return yield this.#weighAll(salvage(bytes));
        at += length > bytes.length ? length : yield* this.#wholeRecords(bytes);
      }
    } finally {
      await handle.close();
    }
  }

  /** Returns the number of bytes that it went through. */
  *#wholeRecords(bytes: Buffer): Generator<Uint8Array, number> {
    let [start, end] = [0, 0];
    for (const record of recordsOf(bytes)) {
      if (record[0] === Opcode.FOOTER) break;
      this.#weigh(record);
      if (!WANTED.has(record[0])) {
        if (end > start) yield bytes.subarray(start, end);
        start = end + record.length;
      }
      end += record.length;
    }
    yield bytes.subarray(start, end);
    return end;
  }

  /** What follows the last whole record is left off, and the chunk's CRC then tells of it. */
  #weighAll(unpacked: Uint8Array): Uint8Array {
    const bytes = Buffer.from(unpacked.buffer, unpacked.byteOffset, unpacked.length);
    let end = 0;
    for (let length; (length = wholeLengthAt(bytes, end)) > 0; end += length) {
      if (bytes[end] === Opcode.SCHEMA || bytes[end] === Opcode.CHANNEL) this.#weigh(bytes.subarray(end, end + length));
    }
    return unpacked.subarray(0, end + PREFIX_BYTES - 1);
  }

  #weigh(record: Buffer): void {
    const [opcode] = record;
    if (opcode === Opcode.CHUNK && contentsOf(record).compression === '') this.#weighAll(contentsOf(record).records);
    if (opcode !== Opcode.SCHEMA && opcode !== Opcode.CHANNEL) return;
    const key = record.length * 2 ** 24 + (opcode << 16) + (record[PREFIX_BYTES] | (record[PREFIX_BYTES + 1] << 8));
    if (this.#definitions.has(key)) return;
    this.#definitions.add(key);
    if ((this.#definitionBytes += record.length) <= LIMITS.definitionBytes) return;
    const what = `The bag's schemas and channels take more than ${inMegabytes(LIMITS.definitionBytes)}`;
    throw pastLimit(this.#file, what, 'Keep only the topics that you need, with "mcap filter".');
  }

  #checkSize(size: number | bigint): number {
    if (size <= LIMITS.chunkBytes) return Number(size);
    const what = `A chunk or message of the bag takes more than ${inMegabytes(LIMITS.chunkBytes)}`;
    throw pastLimit(
      this.#file,
      what,
      'Write it again in smaller chunks with "mcap compress", or with "mcap recover" if it is damaged.',
    );
  }
}

async function read(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer } = await handle.read(Buffer.alloc(length), 0, length, position);
  return buffer;
}

function lengthAt(bytes: Buffer, at: number): number {
  return PREFIX_BYTES + bytes.readUInt32LE(at + 1) + 2 ** 32 * bytes.readUInt32LE(at + 5);
}

/** Zero unless a whole record begins there. */
function wholeLengthAt(bytes: Buffer, at: number): number {
  const length = at + PREFIX_BYTES <= bytes.length && bytes[at] !== 0 ? lengthAt(bytes, at) : 0;
  return at + length <= bytes.length ? length : 0;
}

function* recordsOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0, length; (length = wholeLengthAt(bytes, at)) > 0;) yield bytes.subarray(at, (at += length));
}

function contentsOf(chunk: Buffer): { compression?: string; records: Buffer } {
  if (chunk[0] !== Opcode.CHUNK || chunk.length < CHUNK_FIXED_BYTES) return { records: Buffer.alloc(0) };
  const nameEnd = CHUNK_FIXED_BYTES + Math.min(16, chunk.readUInt32LE(CHUNK_FIXED_BYTES - 4));
  return { compression: chunk.toString('latin1', CHUNK_FIXED_BYTES, nameEnd), records: chunk.subarray(nameEnd + 8) };
}

/** A short recording may be all one chunk. */
function salvage(cut: Buffer): Buffer {
  const { compression, records } = contentsOf(cut);
  try {
    if (compression !== 'zstd') return compression === '' ? records : Buffer.alloc(0);
    return zstdDecompressSync(records, { finishFlush: constants.ZSTD_e_flush, maxOutputLength: LIMITS.chunkBytes });
  } catch {
    return Buffer.alloc(0);
  }
}
