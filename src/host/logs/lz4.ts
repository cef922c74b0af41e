/**
 * Unpacks an LZ4 frame (lz4_Frame_format.md and lz4_Block_format.md in lz4/lz4). The JavaScript libraries put a
 * block's checksum before its data, and copy whatever length a damaged block claims.
 */
import xxhash from 'xxhash-wasm';

const MAGIC = 0x184d2204;
const Flag = { dictionaryId: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16 } as const;
const STORED_BLOCK = 2 ** 31;
const MIN_MATCH = 4;

/** Throws unless the frame holds exactly `size` bytes, and matches whichever checksums of them it has. */
export type UnpackLz4 = (frame: Uint8Array, size: number) => Uint8Array;

let hashing: ReturnType<typeof xxhash> | undefined;

/** The checksums need some WebAssembly, which is compiled once. */
export async function loadLz4(): Promise<UnpackLz4> {
  const { h32Raw } = await (hashing ??= xxhash());
  return (frame, size) => unpackFrame(Buffer.from(frame.buffer, frame.byteOffset, frame.length), size, h32Raw);
}

function unpackFrame(input: Buffer, size: number, hash: (bytes: Uint8Array) => number): Uint8Array {
  if (input.readUInt32LE(0) !== MAGIC) throw new Error('a chunk is not lz4');
  const flags = input[4];
  const output = Buffer.alloc(size);
  let at = 7 + (flags & Flag.contentSize ? 8 : 0) + (flags & Flag.dictionaryId ? 4 : 0);
  let filled = 0;
  const nextWord = (): number => input.readUInt32LE((at += 4) - 4);
  const check = (bytes: Uint8Array): void => {
    if (nextWord() !== hash(bytes)) throw new Error('an lz4 chunk does not match its checksum');
  };
  for (let word; (word = nextWord()) !== 0;) {
    const block = input.subarray(at, (at += word % STORED_BLOCK));
    if (flags & Flag.blockChecksums) check(block);
    filled = word >= STORED_BLOCK ? filled + block.copy(output, filled) : unpackBlock(block, output, filled);
  }
  if (filled !== size) throw new Error('an lz4 chunk is shorter than it says');
  if (flags & Flag.contentChecksum) check(output);
  return output;
}

/** A block is runs of literal bytes, each but the last followed by a copy of earlier output. Returns the new end. */
function unpackBlock(block: Buffer, output: Buffer, filled: number): number {
  let at = 0;
  const lengthOf = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more && at < block.length; more = block[at++] === 255) length += block[at];
    if (filled + length > output.length) throw new Error('an lz4 chunk is longer than it says');
    return length;
  };
  while (at < block.length) {
    const token = block[at++];
    for (let left = lengthOf(token >> 4); left > 0; left--) output[filled++] = block[at++];
    if (at >= block.length) break;
    const offset = block[at++] | (block[at++] << 8);
    if (offset === 0 || offset > filled) throw new Error('an lz4 chunk refers to bytes that it does not have');
    for (let left = lengthOf(token & 15) + MIN_MATCH; left > 0; left--, filled++)
      output[filled] = output[filled - offset];
  }
  return filled;
}
