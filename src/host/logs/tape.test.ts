import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Message } from '../../core/link/message.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { prepareRun } from '../run/prepare.ts';
import { runToEnd, runUnsaved } from '../run/run.ts';
import { loadScenarioFile } from '../scenario/load.ts';
import { temporaryStore } from '../store/store.fixture.ts';
import { every } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';
import { LIMITS } from './limits.ts';
import { readLogCadence } from './scenario.ts';
import { Spool, unspool } from './spool.ts';
import { piecesOf } from './tape.ts';
import { Track } from './track.ts';

test.each([10_007, 100_003])('a track gives back %i rows by time, and then as they came', (count) => {
  const spool = new Spool();
  const [track, read] = [new Track(spool), [] as number[]];
  const timeOf = (row: number): number => (row * 4099) % 1009;
  const rows = [...Array(count).keys()];
  for (const row of rows) track.add(timeOf(row), row);
  for (const cursor = track.cursor(); cursor.timeNs < Infinity; cursor.next()) read.push(cursor.value());
  expect(read).toEqual(rows.toSorted((a, b) => timeOf(a) - timeOf(b)));
});

test('rows in no order are sorted on disk, and not by holding every block at once', () => {
  const spool = new Spool();
  const [track, put] = [new Track(spool), vi.spyOn(spool, 'put')];
  for (let row = 0; row < 40 * 2048; row++) track.add(row % 2048, row);
  track.cursor();
  expect(put).toHaveBeenCalledTimes(2 * 40);
});

test('a sheet that is sorted by another column is inspected as if it were in order', async () => {
  // Two outages of 200 ms, of which the second follows a command with enable false.
  const times = every(20, 0, 400_000).filter((ms) => ms % 150_000 === 0 || ms % 150_000 >= 200 || ms < 200);
  const rows = times.map((ms) => `${ms / 1000},${(ms * 7) % 101},${ms !== 300_000}\n`);
  const bySteering = rows.toSorted((a, b) => Number(a.split(',')[1]) - Number(b.split(',')[1]));
  const inspect = async (lines: string[]) =>
    (await inspectLog(saved('a.csv', `time_s,steering_deg,enable\n${lines.join('')}`))).streams;
  const streams = await inspect(bySteering);
  expect(streams).toMatchObject([{ timeouts: [{ atS: 150, gapMs: 200 }], disabledCount: 1 }]);
  expect(streams).toEqual(await inspect(rows));
});

test('a stream with too many times lends its earliest, and says so', async () => {
  vi.spyOn(LIMITS, 'lentTimes', 'get').mockReturnValue(3);
  const { timesS, warnings } = await readLogCadence(saved('a.csv', 'time_s\n9\n1\n2\n4\n'), {});
  expect([...timesS]).toEqual([0, 1, 3]);
  expect(warnings.at(-1).message).toMatch(
    /^Only the first 3 messages of rows lend their timing, which repeats after 3 s/,
  );
});

test('a spool gives back what it put on disk, in a file that no kill could leave behind', () => {
  const [spool, folder] = [new Spool(), temporaryFolder()];
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => void [spool.close(), vi.unstubAllEnvs()]);
  const places = [1, 2, 3].map((byte) => spool.put(new Uint8Array(3e6).fill(byte)));
  expect(
    places
      .map(unspool)
      .map((bytes) => [bytes[0], bytes[3e6 - 1]])
      .join(),
  ).toBe('1,1,2,2,3,3');
  expect(readdirSync(folder)).toEqual([]);
});

test('a log of several blocks gives one run, saved or not, and every command to the store', async () => {
  const rows = every(2, 0, 2600).map((ms) => `${ms / 1000},${(ms % 90) + 0.1},2\n`);
  const file = saved('a.csv', `time_s,steering_deg,speed_mps\n${rows.join('')}`);
  const path = saved('a.json', JSON.stringify({ controller: { kind: 'log', file } }));
  const [loaded, store] = [await loadScenarioFile(path), temporaryStore()];
  const { stateHash } = await runUnsaved(loaded);
  expect(await runToEnd(prepareRun(store, loaded))).toMatchObject({ stateHash });
  const { tapeMessages } = store.run('1').tables;
  expect([loaded.tape.count, tapeMessages.length()]).toEqual([2 * rows.length, 2 * rows.length]);
  expect([...piecesOf(loaded.tape)][1]).toEqual(tapeMessages.rows(1200, 1200));
  expect(tapeMessages.rows(2000, 1)[Message.madeS]).toBe(2);
});
