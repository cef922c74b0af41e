import type { Channel } from '../../core/kernel/channel.ts';
import type { Batch } from '../../core/run/batch.ts';
import type { Summary } from '../../core/measure/summary.ts';
import type { Claim } from './claim.ts';
import { dropSpans, saveSpans } from './event-spans.ts';
import { saveEvent } from './events.ts';
import { followExtremes, levelsOf } from './extremes.ts';
import { saveKeyframe } from './keyframes.ts';
import type { Column } from './packing.ts';
import { summaryText, updateRun } from './run-rows.ts';
import type { SavedRun } from './saved-run.ts';
import { toText } from './serialize.ts';
import { inRunOrder, newSignals, saveSignals } from './signals.ts';
import { TABLE_NAMES, type TableName } from './table.ts';
import { TableWriter } from './table-writer.ts';

/** Rows by table. */
export type RowCounts = Partial<Record<TableName, number>>;

/** How a run that has not ended was left: by accident, or on purpose. */
export type Unfinished = 'interrupted' | 'paused';

/** Some of a run, in any cut. Tables are row-major. */
export interface Portion extends Partial<Pick<Batch, 'events' | 'inputs' | 'turns' | 'keyframe' | 'summary'>> {
  readonly rows?: Partial<Record<TableName, Column>>;
  /** The columns of `rows.channels`, which are matched to the run's by key. Without it they are the run's. */
  readonly signals?: readonly Channel[];
}

/**
 * Writes one run. Each call is one transaction, which any process can read as soon as the call returns. After a
 * failure the run stays as it was before that call, and every later call fails in the same way.
 */
export class RunWriter {
  readonly id: string;
  readonly run: SavedRun;
  readonly #tables: Readonly<Record<TableName, TableWriter>>;
  readonly #levels: readonly TableWriter[];
  readonly #claim: Claim;
  #failure: unknown = null;
  #closed = false;

  /** Goes on from the end of each table, or from the rows that `keep` gives for it. Call it inside a transaction. */
  constructor(run: SavedRun, claim: Claim, keep: RowCounts) {
    this.id = run.id;
    this.run = run;
    this.#claim = claim;
    const writerOf = (name: TableName): TableWriter =>
      new TableWriter(run.tables[name], Math.min(keep[name] ?? Infinity, run.tables[name].length()));
    this.#tables = Object.fromEntries(TABLE_NAMES.map((name) => [name, writerOf(name)])) as Record<
      TableName,
      TableWriter
    >;
    dropSpans(run.db, run.number);
    this.#levels = followExtremes(this.#tables.channels);
  }

  append(batch: Batch): void {
    this.appendAll([batch], batch.summary);
  }

  /** Several batches at once, with the summary as of the last. */
  appendAll(batches: readonly Omit<Batch, 'summary'>[], summary: Summary): void {
    const [{ firstStep, channels }] = batches;
    const due = this.#tables.channels.length;
    if (!this.#failure && channels.length > 0 && firstStep !== due) {
      throw new Error(`Run ${this.id} was given step ${firstStep} to save, when step ${due} was due.`);
    }
    const portions = batches.map(({ channels, commands, frames, ...rest }) => ({
      ...rest,
      rows: { channels, commands, frames },
    }));
    this.write(...portions, { summary });
  }

  /** Adds rows of MESSAGE_WIDTH to the tape. A live run does so before it appends the batch that used them. */
  appendTape(tapeMessages: Float64Array): void {
    if (tapeMessages.length > 0) this.write({ rows: { tapeMessages } });
  }

  write(...portions: Portion[]): void {
    if (this.#closed) throw new Error(`Run ${this.id} is closed.`);
    this.#commit(() => {
      const tables = portions.flatMap(({ rows = {} }) => Object.values(rows));
      // Packing about halves them.
      this.run.db.checkRoom(tables.reduce((bytes, table) => bytes + (table?.byteLength ?? 0) / 2, 0));
      for (const portion of portions) this.#add(portion);
      for (const name of TABLE_NAMES) this.#tables[name].flush();
    });
  }

  /** A run that has not ended is left as `unfinished`, and can be continued. Closing twice is harmless. */
  close(unfinished: Unfinished = 'interrupted'): void {
    if (this.#closed) return;
    this.#closed = true;
    const { db } = this.run;
    try {
      if (this.#failure) return;
      db.durably(() =>
        this.#commit(() => {
          for (const table of [...Object.values(this.#tables), ...this.#levels]) table.seal();
          saveSpans(db, this.run.number);
          updateRun(db, this.run, "status = iif(status = 'running', ?, status)", unfinished);
        }),
      );
    } finally {
      this.#claim.release();
    }
  }

  #add({ rows = {}, signals, events = [], inputs = [], turns = [], keyframe, summary }: Portion): void {
    const { db, number } = this.run;
    if (signals && rows.channels?.length)
      rows = { ...rows, channels: this.#match(signals, rows.channels as Float32Array) };
    for (const name of TABLE_NAMES) if (rows[name]) this.#tables[name].append(rows[name]);
    for (const event of events) saveEvent(db, number, event);
    for (const input of inputs) db.run('INSERT INTO inputs (run, body) VALUES (?, ?)', number, toText(input));
    this.run.transcript.append(turns);
    if (keyframe) saveKeyframe(db, number, keyframe);
    if (summary) updateRun(db, this.run, 'status = ?, summary = ?', summary.status, summaryText(summary));
  }

  /** The run gains the signals that it has not seen. */
  #match(signals: readonly Channel[], rows: Float32Array): Float32Array {
    const { run } = this;
    const known = run.signals();
    const gained = newSignals(known, signals, rows, this.#tables.channels.length);
    if (gained.length === 0) return inRunOrder(known, signals, rows);
    saveSignals(run.db, run.number, [...known.list, ...gained]);
    const writers = [this.#tables.channels, ...this.#levels];
    levelsOf(run.tables.channels).forEach((table, level) => writers[level].widen(table));
    return inRunOrder(run.signals(), signals, rows);
  }

  #commit(work: () => void): void {
    if (this.#failure) throw this.#failure;
    try {
      this.run.db.transaction(work);
    } catch (error) {
      // The tables' rows in memory are now ahead of the file's.
      this.#failure = error;
      throw error;
    }
  }
}
