/** Comparisons of saved runs. */
import { align, type AlignedPair } from '../../../core/analysis/alignment.ts';
import { compareRuns, type CompareOptions } from '../../../core/analysis/compare.ts';
import { findViolation, traceDifference, type DifferenceTrace } from '../../../core/analysis/difference.ts';
import { headlineOf } from '../../../core/analysis/headline.ts';
import { measureRecording, metricDeltas, withLikeStops } from '../../../core/analysis/metrics.ts';
import type { Recording } from '../../../core/analysis/recording.ts';
import { toleranceFor, type Tolerance } from '../../../core/analysis/tolerance.ts';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { Summary } from '../../../core/measure/summary.ts';
import type { MeasureDefinitions } from '../../../core/scenario/measures.ts';
import type { RunComparison, RunLabel } from '../../../protocol/compare.ts';
import { Replay, ReplayError } from '../../run/replay.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import type { Store } from '../../store/store.ts';
import { STRIPE_COLUMNS } from '../../store/table.ts';
import { inputChanges, inputHistory } from './inputs.ts';

export interface CompareRequest {
  readonly baselineId: string;
  readonly runIds: readonly string[];
  readonly options: CompareOptions;
}

export interface ChannelRequest extends Omit<CompareRequest, 'runIds'> {
  readonly runId: string;
  readonly channel: string;
}

/** The run as far as it is saved at this moment. */
export function recordingOf(run: SavedRun): Recording {
  return {
    summary: run.summary(),
    channels: run.channels,
    // A branch of a live run replays its frames, lateness and all.
    live: run.wasLive() || run.tables.tapeFrames.length() > 0,
    eventSteps: (kind) => run.events({ kinds: [kind] }).map(({ step }) => step),
    read: (key, first, last) => run.columns([key], first, last)[0]!,
  };
}

/** For reading every channel in turn. The store keeps neighbours together, so they are fetched together. */
function readingAhead(run: SavedRun): Recording {
  let held = { stripe: -1, first: 0, last: 0, columns: [] as (Float32Array | null)[] };
  const read = (key: string, first: number, last: number): Float32Array => {
    const index = run.channelIndex(key)!;
    const stripe = index - (index % STRIPE_COLUMNS);
    if (held.stripe !== stripe || index - stripe >= held.columns.length || first < held.first || last > held.last) {
      const keys = run.channels.slice(stripe, stripe + STRIPE_COLUMNS).map((channel) => channel.key);
      held = { stripe, first, last, columns: run.columns(keys, first, last) };
    }
    return held.columns[index - stripe]!.subarray(first - held.first, last - held.first + 1);
  };
  return { ...recordingOf(run), read };
}

export function labelOf(run: SavedRun): RunLabel {
  const { id, number, colour, name, summary } = run.info();
  return { id, number, colour, name, stepHz: summary.stepHz };
}

export function compareSaved(store: Store, { baselineId, runIds, options }: CompareRequest): RunComparison[] {
  const runs = runIds.map((id) => store.run(id));
  return compareWith(store.run(baselineId), runs, options);
}

/** The runs need not be in the baseline's store. */
export function compareWith(baseline: SavedRun, runs: readonly SavedRun[], options: CompareOptions): RunComparison[] {
  const baselineInputs = inputHistory(baseline);
  // A later run's definition of a measure stands for all, so that one name means one thing.
  const definitions = Object.assign({}, ...[baseline, ...runs].map((run) => run.setup().scenario.measures));
  const measuredBaseline = remeasured(baseline, definitions);
  return runs.map((run) => {
    const comparison = compareRuns(readingAhead(baseline), readingAhead(run), options);
    const changes = inputChanges(baselineInputs, inputHistory(run));
    const [before, after] = withLikeStops([measuredBaseline, remeasured(run, definitions)], options.alignment);
    const metrics = metricDeltas(before, after);
    const headline = headlineOf({ ...comparison, baseline: before, run: after, metrics, changes: changes.length });
    return { ...comparison, baseline: labelOf(baseline), run: labelOf(run), headline, changes, metrics };
  });
}

/** The run with these measures in its summary, worked out from its channels unless it was made with them. */
export function remeasured(run: SavedRun, definitions: MeasureDefinitions, { exact = false } = {}): Recording {
  const recording = recordingOf(run);
  const isOwn = JSON.stringify(definitions) === JSON.stringify(run.setup().scenario.measures);
  const isRough = Object.values(recording.summary.measureDetails ?? {}).some(({ least }) => least !== undefined);
  const measured = isOwn && !(exact && isRough) ? {} : measureRecording(recording, definitions, exact);
  const isOld = recording.summary.stop === undefined && recording.eventSteps('brake').length > 0;
  return { ...recording, summary: { ...recording.summary, ...measured, ...(isOld && replayedStop(run)) } };
}

/** Release 0.1.0 saved when a brake command arrived, and only a replay tells when it was sent. */
function replayedStop(run: SavedRun): Pick<Summary, 'stop' | 'unfinishedStop'> {
  try {
    const { stop, unfinishedStop } = new Replay(run).at(run.lastStep()).summary();
    return { stop, unfinishedStop };
  } catch (error) {
    if (error instanceof ReplayError) return {};
    throw error;
  }
}

function alignChannel(store: Store, request: ChannelRequest): [AlignedPair, Channel, Tolerance] | null {
  const [baseline, run] = [request.baselineId, request.runId].map((id) => recordingOf(store.run(id)));
  const [channel, inRun] = [baseline, run].map(({ channels }) => channels.find(({ key }) => key === request.channel));
  const pair = align(baseline, run, request.options.alignment);
  if (typeof pair === 'string' || !channel || !inRun) return null;
  return [pair, channel, toleranceFor(request.options.tolerances, channel)];
}

export function traceSaved(
  store: Store,
  request: ChannelRequest & { from: number; to: number; buckets: number },
): DifferenceTrace | null {
  const aligned = alignChannel(store, request);
  return aligned && traceDifference(...aligned, { first: request.from, last: request.to }, request.buckets);
}

export function violationInSaved(
  store: Store,
  request: ChannelRequest & { step: number; direction: 'next' | 'previous' },
): number | null {
  const aligned = alignChannel(store, request);
  return aligned && findViolation(...aligned, request.step, request.direction);
}
