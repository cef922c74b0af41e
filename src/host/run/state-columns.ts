/** The Inspector's `state.` values over time. They are not saved, so they come from a replay, and are then kept. */
import type { Connection } from '../store/connection.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { driveTo } from './drive.ts';
import { ReplayError, type Replay } from './replay.ts';

/** For all the runs of a store: about forty hours of one key, in 72 MB. The longest unused go first. */
const KEPT_CHUNKS = 15_000;

/** One key's values from the start of a chunk, as far as they have been asked for. NaN where it has none. */
type Column = Float32Array;

const kept = new WeakMap<Connection, Map<string, Column>>();

export function isStateKey(key: string): boolean {
  return key.startsWith('state.');
}

/**
 * Each key's values from `first` up to `end`, which lie in one chunk, or null where it has none there. No step is
 * replayed twice for a key, so a chart of a growing run costs only its new steps.
 */
export function stateColumns(replay: Replay, keys: readonly string[], first: number, end: number): (Column | null)[] {
  const { db, number } = replay.run;
  const chunks = kept.get(db) ?? new Map<string, Column>();
  kept.set(db, chunks);

  const start = first - (first % CHUNK_ROWS);
  const names = keys.map((key) => `${number} ${start} ${key}`);
  const known = names.map((name) => chunks.get(name) ?? new Float32Array());
  const columns = extended(replay, keys, known, start, end - start);
  names.forEach((name, place) => {
    chunks.delete(name);
    chunks.set(name, columns[place]);
    if (chunks.size > KEPT_CHUNKS) chunks.delete(chunks.keys().next().value!);
  });
  return columns
    .map((column) => column.subarray(first - start, end - start))
    .map((column) => (column.every(Number.isNaN) ? null : column));
}

/** The columns of the chunk that begins at step `start`, each with at least `rows` rows. */
function extended(replay: Replay, keys: readonly string[], known: Column[], start: number, rows: number): Column[] {
  const short = [...keys.keys()].filter((place) => known[place].length < rows);
  if (short.length === 0) return known;
  const firstRow = Math.min(...short.map((place) => known[place].length));
  const columns = [...known];
  for (const place of short) (columns[place] = new Float32Array(rows)).set(known[place]);

  try {
    const sim = replay.at(start + firstRow);
    for (let row = firstRow; row < rows; row++) {
      driveTo(sim, start + row);
      for (const place of short) columns[place][row] = sim.read(keys[place]);
    }
    // This checks the replay against what was saved.
    replay.at(start + rows - 1);
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    for (const place of short) columns[place].fill(NaN, firstRow);
  }
  return columns;
}
