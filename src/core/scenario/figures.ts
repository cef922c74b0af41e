/** The one table of measures. `expect` bounds them, and Compare, sweeps, margins and hunts read them. */
import { ENDINGS, MISHAPS } from '../kernel/endings.ts';
import { FATES } from '../kernel/fates.ts';

export interface Metric {
  /** A path into the summary, where a list counts as its length. */
  readonly key: string;
  readonly label: string;
  readonly unit: string;
  /** Set where less is worse. */
  readonly lowIsBad?: true;
  /** Set where the figure is the run's last value, which says nothing of the way there. */
  readonly atEnd?: true;
}

/** What the key of a scenario's own measure begins with. */
export const OWN = 'measures.';

/** Said beside a bound on a last value. */
export const AT_END_ADVICE =
  'To bound the whole run, define a measure, such as { "of": "vehicle.speedMps", "by": "max" }.';

export const CONTROLLER_LOST = 'controller.lost';

const metric = (key: string, label: string, unit = ''): Metric => ({ key, label, unit });
const atEnd = (key: string, label: string, unit: string): Metric => ({
  ...metric(key, `${label} at the end`, unit),
  atEnd: true,
});

export const STOP_METRICS: readonly Metric[] = [
  metric('stop.distanceM', 'Stopping distance', 'm'),
  metric('stop.timeS', 'Stopping time', 's'),
  metric('stop.peakDecelerationMps2', 'Peak deceleration', 'm/s²'),
  metric('stop.entrySpeedMps', 'Entry speed', 'm/s'),
];

/** Those that a table of runs shows unasked, most telling first. */
export const USUAL_METRICS: readonly Metric[] = [
  ...STOP_METRICS,
  metric('timing.timeoutCount', 'Timeouts'),
  metric('timing.repeatedTicks', 'Repeated ticks'),
  metric('timing.latency.total.p50Ms', 'Latency p50', 'ms'),
  metric('timing.latency.total.p99Ms', 'Latency p99', 'ms'),
  metric('timing.latency.total.maxMs', 'Latency max', 'ms'),
  metric('timing.skippedCommands', 'Skipped commands'),
  metric('timing.maxCommandAgeMs', 'Max command age', 'ms'),
  metric('path.maxErrorM', 'Path error max', 'm'),
  metric('path.rmsErrorM', 'Path error RMS', 'm'),
  metric('route.rowMaxErrorM', 'Error in rows', 'm'),
  metric('route.turnMaxErrorM', 'Error in turns', 'm'),
  metric('route.waypointsLeft', 'Waypoints left'),
  { ...metric('timing.lowWater', 'Low water'), lowIsBad: true },
  metric('timing.maxQueueDepth', 'Max queue depth'),
  metric('timing.skippedCycles', 'Skipped cycles'),
  metric('timing.discardedMs', 'Discarded time', 'ms'),
  metric('vehicle.distanceM', 'Distance', 'm'),
  metric('vehicle.maxSpeedMps', 'Top speed', 'm/s'),
  metric('farm.maxRutM', 'Deepest rut', 'm'),
  metric('farm.crushedM2', 'Crop crushed', 'm²'),
  metric('energy.fuelJ', 'Fuel energy', 'J'),
];

export const METRICS: readonly Metric[] = [
  ...USUAL_METRICS,
  metric('steps', 'Steps'),
  metric('timeS', 'Time', 's'),
  ...MISHAPS.filter((each) => each !== 'fault').map((ending) => metric(`ending.${ending}`, ENDINGS[ending])),
  { ...metric('route.progressM', 'Progress on the route', 'm'), lowIsBad: true },
  metric(CONTROLLER_LOST, 'Lost its controller'),
  metric('timing.sent', 'Commands sent'),
  metric('timing.timeouts', 'Timeouts'),
  metric('timing.hiddenSilences', 'Hidden silences'),
  metric('timing.maxCommandAgeS', 'Max command age', 's'),
  metric('timing.discardedS', 'Discarded time', 's'),
  ...FATES.map((fate) => metric(`timing.fates.${fate}`, `Commands ${fate}`)),
  metric('timing.latency.total.p95Ms', 'Latency p95', 'ms'),
  ...['Link', 'Frame', 'Queue'].flatMap((part) =>
    ['p50', 'p95', 'p99', 'max'].map((rank) =>
      metric(`timing.latency.${part.toLowerCase()}.${rank}Ms`, `${part} latency ${rank}`, 'ms'),
    ),
  ),
  atEnd('vehicle.speedMps', 'Speed', 'm/s'),
  atEnd('vehicle.xM', 'East', 'm'),
  atEnd('vehicle.yM', 'North', 'm'),
  atEnd('vehicle.yawRad', 'Heading', 'rad'),
  metric('energy.slipJ', 'Lost to slip', 'J'),
  metric('energy.lateralJ', 'Lost to scrub', 'J'),
  metric('energy.soilJ', 'Lost to soil', 'J'),
  metric('energy.groundJ', 'Taken by the ground', 'J'),
  metric('energy.residualJ', 'Energy unaccounted for', 'J'),
];

export const SUMMARY_FIELDS: readonly string[] = METRICS.map(({ key }) => key);

export function headingOf({ label, unit }: Metric): string {
  return unit ? `${label} (${unit})` : label;
}
