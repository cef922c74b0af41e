/** What a program's cycles really cost, beside what the scenario says they do. */
import { figure } from '../../numbers.ts';

export interface CycleCost {
  readonly p50Ms: number;
  readonly p99Ms: number;
  readonly maxMs: number;
}

/** Below this a cycle's work changes nothing at 120 Hz. */
const NEGLIGIBLE_MS = 1;

export function costOf(tookMs: Float32Array): CycleCost | null {
  if (tookMs.length === 0) return null;
  const sorted = tookMs.toSorted();
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  return { p50Ms: rank(0.5), p99Ms: rank(0.99), maxMs: rank(1) };
}

export function describeCost({ p50Ms, p99Ms, maxMs }: CycleCost, workMs: number): string {
  const [usual, slow, slowest] = [p50Ms, p99Ms, maxMs].map((ms) => figure(ms, 'ms', 2));
  const verdict = p50Ms > workMs + NEGLIGIBLE_MS ? ', so the run is kinder than this computer would be' : '';
  return `A cycle really took ${usual} here (p99 ${slow}, max ${slowest}). controller.workMs is ${workMs}${verdict}.`;
}
