/** One channel of two runs, reduced for drawing, and the places where it breaks its tolerance. */
import type { Channel } from '../kernel/channel.ts';
import type { AlignedPair } from './alignment.ts';
import { Band } from './band.ts';
import { piecesOf, type Span } from './recording.ts';
import type { Tolerance } from './tolerance.ts';

/** Points of a line, in the baseline's steps. */
export interface Line {
  readonly steps: number[];
  readonly values: number[];
}

export interface DifferenceTrace {
  /** A count or a state, whose lines are stairs. */
  readonly discrete: boolean;
  readonly baseline: Line;
  readonly run: Line;
  /** The run less the baseline. */
  readonly difference: Line;
  /** The differences that pass: the widest in each bucket, at its first step, and closed at the last. */
  readonly band: { readonly steps: number[]; readonly low: number[]; readonly high: number[] };
  /** Where the tolerance is broken. Spans less than a bucket apart are joined. */
  readonly violations: Span[];
}

/** Keeps each bucket's least and greatest value at their own steps, so that a one-step spike survives. */
class Extremes {
  readonly line: Line = { steps: [], values: [] };
  #low = Infinity;
  #high = -Infinity;
  #lowStep = 0;
  #highStep = 0;

  add(step: number, value: number): void {
    if (!Number.isFinite(value)) return;
    if (value < this.#low) [this.#low, this.#lowStep] = [value, step];
    if (value >= this.#high) [this.#high, this.#highStep] = [value, step];
  }

  closeBucket(): void {
    if (this.#low > this.#high) return;
    for (const step of new Set([this.#lowStep, this.#highStep].sort((a, b) => a - b))) {
      this.line.steps.push(step);
      this.line.values.push(step === this.#lowStep ? this.#low : this.#high);
    }
    [this.#low, this.#high] = [Infinity, -Infinity];
  }
}

/** The part of `range` that both runs cover, in at most `buckets` buckets. */
export function traceDifference(
  pair: AlignedPair,
  channel: Channel,
  tolerance: Tolerance,
  range: Span,
  buckets: number,
): DifferenceTrace {
  const span = { first: Math.max(range.first, pair.overlap.first), last: Math.min(range.last, pair.overlap.last) };
  const width = Math.ceil((span.last - span.first + 1) / buckets);
  const lines = [new Extremes(), new Extremes(), new Extremes()];
  const [baseline, run, difference] = lines;
  const passing: DifferenceTrace['band'] = { steps: [], low: [], high: [] };
  const violations: { first: number; last: number }[] = [];
  let [low, high] = [0, 0];
  for (const piece of piecesOf(span)) {
    const band = new Band(pair, channel, tolerance, piece);
    for (let row = 0, step = piece.first; step <= piece.last; row++, step++) {
      const expected = band.baseline[row];
      baseline.add(step, expected);
      run.add(step, band.run[row]);
      difference.add(step, band.run[row] - expected);
      if (Number.isFinite(expected + band.low(row) + band.high(row))) {
        low = Math.min(low, band.low(row) - expected);
        high = Math.max(high, band.high(row) - expected);
      }
      if (!band.passes(row)) {
        const open = violations.at(-1);
        if (open && step - open.last <= width) open.last = step;
        else violations.push({ first: step, last: step });
      }
      const place = (step - span.first) % width;
      if (place < width - 1 && step < span.last) continue;
      for (const line of lines) line.closeBucket();
      for (const at of step === span.last && place > 0 ? [step - place, step] : [step - place]) {
        passing.steps.push(at);
        passing.low.push(low);
        passing.high.push(high);
      }
      [low, high] = [0, 0];
    }
  }
  const discrete = channel.aggregate === 'count' || channel.aggregate === 'state';
  return { discrete, baseline: baseline.line, run: run.line, difference: difference.line, band: passing, violations };
}

/** The nearest step beyond `from` at which the channel goes from passing to failing. */
export function findViolation(
  pair: AlignedPair,
  channel: Channel,
  tolerance: Tolerance,
  from: number,
  direction: 'next' | 'previous',
): number | null {
  let previous: number | null = null;
  let passed = true;
  for (const piece of piecesOf(pair.overlap)) {
    const band = new Band(pair, channel, tolerance, piece);
    for (let step = piece.first; step <= piece.last; step++) {
      if (direction === 'previous' && step >= from) return previous;
      const passes = band.passes(step - piece.first);
      if (passed && !passes) {
        if (direction === 'next' && step > from) return step;
        previous = step;
      }
      passed = passes;
    }
  }
  return direction === 'previous' ? previous : null;
}
