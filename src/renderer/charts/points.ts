/** From decimated series to the points of a line, and from points to an axis. */
import { roundUp } from '../../core/analysis/ticks.ts';
import type { PlacedSeries } from '../../protocol/charts.ts';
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

/** `x` and `y` place a bucket and a value. A spread of `slight` or less is not drawn, nor the inside of a flat stretch. */
export function outlineOf(
  { min, max }: Envelope,
  x: (bucket: number) => number,
  y: (value: number) => number,
  slight = 0,
): Outline {
  const outline = { upper: [] as Point[], lower: [] as Point[], spread: [] as BandPoint[] };
  const isWide = (i: number): boolean => max[i] - min[i] > slight;
  const isFlat = (edge: Float32Array, i: number): boolean => edge[i - 1] === edge[i] && edge[i] === edge[i + 1];
  for (let i = 0; i < min.length; i++) {
    const known = Number.isFinite(min[i] + max[i]);
    if (!isFlat(max, i)) outline.upper.push({ x: x(i), y: known ? y(max[i]) : null });
    if (isFlat(max, i) && isFlat(min, i)) continue;
    const shown = known && (isWide(i - 1) || isWide(i) || isWide(i + 1));
    if (!shown && !outline.spread.at(-1)?.y) continue;
    outline.lower.push({ x: x(i), y: shown ? y(min[i]) : null });
    outline.spread.push({ x: x(i), y: shown ? [y(min[i]), y(max[i])] : null });
  }
  return outline;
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

type Places = Pick<PlacedSeries, 'steps' | 'xs'>;

/** Buckets of equal time, on an axis in seconds. */
export function placeInTime({ firstStep, bucketSteps, envelopes }: Series, stepHz: number): PlacedSeries {
  const length = (envelopes.find(Boolean)?.min.length ?? 0) + 1;
  const steps = Array.from({ length }, (_, bucket) => firstStep + bucket * bucketSteps);
  return { steps, xs: steps.map((step) => step / stepHz), envelopes };
}

/** A part of the axis over which a state keeps one value. The value is null where it changes within a bucket. */
interface Stretch {
  readonly start: number;
  end: number;
  readonly value: number | null;
}

export function stretchesOf({ xs }: Places, { min, max }: Envelope): Stretch[] {
  const stretches: Stretch[] = [];
  for (let bucket = 0; bucket < min.length; bucket++) {
    if (Number.isNaN(min[bucket])) continue;
    const value = min[bucket] === max[bucket] ? min[bucket] : null;
    const last = stretches.at(-1);
    if (last?.value === value && last.end === xs[bucket]) last.end = xs[bucket + 1];
    else stretches.push({ start: xs[bucket], end: xs[bucket + 1], value });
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

/** That of the step nearest to a place on the axis. Null where the run has no value. */
export function bucketAt({ steps, xs }: Places, envelope: Envelope | null | undefined, x: number): Bucket | null {
  const halfStep = (bucket: number): number => (xs[bucket + 1] - xs[bucket]) / (steps[bucket + 1] - steps[bucket]) / 2;
  const index = xs.findIndex((_, bucket) => x < xs[bucket + 1] - halfStep(bucket));
  if (!envelope || x < xs[0] - halfStep(0) || Number.isNaN(envelope.min[index] ?? NaN)) return null;
  return { from: steps[index], to: steps[index + 1] - 1, min: envelope.min[index], max: envelope.max[index] };
}
