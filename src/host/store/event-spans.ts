/**
 * Where a run's events lie, packed for the overview and the charts' lanes. Those look at all of them at every zoom,
 * which through SQL would make an hour several times slower than a minute. It is saved when the run is closed.
 */
import type { EventKind } from '../../core/kernel/events.ts';
import type { Connection } from './connection.ts';
import { bytesOf, ownBuffer } from './serialize.ts';

export const SPAN_WIDTH = 3;

export interface EventSpans {
  readonly kinds: readonly EventKind[];
  /** For each event, in order of step: its step, its last step, and the place of its kind in `kinds`. */
  readonly rows: Int32Array;
}

export function readSpans(db: Connection, run: number): EventSpans {
  const saved = db.get<{ kinds: string; data: Buffer }>('SELECT kinds, data FROM event_spans WHERE run = ?', run);
  if (saved) return { kinds: JSON.parse(saved.kinds), rows: new Int32Array(ownBuffer(saved.data)) };

  const sql = `SELECT json_group_array(json_array(step, end_step, kind))
               FROM (SELECT step, end_step, kind FROM events WHERE run = ? ORDER BY step, position)`;
  const events = JSON.parse(db.value<string>(sql, run)!) as [number, number, EventKind][];
  const kinds = [...new Set(events.map(([, , kind]) => kind))];
  const rows = new Int32Array(SPAN_WIDTH * events.length);
  events.forEach(([step, endStep, kind], index) => rows.set([step, endStep, kinds.indexOf(kind)], SPAN_WIDTH * index));
  return { kinds, rows };
}

export function saveSpans(db: Connection, run: number): void {
  const { kinds, rows } = readSpans(db, run);
  if (rows.length > 0) db.run('INSERT INTO event_spans VALUES (?, ?, ?)', run, JSON.stringify(kinds), bytesOf(rows));
}

/** The run is about to be written again. */
export function dropSpans(db: Connection, run: number): void {
  db.run('DELETE FROM event_spans WHERE run = ?', run);
}
