/** The search for the value of one key at which a run starts to fail. */
import { decadeOf, tidy } from './ticks.ts';

/** The nearest two values found with different outcomes. Either may be the greater. */
export interface Bracket {
  /** Null if every value failed. `failsAt` is then the low end. */
  readonly passesAt: number | null;
  /** Null if every value passed. `passesAt` is then the high end. */
  readonly failsAt: number | null;
}

export interface Probe {
  readonly value: number;
  /** Why the run failed. Null if it passed. */
  readonly problem: string | null;
  /** Where several seeds were tried, the one that failed. */
  readonly seed?: number;
}

/** The greatest power of ten that splits a range into at least 100 parts: 1 for 0..500, 0.01 for 0..1. */
export function defaultResolution(low: number, high: number): number {
  return decadeOf(high - low, -2);
}

/** The range is first tried at the edges of this many parts, so that an outcome that comes and goes is noticed. */
const PARTS = 8;

/** The most values that `bisect` tries. */
export function probeLimit(low: number, high: number, resolution: number): number {
  const whole = gridIndex(high, resolution, 1) - gridIndex(low, resolution, -1);
  let probes = Math.min(PARTS, whole) + 1;
  for (let gaps = Math.ceil(whole / PARTS); gaps > 1; probes++) gaps = Math.ceil(gaps / 2);
  return probes;
}

/** The neighbouring values between which the outcome changed, in order. */
export function flipsIn(probes: readonly Probe[]): [number, number][] {
  const sorted = probes.toSorted((a, b) => a.value - b.value);
  return sorted
    .slice(1)
    .flatMap(({ value, problem }, i) => (!problem === !sorted[i].problem ? [] : [[sorted[i].value, value]]));
}

function gridIndex(value: number, resolution: number, side: 1 | -1): number {
  return side * Math.ceil(side * tidy(value / resolution));
}

/**
 * Tries both ends and multiples of `resolution` between them, so the answer is a round number. Where the outcome
 * changes more than once, it finds the change nearest to an end that passes, for nothing beyond that can be relied on.
 */
export async function bisect(
  low: number,
  high: number,
  resolution: number,
  passes: (value: number) => Promise<boolean>,
): Promise<Bracket> {
  const [first, last] = [gridIndex(low, resolution, -1), gridIndex(high, resolution, 1)];
  const indices = new Set(
    Array.from({ length: PARTS + 1 }, (_, i) => first + Math.round((i * (last - first)) / PARTS)),
  );
  const edges: { index: number; value: number; passed?: boolean }[] = [];
  for (const index of indices) {
    const value = index === first ? low : index === last ? high : tidy(index * resolution);
    edges.push({ index, value, passed: await passes(value) });
  }
  const changes = edges.flatMap(({ passed }, i) => (i > 0 && passed !== edges[i - 1].passed ? i : []));
  const change = changes.at(!edges[0].passed && edges.at(-1)!.passed ? -1 : 0);
  if (!change) return edges[0].passed ? { passesAt: high, failsAt: null } : { passesAt: null, failsAt: low };
  let [below, above] = [edges[change - 1], edges[change]];
  const lowPasses = below.passed;
  while (above.index - below.index > 1) {
    const index = Math.floor((below.index + above.index) / 2);
    const middle = { index, value: tidy(index * resolution) };
    if ((await passes(middle.value)) === lowPasses) below = middle;
    else above = middle;
  }
  const [pass, fail] = lowPasses ? [below, above] : [above, below];
  return { passesAt: pass.value, failsAt: fail.value };
}
