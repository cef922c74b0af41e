/**
 * The snapshots from which a run is replayed. Each holds only the pages that changed since the one before.
 *
 * `data` is those pages, the words, and a CRC-32. `directory` is a pair of doubles for each page: key and length.
 */
import { crc32 } from 'node:zlib';
import type { Snapshot } from '../../core/kernel/snapshot.ts';
import type { Page } from '../../core/kernel/page.ts';
import type { Connection } from './connection.ts';
import { bytesOf, ownBuffer } from './serialize.ts';
import { damaged, StoreError } from './store-error.ts';

const CRC_BYTES = 4;

export function saveKeyframe(db: Connection, run: number, { step, stateHash, words, pages }: Snapshot): void {
  const directory = Float64Array.from(pages.flatMap((page) => [page.key, page.bytes.length]));
  const data = Buffer.concat([...pages.map((page) => page.bytes), bytesOf(words), new Uint8Array(CRC_BYTES)]);
  data.writeUInt32LE(crc32(data.subarray(0, -CRC_BYTES)), data.length - CRC_BYTES);
  db.run('DELETE FROM keyframes WHERE run = ? AND step = ?', run, step);
  db.run('INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)', run, step, stateHash, bytesOf(directory), data);
}

interface Version {
  readonly step: number;
  readonly page: Page;
}

export class Keyframes {
  readonly #db: Connection;
  readonly #run: number;
  /** Each page's versions, oldest first, up to `#readStep`. A version is the same object in every snapshot that has it. */
  readonly #versions = new Map<number, Version[]>();
  #inKeyOrder: Version[][] = [];
  #readStep = -1;

  constructor(db: Connection, run: number) {
    this.#db = db;
    this.#run = run;
  }

  /** The step of the last keyframe at or before `step`. */
  stepBefore(step: number): number | null {
    return this.#db.value('SELECT max(step) FROM keyframes WHERE run = ? AND step <= ?', this.#run, step);
  }

  /** The keyframe at exactly `step`, as it was recorded: with only the pages that changed. */
  changes(step: number): Snapshot | null {
    const sql = 'SELECT state_hash AS stateHash, directory, data FROM keyframes WHERE run = ? AND step = ?';
    const row = this.#db.get<{ stateHash: string; directory: Buffer; data: Buffer }>(sql, this.#run, step);
    if (!row) return null;
    try {
      const directory = new Float64Array(ownBuffer(row.directory));
      const bytes = row.data.subarray(0, -CRC_BYTES);
      if (row.data.readUInt32LE(bytes.length) !== crc32(bytes)) throw new RangeError('A keyframe fails its checksum.');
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
    if (keyframe.step > this.#readStep) this.#readPages(keyframe.step);
    const pages: Page[] = [];
    for (const versions of this.#inKeyOrder) {
      let newest = versions.length - 1;
      while (newest >= 0 && versions[newest].step > step) newest--;
      if (newest >= 0) pages.push(versions[newest].page);
    }
    return { ...keyframe, pages };
  }

  /** Saves a keyframe that has been made again. Returns false if the store cannot take it, which loses nothing. */
  replace(keyframe: Snapshot): boolean {
    try {
      this.#db.transaction(() => saveKeyframe(this.#db, this.#run, keyframe));
    } catch (error) {
      if (error instanceof StoreError) return false;
      throw error;
    }
    if (keyframe.step <= this.#readStep) {
      this.#versions.clear();
      this.#readStep = -1;
    }
    return true;
  }

  #readPages(lastStep: number): void {
    const sql = `SELECT step FROM keyframes WHERE run = ? AND step > ? AND step <= ? AND length(directory)
                 ORDER BY step`;
    for (const { step } of this.#db.all<{ step: number }>(sql, this.#run, this.#readStep, lastStep)) {
      for (const page of this.changes(step)?.pages ?? []) {
        if (!this.#versions.has(page.key)) this.#versions.set(page.key, []);
        this.#versions.get(page.key)!.push({ step, page });
      }
    }
    this.#readStep = lastStep;
    this.#inKeyOrder = [...this.#versions.values()].sort(([a], [b]) => a.page.key - b.page.key);
  }
}
