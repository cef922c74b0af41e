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
import { MIGRATIONS } from './schema.ts';
import { temporaryStore } from './store.fixture.ts';

const NAMES = readdirSync(FIXTURES).filter((name) => !name.endsWith('.json'));

test('the present formats have fixtures', () => {
  expect(NAMES).toEqual(expect.arrayContaining([`store-${MIGRATIONS.length}.db.gz`, `bundle-${BUNDLE_FORMAT}.furrow`]));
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
