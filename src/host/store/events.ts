/** A run's events, which are read a page at a time: a bad hour has tens of thousands. */
import type { EventKind, RunEvent } from '../../core/kernel/events.ts';
import { MAX_LISTED_SILENCES, silenceOf } from '../../core/run/summarise.ts';
import type { Silence } from '../../core/measure/summary.ts';
import type { Direction, EventMark } from '../../protocol/data.ts';
import type { Connection } from './connection.ts';
import { readSpans, SPAN_WIDTH } from './event-spans.ts';
import { toText } from './serialize.ts';

/** The events that begin in a range, ends included, and are of these kinds. What is left out does not narrow it. */
export interface EventFilter {
  readonly from?: number;
  readonly to?: number;
  readonly kinds?: readonly EventKind[];
}

export interface EventQuery extends EventFilter {
  readonly offset?: number;
  readonly limit?: number;
}

const MATCHING = `FROM events WHERE run = ? AND step BETWEEN ? AND ?
                  AND (? IS NULL OR kind IN (SELECT value FROM json_each(?)))`;

export function saveEvent(db: Connection, run: number, event: RunEvent): void {
  const sql = 'INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)';
  db.run(sql, run, event.index, event.kind, event.step, event.endStep, toText(event));
}

export class EventLog {
  readonly #db: Connection;
  readonly #run: number;

  constructor(db: Connection, run: number) {
    this.#db = db;
    this.#run = run;
  }

  /** In order of step. */
  list({ offset = 0, limit = -1, ...filter }: EventQuery): RunEvent[] {
    const sql = `SELECT body ${MATCHING} ORDER BY step, position LIMIT ? OFFSET ?`;
    return this.#db
      .all<{ body: string }>(sql, ...this.#values(filter), limit, offset)
      .map((row) => this.#db.parse(row.body));
  }

  /** Those that a summary lists. They are kept only here, as the summary is written again with every batch. */
  silences(kind: 'timeout' | 'hidden-silence', stepHz: number): Silence[] {
    const sql = `SELECT body FROM events WHERE run = ? AND kind IN ('timeout', 'hidden-silence') AND kind = ?
                 ORDER BY position LIMIT ?`;
    const rows = this.#db.all<{ body: string }>(sql, this.#run, kind, MAX_LISTED_SILENCES);
    return rows.map((row) => silenceOf(this.#db.parse(row.body), stepHz));
  }

  count(filter: EventFilter): number {
    return this.#db.value(`SELECT count(*) ${MATCHING}`, ...this.#values(filter)) ?? 0;
  }

  counts(filter: EventFilter): Partial<Record<EventKind, number>> {
    const sql = `SELECT kind, count(*) AS count ${MATCHING} GROUP BY kind`;
    const rows = this.#db.all<{ kind: EventKind; count: number }>(sql, ...this.#values(filter));
    return Object.fromEntries(rows.map((row) => [row.kind, row.count]));
  }

  /** One mark for each kind in each bucket. An event that began before the range and lasts into it is included. */
  marks({ from = 0, to = Infinity, kinds: wanted }: EventFilter, bucketSteps: number): EventMark[] {
    const { kinds, rows } = readSpans(this.#db, this.#run);
    const marks: EventMark[] = [];
    const latest: { kind: EventKind; step: number; endStep: number; count: number }[] = [];
    for (let at = 0; at < rows.length && rows[at] <= to; at += SPAN_WIDTH) {
      const [step, endStep, place] = [rows[at], rows[at + 1], rows[at + 2]];
      if (endStep < from || wanted?.includes(kinds[place]) === false) continue;
      if (!(latest[place]?.step >= step - (step % bucketSteps))) {
        marks.push((latest[place] = { kind: kinds[place], step, endStep, count: 0 }));
      }
      latest[place].endStep = Math.max(latest[place].endStep, endStep);
      latest[place].count++;
    }
    return marks;
  }

  /** The nearest step strictly after or before `step` at which one begins. */
  next(step: number, direction: Direction, kinds?: readonly EventKind[]): number | null {
    return direction === 'forward'
      ? this.#db.value(`SELECT min(step) ${MATCHING}`, ...this.#values({ from: step + 1, kinds }))
      : this.#db.value(`SELECT max(step) ${MATCHING}`, ...this.#values({ to: step - 1, kinds }));
  }

  #values({ from = 0, to = Number.MAX_SAFE_INTEGER, kinds }: EventFilter): (number | string | null)[] {
    const list = kinds ? JSON.stringify(kinds) : null;
    return [this.#run, from, to, list, list];
  }
}
