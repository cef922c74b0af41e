import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Edge, Message } from '../../core/link/message.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { column, command, db3, lz4WithChecksums, mcap, slalom, readCommands } from './bags.fixture.ts';
import { sqliteUri } from './db3.ts';
import { inspectLog } from './inspect.ts';
import { readLogCadence } from './scenario.ts';

const SHAPES: Record<string, () => Promise<string>> = {
  'plain MCAP': async () => saved('a.mcap', await mcap(slalom())),
  'MCAP with zstd chunks': async () => saved('a.mcap', await mcap(slalom(), 'zstd')),
  'MCAP with lz4 chunks': async () => saved('a.mcap', await mcap(slalom(), 'lz4')),
  'MCAP with lz4 block checksums': async () => saved('a.mcap', await mcap(slalom(), 'lz4', 2048, lz4WithChecksums)),
  'db3 under a name with # and %': async () => db3(slalom(), join(temporaryFolder(), 'run #1 100%25.db3')),
  'MCAP without schemas': async () => saved('a.mcap', await mcap(slalom().map((entry) => ({ ...entry, schema: '' })))),
  'MCAP under another ending': async () => saved('a.csv', await mcap(slalom())),
  db3: async () => db3(slalom()),
  'db3 compressed as a file': async () => saved('a.db3.zstd', zstdCompressSync(readFileSync(db3(slalom())))),
  'db3 compressed by message': async () =>
    db3(slalom().map((entry) => ({ ...entry, data: zstdCompressSync(entry.data) }))),
  async 'a folder split eleven ways'() {
    const folder = temporaryFolder();
    for (let part = 0; part < 11; part++)
      saved(`bag_${part}.mcap`, await mcap(slalom().slice(26 * part, 26 * part + 26)), folder);
    return folder;
  },
};

describe.each(Object.entries(SHAPES))('%s', (_name, make) => {
  test('gives the rate, the gaps and the one timeout', async () => {
    const { streams, durationS, warnings } = await inspectLog(await make());
    expect([durationS, warnings]).toEqual([3, []]);
    expect(streams.map(({ role }) => role)).toEqual(['command', 'command', 'request', 'request']);
    expect(streams[0]).toMatchObject({ name: '/vehicle/steering/cmd', count: 140, rateHz: 139 / 3, maxGapMs: 200 });
    expect(streams[0].timeouts).toEqual([{ atS: 2, gapMs: 200 }]);
    expect(streams[0].histogram.filter(({ count }) => count > 0)).toEqual([
      { fromMs: 15, count: 137 },
      { fromMs: 60, count: 1 },
      { fromMs: 150, count: 1 },
    ]);
  });

  test('gives the commands at their times', async () => {
    const { messages, durationS } = await readCommands(await make(), {});
    expect(column(messages, Message.edges).slice(0, 3)).toEqual([Edge.enable, Edge.gear, 0]);
    expect(column(messages, Message.madeS).slice(-4)).toEqual([2.98, 2.98, 3, 3]);
    expect(column(messages, Message.steeringCmd).slice(-4)).toEqual([149, 0, 150, 0]);
    expect(durationS).toBe(3.025);
  });
});

test("a bag's own schema decides the layout", async () => {
  const schema = 'bool enable\nuint8 cmd_type\nfloat32 cmd\n';
  const data = Buffer.from([0, 1, 0, 0, 1, 2, 0, 0, 0, 0, 0xb4, 0x42]);
  const path = saved('a.mcap', await mcap([{ ...command('steering', 0), schema, data }]));
  expect(column((await readCommands(path, {})).messages, Message.steeringCmd)).toEqual([90]);
});

test('our definition reads a brake command from before precharge_aeb', async () => {
  const entry = command('brake', 0, { cmd: 40, cmd_type: 14, enable: true });
  const { messages } = await readCommands(db3([{ ...entry, data: entry.data.subarray(0, -1) }]), {});
  expect(column(messages, Message.brakeCmd)).toEqual([40]);
});

test('reading a db3 bag leaves nothing beside it', async () => {
  const path = db3(slalom());
  await inspectLog(path);
  expect(readdirSync(dirname(path))).toEqual(['bag.db3']);
});

test.each([
  ['\\\\nas\\field logs\\a#1.db3', 'file:////nas/field logs/a%231.db3'],
  ['\\\\?\\UNC\\nas\\logs\\a.db3', 'file:////nas/logs/a.db3'],
  ['C:\\logs\\a.db3', 'file:///C:/logs/a.db3'],
  ['\\\\?\\C:\\logs\\a.db3', 'file:///C:/logs/a.db3'],
])('the Windows path %s reaches SQLite with no host', (path, uri) => {
  expect(sqliteUri(path, true)).toBe(uri);
});

describe('a folder', () => {
  const folderWith = (metadata: string): string => {
    const folder = temporaryFolder();
    db3(slalom(), join(folder, 'my run_0.db3'));
    db3(slalom(), join(folder, 'my run_0 (copy).db3'));
    return dirname(saved('metadata.yaml', metadata, folder));
  };

  test.each([
    'rosbag2_bagfile_information:\n  relative_file_paths:\n    - my run_0.db3\n  duration:\n    nanoseconds: 3\n',
    '\ufeffrosbag2_bagfile_information:\r\n  relative_file_paths:\r\n  - "my run/my run_0.db3.zstd"\r\n  files: [cut',
    "relative_file_paths: ['../elsewhere/my run_0.db3']",
  ])('gives only the parts listed in %j, and names the others', async (metadata) => {
    const { streams, warnings } = await inspectLog(folderWith(metadata));
    expect(streams[0].count).toBe(140);
    expect(warnings).toMatchObject([
      { message: 'my run_0 (copy).db3 is not listed in metadata.yaml, and so not read.' },
    ]);
  });

  test('whose metadata is empty gives every part, and says so', async () => {
    const { streams, warnings } = await inspectLog(folderWith(''));
    expect([streams[0].count, warnings[0].message]).toEqual([280, expect.stringContaining('every bag file')]);
  });

  test('with none of its listed parts is refused', async () => {
    await expect(inspectLog(folderWith('relative_file_paths: [b.db3]'))).rejects.toThrow('b.db3 is listed');
  });
});

test('an option for CSV is said to have no effect on a bag', async () => {
  const { warnings } = await inspectLog(db3(slalom()), { timeUnit: 'ms' });
  expect(warnings[0].message).toMatch(/no effect: timeUnit/);
});

describe('a damaged bag', () => {
  test.each([
    ['many chunks', async () => mcap(slalom(), 'zstd')],
    ['one chunk', async () => mcap(slalom(), '', 2 ** 20)],
    ['db3', async () => readFileSync(db3([...slalom(), ...slalom()]))],
  ])('of %s gives what came before the cut, with a warning', async (_name, make) => {
    const bytes = await make();
    const path = saved('cut', bytes.subarray(0, bytes.length * 0.6));
    const { messages, warnings } = await readCommands(path, {});
    const angles = new Set(column(messages, Message.steeringCmd));
    expect(angles.size).toBeGreaterThan(20);
    expect(angles.size).toBeLessThan(140);
    expect(warnings).toEqual([{ file: path, message: expect.stringMatching(/cut off.*What came before/) }]);
  });

  test('whose end is zeros, as after a loss of power, gives what came before', async () => {
    const bytes = await mcap(slalom());
    const { streams, warnings } = await inspectLog(saved('a.mcap', bytes.fill(0, bytes.length >> 1)));
    expect(streams[0].count).toBeGreaterThan(20);
    expect(warnings[0].message).toMatch(/What came before/);
  });

  test('names a part that its metadata lists and that is gone', async () => {
    const folder = temporaryFolder();
    db3(slalom(), join(folder, 'run_0.db3'));
    const { warnings } = await inspectLog(
      saved('metadata.yaml', 'relative_file_paths:\n  - run_0.db3\n  - run_1.db3\n', folder),
    );
    expect(warnings).toEqual([{ file: folder, message: expect.stringMatching(/^run_1.db3 is listed/) }]);
  });
});

test.each([
  ['old.bag', '#ROSBAG V2.0\n', /ROS 1 bag/],
  ['sheet.xlsx', 'PK\x03\x04', /Save it as CSV/],
  ['empty.mcap', '', /empty/],
  ['page.mcap', '<html>', /not an MCAP file/],
])('%s is refused with the remedy', async (name, contents, remedy) => {
  await expect(inspectLog(saved(name, contents))).rejects.toThrow(remedy);
});

describe('commands', () => {
  const steer = (atMs: number, cmd: number): ReturnType<typeof command> =>
    command('steering', atMs, { cmd, cmd_type: 2, enable: true });
  const read = async (entries: ReturnType<typeof slalom>, options = {}): ReturnType<typeof readCommands> =>
    readCommands(saved('a.mcap', await mcap(entries)), options);

  test('are put in order, and enabled if the log never enables', async () => {
    const { messages } = await read([steer(520, 2), steer(500, 1)]);
    expect(column(messages, Message.steeringCmd)).toEqual([1, 2]);
    expect(column(messages, Message.madeS)).toEqual([0, 0.02]);
    expect(column(messages, Message.edges)).toEqual([Edge.enable, 0]);
  });

  test('wait for an enable that the log has', async () => {
    expect(column((await read([steer(0, 1), command('enable', 10)])).messages, Message.edges)).toEqual([
      0,
      Edge.enable,
    ]);
  });

  test('that are NaN or cannot be decoded are left out and counted', async () => {
    const { messages, warnings } = await read([
      steer(0, 1),
      steer(1, NaN),
      steer(2, NaN),
      { ...steer(3, 1), data: Buffer.alloc(6) },
    ]);
    expect(column(messages, Message.steeringCmd)).toEqual([1]);
    expect(warnings.map(({ message }) => message).join('\n')).toMatch(/NaN.*\(2 messages\)\n.*decoded.*\(1 message\)/);
  });

  test('of two vehicles need a namespace', async () => {
    const entries = [steer(0, 1), { ...steer(0, 2), topic: '/other/steering/cmd' }];
    await expect(read(entries)).rejects.toThrow('controller.log.namespace: /vehicle, /other');
    expect(column((await read(entries, { namespace: 'other' })).messages, Message.steeringCmd)).toEqual([2]);
  });

  test('can be cut to a part of the log', async () => {
    const { messages } = await read(slalom(), { fromS: 2, toS: 2.2 });
    expect(column(messages, Message.madeS)).toEqual([0, 0, 0.2, 0.2]);
  });
});

test('any stream lends its timing, and must be named if there are several', async () => {
  const path = db3(slalom());
  await expect(readLogCadence(path, {})).rejects.toThrow(
    'controller.log.stream: /vehicle/steering/cmd, /vehicle/ulc/cmd',
  );
  await expect(readLogCadence(path, { stream: '/vehicle/ulc' })).rejects.toThrow('Did you mean "/vehicle/ulc/cmd"?');
  const { timesS } = await readLogCadence(path, { stream: 'vehicle/ulc/cmd' });
  expect([...timesS.subarray(49, 53)]).toEqual([0.98, 1, 1.06, 1.08]);
});
