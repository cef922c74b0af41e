import { DatabaseSync } from 'node:sqlite';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { saved } from '../files.fixture.ts';
import { command, db3, every, mcap, slalom } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';
import { LIMITS } from './limits.ts';
import { PAST_LIMITS } from './limits.fixture.ts';
import { loadLz4 } from './lz4.ts';
import { readLogCommands } from './scenario.ts';

const unpackLz4 = await loadLz4();

test.each(Object.entries(PAST_LIMITS))('%s is refused', async (_name, { make, refusal }) => {
  await expect(inspectLog(saved('log', await make()))).rejects.toThrow(refusal);
});

test('an attachment is passed over, however large it says it is', async () => {
  const bytes = Buffer.from(await mcap(slalom()));
  const attachment = Buffer.from([9, 0, 0, 0, 0, 1, 0, 0, 0]);
  const { streams } = await inspectLog(saved('a.mcap', Buffer.concat([bytes.subarray(0, -37), attachment])));
  expect(streams[0].count).toBe(140);
});

test.each([
  ['is too large', { data: Buffer.alloc(LIMITS.decodedBytes + 1) }, /more than 64 kB/],
  ['unpacks too large', { data: zstdCompressSync(Buffer.alloc(LIMITS.decodedBytes + 1)) }, /larger than 65536/],
  ['repeats a field of no bytes', { schema: `a/B[4000000000] b\n${'='.repeat(80)}\nMSG: a/B\nuint8[0] c` }, /length 0/],
])('a command that %s is not decoded', async (_name, change, why) => {
  await expect(readLogCommands(saved('a.mcap', await mcap([{ ...command('ulc', 0), ...change }])), {})).rejects.toThrow(
    why,
  );
});

test("a db3 bag's large message is not loaded", async () => {
  const path = db3([command('ulc', 0)]);
  const database = new DatabaseSync(path);
  database.exec('UPDATE messages SET data = zeroblob(100000)');
  database.close();
  await expect(readLogCommands(path, {})).rejects.toThrow('more than 64 kB');
});

test('an lz4 block cannot write past the size of its chunk', () => {
  const block = [0x1f, 65, 1, 0, ...Array<number>(1000).fill(255), 0];
  const frame = Buffer.from([
    4,
    0x22,
    0x4d,
    0x18,
    0x60,
    0x40,
    0,
    block.length & 255,
    block.length >> 8,
    0,
    0,
    ...block,
    0,
    0,
    0,
    0,
  ]);
  expect(() => unpackLz4(frame, 1000)).toThrow('longer than it says');
  expect(unpackLz4(frame, 1 + 4 + 15 + 255_000).every((byte) => byte === 65)).toBe(true);
});

test.each([
  ['block', '04224d187040ad110000007f667572726f7720070003507572726f77430057f700000000'],
  ['content', '04224d186440a7110000007f667572726f7720070003507572726f7700000000eddac9b2'],
])('a frame that the lz4 program wrote is held to its %s checksum', (_, hex) => {
  const frame = Buffer.from(hex, 'hex');
  expect(String(unpackLz4(frame, 34))).toBe('furrow furrow furrow furrow furrow');
  frame[frame.indexOf('furrow')] ^= 1;
  expect(() => unpackLz4(frame, 34)).toThrow('checksum');
});

test('a file of 2,000 columns is read', async () => {
  const headings = Array.from({ length: 2000 }, (_, i) => `/topic${i}/sec`);
  const rows = every(20, 0, 400).map((ms) => `${ms / 1000}${',1'.repeat(2000)}`);
  const { streams } = await inspectLog(saved('a.csv', [`time,${headings.join()}`, ...rows].join('\n')));
  expect([streams.length, streams[1999].count]).toEqual([2000, 20]);
});
