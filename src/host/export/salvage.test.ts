import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../files.fixture.ts';
import { prepareContinue } from '../run/prepare.ts';
import { runToEnd } from '../run/run.ts';
import { verifyRun } from '../run/verify.ts';
import { damagePage } from '../store/damage.fixture.ts';
import { contentsOf, saveRun, temporaryStore } from '../store/store.fixture.ts';
import { openStore } from '../store/store.ts';
import { salvageStore, type Salvage } from './salvage.ts';

const sound = join(mkdtempSync(join(tmpdir(), 'furrow-')), 'runs.db');
const contents: unknown[] = [];

beforeAll(async () => {
  const store = openStore(sound);
  for (const durationS of [1, 25]) {
    contents.push(contentsOf(await saveRun(store, { durationS, link: { outages: [{ atS: 0.5, ms: 300 }] } })));
  }
  store.close();
});
afterAll(() => rmSync(dirname(sound), { recursive: true }));

/** Whatever the damage, it is left as it is, and each run that is kept ends up as it was before. */
async function salvaged(damage: (file: string) => void): Promise<Salvage> {
  const folder = temporaryFolder();
  const [from, to] = ['damaged.db', 'new.db'].map((name) => join(folder, name));
  copyFileSync(sound, from);
  damage(from);
  const before = readFileSync(from);
  const salvage = await salvageStore(from, to);
  expect(readFileSync(from).equals(before)).toBe(true);
  expect(readdirSync(folder).filter((name) => name.startsWith('new'))).toEqual(['new.db']);

  const store = temporaryStore(to);
  expect(store.db.value('PRAGMA integrity_check')).toBe('ok');
  for (const { id, number, outcome, lastStep } of salvage.runs.filter((run) => run.outcome !== 'lost')) {
    expect(store.run(id).lastStep()).toBe(lastStep);
    if (outcome === 'cut') await runToEnd(prepareContinue(store, id));
    expect(contentsOf(store.run(id))).toEqual(contents[number - 1]);
    expect((await verifyRun(store.run(id))).verified).toBe(true);
  }
  return salvage;
}

test.each([
  ['chunks', 0.6, ['whole', 'cut']],
  ['sqlite_autoindex_chunks_1', 0, ['whole', 'whole']],
  ['events', 0, ['whole', 'whole']],
  ['keyframes', 0.99, ['whole', 'whole']],
  ['runs', 0, ['relisted', 'relisted']],
  ['setups', 0.99, ['whole', 'lost']],
])('with a damaged page of %s, all that is sound is copied', async (table, share, outcomes) => {
  const { runs } = await salvaged((file) => damagePage(file, table, share));
  expect(runs.map(({ outcome }) => outcome)).toEqual(outcomes);
  if (table === 'chunks') expect(runs[1].lastStep).toBeGreaterThanOrEqual(1199);
});

test('a store that was cut short gives what lies before the cut', async () => {
  const { runs } = await salvaged((file) => truncateSync(file, statSync(file).size >> 1));
  expect(runs.map(({ outcome }) => outcome)).toEqual(['whole', 'cut']);
});

test('a file that is already there is not replaced', async () => {
  await expect(salvageStore(sound, sound)).rejects.toThrow('already there');
});
