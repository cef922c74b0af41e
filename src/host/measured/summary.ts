/** A measured run in figures. What the log does not show is NaN, which JSON gives as null. */
import { FATES } from '../../core/kernel/fates.ts';
import type { Percentiles, Summary, TimingSummary } from '../../core/measure/summary.ts';
import { modelVersionOf, type RunSetup } from '../../core/run/setup.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';

const unknown = <Key extends string>(...keys: readonly Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, NaN])) as Record<Key, number>;

const NO_LATENCY: Percentiles = unknown('p50Ms', 'p95Ms', 'p99Ms', 'maxMs');

const NO_TIMING: TimingSummary = {
  ...unknown('sent', 'timeoutCount', 'maxCommandAgeS', 'maxQueueDepth', 'lowWater'),
  ...unknown('repeatedTicks', 'skippedCommands', 'skippedCycles', 'discardedS'),
  fates: unknown(...FATES),
  timeouts: [],
  hiddenSilences: [],
  worstStep: 0,
  latency: { total: NO_LATENCY, link: NO_LATENCY, frame: NO_LATENCY, queue: NO_LATENCY },
};

/** Before any row is read. */
export function blankSummary(setup: RunSetup, steps: number): Summary {
  const { name, host, delivery } = setup.scenario;
  return {
    name,
    source: 'log',
    status: 'running',
    ending: null,
    steps,
    stepHz: host.stepHz,
    timeS: steps / host.stepHz,
    delivery,
    modelVersion: modelVersionOf(setup),
    stateHash: '',
    disengagements: [],
    timing: NO_TIMING,
    vehicle: unknown('distanceM', 'speedMps', 'maxSpeedMps', 'xM', 'yM', 'yawRad'),
    path: unknown('rmsErrorM', 'maxErrorM'),
    farm: unknown('crushedM2', 'maxRutM'),
    energy: unknown('fuelJ', 'slipJ', 'lateralJ', 'soilJ', 'groundJ', 'residualJ'),
    unmeasured: ['path', 'farm', 'energy'],
    stop: null,
    checks: [],
    passed: null,
    failures: [],
  };
}

/** `sent` counts the commands. With none, the log says nothing of timeouts. */
export function finishedSummary(run: SavedRun, blank: Summary, sent: number, timeoutCount: number): Summary {
  const keys = ['distanceM', 'speedMps', 'xM', 'yM', 'yawRad'].map((name) => `vehicle.${name}`);
  const [distance, speed, x, y, yaw, age, timeout] = overview(run, [...keys, 'timing.commandAgeS', 'timing.timeoutS']);
  const timing = { sent, timeoutCount, maxCommandAgeS: age.peak, worstStep: age.peakStep, timeoutS: timeout.last };
  return {
    ...blank,
    status: 'finished',
    ending: 'duration',
    timing: { ...NO_TIMING, ...(sent > 0 && timing) },
    vehicle: {
      distanceM: distance.last,
      speedMps: speed.last,
      maxSpeedMps: speed.peak,
      xM: x.last,
      yM: y.last,
      yawRad: yaw.last,
    },
    peakSteps: { 'vehicle.maxSpeedMps': speed.peakStep, 'timing.maxCommandAgeS': age.peakStep },
  };
}

/** Each signal's last value and its greatest size. */
function overview(run: SavedRun, keys: readonly string[]): { last: number; peak: number; peakStep: number }[] {
  const figures = keys.map(() => ({ last: NaN, peak: NaN, peakStep: 0 }));
  for (let from = 0, last = run.lastStep(); from <= last; from += CHUNK_ROWS) {
    run.columns(keys, from, Math.min(last, from + CHUNK_ROWS - 1)).forEach((column, i) => {
      const each = figures[i];
      for (let at = 0; column && at < column.length; at++) {
        if (Number.isNaN(column[at])) continue;
        each.last = column[at];
        if (!(Math.abs(each.last) <= each.peak)) [each.peak, each.peakStep] = [Math.abs(each.last), from + at];
      }
    });
  }
  return figures;
}
