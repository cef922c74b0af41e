/** Reads a rosbag2 SQLite file. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { InputError, messageOf } from '../../core/errors.ts';
import { createDecoder, type Decoder } from './decoder.ts';
import { LIMITS } from './limits.ts';
import type { Listener, Scan } from './log.ts';

const ROWS_BETWEEN_YIELDS = 20_000;

/** Returns what is wrong with the file, if it could be read only in part. */
export async function scanDb3(path: string, file: string, scan: Scan): Promise<string | undefined> {
  let database: DatabaseSync | undefined;
  try {
    database = open(path);
    const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
    const has = (table: string): boolean => tables.some(({ name }) => name === table);
    if (!has('topics') || !has('messages')) {
      throw new InputError([{ file, message: 'This SQLite file is not a ROS 2 bag: it has no messages table.' }]);
    }
    await readMessages(database, openTopics(database, has('message_definitions'), scan), scan);
    return undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SQLITE_ERROR') throw error;
    return `is damaged or was cut off (${messageOf(error)})`;
  } finally {
    database?.close();
  }
}

/**
 * Node's own SQLite takes the `immutable` flag, which the store's driver does not. Without it, reading a bag in WAL
 * mode leaves two files beside it, and fails on a read-only disk. A recorder that crashed leaves its last messages in
 * the WAL, and then that must be read too.
 */
function open(path: string): DatabaseSync {
  const hasWal = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size;
  const url = sqliteUri(resolve(path)) + (hasWal ? '' : '?immutable=1');
  // Loading the module prints a warning that it is experimental, so that waits until a bag needs it.
  const sqlite = process.getBuiltinModule('node:sqlite');
  const database = new sqlite.DatabaseSync(url, { readOnly: true, defensive: false });
  // This makes SQLite read a file that is shorter than its header says.
  database.exec('PRAGMA writable_schema = ON');
  return database;
}

/** SQLite refuses the host in file://server/share, so a UNC path stays whole after an empty one: file:////server/share. */
export function sqliteUri(absolute: string, isWindows = process.platform === 'win32'): string {
  const path = isWindows
    ? absolute
        .replaceAll('\\', '/')
        .replace(/^\/\/\?\/UNC\//i, '//')
        .replace(/^(?:\/\/\?\/)?(?=[a-z]:)/i, '/')
    : absolute;
  return `file://${path.replace(/[%?#]/g, encodeURIComponent)}`;
}

/** A column's value, or null if it is too long to be of use. SQLite finds a length without loading the value. */
function bounded(column: string, bytes: number): string {
  return `iif(octet_length(${column}) <= ${bytes}, ${column}, null)`;
}

/** Stands for a value that `bounded` left out, so that the decoder refuses it by its size. */
const TOO_LONG = new Uint8Array(LIMITS.decodedBytes + 1);

type Routes = Map<number, { listener: Listener; decode: Decoder }>;

function openTopics(database: DatabaseSync, hasDefinitions: boolean, scan: Scan): Routes {
  const text = `CAST(${bounded('encoded_message_definition', LIMITS.decodedBytes)} AS BLOB)`;
  const schemaOf = hasDefinitions
    ? database.prepare(`SELECT ${text} AS text FROM message_definitions WHERE topic_type = ? AND encoding = 'ros2msg'`)
    : undefined;
  const names = ['name', 'type', 'serialization_format'].map(
    (column) => `${bounded(column, LIMITS.nameCharacters)} AS ${column}`,
  );
  const routes: Routes = new Map();
  for (const topic of database.prepare(`SELECT CAST(id AS REAL) AS id, ${names.join(', ')} FROM topics`).iterate()) {
    const stream = { name: String(topic.name ?? `topic ${topic.id}`), type: topic.type ? String(topic.type) : null };
    const listener = scan.listen(stream);
    const schema = schemaOf?.get(stream.type)?.text as Uint8Array | null | undefined;
    const decode = createDecoder(
      stream,
      String(topic.serialization_format),
      schema === null ? TOO_LONG : (schema ?? null),
    );
    if (listener) routes.set(Number(topic.id), { listener, decode });
  }
  return routes;
}

/** In stored order and without the index, so that a cut file gives all the rows before the cut. */
async function readMessages(database: DatabaseSync, routes: Routes, { onRead }: Scan): Promise<void> {
  const rows = database.prepare('SELECT id, topic_id, CAST(timestamp AS INTEGER) AS timeNs FROM messages NOT INDEXED');
  const dataOf = database.prepare(`SELECT ${bounded('data', LIMITS.decodedBytes)} AS data FROM messages WHERE id = ?`);
  rows.setReadBigInts(true);
  const lastId = lastIdOf(database);
  let count = 0;
  for (const { id, topic_id: topic, timeNs } of rows.iterate()) {
    const route = routes.get(Number(topic));
    if (typeof timeNs === 'bigint')
      route?.listener(timeNs, () => route.decode((dataOf.get(id)?.data ?? TOO_LONG) as Uint8Array));
    if (++count % ROWS_BETWEEN_YIELDS !== 0) continue;
    onRead?.(Math.min(1, count / lastId));
    await setImmediate();
  }
}

/** About the number of messages. A file that was cut off does not say. */
function lastIdOf(database: DatabaseSync): number {
  try {
    return Number(database.prepare('SELECT CAST(max(id) AS REAL) AS id FROM messages').get()?.id) || Infinity;
  } catch {
    return Infinity;
  }
}
