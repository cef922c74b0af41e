/** Whatever goes wrong with the store, the user is told why and nothing that it held is lost. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../files.fixture.ts';
import { prepareContinue, prepareRun } from '../run/prepare.ts';
import { runToEnd, runUnsaved } from '../run/run.ts';
import { verifyRun } from '../run/verify.ts';
import { Connection } from './connection.ts';
import { migrate, MIGRATIONS } from './schema.ts';
import { StoreError } from './store-error.ts';
import { runOfSamples, saveRun, setupFrom, temporaryStore } from './store.fixture.ts';
import { openStore } from './store.ts';

function expectRefusedUntouched(file: string, reason: string): void {
  const before = readFileSync(file);
  expect(() => openStore(file)).toThrow(reason);
  expect(() => openStore(file)).toThrow(StoreError);
  expect(readFileSync(file).equals(before)).toBe(true);
}

/** The file of a closed store that has one run. */
function closedStore(): string {
  const store = openStore(join(temporaryFolder(), 'runs.db'));
  runOfSamples(store, [1, 2, 3]);
  store.close();
  return store.file;
}

function alter(file: string, work: (db: Connection) => void): void {
  const db = new Connection(file);
  try {
    work(db);
  } finally {
    db.close();
  }
}

test('on a full disk the run is kept as far as it got, and can be finished once there is room', async () => {
  // With the clock held still, the first save is a whole batch however busy the computer is.
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const store = temporaryStore();
  const setup = setupFrom({ durationS: 30 });
  store.db.script(`PRAGMA max_page_count = ${store.db.value<number>('PRAGMA page_count')! + 30}`);
  await expect(runToEnd(prepareRun(store, { setup }))).rejects.toThrow('the disk is full');

  const run = store.run('1');
  expect(run.summary()).toMatchObject({ status: 'interrupted', steps: run.lastStep() });
  expect(run.lastStep()).toBeGreaterThan(1000);
  expect(store.db.value('PRAGMA integrity_check')).toBe('ok');

  store.db.script('PRAGMA max_page_count = 100000');
  expect(await runToEnd(prepareContinue(store, '1'))).toEqual({ ...(await runUnsaved({ setup })), id: run.id });
});

test('a read-only store can be read, and says why it cannot be written', async () => {
  const store = temporaryStore();
  const run = await saveRun(store, { durationS: 1 });
  store.db.script('PRAGMA query_only = ON');
  await expect(saveRun(store)).rejects.toThrow('is read-only');
  expect(store.list()).toHaveLength(1);
  expect((await verifyRun(run)).verified).toBe(true);
});

test("a file that is not a store, or is another program's database, is refused untouched", () => {
  const [text, foreign] = ['notes.txt', 'other.db'].map((name) => join(temporaryFolder(), name));
  writeFileSync(text, 'Nothing to do with SQLite, and long enough to be taken for a header.'.repeat(3));
  alter(foreign, (db) => db.script('CREATE TABLE runs (x)'));
  expectRefusedUntouched(text, 'is not a Furrow store');
  expectRefusedUntouched(foreign, 'is not a Furrow store');
  expect(() => openStore(dirname(text))).toThrow('cannot be opened');
});

test('a store that was cut short is refused untouched', () => {
  const file = closedStore();
  writeFileSync(file, readFileSync(file).subarray(0, 20_000));
  expectRefusedUntouched(file, 'is damaged');
});

test('damaged samples are reported, never shown, and other runs still open', () => {
  const store = temporaryStore();
  const [hurt, whole] = [runOfSamples(store, [1.5, 2, 3]), runOfSamples(store, [4])];
  const data = store.db.value<Buffer>('SELECT data FROM chunks WHERE run = 1')!;
  data[6] ^= 1;
  store.db.run('UPDATE chunks SET data = ? WHERE run = 1', data);
  expect(() => hurt.row(0)).toThrow('is damaged');
  store.db.run("UPDATE runs SET summary = '{' WHERE number = 1");
  expect(() => hurt.info()).toThrow('is damaged');
  expect([...whole.row(0)]).toEqual([4]);
});

test('a newer format is refused untouched', () => {
  const file = closedStore();
  alter(file, (db) => db.script(`PRAGMA user_version = ${MIGRATIONS.length + 1}`));
  expectRefusedUntouched(file, 'Update Furrow');
});

test('a migration follows a backup, and one that fails changes nothing', () => {
  const file = closedStore();
  const addColumn = 'ALTER TABLE runs ADD COLUMN owner TEXT;';
  alter(file, (db) => {
    expect(() => migrate(db, [...MIGRATIONS, `${addColumn} SELECT nonsense`])).toThrow(StoreError);
    expect(db.value('PRAGMA user_version')).toBe(MIGRATIONS.length);
    migrate(db, [...MIGRATIONS, addColumn]);
    expect(db.value('PRAGMA user_version')).toBe(MIGRATIONS.length + 1);
    expect(db.all('SELECT number, owner FROM runs')).toEqual([{ number: 1, owner: null }]);
  });
  const backups = readdirSync(dirname(file)).filter((name) => name.endsWith('.backup'));
  expect(backups).toHaveLength(1);
  for (const name of backups)
    expect([
      ...temporaryStore(join(dirname(file), name))
        .run('1')
        .row(2),
    ]).toEqual([3]);
});
