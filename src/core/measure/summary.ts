import type { FateName } from '../kernel/fates.ts';
import type { Delivery, Scenario } from '../scenario/schema.ts';
import type { Cause } from '../kernel/events.ts';
import type { RouteSummary } from './tracking.ts';

export type RunStatus = 'running' | 'finished' | 'interrupted' | 'faulted';

/** Why a run takes no more steps. `stopped` is by the user, before its duration. */
export type Ending = 'duration' | 'stopped' | 'left-map' | 'rollover' | 'fault';

export interface Percentiles {
  p50Ms: number;
  p95Ms: number;
  p99Ms: number;
  maxMs: number;
}

/** A timeout or a hidden silence. */
export interface Silence {
  /** Solver time at the end of the step that tripped. */
  startS: number;
  durationS: number;
  step: number;
  cause: Cause;
  subsystems: string[];
  explanation: string;
  cure: string;
}

export interface TimingSummary {
  /** Commands put on the link, with the copies that it made. The fates add up to this. */
  sent: number;
  fates: Record<FateName, number>;
  timeoutCount: number;
  timeouts: Silence[];
  hiddenSilences: Silence[];
  maxCommandAgeS: number;
  /** The step at which the command age was greatest. */
  worstStep: number;
  maxQueueDepth: number;
  lowWater: number;
  repeatedTicks: number;
  skippedCommands: number;
  skippedCycles: number;
  discardedS: number;
  latency: { total: Percentiles; link: Percentiles; frame: Percentiles; queue: Percentiles };
}

/** One bound of the scenario's `expect`, checked. */
export interface Check {
  key: string;
  value: number;
  min?: number;
  max?: number;
  passed: boolean;
}

/** A run in figures. The store adds the `id`. */
export interface Summary {
  name: string;
  status: RunStatus;
  ending: Ending | null;
  /** For a faulted run: the field that is not finite, and the step. */
  error?: string;
  steps: number;
  stepHz: number;
  timeS: number;
  delivery: Delivery;
  modelVersion: number;
  stateHash: string;
  /** Two hashes can be compared only where this is the same. Release 0.1.0 has none. */
  stateLayout?: string;
  timing: TimingSummary;
  vehicle: { distanceM: number; speedMps: number; maxSpeedMps: number; xM: number; yM: number; yawRad: number };
  /** How far the vehicle strayed from the route, or else from a path controller's waypoints. Zero with neither. */
  path: { rmsErrorM: number; maxErrorM: number };
  /** Absent where there was neither a route nor a path controller. */
  route?: RouteSummary;
  farm: { crushedM2: number; maxRutM: number };
  energy: { fuelJ: number; slipJ: number; lateralJ: number; soilJ: number; groundJ: number; residualJ: number };
  checks: Check[];
}

export function checkExpectations(summary: Omit<Summary, 'checks'>, expect: Scenario['expect']): Check[] {
  return Object.entries(expect).map(([key, bounds]) => {
    const field = key.split('.').reduce((node: unknown, name) => (node as Record<string, unknown>)[name], summary);
    const value = Array.isArray(field) ? field.length : Number(field);
    return { key, value, ...bounds, passed: value >= (bounds.min ?? -Infinity) && value <= (bounds.max ?? Infinity) };
  });
}
