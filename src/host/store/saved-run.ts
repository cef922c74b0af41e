import type { Channel } from '../../core/kernel/channel.ts';
import type { RunEvent } from '../../core/kernel/events.ts';
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { upgradeInput, upgradeSetup, upgradeSummary } from '../../core/run/upgrade.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import type { Summary } from '../../core/measure/summary.ts';
import type { Bookmark, RunInfo, RunLabels } from '../../protocol/library.ts';
import type { Connection } from './connection.ts';
import { EventLog, type EventQuery } from './events.ts';
import { Keyframes } from './keyframes.ts';
import { ancestors } from './lineage.ts';
import { describeRun, updateRun, type RunKey } from './run-rows.ts';
import { toText } from './serialize.ts';
import { readSignals, type Signals } from './signals.ts';
import { StoredTape } from './stored-tape.ts';
import { SHAPES, Table } from './table.ts';
import { Transcript } from './transcript.ts';

/** The editors' texts as the user wrote them, comments and all. */
export interface RunSource {
  readonly scenarioText: string;
  readonly overridesText: string;
}

export type RunTables = { readonly channels: Table<Float32Array> } & {
  readonly [Name in keyof typeof SHAPES]: Table<Float64Array>;
};

/** Reads one run, which may still be growing. A range of steps includes both ends, and is cut to what is saved. */
export class SavedRun implements RunKey {
  readonly db: Connection;
  readonly number: number;
  readonly id: string;
  readonly tables: RunTables;
  readonly keyframes: Keyframes;
  readonly eventLog: EventLog;
  readonly transcript: Transcript;
  #signals: Signals;

  constructor(db: Connection, { number, id }: RunKey) {
    this.db = db;
    this.number = number;
    this.id = id;
    this.#signals = readSignals(db, number);
    const signals = (): Signals => this.signals();
    this.tables = {
      get channels(): Table<Float32Array> {
        return signals().table;
      },
      commands: new Table(db, number, SHAPES.commands),
      frames: new Table(db, number, SHAPES.frames),
      tapeMessages: new Table(db, number, SHAPES.tapeMessages),
      tapeFrames: new Table(db, number, SHAPES.tapeFrames),
    };
    this.keyframes = new Keyframes(db, number);
    this.eventLog = new EventLog(db, number);
    this.transcript = new Transcript(db, number);
  }

  /** The run's own signals, as of now: one that is being written may gain more. The object changes only then. */
  signals(): Signals {
    return (this.#signals = readSignals(this.db, this.number, this.#signals));
  }

  get channels(): readonly Channel[] {
    return this.signals().list;
  }

  /** As the store's list has it, without the summary's lists of timeouts and hidden silences. */
  outline(): RunInfo {
    return describeRun(this.db, this);
  }

  info(): RunInfo {
    const { summary, ...info } = this.outline();
    const timeouts = this.eventLog.silences('timeout', summary.stepHz);
    const hiddenSilences = this.eventLog.silences('hidden-silence', summary.stepHz);
    const timing = { ...summary.timing, timeouts, hiddenSilences };
    return { ...info, summary: upgradeSummary({ ...summary, timing }) };
  }

  summary(): { id: string } & Summary {
    return { id: this.id, ...this.info().summary };
  }

  /** The step of the last saved row, or -1 before the first. */
  lastStep(): number {
    return this.#signals.table.length() - 1;
  }

  setup(): RunSetup {
    const sql = 'SELECT terrains.body FROM setups JOIN terrains ON terrain = hash WHERE run = ?';
    return upgradeSetup({
      ...this.#setupColumn<RunSetup>('body'),
      modelVersion: this.outline().summary.modelVersion,
      terrain: this.db.parse(this.db.value(sql, this.number) ?? 'null'),
    });
  }

  /** What its scenario says of charts, which costs far less to read than the whole setup. */
  charts(): { name?: string; text?: string } {
    const { scenario, chartsText } = this.#setupColumn<RunSetup>('body');
    return { name: scenario.charts, text: chartsText };
  }

  /** Null for a run that was not made from text, such as a branch. */
  source(): RunSource | null {
    return this.#setupColumn('source');
  }

  /** Its own source, or else that of its nearest ancestor that has one, even in the bin. */
  inheritedSource(): RunSource | null {
    const sql = 'SELECT parent_id AS id, parent_step AS step FROM runs WHERE number = ? AND parent_id NOTNULL';
    const parent = this.db.get<NonNullable<RunInfo['parent']>>(sql, this.number) ?? null;
    for (const { number } of [this, ...ancestors(this.db, parent)]) {
      const text = this.db.value<string>('SELECT source FROM setups WHERE run = ?', number);
      if (text !== null && text !== 'null') return this.db.parse(text);
    }
    return null;
  }

  /** In the order in which they were recorded, after the first `skip`. */
  inputs(skip = 0): RunInput[] {
    const sql = 'SELECT body FROM inputs WHERE run = ? ORDER BY position LIMIT -1 OFFSET ?';
    return this.db.all<{ body: string }>(sql, this.number, skip).map((row) => upgradeInput(this.db.parse(row.body)));
  }

  /** The scenario that it began with, as stored and not upgraded. It costs far less to read than the whole setup. */
  scenario(): Scenario {
    return this.#setupColumn<RunSetup>('body').scenario;
  }

  /** Whether its frames were those of the real clock, so that their records are its tape. */
  wasLive(): boolean {
    return sourceOf(this.scenario()).live && this.tables.tapeFrames.length() === 0;
  }

  tape(): StoredTape {
    const { tapeMessages, frames, tapeFrames } = this.tables;
    return new StoredTape(tapeMessages, this.wasLive() ? frames : tapeFrames, this.transcript);
  }

  channelIndex(key: string): number | undefined {
    return this.#signals.places.get(key) ?? this.signals().places.get(key);
  }

  /** The samples of each key, or null where the run has no such channel. */
  columns(keys: readonly string[], from: number, to: number): (Float32Array | null)[] {
    const { places, table } = this.signals();
    const indices = keys.flatMap((key) => places.get(key) ?? []);
    const columns = table.columns(from, to - from + 1, indices).reverse();
    return keys.map((key) => (places.has(key) ? (columns.pop() ?? null) : null));
  }

  /** Every channel at one step, in the order of `channels`. It is empty past the end. */
  row(step: number): Float32Array {
    return this.tables.channels.rows(step, 1);
  }

  /** Rows of COMMAND_WIDTH. */
  commands(firstId: number, count: number): Float64Array {
    return this.tables.commands.rows(firstId, count);
  }

  /** Rows of FRAME_WIDTH. */
  frames(firstIndex: number, count: number): Float64Array {
    return this.tables.frames.rows(firstIndex, count);
  }

  /** In order of step. */
  events(query: EventQuery = {}): RunEvent[] {
    return this.eventLog.list(query);
  }

  bookmarks(): Bookmark[] {
    return this.db.all('SELECT step, note FROM bookmarks WHERE run = ? ORDER BY step', this.number);
  }

  /** Whether anyone has pinned, tagged, annotated, bookmarked or branched it. */
  isMarked(): boolean {
    const { pinned, tags, notes } = this.outline();
    const hasBranch = this.db.value('SELECT 1 FROM runs WHERE parent_id = ?', this.id) !== null;
    return pinned || tags.length > 0 || notes !== '' || hasBranch || this.bookmarks().length > 0;
  }

  /** Labels and bookmarks are all that ever changes in a run that has ended. */
  edit({ name, notes, tags, pinned }: Partial<RunLabels>): void {
    updateRun(
      this.db,
      this,
      'name = ifnull(?, name), notes = ifnull(?, notes), tags = ifnull(?, tags), pinned = ifnull(?, pinned)',
      name ?? null,
      notes ?? null,
      tags ? toText([...new Set(tags)]) : null,
      pinned === undefined ? null : Number(pinned),
    );
  }

  /** A null note removes the bookmark. */
  setBookmark(step: number, note: string | null): void {
    this.db.transaction(() => {
      if (note === null) this.db.run('DELETE FROM bookmarks WHERE run = ? AND step = ?', this.number, step);
      else this.db.run('INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?)', this.number, step, note);
      this.edit({});
    });
  }

  #setupColumn<Value>(column: 'source' | 'body'): Value {
    const value = this.db.parse<Value>(this.db.value(`SELECT ${column} FROM setups WHERE run = ?`, this.number) ?? '');
    if (column === 'source') return value;
    // Format 1 kept the trace in the body.
    const sql = 'SELECT traces.body FROM setups JOIN traces ON trace = hash WHERE run = ?';
    return { trace: this.db.parse(this.db.value(sql, this.number) ?? 'null'), ...value };
  }
}
