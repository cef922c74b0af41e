/**
 * Unpacks an LZ4 frame (lz4_Frame_format.md and lz4_Block_format.md in lz4/lz4). The JavaScript libraries put a
 * block's checksum before its data, and copy whatever length a damaged block claims.
 */
const MAGIC = 0x184d2204;
const Flag = { dictionaryId: 1, contentSize: 8, blockChecksums: 16 } as const;
const STORED_BLOCK = 2 ** 31;
const MIN_MATCH = 4;

/** Throws unless the frame holds exactly `size` bytes. Its checksums are passed over, for MCAP has a CRC of its own. */
export function unpackLz4(frame: Uint8Array, size: number): Uint8Array {
  const input = Buffer.from(frame.buffer, frame.byteOffset, frame.length);
  if (input.readUInt32LE(0) !== MAGIC) throw new Error('a chunk is not lz4');
  const flags = input[4];
  const output = Buffer.alloc(size);
  let at = 7 + (flags & Flag.contentSize ? 8 : 0) + (flags & Flag.dictionaryId ? 4 : 0);
  let filled = 0;
  for (let word = input.readUInt32LE(at); word !== 0; word = input.readUInt32LE(at)) {
    const block = input.subarray(at + 4, at + 4 + (word % STORED_BLOCK));
    filled = word >= STORED_BLOCK ? filled + block.copy(output, filled) : unpackBlock(block, output, filled);
    at += 4 + block.length + (flags & Flag.blockChecksums ? 4 : 0);
  }
  if (filled !== size) throw new Error('an lz4 chunk is shorter than it says');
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
