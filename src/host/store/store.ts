/** The saved runs: one SQLite file, which any number of processes may use at once. */
import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { isUnfinished, type DeletedRun, type RunInfo, type RunLabels } from '../../protocol/library.ts';
import { claimRun, deadClaims, dropClaim, isClaimed, type Claim } from './claim.ts';
import { Connection } from './connection.ts';
import { defaultStoreFile, settleStore } from './location.ts';
import { insertRun, type NewRun } from './new-run.ts';
import { purge, withRoom } from './purge.ts';
import { describeRun, findRun, GOING, listBin, listRuns, summaryText, updateRun, type RunKey } from './run-rows.ts';
import { RunWriter, type RowCounts } from './run-writer.ts';
import { SavedRun } from './saved-run.ts';
import { migrateOrStandIn } from './schema.ts';
import { toText } from './serialize.ts';
import { explain, StoreError } from './store-error.ts';

/** The write-ahead log is cut back to this after a large transaction. */
const WAL_LIMIT_BYTES = 16 * 2 ** 20;

/** Opens a store, and makes it and its folder if they are missing. */
export function openStore(path: string = defaultStoreFile()): Store {
  const file = settleStore(resolve(path));
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    throw explain(file, error);
  }
  try {
    return connect(file, 'NORMAL');
  } catch (error) {
    if (!(error instanceof StoreError && error.reason === 'full')) throw error;
    // Sharing the store takes a small file, for which there is no room. A connection that has it alone needs none.
    return connect(file, 'EXCLUSIVE');
  }
}

function connect(file: string, locking: 'NORMAL' | 'EXCLUSIVE'): Store {
  const db = new Connection(file);
  try {
    db.script(`PRAGMA locking_mode = ${locking}`);
    const store = new Store(db, migrateOrStandIn(db));
    db.script(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES}`);
    store.tidy();
    return store;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** What a run holds from the start. Both happen in the transaction that creates it. */
export interface Beginning {
  /** Puts chunks straight into its tables, and says how many of their rows to keep. */
  copy?(run: SavedRun): RowCounts;
  write?(writer: RunWriter): void;
}

/** Wherever a run is named, it may be by its id, a unique start of that, or its number. */
export class Store {
  readonly file: string;
  readonly db: Connection;
  /** Why it takes no new runs. */
  readonly #refusal: StoreError | null;

  constructor(db: Connection, refusal: StoreError | null) {
    this.#refusal = refusal;
    this.db = db;
    this.file = db.file;
  }

  /** Newest first. The summaries' lists of timeouts and hidden silences are empty; `SavedRun.info` has them. */
  list(): RunInfo[] {
    return listRuns(this.db);
  }

  /** The deleted runs, which keep their space until the bin is emptied. The last to be deleted come first. */
  bin(): DeletedRun[] {
    return listBin(this.db);
  }

  run(reference: string): SavedRun {
    return new SavedRun(this.db, findRun(this.db, reference));
  }

  /** The key of every signal that some run has. */
  signalKeys(): string[] {
    const sql =
      "SELECT DISTINCT value ->> 'key' AS key FROM (SELECT DISTINCT channels FROM setups), json_each(channels)";
    return this.db.all<{ key: string }>(sql).map(({ key }) => key);
  }

  create(run: NewRun, beginning: Beginning = {}): RunWriter {
    return this.#startWriting(() => insertRun(this.db, run), beginning);
  }

  /** Takes up again a run that was paused, stopped or interrupted. */
  resume(reference: string, keep: RowCounts = {}): RunWriter {
    const reopen = (): RunKey => {
      const run = findRun(this.db, reference);
      const { summary } = describeRun(this.db, run);
      if (!isUnfinished(summary)) {
        throw new InputError(
          `Run #${run.number} is ${summary.status}. Only an interrupted run, or one that was paused or stopped, can be continued.`,
        );
      }
      updateRun(this.db, run, "status = 'running', summary = ?", summaryText({ ...summary, ending: null }));
      return run;
    };
    return this.#startWriting(reopen, { copy: () => keep });
  }

  edit(reference: string, labels: Partial<RunLabels>): void {
    this.run(reference).edit(labels);
  }

  /** Moves runs to the bin. Each deletion has a later time than the one before, so that they are undone in order. */
  remove(references: readonly string[]): void {
    this.#hide(references, () =>
      Math.max(Date.now(), 1 + (this.db.value<number>('SELECT max(hidden_at) FROM runs') ?? 0)),
    );
  }

  /** Deletes runs and frees their space at once. The bin is left alone. See `purge`. */
  discard(references: readonly string[]): boolean {
    this.#hide(references, () => 0);
    return this.#free();
  }

  /** As `discard`, for runs in the bin. One that has been restored meanwhile is passed over. */
  emptyBin(ids: readonly string[]): boolean {
    const sql = 'UPDATE runs SET hidden_at = 0, revision = revision + 1 WHERE id = ? AND hidden_at > 0';
    // One at a time, since a full disk may have room for no more.
    for (const id of ids) withRoom(this.db, () => this.db.run(sql, id));
    return this.#free();
  }

  restore(ids: readonly string[]): void {
    this.db.transaction(() => {
      for (const id of ids) {
        const sql = 'UPDATE runs SET hidden_at = NULL, revision = revision + 1 WHERE id = ? AND hidden_at IS NOT ?';
        if (this.db.run(sql, id, GOING) > 0) continue;
        throw new InputError('That run is gone for good: the bin was emptied.');
      }
    });
  }

  /**
   * Deletes for good the runs that were hidden at or before a time, and gives their space back to the disk. Returns
   * false if damage kept some of that space.
   */
  purge(hiddenBeforeMs = Number.MAX_SAFE_INTEGER): boolean {
    return purge(this.db, hiddenBeforeMs);
  }

  /** Clears away what killed processes left: half an import, half a deletion, a lock's file. */
  tidy(): void {
    try {
      this.purge(0);
      if (deadClaims(this.file).length === 0) return;
      // Claims are made inside a transaction, so none is half-way now.
      this.db.transaction(() => deadClaims(this.file).forEach((id) => dropClaim(this.file, id)));
    } catch (error) {
      // A store that cannot be written can still be read.
      if (!(explain(this.file, error) instanceof StoreError)) throw error;
    }
  }

  /** Changes whenever the list would, whichever process changed it, and when a writer dies. */
  fingerprint(): string {
    const totals = this.db.get('SELECT count(*), max(number), total(revision) FROM runs');
    const running = this.db.all<RunKey>("SELECT id FROM runs WHERE status = 'running'");
    return JSON.stringify([totals, running.map((run) => isClaimed(this.file, run.id))]);
  }

  /** A small value that some feature keeps under a key of its own, or null. */
  setting(key: string): unknown {
    return this.db.parse(this.db.value('SELECT value FROM settings WHERE key = ?', key) ?? 'null');
  }

  setSetting(key: string, value: unknown): void {
    this.db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, toText(value));
  }

  close(): void {
    this.db.close();
  }

  #hide(references: readonly string[], when: () => number): void {
    const hide = (): void => {
      const hiddenAtMs = when();
      for (const run of references.map((reference) => describeRun(this.db, findRun(this.db, reference)))) {
        if (run.pinned) throw new InputError(`Run #${run.number} is pinned as a baseline. Unpin it to delete it.`);
        if (run.summary.status === 'running') throw new InputError(`Run #${run.number} is running. Stop it first.`);
        updateRun(this.db, run, 'hidden_at = ?', hiddenAtMs);
      }
    };
    withRoom(this.db, () => this.db.transaction(hide));
  }

  #free(): boolean {
    try {
      return this.purge(0);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      throw new StoreError(`The runs are deleted, but their space is not free yet. ${error.message}`, error);
    }
  }

  /** The claim is taken before the commit, so no process ever sees the run as running and unclaimed. */
  #startWriting(find: () => RunKey, { copy, write }: Beginning): RunWriter {
    if (this.#refusal) throw this.#refusal;
    let claim: Claim | undefined;
    try {
      return this.db.transaction(() => {
        this.#markAbandoned();
        const run = new SavedRun(this.db, find());
        claim = claimRun(this.file, run.id);
        const writer = new RunWriter(run, claim, copy?.(run) ?? {});
        write?.(writer);
        return writer;
      });
    } catch (error) {
      claim?.release();
      throw error;
    }
  }

  /** Readers work this out for themselves, so it only tidies up. */
  #markAbandoned(): void {
    for (const run of this.db.all<RunKey>("SELECT number, id FROM runs WHERE status = 'running'")) {
      if (isClaimed(this.file, run.id)) continue;
      updateRun(this.db, run, "status = 'interrupted'");
      dropClaim(this.file, run.id);
    }
  }
}
