/** The figures by which two runs are told apart. */
import { BLOCK_ROWS } from '../kernel/expression.ts';
import { hypot } from '../math/scalar.ts';
import { metricsOf, valueOf } from '../measure/figures.ts';
import { Meter, type Measured } from '../measure/meter.ts';
import { DECELERATION_WINDOW_S, STANDSTILL_MPS } from '../measure/stop-watch.ts';
import type { Stop, Summary } from '../measure/summary.ts';
import { OWN, type Metric } from '../scenario/figures.ts';
import type { MeasureDefinitions } from '../scenario/measures.ts';
import { anchorStep, type Alignment } from './alignment.ts';
import type { Comparison } from './compare.ts';
import { piecesOf, type Recording } from './recording.ts';

/** Works out measures on a saved run, whether or not it was made with them. Unless `exact`, a long run's percentile is as the run gives it. */
export function measureRecording(recording: Recording, definitions: MeasureDefinitions, exact = false): Measured {
  const { steps, stepHz } = recording.summary;
  const meter = new Meter(definitions, stepHz, exact ? steps + 1 : 0);
  const saved = new Set(recording.channels.map(({ key }) => key));
  for (const { first, last } of meter.isIdle ? [] : piecesOf({ first: 0, last: steps })) {
    const columns = meter.names.map((key) => (saved.has(key) ? recording.read(key, first, last) : null));
    for (let step = first; step <= last; step++) {
      for (let i = 0; i < columns.length; i++)
        meter.cells[i * BLOCK_ROWS + meter.row] = columns[i]?.[step - first] ?? NaN;
      meter.take(step);
    }
  }
  return meter.figures(recording.channels, steps, recording.summary.route);
}

/**
 * The summaries of two runs, with stops that can be set side by side. Where nobody asked either vehicle to stop, a
 * timeout may have: that stop counts from the aligning event, or else from the brake onset that led to it.
 */
export function withLikeStops(recordings: readonly Recording[], alignment: Alignment): Summary[] {
  const asked = recordings.some(({ summary }) => summary.stop ?? summary.unfinishedStop);
  return recordings.map((recording) => {
    if (asked) return recording.summary;
    const anchor = alignment.by === 'event' ? anchorStep(recording, alignment) : lastBrakeOnset(recording);
    return { ...recording.summary, stop: anchor === undefined ? null : measureStop(recording, anchor) };
  });
}

const [SPEED, EAST, NORTH] = ['vehicle.speedMps', 'vehicle.xM', 'vehicle.yM'];

/** From a step to the next standstill. Null if the vehicle was standing there, or never stops. */
export function measureStop(recording: Recording, anchor: number): Stop | null {
  const { stepHz } = recording.summary;
  const last = standstillAfter(recording, anchor);
  if (last === undefined || last === anchor) return null;
  const window = Math.min(last - anchor, Math.round(DECELERATION_WINDOW_S * stepHz));
  let distanceM = 0;
  let peakLossMps = 0;
  for (const piece of piecesOf({ first: anchor + 1, last })) {
    const start = Math.max(anchor, piece.first - window);
    const [speed, east, north] = [SPEED, EAST, NORTH].map((key) => recording.read(key, start, piece.last));
    for (let row = piece.first - start; row < speed.length; row++) {
      distanceM += hypot(east[row] - east[row - 1], north[row] - north[row - 1]);
      if (row >= window) peakLossMps = Math.max(peakLossMps, Math.abs(speed[row - window]) - Math.abs(speed[row]));
    }
  }
  return {
    distanceM,
    timeS: (last - anchor) / stepHz,
    peakDecelerationMps2: (peakLossMps * stepHz) / window,
    entrySpeedMps: Math.abs(recording.read(SPEED, anchor, anchor)[0]),
    step: anchor,
  };
}

/** The first step from `first` on at which the vehicle stands, or has rocked back through zero. */
function standstillAfter(recording: Recording, first: number): number | undefined {
  if (![SPEED, EAST, NORTH].every((needed) => recording.channels.some(({ key }) => key === needed))) return undefined;
  const sign = Math.sign(recording.read(SPEED, first, first)[0]);
  for (const piece of piecesOf({ first, last: recording.summary.steps })) {
    const row = recording.read(SPEED, piece.first, piece.last).findIndex((speed) => sign * speed < STANDSTILL_MPS);
    if (row >= 0) return piece.first + row;
  }
  return undefined;
}

/**
 * The brake onset that led to the run's first stop. Earlier ones only held the vehicle at the start or trimmed its
 * speed.
 */
function lastBrakeOnset(recording: Recording): number | undefined {
  const onsets = recording.eventSteps('brake');
  for (const onset of onsets) {
    const standstill = standstillAfter(recording, onset);
    if (standstill === undefined) break;
    if (standstill > onset) return onsets.findLast((step) => step < standstill);
  }
  return undefined;
}

export interface MetricDelta extends Metric {
  readonly baseline: number | null;
  readonly run: number | null;
  /** The run less the baseline. */
  readonly delta: number | null;
}

/** Leaves out the built-in metrics that are absent or zero in both runs. */
export function metricDeltas(baselineSummary: Summary, summary: Summary): MetricDelta[] {
  return metricsOf([baselineSummary, summary])
    .map((metric) => {
      const [baseline, run] = [baselineSummary, summary].map((each) => valueOf(each, metric.key));
      // A shorter run burns less, and has saved nothing.
      const isUnlike = metric.key.startsWith('energy.') && baselineSummary.timeS !== summary.timeS;
      return { ...metric, baseline, run, delta: baseline === null || run === null || isUnlike ? null : run - baseline };
    })
    .filter(({ key, baseline, run }) => baseline || run || key.startsWith(OWN));
}

/** The channel to plot first: the speed where a stop changed, or else where the runs first part. */
export function leadingChannel({ firstDivergence, metrics }: Comparison & { metrics: readonly MetricDelta[] }): string {
  const stopChanged = metrics.some(({ key, delta }) => key.startsWith('stop.') && delta);
  return stopChanged || !firstDivergence ? SPEED : firstDivergence.channel;
}
