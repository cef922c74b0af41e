import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MESSAGE_WIDTH } from '../../core/link/message.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { prepareRun } from '../run/prepare.ts';
import { runToEnd, runUnsaved } from '../run/run.ts';
import { loadScenarioFile } from '../scenario/load.ts';
import { temporaryStore } from '../store/store.fixture.ts';
import { every } from './bags.fixture.ts';
import { Spool } from './spool.ts';
import { ON_DISK } from './tape.ts';
import { Track } from './track.ts';

test('a track gives back by time, and then as they came, rows that it was given in any order', () => {
  const spool = new Spool();
  const [track, read] = [new Track(spool), [] as number[]];
  const timeOf = (row: number): number => (row * 4099) % 1009;
  const rows = [...Array(10_007).keys()];
  for (const row of rows) track.add(timeOf(row), row);
  for (const cursor = track.cursor(); cursor.timeNs < Infinity; cursor.next()) read.push(cursor.value());
  expect(read).toEqual(rows.toSorted((a, b) => timeOf(a) - timeOf(b)));
});

test('a spool gives back what it put on disk, in a file that no kill could leave behind', () => {
  const [spool, folder] = [new Spool(), temporaryFolder()];
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => void [spool.close(), vi.unstubAllEnvs()]);
  const reads = [1, 2, 3].map((byte) => spool.put(new Uint8Array(3e6).fill(byte)));
  expect(reads.map((read) => [read()[0], read()[3e6 - 1]]).join()).toBe('1,1,2,2,3,3');
  expect(readdirSync(folder)).toEqual([]);
});

test('a log that is kept on disk gives the run that it gives from memory, saved or not', async () => {
  const rows = every(2, 0, 2600).map((ms) => `${ms / 1000},${(ms % 90) + 0.1},2\n`);
  const file = saved('a.csv', `time_s,steering_deg,speed_mps\n${rows.join('')}`);
  const path = saved('a.json', JSON.stringify({ controller: { kind: 'log', file } }));
  const [held, spooled, store] = [
    await loadScenarioFile(path),
    await loadScenarioFile(path, {}, ON_DISK),
    temporaryStore(),
  ];
  const { stateHash } = await runUnsaved(held);
  expect([await runUnsaved(spooled), await runToEnd(prepareRun(store, spooled))]).toMatchObject([
    { stateHash },
    { stateHash },
  ]);
  expect(held.tape).toHaveLength(2 * rows.length * MESSAGE_WIDTH);
  expect(
    Buffer.from(store.run('1').tables.tapeMessages.rows(0, 2 * rows.length).buffer).equals(
      Buffer.from(held.tape!.buffer),
    ),
  ).toBe(true);
});
