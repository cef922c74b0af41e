/** Reads an MCAP file from front to back, so it needs no index and holds one chunk at a time. */
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, zstdDecompressSync } from 'node:zlib';
import { McapRecordBuilder, McapStreamReader, Opcode, type McapTypes } from '@mcap/core';
import lz4 from 'lz4js';
import { messageOf } from '../../core/errors.ts';
import { createDecoder, type Decoder } from './decoder.ts';
import type { Listener, Scan } from './log.ts';

/** A record or chunk that claims more than this is taken for damage. */
const MAX_RECORD_BYTES = 512 * 2 ** 20;
const READ_BYTES = 2 ** 18;

/** From a chunk's opcode to the length of its compression's name: length, two times, size and CRC. */
const CHUNK_FIXED_BYTES = 1 + 8 + 8 + 8 + 8 + 4;

const decompressHandlers: McapTypes.DecompressHandlers = {
  zstd: (bytes, size) => zstdDecompressSync(bytes, { maxOutputLength: Math.max(1, checkedSize(size)) }),
  lz4: (bytes, size) => lz4.decompress(bytes, checkedSize(size)),
};

/** Returns what is wrong with the file, if it could be read only in part. */
export async function scanMcap(path: string, scan: Scan): Promise<string | undefined> {
  const reader = new McapStreamReader({ decompressHandlers });
  const router = new Router(scan);
  let readBytes = 0;
  for await (const piece of createReadStream(path, { highWaterMark: READ_BYTES }) as AsyncIterable<Buffer>) {
    readBytes += piece.length;
    reader.append(piece);
    const damage = router.drain(reader);
    if (damage) return `is damaged (${damage})`;
    if (reader.done()) return undefined;
    if (reader.bytesRemaining() > MAX_RECORD_BYTES) return 'is damaged (a record is impossibly long)';
  }
  const rest = await buffer(createReadStream(path, { start: readBytes - reader.bytesRemaining() }));
  router.drain(salvage(rest, router.channels));
  return 'ends early, as if the recording was cut off';
}

/** Hands each message to the listener of its channel. */
class Router {
  readonly channels: McapTypes.Channel[] = [];
  readonly #scan: Scan;
  readonly #schemas = new Map<number, McapTypes.Schema>();
  readonly #routes = new Map<number, { listener: Listener | undefined; decode: Decoder }>();

  constructor(scan: Scan) {
    this.#scan = scan;
  }

  /** Takes every whole record that `reader` has. Returns its complaint, if it has one. */
  drain(reader: McapStreamReader): string | undefined {
    for (;;) {
      let record: McapTypes.TypedMcapRecord | undefined;
      try {
        record = reader.nextRecord();
      } catch (error) {
        return messageOf(error).replace(/ \[.*\]$/, '');
      }
      if (!record) return undefined;
      if (record.type === 'Message') this.#deliver(record);
      else if (record.type === 'Schema') this.#schemas.set(record.id, record);
      else if (record.type === 'Channel' && !this.#routes.has(record.id)) this.#open(record);
    }
  }

  #open(channel: McapTypes.Channel): void {
    const schema = this.#schemas.get(channel.schemaId);
    const text = schema?.encoding === 'ros2msg' ? new TextDecoder().decode(schema.data) : null;
    const stream = { name: channel.topic, type: schema?.name || null };
    this.channels.push(channel);
    this.#routes.set(channel.id, {
      listener: this.#scan.listen(stream),
      decode: createDecoder(stream, channel.messageEncoding, text),
    });
  }

  #deliver({ channelId, logTime, data }: McapTypes.Message): void {
    const route = this.#routes.get(channelId);
    route?.listener?.(logTime, () => route.decode(data));
  }
}

/** A reader over the whole records in a chunk that was cut short. A short recording may be all one chunk. */
function salvage(rest: Buffer, channels: readonly McapTypes.Channel[]): McapStreamReader {
  const reader = new McapStreamReader({ noMagicPrefix: true });
  const known = new McapRecordBuilder();
  for (const channel of channels) known.writeChannel(channel);
  reader.append(known.buffer);
  if (rest[0] !== Opcode.CHUNK || rest.length < CHUNK_FIXED_BYTES + 4) return reader;
  const nameEnd = CHUNK_FIXED_BYTES + 4 + rest.readUInt32LE(CHUNK_FIXED_BYTES);
  const compression = rest.subarray(CHUNK_FIXED_BYTES + 4, nameEnd).toString();
  const records = rest.subarray(nameEnd + 8);
  if (compression === '') reader.append(records);
  else if (compression === 'zstd') reader.append(wholeZstdBlocks(records));
  return reader;
}

function wholeZstdBlocks(bytes: Buffer): Buffer {
  try {
    return zstdDecompressSync(bytes, { finishFlush: constants.ZSTD_e_flush, maxOutputLength: MAX_RECORD_BYTES });
  } catch {
    return Buffer.alloc(0);
  }
}

function checkedSize(size: bigint): number {
  if (size > MAX_RECORD_BYTES) throw new Error('a chunk is impossibly large');
  return Number(size);
}
