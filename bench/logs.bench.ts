/**
 * Peak memory of `furrow inspect` on a 100 MB bag and on a 1 GB one, and the cost of a wide CSV file.
 * It needs 1 GB in the temporary folder.
 */
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { McapWriter } from '@mcap/core';
import { measureFurrow } from './furrow.ts';
import { report, scratchFolder } from './measure.ts';

/** Messages this small are the hard case, for a gigabyte holds two million of them. */
const DATA = randomBytes(450);
const MESSAGES_PER_MB = 2020;
const TOPICS = ['/a', '/b', '/c', '/d'];
const timeNs = (index: number): bigint => 1_790_000_000_000_000_000n + 5_000_000n * BigInt(index);

async function writeMcap(path: string, count: number): Promise<void> {
  const file = openSync(path, 'w');
  let position = 0n;
  const write = async (bytes: Uint8Array): Promise<void> => void (position += BigInt(writeSync(file, bytes)));
  const writer = new McapWriter({ writable: { position: () => position, write } });
  await writer.start({ profile: 'ros2', library: 'bench' });
  for (const topic of TOPICS)
    await writer.registerChannel({ topic, schemaId: 0, messageEncoding: 'cdr', metadata: new Map() });
  for (let index = 0; index < count; index++) {
    await writer.addMessage({
      channelId: index % TOPICS.length,
      sequence: 0,
      logTime: timeNs(index),
      publishTime: 0n,
      data: DATA,
    });
  }
  await writer.end();
  closeSync(file);
}

function writeDb3(path: string, count: number): void {
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
    CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);
    CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB)`);
  TOPICS.forEach((topic, id) =>
    database.prepare("INSERT INTO topics VALUES (?, ?, 'bench/msg/Bytes', 'cdr')").run(id, topic),
  );
  const insert = database.prepare('INSERT INTO messages VALUES (NULL, ?, ?, ?)');
  for (let index = 0; index < count; index++) insert.run(index % TOPICS.length, timeNs(index), DATA);
  database.exec('COMMIT');
  database.close();
}

/** Reports one inspection, and returns its peak memory in MB. */
function inspect(label: string, path: string, count: number): number {
  const { output, wallS, peakMb } = measureFurrow<{ streams: { count: number }[] }>('inspect', path);
  const isWhole = output.streams.reduce((sum, stream) => sum + stream.count, 0) === count;
  report(
    `${label}, ${(statSync(path).size / 1e6).toFixed(0)} MB`,
    `${peakMb.toFixed(0)} MB peak, ${wallS.toFixed(1)} s`,
    isWhole,
  );
  return peakMb;
}

const folder = scratchFolder();
for (const [format, write] of [
  ['mcap', writeMcap],
  ['db3', writeDb3],
] as const) {
  const peaksMb = [];
  for (const sizeMb of [100, 1000]) {
    const path = join(folder, `bag.${format}`);
    await write(path, sizeMb * MESSAGES_PER_MB);
    peaksMb.push(inspect(`Inspect ${format}`, path, sizeMb * MESSAGES_PER_MB));
    rmSync(path);
  }
  const ratio = peaksMb[1] / peaksMb[0];
  report('  ten times the bag, memory (at most 2)', ratio.toFixed(2), ratio <= 2);
}

const [narrowS, wideS] = [2000, 8000].map((columns) => {
  const path = join(folder, 'wide.csv');
  const headings = Array.from({ length: columns }, (_, i) => `/topic${i >> 1}/field${i}`);
  const rows = Array.from({ length: 20 }, (_, i) => `${i / 50}${',1.5'.repeat(columns)}`);
  writeFileSync(path, [`time,${headings.join()}`, ...rows].join('\n'));
  return measureFurrow('inspect', path).cpuS;
});
report('Inspect 20 rows of 2,000 columns', `${narrowS.toFixed(1)} s of CPU`);
report('  four times the columns, CPU (at most 4)', (wideS / narrowS).toFixed(2), wideS / narrowS <= 4);
