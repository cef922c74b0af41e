/** The verdict on a run against its baseline, channel by channel. */
import { z } from 'zod';
import type { Channel } from '../kernel/channel.ts';
import { align, alignmentSchema, type AlignedPair, type Anchor } from './alignment.ts';
import { Band, differ } from './band.ts';
import { piecesOf, type Recording, type Span } from './recording.ts';
import { toleranceFor, tolerancesSchema, type Tolerance } from './tolerance.ts';

export const compareOptions = z.strictObject({
  alignment: alignmentSchema.default({ by: 'step' }),
  tolerances: tolerancesSchema.default({}),
  /** Judge only the steps that both runs cover. Without it, runs of unequal length cannot pass. */
  overlapOnly: z.boolean().default(false),
});
export type CompareOptions = z.output<typeof compareOptions>;

/** From best to worst. The whole takes the worst of its parts. */
export const VERDICTS = {
  identical: 'Identical',
  within: 'Within tolerance',
  incomparable: 'Not comparable',
  outside: 'Outside tolerance',
} as const;
export type Verdict = keyof typeof VERDICTS;
const SEVERITY = Object.keys(VERDICTS) as Verdict[];

export function isPass(verdict: Verdict): boolean {
  return verdict === 'identical' || verdict === 'within';
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return SEVERITY.findLast((verdict) => verdicts.includes(verdict)) ?? 'identical';
}

export interface ChannelComparison {
  readonly key: string;
  readonly unit: string;
  readonly tolerance: Tolerance;
  verdict: Verdict;
  /** Why the channel is left out of the whole verdict. */
  excluded: 'ignored' | 'wall-clock' | null;
  /** The side that did not record it. */
  missingFrom: 'baseline' | 'run' | null;
  firstDifferenceStep: number | null;
  firstViolationStep: number | null;
  violatingSteps: number;
  /** Steps at which either run holds NaN or an infinity. */
  nonFiniteSteps: number;
  /** The run less the baseline, where that is farthest from zero. */
  maxDifference: number;
  maxDifferenceStep: number | null;
  /** The size of `maxDifference` against the range that both runs cover, from 0 to 1. It ranks unlike channels. */
  share: number;
}

export interface Place {
  readonly step: number;
  readonly channel: string;
}

export interface Comparison {
  readonly verdict: Verdict;
  /** Where a value first differs at all, even within tolerance. */
  readonly firstDivergence: Place | null;
  readonly firstViolation: Place | null;
  /** Whatever kept the runs from being compared in full, and whatever was left out. */
  readonly notes: readonly string[];
  /** Null, like `overlap`, if the runs could not be aligned. */
  readonly anchor: Anchor | null;
  readonly overlap: Span | null;
  /** Worst verdict first, then by `share`. */
  readonly channels: readonly ChannelComparison[];
}

/** In ranking, a range narrower than this in a channel's own unit is rounding noise, as in the ledger's residual. */
const NOISE = 1e-3;

/** A remark on a comparison, and the best verdict that it still allows. */
type Caveat = readonly [Verdict, string];

export function compareRuns(baseline: Recording, run: Recording, options: CompareOptions): Comparison {
  const pair = align(baseline, run, options.alignment);
  if (typeof pair === 'string') {
    const nothing = { firstDivergence: null, firstViolation: null, anchor: null, overlap: null, channels: [] };
    return { verdict: 'incomparable', ...nothing, notes: [pair] };
  }
  const recorded = new Map([...baseline.channels, ...run.channels].map((channel) => [channel.key, channel]));
  const channels = compareChannels(pair, [...recorded.values()], options);
  const judged = channels.filter(({ excluded }) => excluded === null);
  const caveats = [...runCaveats(pair, options), ...channelCaveats(channels)];
  const standing = ({ excluded, verdict }: ChannelComparison): number => (excluded ? -1 : SEVERITY.indexOf(verdict));
  return {
    verdict: worstOf([...judged.map(({ verdict }) => verdict), ...caveats.map(([verdict]) => verdict)]),
    firstDivergence: earliest(pair, judged, 'firstDifferenceStep'),
    firstViolation: earliest(pair, judged, 'firstViolationStep'),
    notes: caveats.map(([, note]) => note),
    anchor: pair.anchor,
    overlap: pair.overlap,
    channels: channels.sort((a, b) => standing(b) - standing(a) || b.share - a.share),
  };
}

/** Goes through the runs once, taking every channel of a piece before the next, as that is how they are stored. */
function compareChannels(
  pair: AlignedPair,
  channels: readonly Channel[],
  options: CompareOptions,
): ChannelComparison[] {
  const results = channels.map((channel) => blankResult(pair, channel, options));
  const shared = results.flatMap((result, index) =>
    result.missingFrom ? [] : { result, channel: channels[index], low: Infinity, high: -Infinity },
  );
  const firstSteps = new Map(pair.baseline.channels.map(({ key, firstStep }) => [key, firstStep]));
  const areLogs = [pair.baseline, pair.run].every(({ summary }) => summary.source === 'log');
  for (const piece of piecesOf(pair.overlap)) {
    for (const sums of shared) {
      const band = new Band(pair, sums.channel, sums.result.tolerance, piece);
      tally(band, piece, sums);
      const mayLack = areLogs ? Infinity : (firstSteps.get(sums.channel.key) ?? 0) - piece.first;
      sums.result.nonFiniteSteps -= absentFromBoth(band, mayLack);
    }
  }
  for (const { result, low, high } of shared) {
    if (result.maxDifference !== 0) result.share = Math.abs(result.maxDifference) / Math.max(high - low, NOISE);
    if (result.violatingSteps > 0) result.verdict = 'outside';
    else if (result.nonFiniteSteps === 0) result.verdict = result.firstDifferenceStep === null ? 'identical' : 'within';
  }
  return results;
}

/**
 * Two runs agree where a signal has yet to appear in either, and two logs wherever neither has a value. Elsewhere NaN
 * is a simulation gone wrong. Only the first `rows` rows may lack one.
 */
function absentFromBoth({ baseline, run }: Band, rows: number): number {
  let absent = 0;
  for (let row = 0; row < Math.min(rows, run.length); row++)
    if (Number.isNaN(run[row]) && Number.isNaN(baseline[row])) absent++;
  return absent;
}

function blankResult(pair: AlignedPair, channel: Channel, { tolerances }: CompareOptions): ChannelComparison {
  const tolerance = toleranceFor(tolerances, channel);
  const lacks = ({ channels }: Recording): boolean => !channels.some(({ key }) => key === channel.key);
  const late = channel.wallClock && (pair.baseline.live || pair.run.live);
  return {
    key: channel.key,
    unit: channel.unit,
    tolerance,
    verdict: 'incomparable',
    excluded: tolerance.ignore ? 'ignored' : late ? 'wall-clock' : null,
    missingFrom: lacks(pair.baseline) ? 'baseline' : lacks(pair.run) ? 'run' : null,
    firstDifferenceStep: null,
    firstViolationStep: null,
    violatingSteps: 0,
    nonFiniteSteps: 0,
    maxDifference: 0,
    maxDifferenceStep: null,
    share: 0,
  };
}

/** `low` and `high` are the range that both runs have covered so far. */
function tally(band: Band, { first }: Span, sums: { result: ChannelComparison; low: number; high: number }): void {
  const { result } = sums;
  const { low, high, widestRow, firstRow, nonFinite } = survey(band.baseline, band.run);
  sums.low = Math.min(sums.low, low);
  sums.high = Math.max(sums.high, high);
  result.nonFiniteSteps += nonFinite;
  if (firstRow < 0) return;
  result.firstDifferenceStep ??= first + firstRow;
  const widest = widestRow < 0 ? 0 : band.run[widestRow] - band.baseline[widestRow];
  if (Math.abs(widest) > Math.abs(result.maxDifference)) {
    result.maxDifference = widest;
    result.maxDifferenceStep = first + widestRow;
  }
  let violations = 0;
  for (let row = firstRow; row < band.baseline.length; row++) {
    if (!band.passes(row) && violations++ === 0) result.firstViolationStep ??= first + row;
  }
  result.violatingSteps += violations;
}

/** What no tolerance bears on. A row that does not exist is -1. */
function survey(
  baseline: Float32Array,
  run: Float32Array,
): Record<'low' | 'high' | 'widestRow' | 'firstRow' | 'nonFinite', number> {
  let low = Infinity;
  let high = -Infinity;
  let widest = 0;
  let widestRow = -1;
  let firstRow = -1;
  let nonFinite = 0;
  for (let row = 0; row < baseline.length; row++) {
    const expected = baseline[row];
    const value = run[row];
    const gap = Math.abs(value - expected);
    if (firstRow < 0 && gap !== 0 && differ(expected, value)) firstRow = row;
    if (!(gap < Infinity)) {
      nonFinite++;
      continue;
    }
    if (expected < low) low = expected;
    if (expected > high) high = expected;
    if (value < low) low = value;
    if (value > high) high = value;
    if (gap > widest) {
      widest = gap;
      widestRow = row;
    }
  }
  return { low, high, widestRow, firstRow, nonFinite };
}

/**
 * Of the channels that part at the earliest step, the one that looks most like a cause. A changed setting makes its
 * whole difference at once and keeps it to the end, while its effects have only begun, or die away. A
 * running total is always an effect.
 */
function earliest(
  pair: AlignedPair,
  channels: readonly ChannelComparison[],
  field: 'firstDifferenceStep' | 'firstViolationStep',
): Place | null {
  const step = Math.min(...channels.map((channel) => channel[field] ?? Infinity));
  if (step === Infinity) return null;
  const steadiness = ({ key, maxDifference }: ChannelComparison): number => {
    const channel = pair.baseline.channels.find((recorded) => recorded.key === key)!;
    if (channel.aggregate === 'total') return 0;
    const [first, last] = [step, pair.overlap.last].map((at) =>
      Math.abs(pair.readRun(channel, { first: at, last: at })[0] - pair.baseline.read(key, at, at)[0]),
    );
    const greatest = Math.max(Math.abs(maxDifference), NOISE);
    return Number.isFinite(first) ? (first / greatest) * (1 + (last || 0) / greatest) : Infinity;
  };
  const tied = channels.filter((channel) => channel[field] === step);
  const scores = tied.map(steadiness);
  return { step, channel: tied[Math.max(0, scores.indexOf(Math.max(...scores)))].key };
}

function* runCaveats(pair: AlignedPair, { overlapOnly }: CompareOptions): Generator<Caveat> {
  const [baseline, run] = [pair.baseline.summary, pair.run.summary];
  if (!pair.coextensive) {
    const extent =
      pair.anchor.offsetS === 0
        ? `The lengths differ: ${baseline.steps} steps in the baseline, ${run.steps} in the run.`
        : 'Once aligned, the runs do not begin and end together.';
    const compared = `Only steps ${pair.overlap.first} to ${pair.overlap.last} of the baseline were compared.`;
    yield [overlapOnly ? 'within' : 'incomparable', `${extent} ${compared}`];
  }
  if (pair.resampled) {
    yield ['within', `The step sizes differ. The run was resampled from ${run.stepHz} Hz to ${baseline.stepHz} Hz.`];
  }
  for (const [side, { status, error }] of Object.entries({ baseline, run })) {
    if (status === 'running') yield ['incomparable', `The ${side} has not ended yet.`];
    if (status === 'faulted') yield ['incomparable', `The ${side} ended in a fault. ${error ?? ''}`.trim()];
  }
  if (baseline.modelVersion !== run.modelVersion) {
    yield ['identical', `The baseline was made by model ${baseline.modelVersion}, the run by ${run.modelVersion}.`];
  }
}

function* channelCaveats(channels: readonly ChannelComparison[]): Generator<Caveat> {
  const kinds: readonly (readonly [Verdict, string, (channel: ChannelComparison) => boolean])[] = [
    ['incomparable', 'Missing from the baseline', (c) => !c.excluded && c.missingFrom === 'baseline'],
    ['incomparable', 'Missing from the run', (c) => !c.excluded && c.missingFrom === 'run'],
    ['incomparable', 'NaN or infinite', (c) => !c.excluded && c.nonFiniteSteps > 0],
    ['identical', 'Left out, as they follow the real clock of a live run', (c) => c.excluded === 'wall-clock'],
    [
      'within',
      'Different, but ignored by the tolerances',
      (c) => c.excluded === 'ignored' && c.verdict !== 'identical',
    ],
  ];
  for (const [verdict, label, applies] of kinds) {
    const keys = channels.filter(applies).map(({ key }) => key);
    const more = keys.length > 6 ? ` and ${keys.length - 6} more` : '';
    if (keys.length > 0) yield [verdict, `${label}: ${keys.slice(0, 6).join(', ')}${more}.`];
  }
  if (channels.every(({ excluded }) => excluded)) yield ['incomparable', 'Every channel is left out.'];
}
