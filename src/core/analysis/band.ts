/** The test of one channel against its tolerance, a piece at a time. */
import type { Channel } from '../kernel/channel.ts';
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
  readonly #wideBaseline: Float32Array;
  readonly #wideRun: Float32Array;
  #roundBaseline: Envelope | undefined;
  #roundRun: Envelope | undefined;

  constructor(pair: AlignedPair, channel: Channel, tolerance: Tolerance, { first, last }: Span) {
    this.#tolerance = tolerance;
    // 0.1 s at 120 Hz must be 12 steps whichever way the product rounds.
    this.#reach = Math.floor(tolerance.timeS * pair.baseline.summary.stepHz + 1e-6);
    const wide = {
      first: Math.max(pair.overlap.first, first - this.#reach),
      last: Math.min(pair.overlap.last, last + this.#reach),
    };
    this.#lead = first - wide.first;
    this.#wideBaseline = pair.baseline.read(channel.key, wide.first, wide.last);
    this.#wideRun = pair.readRun(channel, wide);
    this.baseline = this.#wideBaseline.subarray(this.#lead, last - wide.first + 1);
    this.run = this.#wideRun.subarray(this.#lead, last - wide.first + 1);
  }

  /** The least value of the run that passes at a row. */
  low(row: number): number {
    return this.#baselineEnvelope().low[row + this.#lead] - this.#allowance(row);
  }

  high(row: number): number {
    return this.#baselineEnvelope().high[row + this.#lead] + this.#allowance(row);
  }

  /** A value that is not finite passes only beside the same. */
  passes(row: number): boolean {
    const expected = this.baseline[row];
    const value = this.run[row];
    if (!differ(expected, value)) return true;
    if (!Number.isFinite(expected - value)) return false;
    const allowance = this.#allowance(row);
    if (Math.abs(value - expected) <= allowance) return true;
    if (this.#reach === 0) return false;
    const at = row + this.#lead;
    const near = this.#baselineEnvelope();
    if (value < near.low[at] - allowance || value > near.high[at] + allowance) return false;
    const { low, high } = (this.#roundRun ??= envelopeOf(this.#wideRun, this.#reach));
    return expected >= low[at] - allowance && expected <= high[at] + allowance;
  }

  #allowance(row: number): number {
    return Math.max(this.#tolerance.absolute, this.#tolerance.relative * Math.abs(this.baseline[row]));
  }

  #baselineEnvelope(): Envelope {
    return (this.#roundBaseline ??= envelopeOf(this.#wideBaseline, this.#reach));
  }
}

/** Like `!==`, except that NaN equals NaN. */
export function differ(a: number, b: number): boolean {
  return a !== b && (a === a || b === b);
}

/**
 * By van Herk's method, at a cost that does not grow with `reach`. The rows are cut into blocks as long as
 * the window, so that any window is the tail of one block and the head of the next. NaN is passed over.
 */
function envelopeOf(rows: Float32Array, reach: number): Envelope {
  if (reach === 0) return { low: rows, high: rows };
  const { length } = rows;
  const low = new Float32Array(length);
  const high = new Float32Array(length);
  // The windows of rows `block` to `block + 2 * reach` all hold row `block + reach`, where tail and head meet.
  for (let block = 0; block < length; block += 2 * reach + 1) {
    const end = Math.min(length, block + 2 * reach + 1);
    let least = Infinity;
    let most = -Infinity;
    for (let row = block + 2 * reach; row >= block; row--) {
      const value = row >= reach && row - reach < length ? rows[row - reach] : NaN;
      if (value < least) least = value;
      if (value > most) most = value;
      if (row >= end) continue;
      low[row] = least;
      high[row] = most;
    }
    least = Infinity;
    most = -Infinity;
    for (let row = block; row < end; row++) {
      const value = row + reach < length ? rows[row + reach] : NaN;
      if (value < least) least = value;
      if (value > most) most = value;
      if (least < low[row]) low[row] = least;
      if (most > high[row]) high[row] = most;
    }
  }
  return { low, high };
}
