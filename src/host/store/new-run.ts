/** The rows with which a run begins. */
import { createHash, randomBytes } from 'node:crypto';
import type { Channel } from '../../core/kernel/channel.ts';
import type { RunSetup } from '../../core/run/setup.ts';
import type { Summary } from '../../core/measure/summary.ts';
import { COLOUR_SLOTS, type RunInfo } from '../../protocol/library.ts';
import type { Connection } from './connection.ts';
import { summaryText, type RunKey } from './run-rows.ts';
import type { RunSource } from './saved-run.ts';
import { toText } from './serialize.ts';

export interface NewRun extends Partial<Pick<RunInfo, 'id' | 'parent' | 'createdAt' | 'runtime'>> {
  readonly setup: RunSetup;
  readonly channels: readonly Channel[];
  /** As of its first step. */
  readonly summary: Summary;
  readonly totalSteps: number;
  readonly source?: RunSource | null;
  /** Keeps it out of the list until it is restored. If its writer dies first, it is purged. */
  readonly hidden?: boolean;
}

export const RUN_ID = /^[a-f][0-9a-f]{11}$/;

const RUNTIME = `node ${process.versions.node}, v8 ${process.versions.v8}, ${process.platform} ${process.arch}`;

/** The run gets the id that it asks for, unless another has it. */
export function insertRun(db: Connection, run: NewRun): RunKey {
  const id = run.id && db.value('SELECT 1 FROM runs WHERE id = ?', run.id) === null ? run.id : randomId();
  const { number } = db.get<{ number: number }>(
    `INSERT INTO runs (id, status, hidden_at, colour, parent_id, parent_step, total_steps, created_at, runtime, name, summary)
     VALUES (?, 'running', ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number`,
    id,
    run.hidden ? 0 : null,
    freeColour(db, run.parent?.id ?? null),
    run.parent?.id ?? null,
    run.parent?.step ?? null,
    run.totalSteps,
    run.createdAt ?? new Date().toISOString(),
    run.runtime ?? RUNTIME,
    run.summary.name,
    summaryText(run.summary),
  )!;
  const { terrain, trace, ...setup } = run.setup;
  const texts = [run.channels, run.source ?? null, setup].map(toText);
  const hashes = [share(db, 'terrains', terrain), share(db, 'traces', trace)];
  const sql = 'INSERT INTO setups (run, terrain, trace, channels, source, body) VALUES (?, ?, ?, ?, ?, ?)';
  db.run(sql, number, ...hashes, ...texts);
  db.run('INSERT INTO sizes VALUES (?, ?)', number, texts.join('').length);
  return { number, id };
}

/** It begins with a letter, so that no prefix of it reads as a run's number. */
export function randomId(): string {
  const bytes = randomBytes(6);
  return 'abcdef'[bytes[0] % 6] + bytes.toString('hex').slice(1);
}

/** The slot that has gone unused the longest, other than the parent's, since runs are mostly overlaid on recent ones. */
function freeColour(db: Connection, parentId: string | null): number {
  const sql = 'SELECT colour FROM runs WHERE hidden_at IS NULL ORDER BY id IS ? DESC, number DESC LIMIT 64';
  const used = [...new Set(db.all<{ colour: number }>(sql, parentId).map(({ colour }) => colour))];
  const slots = Array.from({ length: COLOUR_SLOTS }, (_, slot) => slot);
  return slots.find((slot) => !used.includes(slot)) ?? used[used.length - 1];
}

/** An elevation grid or a link trace can be larger than a run, so runs share it. */
function share(db: Connection, table: 'terrains' | 'traces', value: object | null): string | null {
  if (!value) return null;
  const text = toText(value);
  const hash = createHash('sha256').update(text).digest('hex');
  db.run(`INSERT OR IGNORE INTO ${table} VALUES (?, ?)`, hash, text);
  return hash;
}
