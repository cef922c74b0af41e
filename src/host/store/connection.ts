import { statfsSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { keepReserve } from './reserve.ts';
import { fromText } from './serialize.ts';
import { damaged, diskFull, explain } from './store-error.ts';

/** How long to wait for another process's transaction. The longest is the freeing of a deleted run's space. */
const BUSY_TIMEOUT_MS = 30_000;

/** What deleting a run needs, several times over. */
const SPARE_BYTES = 2 ** 20;

type Value = string | number | Uint8Array | null;

/** One SQLite connection. It prepares each statement once, and fails with a StoreError. */
export class Connection {
  readonly file: string;
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement<Value[]>>();

  constructor(file: string) {
    this.file = file;
    this.#db = this.#guard(() => new Database(file, { timeout: BUSY_TIMEOUT_MS }));
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#guard(() => this.#prepare(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as Row[]);
  }

  /** The first column of the first row, or null if there is none. */
  value<Result extends Value>(sql: string, ...values: Value[]): Result | null {
    const row = this.get<Record<string, Result>>(sql, ...values);
    return row ? Object.values(row)[0] : null;
  }

  /** Reads a column that `toText` wrote. */
  parse<Result>(text: string): Result {
    try {
      return fromText(text);
    } catch (error) {
      throw damaged(this.file, error);
    }
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#guard(() => this.#prepare(sql).run(...values).changes);
  }

  /** Runs several statements that take no values. */
  script(sql: string): void {
    this.#guard(() => this.#db.exec(sql));
  }

  /** Commits all of `work` or none. Inside another transaction it is simply part of that. */
  transaction<Result>(work: () => Result): Result {
    return this.#within('BEGIN IMMEDIATE', work);
  }

  /** Lets `work` read one moment of the store, whatever other processes write meanwhile. */
  reading<Result>(work: () => Result): Result {
    return this.#within('BEGIN', work);
  }

  /** Makes the commits of `work` survive a power cut too. Others survive a crash, and do not wait for the disk. */
  durably(work: () => void): void {
    if (this.#db.inTransaction) return work();
    this.script('PRAGMA synchronous = FULL');
    try {
      work();
    } finally {
      this.script('PRAGMA synchronous = NORMAL');
    }
  }

  /**
   * Refuses a write of about `bytes` that would take the last of the disk, after which nothing could be deleted either.
   * What is written lies in the log first, and needs as much again to move into the file. Others may still fill the
   * disk, so a reserve is set aside while there is room.
   */
  checkRoom(bytes: number): void {
    const { bavail, bsize, blocks } = this.#guard(() => statfsSync(this.file));
    const logBytes = statSync(`${this.file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    // Some virtual disks report no size at all.
    if (blocks > 0 && bavail * bsize < logBytes + 2 * bytes + SPARE_BYTES) throw diskFull(this.file);
    keepReserve(this.file);
  }

  close(): void {
    this.#db.close();
  }

  #within<Result>(begin: string, work: () => Result): Result {
    if (this.#db.inTransaction) return work();
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      // SQLite has already rolled back after some errors, such as a full disk.
      if (this.#db.inTransaction) this.run('ROLLBACK');
    }
  }

  #prepare(sql: string): Database.Statement<Value[]> {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare<Value[]>(sql)));
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explain(this.file, error);
    }
  }
}
