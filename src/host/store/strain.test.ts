/** Deleting, listing and exporting go on working in a store that is damaged, old, or short of room. */
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportRun } from '../export/export.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { createSimulation } from '../run/run.ts';
import { Connection } from './connection.ts';
import { damagePage } from './damage.fixture.ts';
import { digestOf, FIXTURES } from './digest.fixture.ts';
import { defaultStoreFile } from './location.ts';
import { reserveFile } from './reserve.ts';
import { diskFull } from './store-error.ts';
import { blankRun, runOfSamples, setupFrom, temporaryStore } from './store.fixture.ts';
import { openStore } from './store.ts';

const NOISE = Float32Array.from({ length: 60_000 }, (_, row) => Math.sin(row * row));

function storeOfNoise(runs: number): string {
  const store = openStore(join(temporaryFolder(), 'runs.db'));
  for (let run = 0; run < runs; run++) runOfSamples(store, NOISE);
  store.close();
  return store.file;
}

test('a damaged page stops neither the deletion of its run nor that of any other', () => {
  const file = storeOfNoise(3);
  damagePage(file, 'chunks', 0.1);
  const store = temporaryStore(file);
  expect(() => store.run('1').columns(['a'], 0, Infinity)).toThrow('is damaged');

  expect(store.discard(['1'])).toBe(false);
  const before = statSync(file).size;
  expect(store.discard(['2'])).toBe(true);
  expect(before - statSync(file).size).toBeGreaterThan(NOISE.byteLength);
  expect(store.db.all('SELECT number FROM runs')).toEqual([{ number: 3 }]);
  expect(store.run('3').columns(['a'], 0, Infinity)).toEqual([NOISE]);
});

test.each(['discard', 'emptyBin'])(
  'a disk with room for only a few rows at a time gets its space back by %s',
  (how) => {
    const store = temporaryStore(storeOfNoise(2));
    const [run, script] = [store.db.run.bind(store.db), store.db.script.bind(store.db)];
    const fits = (size: number): void => {
      if (size > 4) throw diskFull(store.file);
    };
    vi.spyOn(store.db, 'run').mockImplementation((sql, ...values) => {
      if (sql.startsWith('DELETE FROM runs')) fits(store.db.value('SELECT count(*) FROM chunks WHERE run = 1')!);
      if (sql.includes('json_each')) fits(JSON.parse(String(values[0])).length);
      return run(sql, ...values);
    });
    vi.spyOn(store.db, 'script').mockImplementation((sql) => {
      fits(Number(/incremental_vacuum\((\d+)/.exec(sql)?.[1]));
      script(sql);
    });
    const before = statSync(store.file).size;
    const { id } = store.run('1');
    if (how === 'emptyBin') store.remove([id]);
    expect(store[how]([id])).toBe(true);
    expect(before - statSync(store.file).size).toBeGreaterThan(NOISE.byteLength);
    expect(store.db.value('PRAGMA integrity_check')).toBe('ok');
    expect(store.run('2').columns(['a'], 0, Infinity)).toEqual([NOISE]);
  },
);

test('a wholly full disk gives up the reserve to delete a run, and sets it aside again from what that frees', () => {
  const store = temporaryStore(storeOfNoise(2));
  const [reserve, run] = [reserveFile(store.file), store.db.run.bind(store.db)];
  expect(statSync(reserve).size).toBeGreaterThan(200_000);
  vi.spyOn(store.db, 'run').mockImplementation((sql, ...values) => {
    if (/^(UPDATE|DELETE)/.test(sql) && existsSync(reserve)) throw diskFull(store.file);
    return run(sql, ...values);
  });
  expect([store.discard(['1']), store.list().length, existsSync(reserve)]).toEqual([true, 1, true]);
});

test('an older store with no room for its backup is read and thinned as it is, and takes no new run', async () => {
  const fixture = join(FIXTURES, 'store-1-varied.db.gz');
  const file = join(temporaryFolder(), 'runs.db');
  writeFileSync(file, gunzipSync(readFileSync(fixture)));
  const { run } = Connection.prototype;
  const spy = vi.spyOn(Connection.prototype, 'run').mockImplementation(function (this: Connection, sql, ...values) {
    if (sql.startsWith('VACUUM')) throw diskFull(file);
    return run.call(this, sql, ...values);
  });
  onTestFinished(() => spy.mockRestore());
  const store = temporaryStore(file);

  const runs = store.list().map(({ id }) => store.run(id));
  expect(runs.map(digestOf)).toEqual(JSON.parse(readFileSync(`${fixture}.json`, 'utf8')));
  await exportRun(runs[0], { format: 'bundle', path: join(temporaryFolder(), 'run.furrow') });
  expect(store.discard([runs[0].id])).toBe(true);
  expect(store.list()).toHaveLength(runs.length - 1);
  expect(() => blankRun(store)).toThrow(/the disk is full.*takes no new runs/);
  expect(store.db.value('PRAGMA user_version')).toBe(1);
});

test('opening a store clears away the half-written import and the lock of a killed process', () => {
  const file = storeOfNoise(2);
  const killed = openStore(file);
  killed.db.run("UPDATE runs SET hidden_at = 0, status = 'running' WHERE number = 2");
  for (const id of [killed.run('1').id, 'abcdefabcdef']) writeFileSync(`${file}-${id}.lock`, '');
  const live = blankRun(temporaryStore(join(dirname(file), 'other.db')));
  killed.close();

  expect(temporaryStore(file).db.all('SELECT number FROM runs')).toEqual([{ number: 1 }]);
  expect(readdirSync(dirname(file)).filter((name) => name.endsWith('.lock'))).toEqual([`other.db-${live.id}.lock`]);
});

test('runs share a link trace, which goes with the last of them', () => {
  const store = temporaryStore();
  const trace = Float64Array.from({ length: 10_000 }, (_, index) => index + 1);
  const setup = { ...setupFrom(), trace };
  const summary = createSimulation({ setup: setupFrom() }).summary();
  for (let run = 0; run < 2; run++) store.create({ setup, channels: [], summary, totalSteps: 1 }).close();
  const traces = (): number | null => store.db.value('SELECT count(*) FROM traces');
  expect([traces(), store.list()[0].bytes < trace.byteLength]).toEqual([1, true]);
  store.discard(['1']);
  expect(store.run('2').setup().trace).toEqual(trace);
  store.discard(['2']);
  expect(traces()).toBe(0);
});

test("on macOS the store leaves the settings' folder, but not while another process has it open", () => {
  const platform = Object.getOwnPropertyDescriptor(process, 'platform')!;
  const home = temporaryFolder();
  const old = join(home, 'Library', 'Application Support', 'furrow', 'runs.db');
  mkdirSync(dirname(old), { recursive: true });
  writeFileSync(`${old}.format-1.backup`, '');
  const user = openStore(old);
  runOfSamples(user, [1, 2, 3]);
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  vi.stubEnv('FURROW_STORE', '');
  onTestFinished(() => void [Object.defineProperty(process, 'platform', platform), vi.unstubAllEnvs()]);
  expect(dirname(defaultStoreFile()).toLowerCase()).not.toBe(dirname(old).toLowerCase());

  const meanwhile = openStore();
  expect(meanwhile.file).toBe(old);
  for (const store of [meanwhile, user]) store.close();
  const moved = temporaryStore(defaultStoreFile());
  expect([moved.file, ...moved.run('1').row(2)]).toEqual([defaultStoreFile(), 3]);
  expect([readdirSync(dirname(old)), existsSync(`${moved.file}.format-1.backup`)]).toEqual([[], true]);
});
