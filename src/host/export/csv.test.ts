import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../files.fixture.ts';
import { runOfSamples, saveRun, temporaryStore } from '../store/store.fixture.ts';
import { shortestSingle } from './decimal.ts';
import { exportRun } from './export.ts';

const outFile = (): string => join(temporaryFolder(), 'out.csv');

test('a range has a row for each step, units in its headings, and an empty cell for NaN', async () => {
  const path = outFile();
  await exportRun(runOfSamples(temporaryStore(), [9, 0.1, NaN, -3, 9]), { format: 'csv', path, from: 1, to: 3 });
  expect(readFileSync(path, 'utf8')).toBe('step,timeS [s],a [m]\n1,0.008333333,0.1\n2,0.016666667,\n3,0.025,-3\n');
});

test('a derived signal is a column, headed by its expression', async () => {
  const path = outFile();
  await exportRun(runOfSamples(temporaryStore(), [1, 3]), { format: 'csv', path, from: 1, keys: ['=rate(a)'] });
  expect(readFileSync(path, 'utf8')).toBe('step,timeS [s],rate(a)\n1,0.008333333,240\n');
});

test('a whole run reads back as the saved samples', async () => {
  const path = outFile();
  const run = await saveRun(temporaryStore(), { durationS: 11, controller: { steeringDeg: 90 } });
  await exportRun(run, { format: 'csv', path });
  const [headings, ...rows] = parse(readFileSync(path));
  expect([headings.length, rows.length]).toEqual([run.channels.length + 2, 1321]);
  const read = rows[1300].slice(2).map((cell) => Math.fround(cell === '' ? NaN : Number(cell)));
  expect(read).toEqual([...run.row(1300)].map((value) => value + 0));
});

test('every float is written in at most nine digits that give it back', async () => {
  const check = (value: number): void => {
    expect(Math.fround(shortestSingle(value))).toBe(value);
    expect(Number.isInteger(value) || shortestSingle(value) === Number(shortestSingle(value).toPrecision(9))).toBe(
      true,
    );
  };
  await fc.assert(fc.property(fc.float({ noNaN: true }), check), { seed: 7, numRuns: 2000 });
});

test('a heading that looks like a formula stays text', async () => {
  const [path, store] = [outFile(), temporaryStore()];
  runOfSamples(store, [1]);
  store.db.run("UPDATE setups SET channels = json_set(channels, '$[0].key', '=1+1')");
  await exportRun(store.run('1'), { format: 'csv', path });
  expect(readFileSync(path, 'utf8')).toContain(",'=1+1 [m]");
});

test('an export that fails says why, and leaves what was there', async () => {
  const path = outFile();
  const run = runOfSamples(temporaryStore(), [1, 2]);
  writeFileSync(path, 'earlier');
  await expect(exportRun(run, { format: 'csv', path, to: 2 })).rejects.toThrow('from 0 to 1');
  await expect(exportRun(run, { format: 'csv', path, keys: ['aa'] })).rejects.toThrow('Did you mean "a"?');
  await expect(exportRun(run, { format: 'csv', path }, { signal: AbortSignal.abort() })).rejects.toThrow('abort');
  await expect(exportRun(run, { format: 'csv', path: join(path, 'x.csv') })).rejects.toThrow('folder does not exist');
  await expect(exportRun(run, { format: 'csv', path: run.db.file })).rejects.toThrow('a store of runs');
  expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['out.csv'], 'earlier']);
});
