/** Finds the value of one key at which a scenario starts to fail. */
import { bisect, defaultResolution, probeLimit, type Bracket, type Probe } from '../../../core/analysis/bisect.ts';
import { problemOf } from '../../../core/analysis/sweep-table.ts';
import { InputError } from '../../../core/errors.ts';
import type { Margin } from '../../../protocol/sweep.ts';
import type { Progress } from '../../run/progress.ts';
import { runUnsaved } from '../../run/run.ts';
import { amended, type Base } from './sweep.ts';

export interface MarginSearch {
  readonly base: Base;
  readonly key: string;
  readonly low: number;
  readonly high: number;
  /** The gap to leave between the two answers. */
  readonly resolution?: number;
}

/** The wait for the first command is no timeout, so a link that loses everything would pass on that bound alone. */
const NO_TIMEOUT = { 'timing.timeoutCount': { max: 0 }, 'timing.fates.applied': { min: 1 } };

/** Finer than this, neighbours on the grid can no longer be told apart. */
const FINEST_SHARE = 1e-12;

/** Null if it was aborted. */
export async function findMargin(search: MarginSearch, { signal, onProgress }: Progress = {}): Promise<Margin | null> {
  const { base, key, low, high } = search;
  const expect = Object.keys(base.setup.scenario.expect).length > 0 ? {} : { expect: NO_TIMEOUT };
  const runAt = (value: number): Base => amended(base, { ...expect, [key]: value });
  // An end that is out of range is refused before anything runs.
  for (const end of [low, high]) runAt(end);
  const resolution = resolutionOf(search, runAt);
  const total = probeLimit(low, high, resolution);

  const probes: Probe[] = [];
  const passes = async (value: number): Promise<boolean> => {
    const report = (steps: number, all: number): void => onProgress?.(probes.length + steps / all, total);
    const problem = problemOf(await runUnsaved(runAt(value), { signal, onProgress: report }));
    probes.push({ value, problem });
    report(0, 1);
    signal?.throwIfAborted();
    return problem === null;
  };
  try {
    const bracket = await bisect(low, high, resolution, passes);
    return { key, ...bracket, text: describe(search, bracket, probes), probes };
  } catch (error) {
    if (signal?.aborted) return null;
    throw error;
  }
}

/** A key takes only whole numbers if it refuses a fraction between two ends that it accepts. */
function resolutionOf({ low, high, resolution }: MarginSearch, runAt: (value: number) => Base): number {
  try {
    if (Number.isInteger(low) && Number.isInteger(high)) runAt(low + 0.5);
  } catch {
    return Math.ceil(resolution ?? 1);
  }
  const chosen = resolution ?? defaultResolution(low, high);
  if (chosen >= FINEST_SHARE * Math.max(Math.abs(low), Math.abs(high))) return chosen;
  throw new InputError(`A resolution of ${chosen} is too fine for numbers of this size. Use a coarser one.`);
}

function describe({ key, low, high }: MarginSearch, { passesAt, failsAt }: Bracket, probes: readonly Probe[]): string {
  const ends = `${key} = ${low} and ${high}`;
  if (failsAt === null) return `Both ends pass: ${ends}. Widen the range to find where it fails.`;
  const { problem } = probes.find(({ value }) => value === failsAt)!;
  if (passesAt === null) return `Both ends fail: ${ends}. At ${low}, ${problem}`;
  return `Survives ${key} ${passesAt < failsAt ? 'up' : 'down'} to ${passesAt}. At ${failsAt}, ${problem}`;
}
