import { readFileSync, writeFileSync } from 'node:fs';
import { Connection } from './connection.ts';

/** Overwrites one page of a closed store: the leaf that lies a share of the way through a table or an index. */
export function damagePage(file: string, name: string, share: number): void {
  const db = new Connection(file);
  const sql = "SELECT pgoffset AS at, pgsize AS size FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path";
  const leaves = db.all<{ at: number; size: number }>(sql, name);
  db.close();
  const { at, size } = leaves[Math.floor(share * leaves.length)];
  writeFileSync(file, readFileSync(file).fill(0xa5, at, at + size));
}

/** A seeded stream of whole numbers below a bound. */
export function dice(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
}

/** The cases that a fuzzing test tries. FURROW_FUZZ multiplies them, for a long run. */
export function fuzzCases(usual: number): number {
  return usual * Number(process.env.FURROW_FUZZ ?? 1);
}
