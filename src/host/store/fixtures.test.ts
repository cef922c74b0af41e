/** Every released format still opens whole. Whether it replays is not asked: the model may have moved on. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BUNDLE_FORMAT } from '../export/bundle-format.ts';
import { importBundle } from '../export/bundle-reader.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { inspectStep } from '../run/inspect.ts';
import { Replay } from '../run/replay.ts';
import { digestOf, FIXTURES } from './digest.fixture.ts';
import { LATE, runWithLateSignal } from './late-signal.fixture.ts';
import { MIGRATIONS } from './schema.ts';
import { setupFrom, temporaryStore } from './store.fixture.ts';

const USER_VERSION_AT = 60;
const NAMES = readdirSync(FIXTURES).filter((name) => !name.endsWith('.json'));

test('the present formats have fixtures', () => {
  expect(NAMES).toEqual(expect.arrayContaining([`store-${MIGRATIONS.length}.db.gz`, `bundle-${BUNDLE_FORMAT}.furrow`]));
});

test('a store of format 1 is backed up as it was, and then takes runs that gain signals', () => {
  const file = join(temporaryFolder(), 'runs.db');
  writeFileSync(file, gunzipSync(readFileSync(join(FIXTURES, 'store-1.db.gz'))));
  const store = temporaryStore(file);
  expect(store.db.value('PRAGMA user_version')).toBe(MIGRATIONS.length);
  expect(readFileSync(`${file}.format-1.backup`).readInt32BE(USER_VERSION_AT)).toBe(1);
  expect(runWithLateSignal(store, setupFrom({ durationS: 1 }), 30).columns([LATE.key], 29, 30)).toEqual([
    Float32Array.of(NaN, 15),
  ]);
});

test.each(NAMES)('%s opens whole', async (name) => {
  const [fixture, file] = [join(FIXTURES, name), join(temporaryFolder(), 'runs.db')];
  if (name.endsWith('.db.gz')) writeFileSync(file, gunzipSync(readFileSync(fixture)));
  const store = temporaryStore(file);
  if (name.endsWith('.furrow')) await importBundle(fixture, () => store);

  const runs = store.list().map(({ id }) => store.run(id));
  expect(runs.map(digestOf)).toEqual(JSON.parse(readFileSync(`${fixture}.json`, 'utf8')));
  for (const run of runs) {
    expect(inspectStep(new Replay(run), 60).readings.length).toBeGreaterThanOrEqual(run.channels.length);
  }
});
