/**
 * Writes an indexed MCAP file of ROS 2 messages, in order of time. The library's own writer allocates and awaits for
 * each message, so here it builds only the records that are rare. Messages and their indexes are laid out by hand.
 */
import type { FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { constants, crc32, zstdCompress } from 'node:zlib';
import { McapRecordBuilder, Opcode, type McapTypes } from '@mcap/core';

/** A viewer unpacks a whole chunk to show one message. */
const CHUNK_BYTES = 2 ** 20;
/** A record's opcode and length. */
const PREFIX_BYTES = 1 + 8;
/** Then a message has its channel, its sequence number, and its log and publish times. */
const MESSAGE_BYTES = PREFIX_BYTES + 2 + 4 + 8 + 8;
/** An index has its channel and its length, then a time and an offset for each message. */
const INDEX_BYTES = PREFIX_BYTES + 2 + 4;
const ENTRY_BYTES = 8 + 8;
const ZSTD = { chunkSize: CHUNK_BYTES, params: { [constants.ZSTD_c_compressionLevel]: 1 } };

export interface Topic {
  readonly schema: McapTypes.Schema;
  readonly channel: McapTypes.Channel;
  count: number;
  /** For each message in the present chunk, its time and then its offset. */
  entries: number[];
}

export class McapFile {
  readonly #handle: FileHandle;
  readonly #topics: Topic[] = [];
  readonly #chunks: McapTypes.ChunkIndex[] = [];
  readonly #metadata: McapTypes.MetadataIndex[] = [];
  /** Whole records that are due in the file before the next chunk. */
  readonly #records = new McapRecordBuilder();
  #chunk = new Uint8Array(2 * CHUNK_BYTES);
  #view = new DataView(this.#chunk.buffer);
  #used = 0;
  #startNs = Infinity;
  #endNs = 0;
  #written = 0;
  /** The chunk before, which is compressed and written while this one is filled. */
  #writing: Promise<void> = Promise.resolve();

  constructor(handle: FileHandle, library: string, metadata: McapTypes.Metadata) {
    this.#handle = handle;
    this.#records.writeMagic();
    this.#records.writeHeader({ profile: 'ros2', library });
    const offset = BigInt(this.#records.length);
    this.#metadata.push({ name: metadata.name, offset, length: this.#records.writeMetadata(metadata) });
  }

  /** It is time to call `flush`. */
  get full(): boolean {
    return this.#used >= CHUNK_BYTES;
  }

  addTopic(name: string, type: string, definition: string): Topic {
    const id = this.#topics.length + 1;
    const schema = { id, name: type, encoding: 'ros2msg', data: Buffer.from(definition) };
    const metadata = new Map([['offered_qos_profiles', '']]);
    const channel = { id, schemaId: id, topic: name, messageEncoding: 'cdr', metadata };
    const records = new McapRecordBuilder();
    records.writeSchema(schema);
    records.writeChannel(channel);
    const at = this.#reserve(records.length);
    this.#chunk.set(records.buffer, at);
    this.#topics.push({ schema, channel, count: 0, entries: [] });
    return this.#topics[id - 1];
  }

  addMessage(topic: Topic, timeNs: number, data: Uint8Array): void {
    const at = this.#reserve(MESSAGE_BYTES + data.length);
    const view = this.#view;
    view.setUint8(at, Opcode.MESSAGE);
    setUint64(view, at + 1, MESSAGE_BYTES - PREFIX_BYTES + data.length);
    view.setUint16(at + 9, topic.channel.id, true);
    view.setUint32(at + 11, topic.count++, true);
    setUint64(view, at + 15, timeNs);
    setUint64(view, at + 23, timeNs);
    this.#chunk.set(data, at + MESSAGE_BYTES);
    topic.entries.push(timeNs, at);
    this.#startNs = Math.min(this.#startNs, timeNs);
    this.#endNs = timeNs;
  }

  /** Ends the present chunk. */
  async flush(): Promise<void> {
    await this.#writing;
    if (this.#used === 0) return;
    const indexes = new Map(
      this.#topics.filter(({ entries }) => entries.length > 0).map((topic) => [topic.channel.id, takeIndex(topic)]),
    );
    const times = { messageStartTime: BigInt(this.#startNs), messageEndTime: BigInt(this.#endNs) };
    this.#writing = this.#writeChunk(this.#chunk.slice(0, this.#used), times, indexes);
    // A failure is thrown by the next call.
    this.#writing.catch(() => undefined);
    [this.#used, this.#startNs] = [0, Infinity];
  }

  /** Writes the summary by which a viewer seeks. A checksum of 0 is one that is not given; each chunk has its own. */
  async end(): Promise<void> {
    await this.flush();
    await this.#writing;
    const records = this.#records;
    const position = (): bigint => BigInt(this.#written + records.length);
    const group = <Item>(
      groupOpcode: Opcode,
      items: readonly Item[],
      write: (item: Item) => bigint,
    ): McapTypes.SummaryOffset => {
      const groupStart = position();
      return { groupOpcode, groupStart, groupLength: items.reduce((length, item) => length + write(item), 0n) };
    };

    records.writeDataEnd({ dataSectionCrc: 0 });
    const summaryStart = position();
    const groups = [
      group(Opcode.SCHEMA, this.#topics, ({ schema }) => records.writeSchema(schema)),
      group(Opcode.CHANNEL, this.#topics, ({ channel }) => records.writeChannel(channel)),
      group(Opcode.STATISTICS, [this.#statistics()], (statistics) => records.writeStatistics(statistics)),
      group(Opcode.METADATA_INDEX, this.#metadata, (index) => records.writeMetadataIndex(index)),
      group(Opcode.CHUNK_INDEX, this.#chunks, (index) => records.writeChunkIndex(index)),
    ];
    const summaryOffsetStart = position();
    for (const offset of groups) if (offset.groupLength > 0n) records.writeSummaryOffset(offset);
    records.writeFooter({ summaryStart, summaryOffsetStart, summaryCrc: 0 });
    records.writeMagic();
    await this.#write();
  }

  /** Returns the offset in the chunk of that much room. */
  #reserve(length: number): number {
    const at = this.#used;
    this.#used += length;
    if (this.#used > this.#chunk.length) {
      this.#chunk = new Uint8Array(this.#chunk.buffer.transferToFixedLength(2 * this.#used));
      this.#view = new DataView(this.#chunk.buffer);
    }
    return at;
  }

  async #writeChunk(
    contents: Uint8Array,
    times: Pick<McapTypes.Chunk, 'messageStartTime' | 'messageEndTime'>,
    indexes: ReadonlyMap<number, Uint8Array>,
  ): Promise<void> {
    const records = await promisify(zstdCompress)(contents, ZSTD);
    const shared = { ...times, compression: 'zstd', uncompressedSize: BigInt(contents.length) };
    const chunkStartOffset = BigInt(this.#written + this.#records.length);
    const chunkLength = this.#records.writeChunk({ ...shared, uncompressedCrc: crc32(contents), records });
    const messageIndexOffsets = new Map<number, bigint>();
    let messageIndexLength = 0n;
    for (const [id, index] of indexes) {
      messageIndexOffsets.set(id, chunkStartOffset + chunkLength + messageIndexLength);
      messageIndexLength += BigInt(index.length);
    }
    const compressedSize = BigInt(records.length);
    this.#chunks.push({
      ...shared,
      chunkStartOffset,
      chunkLength,
      compressedSize,
      messageIndexOffsets,
      messageIndexLength,
    });
    await this.#write(...indexes.values());
  }

  async #write(...more: Uint8Array[]): Promise<void> {
    const bytes = Buffer.concat([this.#records.buffer, ...more]);
    this.#records.reset();
    this.#written += bytes.length;
    await this.#handle.appendFile(bytes);
  }

  #statistics(): McapTypes.Statistics {
    const topics = this.#topics;
    return {
      messageCount: BigInt(topics.reduce((sum, { count }) => sum + count, 0)),
      schemaCount: topics.length,
      channelCount: topics.length,
      attachmentCount: 0,
      metadataCount: this.#metadata.length,
      chunkCount: this.#chunks.length,
      messageStartTime: this.#chunks.at(0)?.messageStartTime ?? 0n,
      messageEndTime: BigInt(this.#endNs),
      channelMessageCounts: new Map(topics.map(({ channel, count }) => [channel.id, BigInt(count)])),
    };
  }
}

/** The index record of a topic's messages in the present chunk. Its entries start afresh. */
function takeIndex(topic: Topic): Uint8Array {
  const { entries, channel } = topic;
  const length = (entries.length / 2) * ENTRY_BYTES;
  const view = new DataView(new ArrayBuffer(INDEX_BYTES + length));
  view.setUint8(0, Opcode.MESSAGE_INDEX);
  setUint64(view, 1, INDEX_BYTES - PREFIX_BYTES + length);
  view.setUint16(9, channel.id, true);
  view.setUint32(11, length, true);
  for (let i = 0; i < entries.length; i++) setUint64(view, INDEX_BYTES + 8 * i, entries[i]);
  topic.entries = [];
  return new Uint8Array(view.buffer);
}

/** A double holds whole nanoseconds exactly for 104 days, so no BigInt is needed. */
function setUint64(view: DataView, at: number, value: number): void {
  view.setUint32(at, value, true);
  view.setUint32(at + 4, value / 2 ** 32, true);
}
