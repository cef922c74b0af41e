/**
 * The snapshots from which a run is replayed. Each holds only the pages that changed since the one before.
 *
 * `data` is those pages and then the words, deflated. `directory` is a pair of doubles for each page: key and length.
 */
import { deflateSync, inflateSync } from 'node:zlib';
import type { Snapshot } from '../../core/simulation/batch.ts';
import type { Page } from '../../core/state/page.ts';
import type { Connection } from './connection.ts';
import { bytesOf, ownBuffer } from './serialize.ts';
import { damaged } from './store-error.ts';

export function saveKeyframe(db: Connection, run: number, { step, stateHash, words, pages }: Snapshot): void {
  const directory = Float64Array.from(pages.flatMap((page) => [page.key, page.bytes.length]));
  const data = deflateSync(Buffer.concat([...pages.map((page) => page.bytes), bytesOf(words)]), { level: 1 });
  db.run('DELETE FROM keyframes WHERE run = ? AND step = ?', run, step);
  db.run('INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)', run, step, stateHash, bytesOf(directory), data);
}

export class Keyframes {
  readonly #db: Connection;
  readonly #run: number;
  /** The pages of each keyframe read so far. A page is the same object in every snapshot that shares it. */
  readonly #changes: { step: number; pages: readonly Page[] }[] = [];

  constructor(db: Connection, run: number) {
    this.#db = db;
    this.#run = run;
  }

  /** The step of the last keyframe at or before `step`. */
  stepBefore(step: number): number | null {
    return this.#db.value('SELECT max(step) FROM keyframes WHERE run = ? AND step <= ?', this.#run, step);
  }

  stateHash(step: number): string | null {
    return this.#db.value('SELECT state_hash FROM keyframes WHERE run = ? AND step = ?', this.#run, step);
  }

  /** The keyframe at exactly `step`, as it was recorded: with only the pages that changed. */
  changes(step: number): Snapshot | null {
    const sql = 'SELECT state_hash AS stateHash, directory, data FROM keyframes WHERE run = ? AND step = ?';
    const row = this.#db.get<{ stateHash: string; directory: Buffer; data: Buffer }>(sql, this.#run, step);
    if (!row) return null;
    try {
      const directory = new Float64Array(ownBuffer(row.directory));
      const bytes = inflateSync(row.data);
      const pages: Page[] = [];
      let at = 0;
      for (let entry = 0; entry < directory.length; entry += 2) {
        pages.push({ key: directory[entry], bytes: new Uint8Array(bytes.subarray(at, (at += directory[entry + 1]))) });
      }
      return { step, stateHash: row.stateHash, words: new Float64Array(ownBuffer(bytes.subarray(at))), pages };
    } catch (error) {
      throw damaged(this.#db.file, error);
    }
  }

  /** The whole state at the last keyframe at or before `step`. */
  snapshot(step: number): Snapshot | null {
    const keyframe = this.changes(this.stepBefore(step) ?? -1);
    if (!keyframe) return null;
    const sql =
      'SELECT step FROM keyframes WHERE run = ? AND step > ? AND step <= ? AND length(directory) ORDER BY step';
    for (const row of this.#db.all<{ step: number }>(sql, this.#run, this.#changes.at(-1)?.step ?? -1, step)) {
      this.#changes.push({ step: row.step, pages: this.changes(row.step)?.pages ?? [] });
    }
    const latest = new Map<number, Page>();
    for (const change of this.#changes) {
      if (change.step <= step) for (const page of change.pages) latest.set(page.key, page);
    }
    return { ...keyframe, pages: [...latest.values()].sort((a, b) => a.key - b.key) };
  }
}
