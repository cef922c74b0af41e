/** A sweep's results as a table: one row a run, or one for all the seeds of a setting. */
import { InputError } from '../errors.ts';
import { compileExpression } from '../kernel/expression.ts';
import { didYouMean } from '../suggest.ts';
import { fixed } from '../numbers.ts';
import { clamp } from '../math/scalar.ts';
import type { Summary } from '../measure/summary.ts';
import { verdictOf } from '../measure/verdict.ts';
import { figuresOf, metricsOf, type Figures } from '../measure/figures.ts';
import { headingOf, METRICS, OWN, USUAL_METRICS, type Metric } from '../scenario/figures.ts';
import { driveOf, type Remarkable } from './sweep-remarks.ts';
import { compileFilter } from './sweep-filter.ts';
import { variantAt, type Axis, type Varied } from './sweep-plan.ts';
import { settingText, type TextTable } from './wording.ts';

/** What a sweep keeps of a variant: its summary, or the reason why it could not start. */
export type VariantResult = Summary | { readonly status: 'faulted'; readonly error: string };

export interface SweepRow extends Remarkable {
  /** The run that the row opens: for several seeds, the worst of them. */
  readonly variant: number;
  readonly varied: Varied;
  readonly runs: number;
  /** The runs that did not pass, or could not start. */
  readonly failed: number;
  /** One of them ended early or applied no command, so its figures flatter it. */
  readonly spoilt: boolean;
  /** The scenario has an `expect`. */
  readonly checked: boolean;
  /** What went wrong in one of those. */
  readonly problem: string | null;
  /** Null for a variant that could not start. */
  readonly figures: Figures | null;
  /** What those are. */
  readonly metrics: readonly Metric[];
  /** Of each figure that two or more runs, and all of the row's, have. */
  readonly spreads?: Readonly<Record<string, Spread | undefined>>;
}

export interface Spread {
  /** The sample standard deviation. */
  readonly deviation: number;
  readonly least: number;
  readonly greatest: number;
}

export const GROUPINGS = {
  runs: 'Each run',
  mean: 'Mean over seeds',
  spread: 'Mean ± deviation over seeds',
  worst: 'Worst over seeds',
} as const;
export type Grouping = keyof typeof GROUPINGS;

/** Why a run fails, or null if it passes. */
export function problemOf(result: VariantResult): string | null {
  if (result.status === 'faulted') return result.error ?? 'The simulation faulted.';
  return verdictOf(result, { strict: true }).failures[0]?.text ?? null;
}

/** Whether there are several seeds to join, and something else to tell the joined rows apart. */
export function isSeeded(axes: readonly Axis[]): boolean {
  const varying = axes.filter(({ values }) => values.length > 1);
  return varying.length > 1 && varying.some(({ key }) => key === 'seed');
}

/** `extra` names figures to add to the usual ones and the scenario's own. */
export function rowOf(
  axes: readonly Axis[],
  variant: number,
  result: VariantResult,
  extra: readonly string[] = [],
): SweepRow {
  const problem = problemOf(result);
  const metrics = 'steps' in result ? metricsOf([result]) : [];
  for (const metric of extra.length > 0 ? METRICS : [])
    if (extra.includes(metric.key) && !metrics.some(({ key }) => key === metric.key)) metrics.push(metric);
  const figures = 'steps' in result ? figuresOf(result, metrics) : null;
  const spoilt = !('steps' in result) || verdictOf(result, { strict: true }).failures.some(({ mishap }) => mishap);
  const checked = 'checks' in result && result.checks.length > 0;
  return {
    checked,
    variant,
    varied: variantAt(axes, variant),
    runs: 1,
    failed: problem === null ? 0 : 1,
    spoilt,
    problem,
    figures,
    metrics,
    ...('program' in result && result.program && !spoilt && { drive: driveOf(result) }),
    ...('program' in result && result.program && { notes: result.program.notes }),
  };
}

/** Failures first, then timeouts, then the longest wait for a command, then latency. */
const BADNESS = ['timing.timeoutCount', 'timing.maxCommandAgeMs', 'timing.latency.total.p99Ms'];

function worse(a: SweepRow, b: SweepRow): SweepRow {
  const gaps = [b.failed - a.failed, ...BADNESS.map((key) => (b.figures?.[key] ?? 0) - (a.figures?.[key] ?? 0))];
  return (gaps.find((gap) => gap !== 0) ?? 0) > 0 ? b : a;
}

/** Each once, in the order of the first row that has it. */
function metricsIn(rows: readonly SweepRow[]): Metric[] {
  const byKey = new Map<string, Metric>();
  for (const { metrics } of rows)
    for (const metric of metrics) if (!byKey.has(metric.key)) byKey.set(metric.key, metric);
  return [...byKey.values()];
}

/** Null if any run lacks the figure: a mean of the others would hide the seed on which the stop never came. */
function combine(members: readonly SweepRow[], { key, lowIsBad }: Metric, how: 'mean' | 'worst'): number | null {
  const values = members.flatMap(({ figures }) => figures?.[key] ?? []);
  if (values.length < members.length) return null;
  if (how === 'mean') return values.reduce((sum, value) => sum + value) / values.length;
  return values.reduce((a, b) => (lowIsBad ? Math.min(a, b) : Math.max(a, b)));
}

function scatterOf(members: readonly SweepRow[], key: string, mean: number | null): Spread | undefined {
  if (mean === null || members.length < 2) return undefined;
  const values = members.map(({ figures }) => figures![key]!);
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  const squares = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
  return { deviation: least === greatest ? 0 : Math.sqrt(squares / (values.length - 1)), least, greatest };
}

function groupOf({ varied }: SweepRow, keys: readonly string[]): string {
  return JSON.stringify(keys.map((key) => varied[key]));
}

/** Joins the rows that agree on `keys`. Given the figure that is `shown`, a group opens the run that is nearest to it. */
export function groupRows(
  rows: readonly SweepRow[],
  keys: readonly string[],
  how: Exclude<Grouping, 'runs'>,
  shown?: string,
): SweepRow[] {
  const metrics = metricsIn(rows);
  const groups = Map.groupBy(rows, (row) => groupOf(row, keys));
  return [...groups.values()].map((members) => {
    const figures = Object.fromEntries(
      metrics.map((metric) => [metric.key, combine(members, metric, how === 'worst' ? how : 'mean')]),
    );
    const worst = members.reduce(worse);
    const spoilt = members.filter((member) => member.spoilt);
    const standing = spoilt.length > 0 ? spoilt : shown ? nearest(members, shown, figures[shown]) : members;
    const { variant, problem } = standing.reduce(worse);
    return {
      variant,
      varied: Object.fromEntries(keys.map((key) => [key, worst.varied[key]])),
      runs: members.length,
      failed: members.filter(({ failed }) => failed > 0).length,
      spoilt: spoilt.length > 0,
      checked: worst.checked,
      problem: problem ?? worst.problem,
      figures: members.some((member) => member.figures) ? figures : null,
      metrics,
      ...(how === 'spread' && {
        spreads: Object.fromEntries(metrics.map(({ key }) => [key, scatterOf(members, key, figures[key])])),
      }),
    };
  });
}

function nearest(members: readonly SweepRow[], key: string, shown: number | null): SweepRow[] {
  if (shown === null) return members.filter(({ figures }) => (figures?.[key] ?? null) === null);
  const gaps = members.map(({ figures }) => Math.abs(figures![key]! - shown));
  const least = gaps.reduce((a, b) => Math.min(a, b));
  return members.filter((_, index) => gaps[index] === least);
}

export interface SweepTable {
  /** The varied keys that have more than one value. */
  readonly keys: readonly string[];
  /** The chosen columns, or else the timeouts, the scenario's own measures, and the other metrics that differ. */
  readonly metrics: readonly Metric[];
  readonly rows: readonly SweepRow[];
  /** The runs that those rows stand for. */
  readonly runs: readonly SweepRow[];
}

/** What a reader asks of the table. */
export interface TableChoice {
  /** The keys of figures, in order. */
  readonly columns?: readonly string[];
  /** See `compileFilter`. It picks whole rows, so that a mean is never that of only some seeds. */
  readonly where?: string;
}

/** The figures that `rowOf` must add for a choice. */
export function figuresNeeded({ columns = [], where = '' }: TableChoice): string[] {
  const names = [...columns, ...(where.trim() ? compileExpression(where).names : [])];
  return METRICS.filter((metric) => names.includes(metric.key) && !USUAL_METRICS.includes(metric)).map(
    ({ key }) => key,
  );
}

/** Every figure that can have a column, with those that the runs have first. */
export function offeredMetrics(runs: readonly SweepRow[]): Metric[] {
  const held = metricsIn(runs);
  return [...held, ...METRICS.filter(({ key }) => !held.some((metric) => metric.key === key))];
}

export function hasSeeds(axes: readonly Axis[]): boolean {
  return axes.some(({ key, values }) => key === 'seed' && values.length > 1);
}

export function usualGrouping(axes: readonly Axis[]): Grouping {
  return isSeeded(axes) ? 'mean' : 'runs';
}

/** A metric that differs by less than this share gets a column only if none differs by more. */
const TELLING_SPREAD = 0.01;

const TIMEOUTS = USUAL_METRICS.find(({ key }) => key === 'timing.timeoutCount')!;

/** Throws an InputError for a column or a filter that names what the sweep does not have. */
export function tabulate(
  axes: readonly Axis[],
  runs: readonly SweepRow[],
  grouping: Grouping,
  { columns, where }: TableChoice = {},
): SweepTable {
  const varied = axes.filter(({ values }) => values.length > 1).map(({ key }) => key);
  const keys = varied.filter((key) => grouping === 'runs' || key !== 'seed');
  const rows = grouping === 'runs' ? runs : groupRows(runs, keys, grouping);
  const offered = new Map(offeredMetrics(runs).map((metric) => [metric.key, metric]));
  const chosen = (key: string): Metric => {
    if (offered.has(key)) return offered.get(key)!;
    throw new InputError(`There is no figure "${key}" to make a column of. ${didYouMean(key, offered.keys())}`);
  };
  const metrics = columns
    ? [...new Set(columns)].map(chosen)
    : tellingMetrics(runs, grouping === 'spread' ? runs : rows);
  if (!where?.trim()) return { keys, metrics, rows, runs };

  const shownAxes = axes.filter(({ key }) => keys.includes(key));
  const kept = rows.filter(compileFilter(where, shownAxes, [...offered.keys()]));
  const groups = new Set(kept.map((row) => groupOf(row, keys)));
  return { keys, metrics, rows: kept, runs: runs.filter((run) => groups.has(groupOf(run, keys))) };
}

function tellingMetrics(runs: readonly SweepRow[], rows: readonly SweepRow[]): Metric[] {
  const all = metricsIn(runs);
  const own = all.filter(({ key }) => key.startsWith(OWN));
  const others = all.filter(({ key }) => key !== TIMEOUTS.key && !key.startsWith(OWN));
  const differing = others.filter((metric) => spreadOf(rows, metric) > 0);
  const telling = differing.filter((metric) => spreadOf(rows, metric) >= TELLING_SPREAD);
  return [TIMEOUTS, ...own, ...(telling.length > 0 ? telling : differing)];
}

/** The range of a metric, as a share of its greatest size. One that some sound runs lack differs wholly. */
function spreadOf(rows: readonly SweepRow[], { key }: Metric): number {
  const values = rows.flatMap(({ figures }) => figures?.[key] ?? []);
  if (values.length > 0 && rows.some(({ figures, spoilt }) => !spoilt && figures?.[key] === null)) return 1;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return high > low ? (high - low) / Math.max(high, -low) : 0;
}

/** A plot leaves out a spoilt run, or a dead link would be the one with the fewest timeouts. */
export function plottedValue({ spoilt, figures }: SweepRow, { key }: Metric): number | null {
  return spoilt ? null : (figures?.[key] ?? null);
}

/** With nothing expected of it, a run that ends has not passed anything. */
export function outcomeOf({ runs, failed, checked }: SweepRow): string {
  const fine = checked ? 'passed' : 'ran';
  if (runs === 1) return failed ? 'failed' : fine;
  return failed ? `${failed} of ${runs} failed` : `${runs} ${fine}`;
}

const MAX_DECIMALS = 9;

/**
 * Writes a metric with the same decimals in every row, so that a column reads at a glance: three digits of the greatest
 * value, and up to three more where the least value or the range would be lost.
 */
export function columnFormat(rows: readonly SweepRow[], { key }: Metric): (row: SweepRow) => string {
  const values = rows.flatMap(({ figures }) => figures?.[key] ?? []);
  const sizes = values.map(Math.abs).filter((size) => size > 0);
  const decimalsFor = (digits: number, size: number): number =>
    digits - 1 - Number(size.toExponential(9).split('e')[1]);
  let decimals = 0;
  if (!values.every(Number.isInteger)) {
    const usual = decimalsFor(3, Math.max(...sizes));
    const range = Math.max(...values) - Math.min(...values);
    const needed = Math.max(usual, decimalsFor(1, Math.min(...sizes)), range > 0 ? decimalsFor(2, range) : usual);
    decimals = clamp(Math.min(needed, usual + 3), 0, MAX_DECIMALS);
  }
  // Whole means may still scatter by a fraction.
  if (decimals === 0 && rows.some(({ spreads }) => (spreads?.[key]?.deviation ?? 0) % 1 !== 0)) decimals = 1;
  return ({ figures, spreads }) =>
    fixed(figures?.[key], decimals) + (spreads?.[key] ? ` ± ${fixed(spreads[key].deviation, decimals)}` : '');
}

export function tableText({ keys, metrics, rows }: Omit<SweepTable, 'runs'>): TextTable {
  const formats = metrics.map((metric) => columnFormat(rows, metric));
  const cells = (row: SweepRow): string[] => [
    ...keys.map((key) => settingText(row.varied[key])),
    outcomeOf(row),
    ...formats.map((format) => format(row)),
  ];
  return [[...keys, 'Result', ...metrics.map(headingOf)], ...rows.map(cells)];
}
