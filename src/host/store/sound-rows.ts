/** Copies the rows of a damaged store that SQLite can still reach. Whether they make whole runs is for the caller. */
import Database from 'better-sqlite3';
import type { Connection } from './connection.ts';
import { checkFormat } from './schema.ts';
import { explain, StoreError } from './store-error.ts';

/** These follow from the others, and are made again. */
const DERIVED = ['sizes', 'event_spans'];

const LAST_ROWID = 2 ** 32;
/** Past a damaged page the next rows are tried one by one, and after this many in ever longer strides. */
const SINGLE_TRIES = 1000;

type Row = Record<string, string | number | Uint8Array | null>;

export class DamagedStore {
  /** The tables of which some rows could not be read. */
  readonly hurt = new Set<string>();
  readonly #db: Database.Database;

  /** It is only ever read. */
  constructor(file: string) {
    let db: Database.Database | undefined;
    try {
      this.#db = db = new Database(file, { readonly: true });
      // This lets SQLite read a file that is shorter than its header says.
      db.unsafeMode().pragma('writable_schema = ON');
      const [application, format] = ['application_id', 'user_version'].map((name) =>
        db!.pragma(name, { simple: true }),
      );
      checkFormat(file, application as number, format as number);
      db.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
    } catch (error) {
      db?.close();
      const explained = explain(file, error);
      if (!(explained instanceof StoreError && explained.reason === 'damaged')) throw explained;
      throw new StoreError(`${file} is not a Furrow store, or has lost its first page. Restore it from a backup.`);
    }
  }

  /** Columns go by name, so an older format fits too. */
  copyInto(to: Connection): void {
    const tablesOf = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
    const present = this.#db.prepare(tablesOf).pluck().all();
    for (const { name } of to.all<{ name: string }>(tablesOf)) {
      if (!present.includes(name) || DERIVED.includes(name)) continue;
      const columns = to.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', name).map((row) => row.name);
      for (const row of this.#rows(name)) {
        const known = columns.filter((column) => column in row);
        const sql = `INSERT INTO ${name} (${known.join()}) VALUES (${known.map(() => '?').join()})`;
        try {
          to.run(sql, ...known.map((column) => row[column]));
        } catch (error) {
          if (!/^SQLITE_(CONSTRAINT|MISMATCH)/.test(((error as Error).cause as { code?: string })?.code ?? ''))
            throw error;
          this.hurt.add(name);
        }
      }
    }
  }

  /** Whether `to` has fewer of a run's rows than this store's index lists. An index that cannot be read may list more. */
  lost(to: Connection, table: string, run: number, where = 'true'): boolean {
    if (!this.hurt.has(table)) return false;
    const sql = `SELECT count(*) FROM ${table} WHERE run = ? AND ${where}`;
    try {
      return this.#db.prepare(sql).pluck().get(run) !== to.value(sql, run);
    } catch {
      return true;
    }
  }

  close(): void {
    this.#db.close();
  }

  *#rows(table: string): Generator<Row> {
    const next = this.#db.prepare<[number], Row>(
      `SELECT rowid AS place, * FROM ${table} WHERE rowid >= ? ORDER BY rowid LIMIT 1`,
    );
    for (let from = 0, failures = 0; from < LAST_ROWID;) {
      let row: Row | undefined;
      try {
        row = next.get(from);
      } catch {
        this.hurt.add(table);
        from += Math.ceil(1.01 ** Math.max(0, ++failures - SINGLE_TRIES));
        continue;
      }
      if (!row) return;
      [from, failures] = [Math.max(from, row.place as number) + 1, 0];
      yield row;
    }
  }
}
