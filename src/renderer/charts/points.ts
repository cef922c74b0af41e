/** From decimated series to the points of a line, and from points to an axis. */
import { roundUp } from '../../core/analysis/ticks.ts';
import type { Envelope, Series } from '../../protocol/data.ts';

/** A null `y` breaks the line. */
export interface Point {
  readonly x: number;
  readonly y: number | null;
}

export type Domain = readonly [number, number];

export interface BandPoint {
  readonly x: number;
  readonly y: readonly [low: number, high: number] | null;
}

/** A decimated signal: its greatest value in each bucket, and where a bucket has a spread, its least too. */
interface Outline {
  readonly upper: readonly Point[];
  readonly lower: readonly Point[];
  /** Between the two edges. It is empty when they are one line. */
  readonly spread: readonly BandPoint[];
}

/**
 * A signal that moves faster across buckets than within them is one line. This narrows such buckets to their middle,
 * or to their extreme where that is a peak, so no peak is lost.
 */
export function narrowRamps({ min, max }: Envelope): Envelope {
  const narrowed = { min: min.slice(), max: max.slice() };
  const middle = (i: number): number => (min[i] + max[i]) / 2;
  for (let i = 1; i < min.length - 1; i++) {
    const isCrest = max[i] >= Math.max(max[i - 1], max[i + 1]);
    const isTrough = min[i] <= Math.min(min[i - 1], min[i + 1]);
    const moves = Math.abs(middle(i + 1) - middle(i - 1)) >= max[i] - min[i];
    if (moves && !(isCrest && isTrough))
      narrowed.min[i] = narrowed.max[i] = isCrest ? max[i] : isTrough ? min[i] : middle(i);
  }
  return narrowed;
}

/** `x` and `y` place a bucket and a value. The inside of a flat stretch is left out. */
export function outlineOf(
  { min, max }: Envelope,
  x: (bucket: number) => number,
  y: (value: number) => number,
): Outline {
  const bands = Array.from(min, (low, i): BandPoint => ({
    x: x(i),
    y: Number.isFinite(low + max[i]) ? [y(low), y(max[i])] : null,
  }));
  const isWide = (band: BandPoint | undefined): boolean => band?.y?.[0] !== band?.y?.[1];
  const upper = bands.map((band) => ({ x: band.x, y: band.y?.[1] ?? null }));
  if (!bands.some(isWide)) return { upper: withoutFlats(upper), lower: [], spread: [] };
  const lower = bands.map((band, i) => ({
    x: band.x,
    y: [bands[i - 1], band, bands[i + 1]].some(isWide) ? (band.y?.[0] ?? null) : null,
  }));
  return { upper: withoutFlats(upper), lower: withoutFlats(lower), spread: withoutFlats(bands) };
}

function withoutFlats<Sample extends Point | BandPoint>(samples: readonly Sample[]): Sample[] {
  const heights = samples.map(({ y }) => String(y));
  return samples.filter((_, i) => heights[i - 1] !== heights[i] || heights[i] !== heights[i + 1]);
}

/** A signal that stays within this of zero is drawn flat. */
const ROUNDING_NOISE = 1e-12;

/** A domain with round ends that holds the values, and zero too when that is near. */
export function domainOf(values: Iterable<number | null>): Domain {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null || !Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high || Math.max(-low, high) < ROUNDING_NOISE) return [0, 1];
  if (low > 0 && (low === high || low < high / 2)) low = 0;
  if (high < 0 && (low === high || high > low / 2)) high = 0;
  const spacing = roundUp((high - low) / 10);
  return [Math.floor(low / spacing) * spacing, Math.ceil(high / spacing) * spacing];
}

/** Steps over which a state keeps one value. The value is null where it changes within a bucket. */
interface Stretch {
  readonly start: number;
  end: number;
  readonly value: number | null;
}

export function stretchesOf({ firstStep, bucketSteps }: Omit<Series, 'envelopes'>, { min, max }: Envelope): Stretch[] {
  const stretches: Stretch[] = [];
  for (let bucket = 0; bucket < min.length; bucket++) {
    if (Number.isNaN(min[bucket])) continue;
    const start = firstStep + bucket * bucketSteps;
    const value = min[bucket] === max[bucket] ? min[bucket] : null;
    const last = stretches.at(-1);
    if (last?.value === value && last.end === start) last.end += bucketSteps;
    else stretches.push({ start, end: start + bucketSteps, value });
  }
  return stretches;
}

/** Steps that are drawn as one, with their extremes. */
export interface Bucket {
  readonly from: number;
  readonly to: number;
  readonly min: number;
  readonly max: number;
}

/** Null where the run has no value. */
export function bucketAt(
  { firstStep, bucketSteps }: Omit<Series, 'envelopes'>,
  envelope: Envelope | null | undefined,
  step: number,
): Bucket | null {
  const index = Math.floor((step - firstStep) / bucketSteps);
  if (!envelope || Number.isNaN(envelope.min[index] ?? NaN)) return null;
  const from = firstStep + index * bucketSteps;
  return { from, to: from + bucketSteps - 1, min: envelope.min[index], max: envelope.max[index] };
}
