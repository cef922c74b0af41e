/** Files from strangers: each is taken or refused in words, and none past a limit is parsed. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { dice, fuzzCases } from '../store/damage.fixture.ts';
import { FIXTURES, tableHashes } from '../store/digest.fixture.ts';
import { Block, pack } from '../store/packing.ts';
import { temporaryStore } from '../store/store.fixture.ts';
import { importShard } from '../studies/sweep/shard-file.ts';
import { checkRecord, MAX_VALUES, recordsOfJson } from './bounded-json.ts';
import { importBundle } from './bundle-reader.ts';

const LINES = gunzipSync(readFileSync(join(FIXTURES, 'bundle-2.furrow')))
  .toString()
  .trimEnd()
  .split('\n');
const ODD_VALUES = [
  null,
  -1,
  0,
  1.5,
  2 ** 31,
  1e300,
  '',
  'x',
  true,
  [],
  {},
  { $number: 'NaN' },
  { $array: 'Float64Array', base64: 'AAAA' },
];
const LONG_MS = 600_000;

test.each([
  ['many values', `[${'{},'.repeat(MAX_VALUES)}{}]`],
  ['deep nesting', `${'['.repeat(65)}${']'.repeat(65)}`],
])('a bundle or a sweep file with %s is refused unparsed', async (_, bomb) => {
  const path = join(temporaryFolder(), 'bomb');
  writeFileSync(path, gzipSync(`${LINES[0]}\n${LINES[1]}\n{"kind":"events","events":${bomb}}\n`));
  await expect(importBundle(path, () => expect.unreachable())).rejects.toThrow('too large, at record 3');
  for (const key of ['sweep', 'results']) {
    writeFileSync(path, `{"file":"furrow-sweep","format":1,"${key}":${bomb}}`);
    expect(() => importShard(() => expect.unreachable(), path)).toThrow('may hold 500,000 values, nested 64 deep');
  }
});

test('a line of several megabytes is read whole, and one past the limit is refused', async () => {
  const [store, path] = [temporaryStore(), join(temporaryFolder(), 'run.furrow')];
  const source = { scenarioText: 'é'.repeat(3e6), overridesText: '{}' };
  writeFileSync(path, gzipSync(`${LINES.with(1, JSON.stringify({ ...JSON.parse(LINES[1]), source })).join('\n')}\n`));
  expect(store.run(await importBundle(path, () => store)).source()?.scenarioText === source.scenarioText).toBe(true);
  writeFileSync(
    path,
    Buffer.concat([gzipSync(`${LINES[0]}\n`), ...new Array(257).fill(gzipSync(Buffer.alloc(2 ** 20)))]),
  );
  await expect(importBundle(path, () => expect.unreachable())).rejects.toThrow('to 256 MiB');
});

test('a bundle that unpacks to 9 GiB is refused before its records are read', async () => {
  const path = join(temporaryFolder(), 'run.furrow');
  const mebibyte = gzipSync(Buffer.alloc(2 ** 20, 'not a record\n'));
  writeFileSync(path, Buffer.concat([gzipSync(`${LINES[0]}\n${LINES[1]}\n`), ...new Array(9 * 1024).fill(mebibyte)]));
  await expect(importBundle(path, () => expect.unreachable())).rejects.toThrow('20 times its size');
});

test('a list is cut into its items, whatever their strings hold and however they are spaced', () => {
  const results = [{ a: 'x\\', b: ['"],{', {}] }, 'results', 3, []];
  const document = { before: { results: [1] }, results, after: 'results', other: [2] };
  const cut = (text: string): unknown[] => {
    const { rest, items } = recordsOfJson(Buffer.from(text), 'results')!;
    return [Buffer.concat(rest), ...items].map((record) => JSON.parse(record.toString()));
  };
  for (const spaces of [0, 2]) {
    expect(cut(JSON.stringify(document, null, spaces))).toEqual([{ ...document, results: [] }, ...results]);
  }
  expect(cut('{"results":[ ]}')).toEqual([{ results: [] }]);
});

test('more values out of range than zod can list are refused like any other mistake', () => {
  const schema = z.object({ steps: z.array(z.number().min(0)) });
  expect(checkRecord(schema, { steps: new Array(150_000).fill(-1) })).toHaveProperty('path');
});

/** Changes a few bytes of a block and mends its checksum, so that the change gets past that. */
function alteredBlock(block: Uint8Array, roll: (bound: number) => number): Buffer {
  const bytes = Buffer.from(block);
  for (let left = 1 + roll(3); left > 0; left--) bytes[roll(roll(2) ? 12 : bytes.length)] = roll(roll(2) ? 6 : 256);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return bytes;
}

function alteredLine(line: string, roll: (bound: number) => number): string {
  const record = JSON.parse(line);
  if (record.block && roll(2)) {
    record.block.base64 = alteredBlock(Buffer.from(record.block.base64, 'base64'), roll).toString('base64');
    return JSON.stringify(record);
  }
  for (let holder = record; ;) {
    const keys = Object.keys(holder);
    const key = keys[roll(keys.length)];
    if (typeof holder[key] === 'object' && holder[key] && roll(5) > 0) holder = holder[key];
    else {
      holder[key] = ODD_VALUES[roll(ODD_VALUES.length + 1)];
      return JSON.stringify(record);
    }
  }
}

test('an altered bundle is refused before the store is opened, or else reads whole', { timeout: LONG_MS }, async () => {
  const [store, path, roll] = [temporaryStore(), join(temporaryFolder(), 'run.furrow'), dice(1)];
  const counts = { refused: 0, taken: 0 };
  for (let round = 0; round < fuzzCases(100); round++) {
    const lines = [...LINES];
    const at = roll(3) === 0 ? 1 : roll(lines.length);
    if (roll(5) > 0) lines[at] = alteredLine(lines[at], roll);
    else lines.splice(at, roll(2), ...[[], [lines[roll(lines.length)]], [lines[at].slice(0, roll(99))]][roll(3)]);
    writeFileSync(path, gzipSync(`${lines.join('\n')}\n`, { level: 0 }));
    let opened = false;
    const id = await importBundle(path, () => ((opened = true), store)).catch((error: unknown) => {
      if (opened || !(error instanceof InputError)) throw new Error(`Case ${round}`, { cause: error });
    });
    counts[id ? 'taken' : 'refused']++;
    if (!id) continue;
    const run = store.run(id);
    void [run.info(), run.setup(), run.inputs(), run.events(), run.keyframes.snapshot(Infinity), tableHashes(run)];
    expect(run.summary().steps - run.lastStep()).toBeOneOf([0, 1]);
    store.db.run('DELETE FROM runs');
  }
  expect(Math.min(counts.refused, counts.taken)).toBeGreaterThan(5);
});

test(
  'an altered block unpacks or throws a RangeError, and never shows what was unpacked before',
  { timeout: LONG_MS },
  () => {
    const roll = dice(2);
    const fillers = [() => 7, (row: number) => row * row, (row: number) => Math.fround(Math.sin(row)), Math.sqrt];
    const [ones, twos] = [1, 2].map(
      (slope) => new Block(Buffer.from(pack([Float64Array.from({ length: 200 }, (_, row) => slope * row)]))),
    );
    let refused = 0;
    for (let round = 0; round < fuzzCases(3000); round++) {
      const length = 1 + roll(90);
      const columns = [0, 1, 2]
        .map(() => fillers[roll(4)])
        .map((fill) => Float64Array.from({ length }, (_, row) => fill(row)));
      const [bytes, index, first] = [alteredBlock(pack(columns), roll), roll(4), roll(length)];
      const [a, b] = [ones, twos].map((before, stale) => {
        const out = new Float64Array(length - first).fill(stale);
        before.unpack(0, 0, new Float64Array(200));
        try {
          new Block(bytes).unpack(index, first, out);
          return out.join();
        } catch (error) {
          if (!(error instanceof RangeError)) throw error;
          return void refused++;
        }
      });
      if (a !== b) expect.unreachable(`Case ${round}`);
    }
    expect(refused).toBeGreaterThan(0);
  },
);
