/** The figures by which runs are told apart: fields of the summary, and those of a stop. */
import { hypot } from '../math/scalar.ts';
import type { Summary } from '../measure/summary.ts';
import { anchorStep, type Alignment } from './alignment.ts';
import type { Comparison } from './compare.ts';
import { piecesOf, type Recording } from './recording.ts';

export interface Metric {
  /** A path into the summary, with its timing in milliseconds, or one that begins with `stop.`. */
  readonly key: string;
  readonly label: string;
  readonly unit: string;
  /** Set where less is worse. */
  readonly lowIsBad?: true;
}

export const SUMMARY_METRICS: readonly Metric[] = [
  { key: 'timing.timeoutCount', label: 'Timeouts', unit: '' },
  { key: 'timing.repeatedTicks', label: 'Repeated ticks', unit: '' },
  { key: 'timing.latency.total.p50Ms', label: 'Latency p50', unit: 'ms' },
  { key: 'timing.latency.total.p99Ms', label: 'Latency p99', unit: 'ms' },
  { key: 'timing.latency.total.maxMs', label: 'Latency max', unit: 'ms' },
  { key: 'timing.skippedCommands', label: 'Skipped commands', unit: '' },
  { key: 'timing.maxCommandAgeMs', label: 'Max command age', unit: 'ms' },
  { key: 'path.maxErrorM', label: 'Path error max', unit: 'm' },
  { key: 'path.rmsErrorM', label: 'Path error RMS', unit: 'm' },
  { key: 'timing.lowWater', label: 'Low water', unit: '', lowIsBad: true },
  { key: 'timing.maxQueueDepth', label: 'Max queue depth', unit: '' },
  { key: 'timing.skippedCycles', label: 'Skipped cycles', unit: '' },
  { key: 'timing.discardedMs', label: 'Discarded time', unit: 'ms' },
  { key: 'vehicle.distanceM', label: 'Distance', unit: 'm' },
  { key: 'vehicle.maxSpeedMps', label: 'Top speed', unit: 'm/s' },
  { key: 'farm.maxRutM', label: 'Deepest rut', unit: 'm' },
  { key: 'farm.crushedM2', label: 'Crop crushed', unit: 'm²' },
  { key: 'energy.fuelJ', label: 'Fuel energy', unit: 'J' },
];

const STOP_METRICS: readonly Metric[] = [
  { key: 'stop.distanceM', label: 'Stopping distance', unit: 'm' },
  { key: 'stop.timeS', label: 'Stopping time', unit: 's' },
  { key: 'stop.peakDecelerationMps2', label: 'Peak deceleration', unit: 'm/s²' },
  { key: 'stop.entrySpeedMps', label: 'Entry speed', unit: 'm/s' },
];

export const METRICS = [...STOP_METRICS, ...SUMMARY_METRICS];

/** Values by metric key. Null where a run has no such figure. */
export type Figures = Readonly<Record<string, number | null>>;

export function headingOf({ label, unit }: Metric): string {
  return unit ? `${label} (${unit})` : label;
}

function figuresAt(root: object, metrics: readonly Metric[]): Figures {
  const valueAt = (key: string): number | null => {
    const value = key
      .split('.')
      .reduce<unknown>((node, part) => (node as Record<string, unknown> | null)?.[part], root);
    return typeof value === 'number' && Number.isFinite(value) ? value : null;
  };
  return Object.fromEntries(metrics.map(({ key }) => [key, valueAt(key)]));
}

/** Timing figures stand beside latencies, so they take the same unit. */
function inMilliseconds({ timing, ...rest }: Summary): object {
  const added = { maxCommandAgeMs: 1000 * timing.maxCommandAgeS, discardedMs: 1000 * timing.discardedS };
  return { ...rest, timing: { ...timing, ...added } };
}

export function summaryFigures(summary: Summary): Figures {
  return figuresAt(inMilliseconds(summary), SUMMARY_METRICS);
}

/** A stop is measured from the aligning event, or else from the brake onset that led to it. */
export function runFigures(recording: Recording, alignment: Alignment): Figures {
  const anchor = alignment.by === 'event' ? anchorStep(recording, alignment) : lastBrakeOnset(recording);
  const stop = anchor === undefined ? null : measureStop(recording, anchor);
  return figuresAt({ ...inMilliseconds(recording.summary), stop }, METRICS);
}

/** Below this speed the vehicle has stopped. What is left is the body rocking on its springs. */
const STANDSTILL_MPS = 0.05;

/** Deceleration is averaged over this long, so that one step's jolt is not the peak. */
const DECELERATION_WINDOW_S = 0.1;

const [SPEED, EAST, NORTH] = ['vehicle.speedMps', 'vehicle.xM', 'vehicle.yM'];

export interface Stop {
  /** Along the path. */
  readonly distanceM: number;
  readonly timeS: number;
  readonly peakDecelerationMps2: number;
  readonly entrySpeedMps: number;
}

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

/** Leaves out the metrics that are absent or zero in both runs. */
export function metricDeltas(baselineFigures: Figures, figures: Figures): MetricDelta[] {
  return METRICS.map((metric) => {
    const [baseline, run] = [baselineFigures[metric.key], figures[metric.key]];
    return { ...metric, baseline, run, delta: baseline === null || run === null ? null : run - baseline };
  }).filter(({ baseline, run }) => baseline || run);
}

/** The channel to plot first: the speed where a stop changed, or else where the runs first part. */
export function leadingChannel({ firstDivergence, metrics }: Comparison & { metrics: readonly MetricDelta[] }): string {
  const stopChanged = metrics.some(({ key, delta }) => key.startsWith('stop.') && delta);
  return stopChanged || !firstDivergence ? SPEED : firstDivergence.channel;
}
