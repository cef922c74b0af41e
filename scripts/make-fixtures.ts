/** Adds a small store and bundle of the present formats, which every later version must open. It replaces none. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseScenario } from '../src/core/scenario/parse.ts';
import { setupOf } from '../src/core/run/setup.ts';
import { BUNDLE_FORMAT } from '../src/host/export/bundle-format.ts';
import { exportRun } from '../src/host/export/export.ts';
import { prepareBranch, prepareRun } from '../src/host/run/prepare.ts';
import { runToEnd } from '../src/host/run/run.ts';
import { digestOf, FIXTURES } from '../src/host/store/digest.fixture.ts';
import { runWithLateSignal } from '../src/host/store/late-signal.fixture.ts';
import { MIGRATIONS } from '../src/host/store/schema.ts';
import { openStore } from '../src/host/store/store.ts';

const SCENARIO = `{
  // A long frame trips the timeout.
  "name": "Hitch", "durationS": 1, "delivery": "per-frame",
  "world": { "surface": "loam", "crop": true },
  "vehicle": { "start": { "speedMps": 3 } },
  "host": { "stalls": [{ "atS": 0.5, "ms": 250 }] }
}`;

/** Beside each fixture is a digest of what reading it must give. */
async function add(name: string, digest: unknown, write: (path: string) => unknown): Promise<void> {
  const path = join(FIXTURES, name);
  if (existsSync(path)) return console.log(`${name} is already there.`);
  await write(path);
  writeFileSync(`${path}.json`, `${JSON.stringify(digest, null, 2)}\n`);
  console.log(`Added ${name}.`);
}

const folder = mkdtempSync(join(tmpdir(), 'furrow-fixtures-'));
const store = openStore(join(folder, 'runs.db'));
const source = { scenarioText: SCENARIO, overridesText: '{}' };
await runToEnd(prepareRun(store, { setup: setupOf(parseScenario(SCENARIO)), source }));
await runToEnd(prepareBranch(store, { runId: '1', step: 50, sameArrivals: true, settings: { 'link.delayMs': 10 } }));
const branch = store.run('2');
const late = runWithLateSignal(store, setupOf(parseScenario(SCENARIO)), 30);
branch.edit({ notes: 'The radio is 10 ms further away.', tags: ['fixture'] });
branch.setBookmark(72, 'It trips here');

mkdirSync(FIXTURES, { recursive: true });
await add(`bundle-${BUNDLE_FORMAT}.furrow`, [digestOf(branch)], (path) =>
  exportRun(branch, { format: 'bundle', path }),
);
await add(`bundle-${BUNDLE_FORMAT}-late-signal.furrow`, [digestOf(late)], (path) =>
  exportRun(late, { format: 'bundle', path }),
);
const digests = store.list().map(({ id }) => digestOf(store.run(id)));
store.close();
await add(`store-${MIGRATIONS.length}.db.gz`, digests, (path) =>
  writeFileSync(path, gzipSync(readFileSync(store.file))),
);
rmSync(folder, { recursive: true });
