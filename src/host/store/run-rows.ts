/** The `runs` table: what the list shows of each run. */
import { InputError } from '../../core/errors.ts';
import type { RunStatus, Summary } from '../../core/measure/summary.ts';
import type { DeletedRun, RunInfo } from '../../protocol/library.ts';
import { isClaimed } from './claim.ts';
import type { Connection } from './connection.ts';
import { listedParent } from './lineage.ts';
import { toText } from './serialize.ts';
import { StoreError } from './store-error.ts';

/** Names a run in the store's tables, and to the user. */
export interface RunKey {
  readonly number: number;
  readonly id: string;
}

interface RunRow extends RunKey {
  status: RunStatus | 'paused';
  hidden_at: number;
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

/** The `hidden_at` of a run whose rows are being deleted. At 0 it is next to go, and above 0 it is in the bin. */
export const GOING = -1;

const PLACES = { list: 'hidden_at IS NULL', bin: 'hidden_at > 0' };
type Place = keyof typeof PLACES;

const SELECT = 'SELECT runs.*, bytes FROM runs JOIN sizes ON run = number';

/** A summary as the `runs` table keeps it: with empty lists of timeouts and hidden silences. */
export function summaryText(summary: Summary): string {
  return toText({ ...summary, timing: { ...summary.timing, timeouts: [], hiddenSilences: [] } });
}

/** Newest first. */
export function listRuns(db: Connection): RunInfo[] {
  const bookmarks = bookmarksByRun(db);
  return db.all<RunRow>(`${SELECT} WHERE ${PLACES.list} ORDER BY number DESC`).map((row) => {
    const bookmarkNotes = bookmarks.get(row.number)?.map(({ note }) => note);
    return { ...describe(db, row), ...(bookmarkNotes && { bookmarkNotes }) };
  });
}

/** The last to be deleted come first. */
export function listBin(db: Connection): DeletedRun[] {
  const rows = db.all<RunRow>(`${SELECT} WHERE ${PLACES.bin} ORDER BY hidden_at DESC, number DESC`);
  return rows.map((row) => ({ ...describe(db, row), deletedAt: new Date(row.hidden_at).toISOString() }));
}

export function listBinKeys(db: Connection): RunKey[] {
  return db.all(`SELECT number, id FROM runs WHERE ${PLACES.bin}`);
}

export function describeRun(db: Connection, run: RunKey): RunInfo {
  return describe(db, rowOf(db, run));
}

export function bytesOfRun(db: Connection, id: string): number {
  return db.value<number>('SELECT bytes FROM sizes JOIN runs ON run = number WHERE id = ?', id) ?? 0;
}

/** `reference` is an id, the start of just one, or a run's number with or without its #. */
export function findRun(db: Connection, reference: string, place: Place = 'list'): RunKey {
  const found = runsNamed(db, reference, place);
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    throw new InputError(
      `Several runs begin with "${reference}": ${found.map((run) => run.id).join(', ')}. Type more.`,
    );
  }
  if (place === 'bin') throw new InputError(`There is no run "${reference}" in the bin. "furrow bin" shows what is.`);
  const [binned, another] = runsNamed(db, reference, 'bin');
  if (!binned || another) throw noSuchRun(db, reference);
  throw new InputError(`Run #${binned.number} is in the bin. "furrow bin --restore ${binned.number}" brings it back.`);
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

function runsNamed(db: Connection, reference: string, place: Place): RunKey[] {
  const select = `SELECT number, id FROM runs WHERE ${PLACES[place]}`;
  const prefix = reference.trim().toLowerCase();
  return /^#?\d+$/.test(prefix)
    ? db.all(`${select} AND number = ?`, Number(prefix.replace('#', '')))
    : db.all(`${select} AND id >= ? AND id < ? LIMIT 6`, prefix, prefix && `${prefix}~`);
}

/** Damaged bookmarks only go unsearched. They do not keep the runs from being listed. */
function bookmarksByRun(db: Connection): Map<number, { note: string }[]> {
  try {
    const rows = db.all<{ run: number; note: string }>('SELECT run, note FROM bookmarks ORDER BY run, step');
    return Map.groupBy(rows, ({ run }) => run);
  } catch (error) {
    if (error instanceof StoreError && error.reason === 'damaged') return new Map();
    throw error;
  }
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
  const status = row.status === 'paused' || (abandoned && row.status === 'running') ? 'interrupted' : row.status;
  return {
    id: row.id,
    number: row.number,
    colour: row.colour,
    name: row.name,
    notes: row.notes,
    tags: db.parse(row.tags),
    pinned: row.pinned !== 0,
    createdAt: row.created_at,
    parent: row.parent_id === null ? null : listedParent(db, { id: row.parent_id, step: row.parent_step }),
    totalSteps: row.total_steps,
    bytes: row.bytes,
    runtime: row.runtime,
    summary: { ...db.parse<Summary>(row.summary), name: row.name, status },
    ...(row.status === 'paused' && { paused: true }),
  };
}
