import { FATES } from '../kernel/fates.ts';

const PERCENTILES = ['p50Ms', 'p95Ms', 'p99Ms', 'maxMs'];
const under = (prefix: string, names: readonly string[]): string[] => names.map((name) => `${prefix}.${name}`);

/** The figures that `expect` may bound. A list counts as its length. */
export const SUMMARY_FIELDS: readonly string[] = [
  ...['steps', 'timeS'],
  ...under('timing', ['sent', 'timeoutCount', 'timeouts', 'hiddenSilences', 'maxCommandAgeS', 'maxQueueDepth']),
  ...under('timing', ['lowWater', 'repeatedTicks', 'skippedCommands', 'skippedCycles', 'discardedS']),
  ...under('timing.fates', FATES),
  ...['total', 'link', 'frame', 'queue'].flatMap((part) => under(`timing.latency.${part}`, PERCENTILES)),
  ...under('vehicle', ['distanceM', 'speedMps', 'maxSpeedMps', 'xM', 'yM', 'yawRad']),
  ...under('path', ['rmsErrorM', 'maxErrorM']),
  ...under('farm', ['crushedM2', 'maxRutM']),
  ...under('energy', ['fuelJ', 'slipJ', 'lateralJ', 'soilJ', 'groundJ', 'residualJ']),
];
