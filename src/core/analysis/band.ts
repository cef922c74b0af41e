/** The test of one channel against its tolerance, a piece at a time. */
import type { Channel } from '../channel.ts';
import type { AlignedPair } from './alignment.ts';
import type { Span } from './recording.ts';
import type { Tolerance } from './tolerance.ts';

/** The least and greatest value within `reach` rows of each row. */
interface Envelope {
  readonly low: Float32Array;
  readonly high: Float32Array;
}

/**
 * A piece of one channel from both runs. Rows count from the piece's first step.
 *
 * A row passes if each run's value lies within the value tolerance of what the other run covers within the time
 * tolerance. Testing only the run against a band round the baseline would let a spike that went missing pass.
 */
export class Band {
  readonly baseline: Float32Array;
  readonly run: Float32Array;
  readonly #tolerance: Tolerance;
  readonly #reach: number;
  /** Rows read before the piece, for the time tolerance. */
  readonly #lead: number;
  readonly #padded: readonly Float32Array[];
  #envelopes: Envelope[] | undefined;

  constructor(pair: AlignedPair, channel: Channel, tolerance: Tolerance, { first, last }: Span) {
    this.#tolerance = tolerance;
    // 0.1 s at 120 Hz must be 12 steps whichever way the product rounds.
    this.#reach = Math.floor(tolerance.timeS * pair.baseline.summary.stepHz + 1e-6);
    const wide = {
      first: Math.max(pair.overlap.first, first - this.#reach),
      last: Math.min(pair.overlap.last, last + this.#reach),
    };
    this.#lead = first - wide.first;
    this.#padded = [pair.baseline.read(channel.key, wide.first, wide.last), pair.readRun(channel, wide)];
    [this.baseline, this.run] = this.#padded.map((rows) => rows.subarray(this.#lead, last - wide.first + 1));
  }

  /** The least value of the run that passes at a row. */
  low(row: number): number {
    return this.#envelope(0).low[row + this.#lead] - this.#allowance(row);
  }

  high(row: number): number {
    return this.#envelope(0).high[row + this.#lead] + this.#allowance(row);
  }

  /** A value that is not finite passes only beside the same. */
  passes(row: number): boolean {
    const expected = this.baseline[row];
    const value = this.run[row];
    if (!differ(expected, value)) return true;
    if (!Number.isFinite(expected - value)) return false;
    const allowance = this.#allowance(row);
    if (Math.abs(value - expected) <= allowance) return true;
    if (this.#reach === 0 || value < this.low(row) || value > this.high(row)) return false;
    const { low, high } = this.#envelope(1);
    return expected >= low[row + this.#lead] - allowance && expected <= high[row + this.#lead] + allowance;
  }

  #allowance(row: number): number {
    return Math.max(this.#tolerance.absolute, this.#tolerance.relative * Math.abs(this.baseline[row]));
  }

  #envelope(side: number): Envelope {
    this.#envelopes ??= this.#padded.map((rows) => ({
      low: slidingExtreme(rows, this.#reach, -1),
      high: slidingExtreme(rows, this.#reach, 1),
    }));
    return this.#envelopes[side];
  }
}

/** Like `!==`, except that NaN equals NaN. */
export function differ(a: number, b: number): boolean {
  return a !== b && (a === a || b === b);
}

/** The greatest (`sign` 1) or least (-1) finite value within `reach` of each row, in linear time by a monotone queue. */
function slidingExtreme(rows: Float32Array, reach: number, sign: 1 | -1): Float32Array {
  if (reach === 0) return rows;
  const extremes = new Float32Array(rows.length);
  const queue = new Int32Array(rows.length);
  let head = 0;
  let tail = 0;
  for (let next = 0; next < rows.length + reach; next++) {
    if (next < rows.length && Number.isFinite(rows[next])) {
      while (tail > head && sign * rows[queue[tail - 1]] <= sign * rows[next]) tail--;
      queue[tail++] = next;
    }
    const row = next - reach;
    if (row < 0) continue;
    while (tail > head && queue[head] < row - reach) head++;
    extremes[row] = tail > head ? rows[queue[head]] : NaN;
  }
  return extremes;
}
