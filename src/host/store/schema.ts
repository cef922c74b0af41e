/** The store's tables, and the steps that bring an older store up to date. docs/formats.md describes them. */
import { existsSync, renameSync, rmSync } from 'node:fs';
import { Connection } from './connection.ts';
import { damaged, explain, StoreError } from './store-error.ts';

/** "Frrw", in the file's header, so that another program's database is never taken for a store. */
const APPLICATION_ID = 0x46727277;

const OF_RUN = 'run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE';

const countBytes = (table: string): string => `
  CREATE TRIGGER ${table}_grow AFTER INSERT ON ${table}
    BEGIN UPDATE sizes SET bytes = bytes + length(new.data) WHERE run = new.run; END;
  CREATE TRIGGER ${table}_shrink AFTER DELETE ON ${table}
    BEGIN UPDATE sizes SET bytes = bytes - length(old.data) WHERE run = old.run; END;`;

/** Entry N turns format N into format N + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE runs (
     number INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     status TEXT NOT NULL,
     revision INTEGER NOT NULL DEFAULT 0,
     hidden_at INTEGER,
     pinned INTEGER NOT NULL DEFAULT 0,
     colour INTEGER NOT NULL,
     parent_id TEXT,
     parent_step INTEGER,
     total_steps INTEGER NOT NULL,
     created_at TEXT NOT NULL,
     runtime TEXT NOT NULL,
     name TEXT NOT NULL,
     tags TEXT NOT NULL DEFAULT '[]',
     notes TEXT NOT NULL DEFAULT '',
     summary TEXT NOT NULL
   ) STRICT;
   CREATE TABLE sizes (${OF_RUN} PRIMARY KEY, bytes INTEGER NOT NULL) STRICT;
   CREATE TABLE terrains (hash TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
   CREATE TABLE setups (
     ${OF_RUN} PRIMARY KEY,
     terrain TEXT REFERENCES terrains,
     channels TEXT NOT NULL,
     source TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE TABLE inputs (position INTEGER PRIMARY KEY, ${OF_RUN}, body TEXT NOT NULL) STRICT;
   CREATE INDEX inputs_by_run ON inputs (run);
   CREATE TABLE chunks (
     ${OF_RUN},
     name TEXT NOT NULL,
     stripe INTEGER NOT NULL,
     first_row INTEGER NOT NULL,
     rows INTEGER NOT NULL,
     first_step INTEGER,
     data BLOB NOT NULL,
     UNIQUE (run, name, stripe, first_row)
   ) STRICT;
   CREATE INDEX chunks_by_step ON chunks (run, name, first_step, first_row) WHERE first_step IS NOT NULL;
   CREATE TABLE events (
     ${OF_RUN},
     position INTEGER NOT NULL,
     kind TEXT NOT NULL,
     step INTEGER NOT NULL,
     end_step INTEGER NOT NULL,
     body TEXT NOT NULL,
     UNIQUE (run, position)
   ) STRICT;
   CREATE INDEX events_by_step ON events (run, step, position, kind, end_step);
   CREATE INDEX silences ON events (run, kind, position) WHERE kind IN ('timeout', 'hidden-silence');
   CREATE TABLE event_spans (${OF_RUN} PRIMARY KEY, kinds TEXT NOT NULL, data BLOB NOT NULL) STRICT;
   CREATE TABLE keyframes (
     ${OF_RUN},
     step INTEGER NOT NULL,
     state_hash TEXT NOT NULL,
     directory BLOB NOT NULL,
     data BLOB NOT NULL,
     UNIQUE (run, step)
   ) STRICT;
   CREATE TABLE bookmarks (${OF_RUN}, step INTEGER NOT NULL, note TEXT NOT NULL, UNIQUE (run, step)) STRICT;
   CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE TABLE sweeps (id TEXT PRIMARY KEY, name TEXT, created_at TEXT, plan TEXT, source BLOB);
   CREATE TABLE sweep_results (
     sweep_id TEXT REFERENCES sweeps ON DELETE CASCADE, variant INTEGER, result TEXT, PRIMARY KEY (sweep_id, variant)
   );
   ${['chunks', 'keyframes'].map(countBytes).join('')}`,

  // From here on a run may gain signals on its way, so its blocks need not all be as wide as its list.
  `CREATE TABLE traces (hash TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
   ALTER TABLE setups ADD COLUMN trace TEXT REFERENCES traces;
   CREATE TABLE turns (
     ${OF_RUN},
     first_turn INTEGER NOT NULL,
     turns INTEGER NOT NULL,
     first_line INTEGER NOT NULL,
     lines INTEGER NOT NULL,
     took BLOB NOT NULL,
     data BLOB NOT NULL,
     UNIQUE (run, first_turn)
   ) STRICT;
   CREATE TABLE hunt_trials (hunt TEXT, trial TEXT, outcome TEXT NOT NULL, PRIMARY KEY (hunt, trial)) STRICT;
   ${countBytes('turns')}`,
];

/** Entry N lets format N be read as if it were migrated. It changes nothing in the file. */
const STAND_INS: Readonly<Record<number, string>> = {
  1: `CREATE TEMP TABLE traces (hash TEXT, body TEXT);
      CREATE TEMP TABLE turns (run, first_turn, turns, first_line, lines, took, data);
      CREATE TEMP TABLE hunt_trials (hunt, trial, outcome);
      CREATE TEMP VIEW setups AS SELECT *, NULL AS trace FROM main.setups;`,
};

/** Makes a new store, or migrates an older one after a backup. A newer or foreign file is refused untouched. */
export function migrate(db: Connection, migrations: readonly string[] = MIGRATIONS): void {
  const found = formatOf(db, migrations.length);
  if (found === migrations.length) return;
  // These two hold only if they are set before the first table.
  if (found === 0) db.script('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL');
  let backup: string | undefined;
  try {
    db.transaction(() => {
      // Another process may have done the work while this one waited for the lock.
      const format = formatOf(db, migrations.length);
      if (format === migrations.length) return;
      // This comes first, so that a store that cannot be written is not copied for nothing.
      db.script(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
      if (format > 0) backup = backUp(db.file, `${db.file}.format-${format}`);
      for (const migration of migrations.slice(format)) db.script(migration);
    });
  } catch (error) {
    if (backup) rmSync(backup);
    throw error;
  }
}

/**
 * Migrates the store, or else lets it be read as it is: on a full or read-only disk, or with a damaged page, its runs
 * can still be listed, exported and deleted. Returns why it could not be migrated, and so cannot take new runs.
 */
export function migrateOrStandIn(db: Connection): StoreError | null {
  const found = formatOf(db, MIGRATIONS.length);
  try {
    migrate(db);
    return null;
  } catch (error) {
    if (found === 0 || !(error instanceof StoreError)) throw error;
    db.script('PRAGMA temp_store = MEMORY');
    for (let format = found; format < MIGRATIONS.length; format++) db.script(STAND_INS[format]);
    const message = `${error.message} It takes no new runs until it is opened with room for a sound backup of itself.`;
    return new StoreError(message, error);
  }
}

/** The caller holds the store's lock. A backup has its name only once it is whole. */
function backUp(file: string, stem: string): string {
  const [partial, backup] = [`${stem}.partial`, freeName(stem, '.backup')];
  const clear = (): void => [partial, `${partial}-journal`].forEach((name) => rmSync(name, { force: true }));
  const reader = new Connection(file);
  try {
    clear();
    reader.run('VACUUM INTO ?', partial);
    renameSync(partial, backup);
    return backup;
  } catch (error) {
    clear();
    throw explain(file, error);
  } finally {
    reader.close();
  }
}

function formatOf(db: Connection, newest: number): number {
  const [application, format, tables] = db.reading(() =>
    ['PRAGMA application_id', 'PRAGMA user_version', 'SELECT count(*) FROM sqlite_schema'].map(
      (sql) => db.value<number>(sql) ?? 0,
    ),
  );
  if (application !== 0 || format !== 0 || tables !== 0) checkFormat(db.file, application, format, newest);
  return format;
}

/** Refuses another program's database, and a newer store. */
export function checkFormat(file: string, application: number, format: number, newest = MIGRATIONS.length): void {
  if (application !== APPLICATION_ID) throw damaged(file);
  if (format <= newest) return;
  throw new StoreError(
    `The store ${file} has format ${format}, and this version of Furrow reads up to ${newest}. ` +
      'It was left as it is. Update Furrow to open it.',
  );
}

function freeName(stem: string, extension: string): string {
  let name = stem + extension;
  for (let copy = 2; existsSync(name); copy++) name = `${stem}-${copy}${extension}`;
  return name;
}
