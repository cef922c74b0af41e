/** From decimated series to the points of a line, and from points to an axis. */
import type { Envelope, Series } from '../../protocol/data.ts';

/** A null `y` breaks the line. */
export interface Point {
  readonly x: number;
  readonly y: number | null;
}

export type Domain = readonly [number, number];

/**
 * Both extremes of every bucket, so that no spike is lost, with the nearer one first, so that a ramp stays thin.
 * The inside of a flat stretch is left out. `x` is the step times `xPerStep`.
 */
export function pointsOf(
  { firstStep, bucketSteps }: Omit<Series, 'envelopes'>,
  { min, max }: Envelope,
  xPerStep = 1,
): Point[] {
  const points: Point[] = [];
  const add = (x: number, y: number | null): void => {
    if (points.at(-1)?.y === y && points.at(-2)?.y === y) points.pop();
    points.push({ x, y });
  };
  for (let bucket = 0; bucket < min.length; bucket++) {
    const x = (firstStep + bucket * bucketSteps) * xPerStep;
    const [low, high] = [min[bucket], max[bucket]];
    if (!Number.isFinite(low + high)) add(x, null);
    else if (low === high) add(x, low);
    else {
      const rising = (points.at(-1)?.y ?? low) <= (low + high) / 2;
      add(x, rising ? low : high);
      add(x + (bucketSteps / 2) * xPerStep, rising ? high : low);
    }
  }
  return points;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
export function roundUp(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= size * (1 - 1e-9)) ?? 10);
}

/** Round values within a domain, at most `count` intervals of them. */
export function ticksOf([low, high]: Domain, count: number, leastSpacing = 0): number[] {
  const spacing = Math.max(leastSpacing, roundUp((high - low) / Math.max(1, count)));
  const first = Math.ceil(low / spacing - 1e-9);
  const length = Math.floor(high / spacing + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * spacing).toPrecision(12)));
}

/** A domain with round ends that holds the values, and zero too when that is near. */
export function domainOf(values: Iterable<number | null>): Domain {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null || !Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high || (low === 0 && high === 0)) return [0, 1];
  if (low > 0 && (low === high || low < high / 2)) low = 0;
  if (high < 0 && (low === high || high > low / 2)) high = 0;
  const spacing = roundUp((high - low) / 10);
  return [Math.floor(low / spacing) * spacing, Math.ceil(high / spacing) * spacing];
}

/** Steps over which a state keeps one value. The value is null where it changes within a bucket. */
export interface Stretch {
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
