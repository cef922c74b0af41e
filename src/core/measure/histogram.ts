import type { Percentiles } from './summary.ts';
import type { SelfSaving } from '../kernel/tree.ts';

/** Each doubling is split into 32 bins, so a percentile is at most 3% above the exact one. */
const BITS = 5;
const BINS = (32 - BITS) << BITS;
const MAX_US = 0x7fffffff;

/** Durations to the microsecond, in constant memory. Each bin keeps its greatest value, so a percentile did occur. */
export class Histogram implements SelfSaving {
  private readonly counts = new Int32Array(BINS);
  private readonly greatestUs = new Int32Array(BINS);

  /** A whole number, which unlike a fraction can be passed without allocating. */
  add(microseconds: number): void {
    const us = Math.min(Math.max(microseconds, 0), MAX_US) | 0;
    const shift = Math.max(0, 31 - BITS - Math.clz32(us));
    const bin = (shift << BITS) + (us >> shift);
    this.counts[bin]++;
    if (us > this.greatestUs[bin]) this.greatestUs[bin] = us;
  }

  /** By nearest rank. All zero while empty. */
  percentiles(): Percentiles {
    const total = this.counts.reduce((sum, count) => sum + count, 0);
    const atMs = (share: number): number => {
      let rank = Math.ceil(share * total);
      return this.greatestUs[this.counts.findIndex((count) => (rank -= count) <= 0)] / 1000;
    };
    return { p50Ms: atMs(0.5), p95Ms: atMs(0.95), p99Ms: atMs(0.99), maxMs: atMs(1) };
  }

  save(words: number[]): void {
    for (let bin = 0; bin < BINS; bin++)
      if (this.counts[bin] > 0) words.push(bin, this.counts[bin], this.greatestUs[bin]);
    words.push(-1);
  }

  load(next: () => number): void {
    this.counts.fill(0);
    this.greatestUs.fill(0);
    for (let bin = next(); bin >= 0; bin = next()) [this.counts[bin], this.greatestUs[bin]] = [next(), next()];
  }
}
