/** The `runs` table: what the list shows of each run. */
import { InputError } from '../../core/errors.ts';
import type { RunStatus, Summary } from '../../core/measure/summary.ts';
import type { RunInfo } from '../../protocol/library.ts';
import { isClaimed } from './claim.ts';
import type { Connection } from './connection.ts';
import { toText } from './serialize.ts';

/** Names a run in the store's tables, and to the user. */
export interface RunKey {
  readonly number: number;
  readonly id: string;
}

interface RunRow extends RunKey {
  status: RunStatus;
  pinned: number;
  colour: number;
  parent_id: string | null;
  parent_step: number;
  total_steps: number;
  created_at: string;
  runtime: string;
  name: string;
  tags: string;
  notes: string;
  summary: string;
  bytes: number;
}

/** The `hidden_at` of a run whose rows are being deleted. */
export const GOING = -1;

const SELECT = 'SELECT runs.*, bytes FROM runs JOIN sizes ON run = number';

/** A summary as the `runs` table keeps it: with empty lists of timeouts and hidden silences. */
export function summaryText(summary: Summary): string {
  return toText({ ...summary, timing: { ...summary.timing, timeouts: [], hiddenSilences: [] } });
}

/** Newest first. */
export function listRuns(db: Connection): RunInfo[] {
  return db.all<RunRow>(`${SELECT} WHERE hidden_at IS NULL ORDER BY number DESC`).map((row) => describe(db, row));
}

export function describeRun(db: Connection, run: RunKey): RunInfo {
  return describe(db, rowOf(db, run));
}

export function bytesOfRun(db: Connection, id: string): number {
  return db.value<number>('SELECT bytes FROM sizes JOIN runs ON run = number WHERE id = ?', id) ?? 0;
}

/** `reference` is an id, the start of just one, or a run's number with or without its #. */
export function findRun(db: Connection, reference: string): RunKey {
  const select = 'SELECT number, id FROM runs WHERE hidden_at IS NULL';
  const prefix = reference.trim().toLowerCase();
  const found = /^#?\d+$/.test(prefix)
    ? db.all<RunKey>(`${select} AND number = ?`, Number(prefix.replace('#', '')))
    : db.all<RunKey>(`${select} AND id >= ? AND id < ? LIMIT 6`, prefix, prefix && `${prefix}~`);
  if (found.length === 1) return found[0];
  if (found.length === 0) throw noSuchRun(db, reference);
  throw new InputError(`Several runs begin with "${reference}": ${found.map((run) => run.id).join(', ')}. Type more.`);
}

/** Every change counts as a revision, by which other processes notice it. */
export function updateRun(
  db: Connection,
  run: RunKey,
  assignments: string,
  ...values: (string | number | null)[]
): void {
  db.run(`UPDATE runs SET ${assignments}, revision = revision + 1 WHERE number = ?`, ...values, run.number);
}

/** A long read calls this when it finds less than it expected, so that it never takes a deleted run for a short one. */
export function checkNotDeleted(db: Connection, number: number): void {
  if (db.value('SELECT 1 FROM runs WHERE number = ? AND hidden_at IS NOT ?', number, GOING) !== null) return;
  throw new InputError(`Run #${number} was deleted while it was being read.`);
}

function noSuchRun(db: Connection, reference: string): InputError {
  return new InputError(`There is no run "${reference}" in ${db.file}. "furrow list" shows the runs that it has.`);
}

function rowOf(db: Connection, { number, id }: RunKey): RunRow {
  const row = db.get<RunRow>(`${SELECT} WHERE number = ?`, number);
  if (!row) throw noSuchRun(db, id);
  return row;
}

function describe(db: Connection, first: RunRow): RunInfo {
  const abandoned = first.status === 'running' && !isClaimed(db.file, first.id);
  // The writer may have finished, and so let go, since the row was read.
  const row = abandoned ? rowOf(db, first) : first;
  const status = abandoned && row.status === 'running' ? 'interrupted' : row.status;
  return {
    id: row.id,
    number: row.number,
    colour: row.colour,
    name: row.name,
    notes: row.notes,
    tags: db.parse(row.tags),
    pinned: row.pinned !== 0,
    createdAt: row.created_at,
    parent: row.parent_id === null ? null : { id: row.parent_id, step: row.parent_step },
    totalSteps: row.total_steps,
    bytes: row.bytes,
    runtime: row.runtime,
    summary: { ...db.parse<Summary>(row.summary), name: row.name, status },
  };
}
