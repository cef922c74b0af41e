import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { McapIndexedReader, TempBuffer } from '@mcap/core';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../files.fixture.ts';
import { readLogCommands } from '../logs/scenario.ts';
import { runUnsaved } from '../run/run.ts';
import { LATE } from '../store/late-signal.fixture.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { blankRun, saveRun, setupFrom, temporaryStore } from '../store/store.fixture.ts';
import { exportMcap } from './mcap.ts';

const SCENARIO = { durationS: 3, controller: { steeringDeg: 90, stalls: [{ atS: 2, ms: 200 }] } };

async function exported(run: SavedRun): Promise<string> {
  const file = join(temporaryFolder(), 'run.mcap');
  await exportMcap(run, file);
  return file;
}

function indexed(file: string): Promise<McapIndexedReader> {
  return McapIndexedReader.Initialize({
    readable: new TempBuffer(new Uint8Array(readFileSync(file))),
    decompressHandlers: { zstd: (bytes) => zstdDecompressSync(bytes) },
  });
}

/** Every message by topic, read by the index and decoded by the file's own schemas, as a viewer does. */
async function contentsOf(file: string): Promise<Record<string, ReturnType<typeof JSON.parse>[]>> {
  const bag = await indexed(file);
  const messages = await Array.fromAsync(bag.readMessages());
  return Object.fromEntries(
    [...bag.channelsById.values()].map(({ id, topic, schemaId }) => {
      const reader = new MessageReader(
        parse(Buffer.from(bag.schemasById.get(schemaId)!.data).toString(), { ros2: true }),
      );
      return [topic, messages.filter(({ channelId }) => channelId === id).map(({ data }) => reader.readMessage(data))];
    }),
  );
}

test('holds every channel, the reports at their rates, and the events', async () => {
  const run = await saveRun(temporaryStore(), SCENARIO);
  const bag = await contentsOf(await exported(run));
  expect(bag['/furrow/vehicle'].map(({ speed_mps }) => speed_mps)).toEqual([
    ...run.columns(['vehicle.speedMps'], 0, 360)[0]!,
  ]);
  const own = Object.entries(bag).filter(([topic]) => topic.startsWith('/furrow/') && topic !== '/furrow/odom');
  expect(own.flatMap(([, [first]]) => Object.keys(first))).toHaveLength(run.channels.length);
  expect(bag['/vehicle/steering/report']).toHaveLength(300);
  expect(bag['/vehicle/steering/report'][150].steering_wheel_angle).toBeCloseTo(90, 0);
  expect(bag['/furrow/odom'].at(-1).pose.pose.position.x).toBe(run.summary().vehicle.xM);
  expect(bag['/rosout'].filter(({ level }) => level === 30)).toHaveLength(1);
});

test('has an index and statistics by which a viewer seeks across chunks', async () => {
  const run = await saveRun(temporaryStore(), { durationS: 10 });
  const bag = await indexed(await exported(run));
  const clock = [...bag.channelsById.values()].find(({ topic }) => topic === '/clock')!;
  expect(bag.chunkIndexes.length).toBeGreaterThan(2);
  expect(bag.statistics).toMatchObject({ messageStartTime: 0n, messageEndTime: 10_000_000_000n });
  expect(bag.statistics!.channelMessageCounts.get(clock.id)).toBe(1200n);

  const range = { topics: ['/clock'], startTime: 2_000_000_000n, endTime: 9_000_000_000n, validateCrcs: true };
  const times = await Array.fromAsync(bag.readMessages(range), ({ logTime }) => Math.round(Number(logTime) * 120e-9));
  expect(times).toEqual(Array.from({ length: 841 }, (_, index) => 240 + index));
  const [{ metadata }] = await Array.fromAsync(bag.readMetadata());
  expect(JSON.parse(metadata.get('summary')!).stateHash).toBe(run.summary().stateHash);
});

test('replays as a log, to the same timeout and nearly the same place', async () => {
  const run = await saveRun(temporaryStore(), SCENARIO);
  const { tape, durationS } = await readLogCommands(await exported(run), {});
  const replayed = await runUnsaved({
    setup: setupFrom({ durationS, controller: { kind: 'log', file: 'run.mcap' } }),
    tape,
  });
  expect(replayed.timing.timeoutCount).toBe(1);
  expect(replayed.vehicle.xM).toBeCloseTo(run.summary().vehicle.xM, 0);
});

test('of a run that no longer replays holds its channels, and says what is missing', async () => {
  const run = await saveRun(temporaryStore(), { durationS: 0.5 });
  run.db.run("UPDATE runs SET summary = json_set(summary, '$.modelVersion', 0)");
  const bag = await contentsOf(await exported(run));
  expect([bag['/furrow/vehicle'].length, bag['/furrow/odom']]).toEqual([61, undefined]);
  expect(bag['/rosout'][0].msg).toMatch(/no vehicle reports.*model version 0/);
});

test("under another namespace nothing is on the real vehicle's topics", async () => {
  const [run, file] = [await saveRun(temporaryStore(), { durationS: 0.5 }), join(temporaryFolder(), 'run.mcap')];
  await exportMcap(run, file, {}, 'sim/ranger/');
  const topics = Object.keys(await contentsOf(file));
  expect(topics).toEqual(expect.arrayContaining(['/sim/ranger/steering/cmd', '/sim/ranger/steering/report']));
  expect(topics.filter((topic) => topic.startsWith('/vehicle'))).toEqual([]);
  await expect(exportMcap(run, file, {}, 'my sim')).rejects.toThrow('not a ROS namespace');
});

test("a user's signals become fields that ROS accepts, each with a name of its own", async () => {
  const writer = blankRun(temporaryStore());
  const signals = ['user.crossTrack', 'user.cross_track', 'user.2nd', 'user._'].map((key) => ({ ...LATE, key }));
  writer.write({ signals, rows: { channels: Float32Array.of(1, 2, 3, 4) } });
  const { '/furrow/user': messages } = await contentsOf(await exported(writer.run));
  expect(messages).toEqual([{ cross_track: 1, cross_track_2: 2, x2nd: 3, x: 4 }]);
});
