/** Who branched from whom. A family outlives any of its members, in the bin or gone for good. */
import type { RunInfo } from '../../protocol/library.ts';
import type { Connection } from './connection.ts';

type Parent = RunInfo['parent'];

interface Ancestor {
  readonly number: number;
  readonly id: string;
  readonly isListed: boolean;
  /** Up to here the descendant is the same as this run. */
  readonly step: number;
}

/** Those that the store still has, nearest first. An imported run may name any parent, so a loop ends the line. */
export function* ancestors(db: Connection, first: Parent): Generator<Ancestor> {
  const sql = 'SELECT number, hidden_at, parent_id, parent_step FROM runs WHERE id = ?';
  const seen = new Set<string>();
  for (let parent = first; parent && !seen.has(parent.id);) {
    const { id, step } = parent;
    const row = db.get<{ number: number; hidden_at: number | null; parent_id: string | null; parent_step: number }>(
      sql,
      id,
    );
    if (!row) return;
    seen.add(id);
    yield { number: row.number, id, step, isListed: row.hidden_at === null };
    parent = row.parent_id === null ? null : { id: row.parent_id, step: Math.min(step, row.parent_step) };
  }
}

/** The nearest ancestor that is not deleted. With none, it is the parent itself. */
export function listedParent(db: Connection, parent: Parent): Parent {
  for (const { id, step, isListed } of ancestors(db, parent)) if (isListed) return { id, step };
  return parent;
}

/** Before a run goes for good, its branches take its text, and its own parent as theirs. */
export function bequeath(db: Connection, number: number): void {
  db.transaction(() => {
    db.run(
      `UPDATE main.setups SET source = ifnull((SELECT source FROM main.setups WHERE run = ?), source)
       WHERE run IN (SELECT child.number FROM runs AS child JOIN runs AS gone ON child.parent_id = gone.id
                     WHERE gone.number = ?) AND source = 'null'`,
      number,
      number,
    );
    db.run(
      `UPDATE runs SET parent_id = gone.parent_id, parent_step = min(runs.parent_step, gone.parent_step)
       FROM runs AS gone WHERE gone.number = ? AND runs.parent_id = gone.id AND gone.parent_id != runs.id`,
      number,
    );
  });
}
