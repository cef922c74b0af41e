/** Copies from one run to another inside SQLite, so that branching late in an hour unpacks nothing. */
import { levelsOf } from './extremes.ts';
import type { RowCounts } from './run-writer.ts';
import type { SavedRun } from './saved-run.ts';
import type { Table } from './table.ts';

/** Copies every chunk that holds one of the first `rows` rows. The last may hold more. */
function copyTable(from: Table, to: Table, rows: number): void {
  from.db.run(
    `INSERT INTO chunks SELECT ?, name, stripe, first_row, rows, first_step, data FROM chunks
     WHERE run = ? AND name = ? AND first_row < ?`,
    to.run,
    from.run,
    from.shape.name,
    rows,
  );
}

/** Copies at least the given rows, with their extremes and keyframes. A writer then cuts the tables to that length. */
export function copyBeginning(from: SavedRun, to: SavedRun, counts: RowCounts): RowCounts {
  const { channels = 0, commands = 0, frames = 0 } = counts;
  const levels = levelsOf(to.tables.channels);
  levelsOf(from.tables.channels).forEach((level, index) => copyTable(level, levels[index], channels));
  copyTable(from.tables.commands, to.tables.commands, commands);
  copyTable(from.tables.frames, to.tables.frames, frames);
  from.db.run(
    'INSERT INTO keyframes SELECT ?, step, state_hash, directory, data FROM keyframes WHERE run = ? AND step < ?',
    to.number,
    from.number,
    channels,
  );
  return counts;
}
