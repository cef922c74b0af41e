/**
 * Kills the built command line at random moments, and checks each time that nothing is damaged, lost or left behind.
 * It is too long for the tests: `nice node bench/kills.ts [KILLS] [JOB…]`, after a build.
 *
 * Each try has a fresh copy of a small store. The kill comes between the moment the command opens that and the moment
 * it would end. A try that ends first is checked too, and is not counted.
 */
import { deepEqual, equal } from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { setupOf } from '../src/core/run/setup.ts';
import { parseScenario } from '../src/core/scenario/parse.ts';
import { importBundle } from '../src/host/export/bundle-reader.ts';
import { exportRun } from '../src/host/export/export.ts';
import { prepareContinue, prepareRun } from '../src/host/run/prepare.ts';
import { runToEnd } from '../src/host/run/run.ts';
import { dice } from '../src/host/store/damage.fixture.ts';
import { digestOf, FIXTURES, tableHashes } from '../src/host/store/digest.fixture.ts';
import { reserveFile } from '../src/host/store/reserve.ts';
import type { SavedRun } from '../src/host/store/saved-run.ts';
import { openStore, type Store } from '../src/host/store/store.ts';
import { FURROW } from './furrow.ts';

const KILLS = Number(process.argv[2] ?? 1000);
const CHOSEN = process.argv.slice(3);
const SCENARIO = JSON.stringify({ durationS: 11, link: { outages: [{ atS: 3, ms: 300 }] } });

const root = mkdtempSync(join(tmpdir(), 'furrow-kills-'));
const [scenario, bundle, folder] = ['scenario.json', 'run.furrow', 'try'].map((name) => join(root, name));
const [storeFile, out] = ['runs.db', 'out.furrow'].map((name) => join(folder, name));

// Run 1 is only looked on, run 2 is exported or deleted, and run 3 is taken out to be imported.
writeFileSync(scenario, SCENARIO);
const first = openStore(join(root, 'runs.db'));
for (const text of ['{ "durationS": 1 }', SCENARIO, SCENARIO]) {
  await runToEnd(prepareRun(first, { setup: setupOf(parseScenario(text)) }));
}
const [bystander, victim, traveller] = ['1', '2', '3'].map((number) => digestOf(first.run(number)));
const [ending, travellerId] = [endingOf(first.run('2')), first.run('3').id];
await exportRun(first.run('2'), { format: 'bundle', path: bundle });
const exported = readFileSync(bundle);
await exportRun(first.run('3'), { format: 'bundle', path: bundle });
first.discard(['3']);
first.close();
const template = readFileSync(first.file);

function endingOf(run: SavedRun): unknown {
  return [run.summary().stateHash, run.events(), tableHashes(run)];
}

function digestsOf(store: Store): unknown[] {
  return store.list().map(({ id }) => digestOf(store.run(id)));
}

interface Job {
  readonly args: readonly string[];
  readonly store?: Buffer;
  /** Throws if anything is amiss, and otherwise says how far the command had come. */
  check(store: Store): Promise<string> | string;
}

const JOBS: Record<string, Job> = {
  run: {
    args: ['run', scenario],
    async check(store) {
      deepEqual([digestOf(store.run('2')), digestOf(store.run('1'))], [victim, bystander]);
      if (store.list().length === 2) return 'absent';
      const { id, summary } = store.list()[0];
      if (summary.status === 'interrupted') await runToEnd(prepareContinue(store, id));
      deepEqual(endingOf(store.run(id)), ending);
      return summary.status;
    },
  },
  import: {
    args: ['import', bundle],
    async check(store) {
      const absent = store.list().length === 2;
      if (absent) equal(await importBundle(bundle, () => store), travellerId);
      deepEqual(digestsOf(store), [traveller, victim, bystander]);
      return absent ? 'absent' : 'whole';
    },
  },
  export: {
    args: ['export', '2', '--out', out],
    async check(store) {
      deepEqual(digestsOf(store), [victim, bystander]);
      // A shell removes the partial file, a moment after the kill.
      const hasPartial = (): boolean => readdirSync(folder).some((name) => name.endsWith('.partial'));
      for (let waits = 0; waits < 100 && hasPartial(); waits++) await setTimeout(10);
      if (!existsSync(out)) return 'absent';
      equal(readFileSync(out).equals(exported), true);
      rmSync(out);
      return 'whole';
    },
  },
  delete: {
    args: ['delete', '2'],
    check(store) {
      const kept = store.list().length === 2;
      deepEqual(digestsOf(store), kept ? [victim, bystander] : [bystander]);
      return kept ? 'whole' : 'gone';
    },
  },
  migration: {
    args: ['list'],
    store: gunzipSync(readFileSync(join(FIXTURES, 'store-1.db.gz'))),
    check(store) {
      const expected = JSON.parse(readFileSync(join(FIXTURES, 'store-1.db.gz.json'), 'utf8'));
      deepEqual(digestsOf(store), expected);
      const backups = readdirSync(folder).filter((name) => name.endsWith('.backup'));
      for (const name of backups) {
        const backup = openStore(join(folder, name));
        deepEqual(digestsOf(backup), expected);
        backup.close();
      }
      for (const name of readdirSync(folder)) if (name.endsWith('.backup')) rmSync(join(folder, name));
      return `${backups.length} backups`;
    },
  },
};

/** Returns how long the command had the store, or null if it was killed first. */
async function attempt(job: Job, killAfterMs: number): Promise<number | null> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(storeFile, job.store ?? template);
  const child = spawn(process.execPath, [FURROW, '--store', storeFile, ...job.args], { stdio: 'ignore' });
  const exit = once(child, 'exit');
  while (child.exitCode === null && !existsSync(`${storeFile}-shm`)) await setTimeout(3);
  const openedMs = performance.now();
  await Promise.race([exit, setTimeout(killAfterMs, null, { ref: false })]);
  child.kill('SIGKILL');
  const [code] = await exit;
  if (code !== null) equal(code, 0);
  return code === null ? null : performance.now() - openedMs;
}

async function inspect(job: Job): Promise<string> {
  const store = openStore(storeFile);
  equal(store.db.value('PRAGMA integrity_check'), 'ok');
  deepEqual(store.db.all('PRAGMA foreign_key_check'), []);
  equal(store.db.value('SELECT count(*) FROM runs'), store.list().length);
  const outcome = await job.check(store);
  store.close();
  rmSync(reserveFile(storeFile), { force: true });
  deepEqual(readdirSync(folder), ['runs.db']);
  return outcome;
}

const roll = dice(1);
const tallies = [];
for (const [name, job] of Object.entries(JOBS)) {
  if (CHOSEN.length > 0 && !CHOSEN.includes(name)) continue;
  tallies.push({ name, job, spanMs: (await attempt(job, 60_000))!, outcomes: {} as Record<string, number> });
}
for (let kills = 0; kills < KILLS;) {
  const tally = tallies[kills % tallies.length];
  const killed = (await attempt(tally.job, (tally.spanMs * roll(1000)) / 1000)) === null;
  const outcome = await inspect(tally.job);
  // The span follows the machine's load, so that about one try in ten ends first.
  tally.spanMs *= killed ? 1.02 : 0.8;
  if (!killed) continue;
  tally.outcomes[outcome] = (tally.outcomes[outcome] ?? 0) + 1;
  if (++kills % 100 === 0) console.log(`${kills} kills have damaged nothing.`);
}
for (const { name, outcomes } of tallies) console.log(name, outcomes);
rmSync(root, { recursive: true });
