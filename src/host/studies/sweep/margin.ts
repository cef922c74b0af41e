/** Finds the value of one key at which a scenario starts to fail. */
import {
  bisect,
  defaultResolution,
  flipsIn,
  probeLimit,
  type Bracket,
  type Probe,
} from '../../../core/analysis/bisect.ts';
import { criterionOf } from '../../../core/analysis/criterion.ts';
import { driveOf, ignoredParam, PARAMS } from '../../../core/analysis/sweep-remarks.ts';
import { problemOf } from '../../../core/analysis/sweep-table.ts';
import { InputError } from '../../../core/errors.ts';
import { unknownParams, whyNoEffect } from '../../../core/scenario/no-effect.ts';
import { listed } from '../../../core/wording.ts';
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
  /** As `criterionOf` takes it. */
  readonly criterion?: string;
  /** A value passes only if it does with this many seeds, from the scenario's own up. */
  readonly seeds?: number;
}

/** Finer than this, neighbours on the grid can no longer be told apart. */
const FINEST_SHARE = 1e-12;

/** Null if it was aborted. */
export async function findMargin(search: MarginSearch, { signal, onProgress }: Progress = {}): Promise<Margin | null> {
  const { base, key, low, high, seeds = 1 } = search;
  const { scenario } = base.setup;
  if (seeds > 1 && key === 'seed') throw new InputError('The seed is what varies, so ask for one seed.');
  if (/^(expect|margin)\./.test(key))
    throw new InputError('That is a bound. Vary a setting, and bound it by the criterion.');
  const criterion = criterionOf(scenario, search.criterion);
  const runAt = (value: number, seed = scenario.seed): Base =>
    amended(base, { expect: criterion.expect, seed, [key]: value });
  // An end that is out of range is refused before anything runs.
  for (const end of [low, high]) runAt(end);
  const resolution = resolutionOf(search, runAt);
  const total = probeLimit(low, high, resolution) * seeds;

  const probes: Probe[] = [];
  const endings = new Set<string>();
  const passes = async (value: number): Promise<boolean> => {
    let probe: Probe = { value, problem: null };
    for (let tried = 0; tried < seeds && !probe.problem; tried++) {
      const seed = scenario.seed + tried;
      const report = (steps: number, all: number): void =>
        onProgress?.(probes.length * seeds + tried + steps / all, total);
      const summary = await runUnsaved(runAt(value, seed), { signal, onProgress: report });
      const problem = problemOf(summary);
      endings.add(`${seed} ${driveOf(summary)}`);
      signal?.throwIfAborted();
      probe = { value, problem, ...(problem && seeds > 1 && { seed }) };
      report(1, 1);
    }
    probes.push(probe);
    return !probe.problem;
  };
  try {
    const bracket = await bisect(low, high, resolution, passes);
    const answer =
      bracket.failsAt === null
        ? `Both ends pass: ${key} = ${low} and ${high}. ${whereElse(search, resolution, runAt, endings.size === seeds)}`
        : describe(search, bracket, probes, criterion.expect === scenario.expect);
    const flips = flipsIn(probes);
    const notes = [criterion.note, criterion.text, seeds > 1 && `A value passes only if all ${seeds} seeds do.`];
    return {
      ...{ key, ...bracket, probes, flips: flips.length, expect: criterion.expect },
      text: flips.length > 1 ? `${answer} ${describeFlips(flips)}` : answer,
      criterion: notes.filter(Boolean).join(' '),
    };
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

/** `byExpect` says that the scenario's own bounds judged. They may describe a fault, and to meet those is no survival. */
function describe(
  { key, low, high }: MarginSearch,
  bracket: Bracket,
  probes: readonly Probe[],
  byExpect: boolean,
): string {
  const { passesAt, failsAt } = bracket;
  const { problem, seed } = probes.find(({ value }) => value === failsAt)!;
  const why = `At ${failsAt}${seed === undefined ? '' : ` with seed ${seed}`}${/^[A-Z]/.test(problem!) ? ':' : ','} ${problem}`;
  if (passesAt === null) return `Both ends fail: ${key} = ${low} and ${high}. ${why}`;
  if (passesAt < failsAt!) return `Survives ${key} up to ${passesAt}. ${why}`;
  return `${byExpect ? 'Meets its "expect" with' : 'Survives'} ${key} down to ${passesAt}. ${why}`;
}

function describeFlips(flips: readonly [number, number][]): string {
  const places = listed(flips.map(([from, to]) => `${from}..${to}`));
  return `The outcome changes at least ${flips.length} times, within ${places}, so this is no simple limit. Sweep the range.`;
}

/** What is left to try when nothing failed. */
function whereElse(
  { base, key, low, high }: MarginSearch,
  resolution: number,
  runAt: (value: number) => Base,
  isAllOne: boolean,
): string {
  const idle = whyNoEffect(base.setup.scenario, key);
  if (idle) return `This key has no effect: ${idle}`;
  const [unknown] = unknownParams(base.setup.scenario, [key]);
  if (unknown) return unknown.message;
  if (isAllOne && key.startsWith(PARAMS)) return ignoredParam(key);
  const takes = (value: number): boolean => {
    try {
      return Boolean(runAt(value));
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  const open = [takes(low - resolution) && `below ${low}`, takes(high + resolution) && `above ${high}`].filter(Boolean);
  const advice =
    open.length > 0 ? `Widen the range ${open.join(' or ')} to find where it fails.` : 'The key takes no others.';
  return `So did the values tried between them. ${advice}`;
}
