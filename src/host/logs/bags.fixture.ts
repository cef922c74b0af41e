/** Small logs of each format, written for a test. */
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { zstdCompressSync } from 'node:zlib';
import { McapWriter, TempBuffer } from '@mcap/core';
import lz4 from 'lz4js';
import xxhash from 'xxhash-wasm';
import { MESSAGE_WIDTH, type Message } from '../../core/link/message.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { serialize } from '../ros/cdr.ts';
import { COMMAND_TOPICS, topicOf, type CommandKind, type RosMessage } from '../../core/ros/commands.ts';
import { fullText } from '../../core/ros/definitions.ts';
import { readLogCommands, type LogCommands } from './scenario.ts';
import { piecesOf } from './tape.ts';

export interface Entry {
  readonly topic: string;
  readonly type: string;
  readonly schema: string;
  readonly atMs: number;
  readonly data: Uint8Array;
}

const EPOCH_NS = 1_790_000_000_000_000_000n;
const timeNs = ({ atMs }: Entry): bigint => (atMs === ZERO_MS ? 0n : EPOCH_NS + BigInt(Math.round(atMs * 1e6)));

/** The time of a message from before the clock began. */
export const ZERO_MS = -Number(EPOCH_NS / 1_000_000n);

export function entry(topic: string, type: string, atMs: number, message: RosMessage = {}): Entry {
  return { topic, type, schema: fullText(type), atMs, data: serialize(type, message) };
}

export function command(kind: CommandKind, atMs: number, message: RosMessage = {}): Entry {
  return entry(topicOf(kind), COMMAND_TOPICS[kind].type, atMs, message);
}

/** From `fromMs` up to, and without, `toMs`. */
export function every(periodMs: number, fromMs: number, toMs: number): number[] {
  return Array.from({ length: Math.ceil((toMs - fromMs) / periodMs) }, (_, i) => fromMs + i * periodMs);
}

/** Enable and Low gear, then 3 s at 50 Hz with a 60 ms gap at 1 s and a 200 ms gap at 2 s: 140 of each command. */
export function slalom(): Entry[] {
  const times = Array.from({ length: 151 }, (_, i) => 20 * i).filter(
    (atMs) => !(atMs > 1000 && atMs < 1060) && !(atMs > 2000 && atMs < 2200),
  );
  return [
    command('enable', 0),
    command('gear', 0, { cmd: { value: 5 } }),
    ...times.flatMap((atMs) => [
      command('steering', atMs, { cmd: atMs / 20, cmd_type: 2, enable: true }),
      command('ulc', atMs, { cmd: 3, cmd_type: 1, enable: true }),
    ]),
  ];
}

const { h32Raw } = await xxhash();

/** One block with its checksum after it, and one of the content, as liblz4 can write. */
export function lz4WithChecksums(bytes: Uint8Array): Uint8Array {
  const frame = lz4.compress(bytes);
  const tail = Uint32Array.of(h32Raw(frame.subarray(11, -4)), 0, h32Raw(bytes));
  return Buffer.concat([frame.with(4, frame[4] | 16 | 4).subarray(0, -4), new Uint8Array(tail.buffer)]);
}

const COMPRESSORS: Record<string, (bytes: Uint8Array) => Uint8Array> = {
  '': (bytes) => bytes,
  zstd: (bytes) => zstdCompressSync(bytes),
  lz4: (bytes) => lz4.compress(bytes),
};

export async function mcap(
  entries: readonly Entry[],
  compression = '',
  chunkSize = 2048,
  compress = COMPRESSORS[compression],
): Promise<Uint8Array> {
  const writable = new TempBuffer();
  const writer = new McapWriter({
    writable,
    chunkSize,
    compressChunk: (bytes) => ({ compression, compressedData: compress(bytes) }),
  });
  const channels = new Map<string, number>();
  await writer.start({ profile: 'ros2', library: 'test' });
  for (const each of entries) {
    const { topic, type, schema, data } = each;
    if (!channels.has(topic)) {
      const schemaId = await writer.registerSchema({
        name: type,
        encoding: schema ? 'ros2msg' : '',
        data: Buffer.from(schema),
      });
      channels.set(
        topic,
        await writer.registerChannel({ topic, schemaId, messageEncoding: 'cdr', metadata: new Map() }),
      );
    }
    await writer.addMessage({
      channelId: channels.get(topic)!,
      sequence: 0,
      logTime: timeNs(each),
      publishTime: 0n,
      data,
    });
  }
  await writer.end();
  return writable.get();
}

/** As ROS 2 Humble writes it: in WAL mode, and without definitions. */
export function db3(entries: readonly Entry[], path = join(temporaryFolder(), 'bag.db3')): string {
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA journal_mode = WAL; BEGIN;
    CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT UNIQUE, type TEXT, serialization_format TEXT);
    CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB)`);
  const addTopic = database.prepare("INSERT OR IGNORE INTO topics VALUES (NULL, ?, ?, 'cdr')");
  const addMessage = database.prepare('INSERT INTO messages SELECT NULL, id, ?, ? FROM topics WHERE name = ?');
  for (const each of entries) {
    addTopic.run(each.topic, each.type);
    addMessage.run(timeNs(each), each.data, each.topic);
  }
  database.exec('COMMIT');
  database.close();
  return path;
}

/** One column of some message rows. */
export function column(messages: Float64Array, at: (typeof Message)[keyof typeof Message]): number[] {
  return [...messages.filter((_, index) => index % MESSAGE_WIDTH === at)];
}

/** With all the tape's rows in one array. */
export async function readCommands(
  ...request: Parameters<typeof readLogCommands>
): Promise<LogCommands & { messages: Float64Array }> {
  const read = await readLogCommands(...request);
  return { ...read, messages: Float64Array.from([...piecesOf(read.tape)].flatMap((rows) => [...rows])) };
}
