/** The search for the value of one key at which a run starts to fail. */
import { decadeOf, tidy } from './ticks.ts';

/** The nearest two values found with different outcomes. Either may be the greater. */
export interface Bracket {
  /** Null if both ends fail. `failsAt` is then the low end. */
  readonly passesAt: number | null;
  /** Null if both ends pass. `passesAt` is then the high end. */
  readonly failsAt: number | null;
}

export interface Probe {
  readonly value: number;
  /** Why the run failed. Null if it passed. */
  readonly problem: string | null;
}

/** The greatest power of ten that splits a range into at least 100 parts: 1 for 0..500, 0.01 for 0..1. */
export function defaultResolution(low: number, high: number): number {
  return decadeOf(high - low, -2);
}

/** The most runs that `bisect` makes. */
export function probeLimit(low: number, high: number, resolution: number): number {
  let probes = 2;
  for (let gaps = gridIndex(high, resolution, 1) - gridIndex(low, resolution, -1); gaps > 1; probes++) {
    gaps = Math.ceil(gaps / 2);
  }
  return probes;
}

function gridIndex(value: number, resolution: number, side: 1 | -1): number {
  return side * Math.ceil(side * tidy(value / resolution));
}

/**
 * Tries both ends, then multiples of `resolution` between them, so the answer is a round number. It assumes that the
 * outcome changes once; where it changes more often, one of the changes is found.
 */
export async function bisect(
  low: number,
  high: number,
  resolution: number,
  passes: (value: number) => Promise<boolean>,
): Promise<Bracket> {
  const [lowPasses, highPasses] = [await passes(low), await passes(high)];
  if (lowPasses === highPasses) return lowPasses ? { passesAt: high, failsAt: null } : { passesAt: null, failsAt: low };
  let below = { index: gridIndex(low, resolution, -1), value: low };
  let above = { index: gridIndex(high, resolution, 1), value: high };
  while (above.index - below.index > 1) {
    const index = Math.floor((below.index + above.index) / 2);
    const middle = { index, value: tidy(index * resolution) };
    if ((await passes(middle.value)) === lowPasses) below = middle;
    else above = middle;
  }
  const [pass, fail] = lowPasses ? [below, above] : [above, below];
  return { passesAt: pass.value, failsAt: fail.value };
}
