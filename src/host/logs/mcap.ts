/** Reads an MCAP file from front to back, so it needs no index and holds one chunk at a time. */
import { McapStreamReader, type McapTypes } from '@mcap/core';
import { InputError, messageOf } from '../../core/errors.ts';
import { createDecoder, type Decoder } from './decoder.ts';
import type { Listener, Scan } from './log.ts';
import { loadLz4 } from './lz4.ts';
import { McapRecords } from './mcap-records.ts';

/** Returns what is wrong with the file, if it could be read only in part. */
export async function scanMcap(path: string, file: string, scan: Scan): Promise<string | undefined> {
  const records = new McapRecords(path, file, await loadLz4());
  const reader = new McapStreamReader({ noMagicPrefix: true, decompressHandlers: records.decompressHandlers });
  const router = new Router(scan);
  for await (const piece of records.pieces(scan.onRead)) {
    reader.append(piece);
    const damage = router.drain(reader);
    if (damage) return `is damaged (${damage})`;
  }
  return records.isWhole ? undefined : 'ends early, as if the recording was cut off';
}

/** Hands each message to the listener of its channel. */
class Router {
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
        // A lack of memory is no fault of the bag's.
        if (error instanceof InputError || /allocat/i.test(messageOf(error))) throw error;
        if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return 'a chunk is longer than it says';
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
    const definition = schema?.encoding === 'ros2msg' ? schema.data : null;
    const stream = { name: channel.topic, type: schema?.name || null };
    this.#routes.set(channel.id, {
      listener: this.#scan.listen(stream),
      decode: createDecoder(stream, channel.messageEncoding, definition),
    });
  }

  #deliver({ channelId, logTime, data }: McapTypes.Message): void {
    const route = this.#routes.get(channelId);
    route?.listener?.(logTime, () => route.decode(data));
  }
}
