/** Frees the space of deleted runs, even on a disk that is nearly full or in a file that has a damaged page. */
import { dropClaim, isClaimed } from './claim.ts';
import type { Connection } from './connection.ts';
import { bequeath } from './lineage.ts';
import { keepReserve, spendReserve } from './reserve.ts';
import { GOING, type RunKey } from './run-rows.ts';
import { StoreError } from './store-error.ts';

const TABLES_OF_RUNS = `SELECT owner.name FROM main.sqlite_schema AS owner, pragma_foreign_key_list(owner.name, 'main') AS key
                        WHERE owner.type = 'table' AND key."table" = 'runs'`;

/** Returns false if it met damage. The runs are gone all the same, but not all of their space is free. */
export function purge(db: Connection, hiddenBeforeMs: number): boolean {
  const hidden = db.all<RunKey>('SELECT number, id FROM runs WHERE hidden_at <= ?', hiddenBeforeMs);
  const doomed = hidden.filter((run) => !isClaimed(db.file, run.id));
  if (doomed.length === 0) return true;
  const outcomes = doomed.map((run) => deleteRun(db, run));
  for (const [table, column] of [
    ['terrains', 'terrain'],
    ['traces', 'trace'],
  ]) {
    const sql = `SELECT rowid FROM ${table} WHERE hash NOT IN (SELECT ${column} FROM setups WHERE ${column} NOTNULL)`;
    outcomes.push(failureOf(db, () => db.run(`DELETE FROM ${table} WHERE rowid IN (${sql})`)) !== 'damaged');
  }
  outcomes.push(shrink(db));
  checkpoint(db);
  keepReserve(db.file);
  return !outcomes.includes(false);
}

function deleteRun(db: Connection, { number, id }: RunKey): boolean {
  // It may have been restored meanwhile. From here on it cannot be.
  const sql = 'UPDATE runs SET hidden_at = ? WHERE number = ? AND hidden_at NOTNULL';
  if (withRoom(db, () => db.run(sql, GOING, number)) === 0) return true;
  // With no room for this, the space matters more than the family.
  failureOf(db, () => bequeath(db, number));
  const deleteRow = (): unknown => db.run('DELETE FROM runs WHERE number = ?', number);
  dropClaim(db.file, id);
  if (!failureOf(db, deleteRow)) return true;

  const outcomes = db.all<{ name: string }>(TABLES_OF_RUNS).map(({ name }) => {
    let rows: { id: number }[] = [];
    const failure = failureOf(db, () => (rows = db.all(`SELECT rowid AS id FROM main.${name} WHERE run = ?`, number)));
    const ids = rows.map((row) => row.id);
    return deleteRows(db, name, ids) && !failure;
  });
  // Rows on a damaged page stay behind. They do no harm, since no run ever gets that number again.
  db.script('PRAGMA foreign_keys = OFF');
  try {
    withRoom(db, deleteRow);
  } finally {
    db.script('PRAGMA foreign_keys = ON');
  }
  return !outcomes.includes(false);
}

/** By halves, until each part fits on the disk or is clear of the damage. */
function deleteRows(db: Connection, table: string, ids: readonly number[]): boolean {
  const sql = `DELETE FROM main.${table} WHERE rowid IN (SELECT value FROM json_each(?))`;
  const failure = failureOf(db, () => db.run(sql, JSON.stringify(ids)), ids.length > 1);
  if (!failure || ids.length <= 1) return !failure;
  const halves = [ids.slice(0, ids.length >> 1), ids.slice(ids.length >> 1)];
  return !halves.map((half) => deleteRows(db, table, half)).includes(false);
}

/** Each page that moves goes through the write-ahead log, so a tight disk takes a few at first, and more as it clears. */
function shrink(db: Connection): boolean {
  const free = (): number => db.value<number>('PRAGMA freelist_count')!;
  for (let pages = free(), left = pages; left > 0;) {
    const failure = failureOf(db, () => db.script(`PRAGMA incremental_vacuum(${pages})`), pages > 1);
    if (failure === 'damaged') return false;
    if (!failure) left -= pages;
    pages = failure ? Math.ceil(pages / 4) : 2 * pages;
  }
  return true;
}

/** A full disk is thrown, unless there is a smaller way to try. */
function failureOf(db: Connection, work: () => unknown, canDoLess = true): 'full' | 'damaged' | null {
  try {
    withRoom(db, work);
    return null;
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    if (error.reason === 'damaged' || (error.reason === 'full' && canDoLess)) return error.reason;
    throw error;
  }
}

/** Emptying the log may make the room that the work lacked, and so may giving up the reserve. */
export function withRoom<Result>(db: Connection, work: () => Result): Result {
  for (let tries = 1; ; tries++) {
    try {
      return work();
    } catch (error) {
      const isFull = error instanceof StoreError && error.reason === 'full';
      if (!isFull || (tries > 1 && !spendReserve(db.file))) throw error;
      checkpoint(db);
    }
  }
}

/** A log that cannot be emptied now keeps its commits, and is emptied later. */
function checkpoint(db: Connection): void {
  try {
    db.script('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
  }
}
