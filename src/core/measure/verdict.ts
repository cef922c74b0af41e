/** The one rule for passing. */
import { ENDINGS, MISHAPS } from '../kernel/endings.ts';
import { AT_END_ADVICE, CONTROLLER_LOST, METRICS } from '../scenario/figures.ts';
import type { Scenario } from '../scenario/schema.ts';
import { sourceOf } from '../scenario/traits.ts';
import { leastOf, valueOf, whyUnmeasured, worstStepOf, type Facts } from './figures.ts';
import type { Check, Summary } from './summary.ts';

export type Expect = Scenario['expect'];

export interface Failure {
  /** The bound that was broken, or the one that would allow this. */
  readonly key: string;
  /** A sentence. */
  readonly text: string;
  /** Where to look. */
  readonly step: number;
  /** Set where it is no broken bound, but how the run ended. */
  readonly mishap?: true;
}

export interface Verdict {
  /** Null for a run that is not judged: it is unfinished, was cut short by hand, or had a mishap and no `expect`. */
  readonly passed: boolean | null;
  /** The gravest first. */
  readonly failures: readonly Failure[];
  readonly checks: Check[];
}

export interface Judging {
  /** In place of the run's own. */
  readonly expect?: Expect;
  /** Judge even a run with no `expect`, as a study must, since nobody looks at its runs one by one. */
  readonly strict?: boolean;
}

const APPLIED = 'timing.fates.applied';
const TIMEOUTS = /^timing\.timeout(Count|s)$/;

/** It is worked out from the figures, so it holds for a summary that an earlier release saved. */
export function verdictOf(summary: Facts & { checks?: Check[] }, { expect, strict = false }: Judging = {}): Verdict {
  const checks = expect
    ? Object.entries(expect).map(([key, bounds]) => check(summary, { ...bounds, key, value: valueOf(summary, key) }))
    : (summary.checks ?? []).map((saved) => check(summary, saved));
  if (summary.status === 'faulted') {
    const text = summary.error ?? 'The simulation faulted.';
    return {
      passed: false,
      failures: [{ key: `ending.${summary.ending}`, text, step: summary.steps, mishap: true }],
      checks,
    };
  }
  // A controller may well reset a run before it has begun to drive it.
  const isCutShort = summary.ending === 'stopped' && !(summary.reset && summary.timing.sent > 0);
  const isOnlyMeasured = summary.source === 'log' && checks.length === 0;
  if (summary.status !== 'finished' || isCutShort || isOnlyMeasured) return { passed: null, failures: [], checks };
  const broken = checks.filter(({ passed }) => !passed);
  const failures = [
    ...mishaps(summary, checks),
    ...broken.map((each) => ({ key: each.key, text: describeBreach(each), step: each.step! })),
  ];
  if (failures.length > 0 && checks.length === 0 && !strict) return { passed: null, failures: [], checks };
  return { passed: failures.length === 0, failures, checks };
}

/** In a word or two, for a list of runs. With nothing expected of it, a run that ends has not passed anything. */
export function resultOf(summary: Summary): string {
  const { passed, checks } = verdictOf(summary);
  const { ending } = summary;
  if (passed === false) return 'failed';
  if (passed && checks.length > 0) return 'passed';
  return ending && MISHAPS.includes(ending) ? ENDINGS[ending].toLowerCase() : '–';
}

/** The summary with its verdict written in. */
export function judged<Given extends Facts>(summary: Given, judging?: Judging): Given & Summary {
  const { passed, failures, checks } = verdictOf(summary, judging);
  return { ...summary, checks, passed, failures: failures.map(({ text }) => text) };
}

/** A saved check keeps its value and its step, since the store's list leaves out some of what they came from. */
function check(summary: Facts, { key, min, max, ...given }: Omit<Check, 'passed'>): Check {
  const value = whyUnmeasured(summary, key) ? null : given.value;
  const least = leastOf(summary, key);
  const [below, above] = [(min ?? -Infinity) - (least ?? value ?? 0), (value ?? 0) - (max ?? Infinity)];
  return {
    key,
    value,
    ...(least !== undefined && { least }),
    ...(min !== undefined && { min }),
    ...(max !== undefined && { max }),
    passed: value !== null && below <= 0 && above <= 0,
    step: given.step ?? worstStepOf(summary, key, below > above ? 'low' : 'high'),
    ...(value === null && { missing: whyUnmeasured(summary, key) ?? 'The run has no such figure.' }),
  };
}

/** What fails a run whatever its bounds, unless one of them speaks of it. */
function* mishaps(summary: Facts, checks: readonly Check[]): Generator<Failure> {
  const { ending, steps: step, timeS, timing, controller: kind, error } = summary;
  const key = `ending.${ending}`;
  if (ending && MISHAPS.includes(ending) && !checks.some((each) => each.key === key && each.passed)) {
    yield {
      key,
      step,
      mishap: true,
      text: `${ENDINGS[ending]} at ${Number(timeS.toFixed(2))} s.${error ? ` ${error}` : ''}`,
    };
  }
  const { lostStep, lostBy, stepHz } = summary;
  // To demand a timeout is to test what the vehicle does when it is left alone.
  const expectsLoss = ({ key, min = 0 }: Check): boolean =>
    key === CONTROLLER_LOST || (lostBy === 'silence' && TIMEOUTS.test(key) && min > 0);
  if (lostStep !== undefined && !checks.some(expectsLoss)) {
    const at = `at ${Number((lostStep / stepHz).toFixed(2))} s`;
    const text = {
      absence: `The controller went away at step ${lostStep}, and did not come back.`,
      disengagement: `Drive-by-wire disengaged ${at}, and was not enabled again.`,
      silence: `Drive-by-wire timed out ${at}, and no command came again.`,
    }[lostBy ?? 'absence'];
    yield { key: CONTROLLER_LOST, step: lostStep, mishap: true, text };
  }
  // A driver at the keyboard sends none. Release 0.1.0 did not say who drove.
  const isCommanded = kind ? !sourceOf({ controller: { kind } }).keyboard : timing.sent > 0;
  const expectsNone = checks.some(({ key, min, max = Infinity }) => key === APPLIED && (min === 0 || max < 1));
  if (isCommanded && timing.fates.applied === 0 && !expectsNone) {
    const why = timing.sent > 0 ? `none of the ${timing.sent} that were sent got through` : 'none was sent';
    yield { key: APPLIED, step, mishap: true, text: `No command was ever applied: ${why}.` };
  } else if (isCommanded && summary.neverEnabled && !expectsNone && checks.some(isOnTheDrive)) {
    yield { key: APPLIED, step, mishap: true, text: 'No command ever acted: drive-by-wire was never enabled.' };
  }
}

/** The link can be tested with drive-by-wire off. A vehicle that nothing could move keeps any other bound by default. */
function isOnTheDrive({ key }: Check): boolean {
  return !/^(timing\.|controller\.|steps$|timeS$)/.test(key);
}

/** As many digits as it takes not to read as the bound that it broke. */
function written(value: number, bound?: number): number {
  const short = Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
  return bound !== undefined && Math.sign(short - bound) !== Math.sign(value - bound) ? value : short;
}

export function describeBounds({ min, max }: Expect[string]): string {
  if (min !== undefined && min === max) return `exactly ${min}`;
  const sides = [min === undefined ? [] : `at least ${min}`, max === undefined ? [] : `at most ${max}`];
  return sides.flat().join(' and ') || 'any value';
}

/** A key, worded so that a last value is not taken for the whole run's. */
export function describeKey(key: string): string {
  return METRICS.find((metric) => metric.key === key)?.atEnd ? `${key} at the end` : key;
}

/** For a bound on the last speed, which is easily taken for a speed limit. */
export function adviceOn(checks: readonly Check[]): string[] {
  return checks.some(({ key }) => key === 'vehicle.speedMps') ? [AT_END_ADVICE] : [];
}

export function describeCheck(check: Check): string {
  const { key, value, missing } = check;
  if (value === null) return `${key} was not measured. ${missing}`;
  return `${describeKey(key)} is ${describeValue(check, value)}; expected ${describeBounds(check)}.`;
}

function describeBreach(check: Check): string {
  const { key, value, least, min, max } = check;
  if (value === null || least !== undefined) return describeCheck(check);
  const [side, bound] = min !== undefined && value < min ? ['below', min] : ['above', max];
  return `${describeKey(key)} is ${describeValue(check, value)}, ${side} ${bound}.`;
}

function describeValue({ least, min, max }: Check, value: number): string {
  const figure = (each: number): number => written(each, min !== undefined && each < min ? min : max);
  return least === undefined ? `${figure(value)}` : `between ${figure(least)} and ${figure(value)}`;
}

/** How near a run came to one bound. */
export interface Nearness {
  readonly key: string;
  /** What was left before the nearer limit, in the figure's unit. Negative past it, and null if not measured. */
  readonly slack: number | null;
  /** The same on one scale for all bounds: 1 at the limit, and more past it. A run that is nearer scores higher. */
  readonly nearness: number;
  readonly step: number;
}

/** Nearest first. Whether the run passed is for `verdictOf` to say: it may have rolled over within every bound. */
export function nearnessOf(summary: Summary, judging?: Judging): Nearness[] {
  const { maxCommandAgeS, timeoutS } = summary.timing;
  const each = ({ key, value, least, min = -Infinity, max = Infinity, step = 0 }: Check): Nearness => {
    if (value === null) return { key, slack: null, nearness: Infinity, step };
    const slack = Math.min((least ?? value) - min, max - value);
    // A count of none gives a search no slope to climb. The oldest command does.
    if (TIMEOUTS.test(key) && value === 0 && max < 1 && slack >= 0 && timeoutS) {
      return { key, slack, nearness: Math.min(1, maxCommandAgeS / timeoutS), step };
    }
    const scale = Number.isFinite(max - min) ? (max - min) / 2 : Math.abs(Number.isFinite(max) ? max : min);
    return { key, slack, nearness: Number.isFinite(slack) ? 1 - slack / (scale || 1) : 0, step };
  };
  return verdictOf(summary, judging)
    .checks.map(each)
    .sort((a, b) => b.nearness - a.nearness || 0);
}
