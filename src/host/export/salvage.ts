/** Makes a new store of all that is sound in a damaged one. */
import { existsSync, renameSync, rmSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { changedPages, type Page } from '../../core/kernel/page.ts';
import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { driveTo } from '../run/drive.ts';
import { rowsBefore } from '../run/prepare.ts';
import { reportAndYield, type Progress } from '../run/progress.ts';
import { RowCheck } from '../run/replay.ts';
import { saveKeyframe } from '../store/keyframes.ts';
import { randomId } from '../store/new-run.ts';
import { updateRun, type RunKey } from '../store/run-rows.ts';
import type { Portion, RowCounts } from '../store/run-writer.ts';
import { SavedRun } from '../store/saved-run.ts';
import { DamagedStore } from '../store/sound-rows.ts';
import { StoreError } from '../store/store-error.ts';
import { openStore, type Store } from '../store/store.ts';
import { CHUNK_ROWS, type Table } from '../store/table.ts';
import { withScratchFiles } from '../leftovers.ts';
import { reserveFile } from '../store/reserve.ts';
import { statInput } from '../text.ts';

export interface Salvaged extends RunKey {
  /** A run that is `cut` is interrupted before its first damage. One that is `relisted` lost its id and labels. */
  readonly outcome: 'whole' | 'cut' | 'relisted' | 'lost';
  /** The last step that the new store has, or -1. */
  readonly lastStep: number;
}

export interface Salvage {
  readonly runs: readonly Salvaged[];
  /** The tables in which some rows could not be read. */
  readonly damagedTables: readonly string[];
}

/** The damaged store is only read. The new one has its name only once it is whole. */
export async function salvageStore(from: string, to: string, progress: Progress = {}): Promise<Salvage> {
  statInput(from);
  if (existsSync(to)) throw new InputError([{ file: to, message: 'This file is already there. Choose a new name.' }]);
  const partial = `${to}.partial`;
  const files = [...['', '-wal', '-shm'].map((ending) => partial + ending), reserveFile(partial)];
  return withScratchFiles(files, async () => {
    const source = new DamagedStore(from);
    let store: Store | undefined;
    try {
      for (const file of files) rmSync(file, { force: true });
      const runs = await copyRuns(source, (store = openStore(partial)), progress);
      store.db.script('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
      store.close();
      renameSync(partial, to);
      return { runs, damagedTables: [...source.hurt] };
    } finally {
      source.close();
      store?.close();
    }
  });
}

async function copyRuns(source: DamagedStore, store: Store, progress: Progress): Promise<Salvaged[]> {
  const { db } = store;
  db.script('PRAGMA foreign_keys = OFF');
  db.transaction(() => source.copyInto(db));
  const relisted = source.hurt.has('runs') ? relist(store) : [];
  db.script(`DELETE FROM chunks WHERE name LIKE 'extremes%';
             INSERT INTO sizes SELECT number, ifnull((SELECT sum(length(data)) FROM chunks WHERE run = number), 0)
               + ifnull((SELECT sum(length(data)) FROM keyframes WHERE run = number), 0)
               + ifnull((SELECT sum(length(data)) FROM turns WHERE run = number), 0) FROM runs`);
  // A run without its setup, terrain or trace loses the row that refers to them, and so is found to be lost.
  for (const { table, rowid } of db.all<{ table: string; rowid: number }>('PRAGMA foreign_key_check')) {
    db.run(`DELETE FROM ${table} WHERE rowid = ?`, rowid);
  }
  db.script('PRAGMA foreign_keys = ON');

  // The runs in the bin are mended like the others, and then put back.
  const keys = db.all<RunKey & { hiddenAtMs: number | null }>(
    'SELECT number, id, hidden_at AS hiddenAtMs FROM runs WHERE ifnull(hidden_at, 1) > 0',
  );
  db.run('UPDATE runs SET hidden_at = NULL WHERE hidden_at > 0');
  const runs: Salvaged[] = [];
  for (const { hiddenAtMs, ...key } of keys) {
    const mended = unlessDamaged(() => mend(source, store, new SavedRun(db, key), relisted.includes(key.number)));
    updateRun(db, key, 'hidden_at = ?', mended ? hiddenAtMs : 0);
    runs.push({ ...key, ...(mended ?? { outcome: 'lost', lastStep: -1 }) });
    await reportAndYield(progress, runs.length, keys.length);
    progress.signal?.throwIfAborted();
  }
  store.purge(0);
  return runs;
}

/** Lists again the runs whose rows in the list are lost, and returns their numbers. `mend` fills the rows in. */
function relist({ db }: Store): number[] {
  const orphans = db.all<{ run: number }>('SELECT run FROM setups WHERE run NOT IN (SELECT number FROM runs)');
  // The model's version is all of a summary that reading the setup needs.
  const sql = `INSERT INTO runs (number, id, status, colour, total_steps, created_at, runtime, name, summary)
               SELECT run, ?, 'interrupted', 0, 0, ?, '', '',
                 json_object('modelVersion', ifnull(iif(json_valid(body), body ->> 'modelVersion'), 1))
               FROM setups WHERE run = ?`;
  for (const { run } of orphans) db.run(sql, randomId(), new Date().toISOString(), run);
  return orphans.map(({ run }) => run);
}

/** Null if what the run was made from is lost, so that it could never be replayed. */
function mend(
  source: DamagedStore,
  store: Store,
  run: SavedRun,
  relisted: boolean,
): Omit<Salvaged, keyof RunKey> | null {
  const lost = (table: string, where?: string): boolean => source.lost(store.db, table, run.number, where);
  const isWhole = (table: Table): boolean =>
    !lost('chunks', `name = '${table.shape.name}'`) && soundRows(table) === table.length();
  const { channels, commands, frames, tapeMessages, tapeFrames } = run.tables;
  const [setup, inputs] = [run.setup(), run.inputs()];
  const taped = sourceOf(setup.scenario).taped || inputs.some((input) => input.kind === 'amend' && input.taped);
  if (
    lost('inputs') ||
    lost('turns') ||
    !unlessDamaged(() => readTurns(run)) ||
    (taped && !(isWhole(tapeMessages) && isWhole(tapeFrames)))
  )
    return null;

  const { summary } = run.outline();
  const step = Math.min(
    soundRows(channels) - 1,
    ...[commands, frames].map((table) => (isWhole(table) ? Infinity : lastStepOf(table) - 1)),
  );
  const cut = step < run.lastStep() || !isWhole(channels);
  if (!cut && !relisted && !lost('events') && !lost('keyframes') && unlessDamaged(() => readStates(run))) {
    rewrite(store, run, {}, { summary });
    return { outcome: 'whole', lastStep: step };
  }

  // The keyframes, the events and the summary as of that step come from simulating it again.
  const sim = new Simulation(setup, { inputs, tape: run.tape() });
  remakeKeyframes(run, sim, step);
  if (step >= 0 && new RowCheck(run).difference(sim, run.row(step)) !== null) return null;
  store.db.run('DELETE FROM events WHERE run = ?', run.number);
  if (relisted) updateRun(store.db, run, 'name = ?, total_steps = ?', sim.summary().name, sim.totalSteps);
  const keep = sim.ending ? {} : rowsBefore(sim, step + 1);
  rewrite(store, run, keep, { events: step < 0 ? [] : sim.events, summary: cut || relisted ? sim.summary() : summary });
  return { outcome: relisted ? 'relisted' : cut ? 'cut' : 'whole', lastStep: step };
}

/** A writer cuts the tables, and works out again what follows from them. */
function rewrite(store: Store, run: SavedRun, keep: RowCounts, portion: Portion): void {
  updateRun(store.db, run, "status = 'interrupted'");
  const writer = store.resume(run.id, keep);
  try {
    writer.write(portion);
  } finally {
    writer.close();
  }
}

/** How many rows come before the first damage. */
function soundRows(table: Table): number {
  let rows = 0;
  while (rows < table.length() && unlessDamaged(() => table.columns(rows, CHUNK_ROWS))) rows += CHUNK_ROWS;
  return Math.min(rows, table.length());
}

/** The step of the last sound row, or 0. */
function lastStepOf(table: Table): number {
  const rows = soundRows(table);
  return rows === 0 ? 0 : table.columns(rows - 1, 1, [table.shape.stepColumn!])[0][0];
}

/** Reads every keyframe and event, to see that they can be. */
function readStates(run: SavedRun): true {
  for (let step = 0; step <= run.lastStep(); step += KEYFRAME_STEPS) run.keyframes.changes(step);
  run.events();
  return true;
}

function readTurns({ transcript }: SavedRun): boolean {
  let turns = 0;
  for (const piece of transcript.pieces()) turns += piece.turns.length;
  return turns === transcript.length();
}

/** Leaves the simulation at `lastStep`. */
function remakeKeyframes({ db, number }: SavedRun, sim: Simulation, lastStep: number): void {
  db.run('DELETE FROM keyframes WHERE run = ?', number);
  let saved: readonly Page[] = [];
  for (let step = 0; step <= lastStep; step += KEYFRAME_STEPS) {
    driveTo(sim, step);
    const snapshot = sim.snapshot();
    saveKeyframe(db, number, { ...snapshot, pages: changedPages(saved, snapshot.pages) });
    saved = snapshot.pages;
  }
  driveTo(sim, lastStep);
}

/** Damaged text may still parse, and then be refused as a scenario. */
function unlessDamaged<Result>(work: () => Result): Result | null {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError || (error instanceof StoreError && error.reason === 'damaged')) return null;
    throw error;
  }
}
