import type { FateName } from '../kernel/fates.ts';
import type { Ending } from '../kernel/endings.ts';
import type { Reducer } from '../scenario/measures.ts';
import type { Delivery } from '../scenario/schema.ts';
import type { ControllerKind } from '../scenario/traits.ts';
import type { Cause, LogCause } from '../kernel/events.ts';
import type { RouteSummary } from './tracking.ts';

export type RunStatus = 'running' | 'finished' | 'interrupted' | 'faulted';

export type { Ending };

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
  cause: Cause | LogCause;
  subsystems: string[];
  /** Every stage that a timeout was shown to need, with `cause` first. Absent where no trial could be made. */
  needed?: readonly Cause[];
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
  /** The command age at which drive-by-wire times out. */
  timeoutS?: number;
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
  /** Null if it was not measured. `missing` then says why. */
  value: number | null;
  /** Set where it is known only to lie between this and `value`. All of that must be within the bounds. */
  least?: number;
  min?: number;
  max?: number;
  passed: boolean;
  /** Where the figure came nearest to the bound, or went farthest past it. */
  step?: number;
  missing?: string;
}

/** From when the controller, or the driver, asked to stop until the vehicle stood. */
export interface Stop {
  /** Along the path. */
  distanceM: number;
  timeS: number;
  peakDecelerationMps2: number;
  entrySpeedMps: number;
  /** When it was asked for. */
  step: number;
  /** The same, of the stop that had the peak deceleration. */
  hardestStep?: number;
  /** Set where the controller drove on before the vehicle stood. The distance and time are those until then. */
  calledOff?: true;
}

/** How one of a scenario's own measures came about. */
export interface MeasureDetail {
  by: Reducer;
  unit: string;
  samples: number;
  /** Where to look if the figure is too low, and if it is too high. */
  lowStep: number;
  highStep: number;
  /** Set for a percentile of more samples than are kept. It lies between this and the figure, which is up to 0.4% more. */
  least?: number;
  /** Why it is null. */
  missing?: string;
}

export interface ProgramSummary {
  cycles: number;
  /** Of the code that answered last. Null for one that was given as an object. */
  digest: string | null;
  commit: string | null;
  /** That its code changed on the way, or that it is not deterministic. */
  notes: string[];
}

/** Drive-by-wire dropped out. */
export interface Disengagement {
  readonly timeS: number;
  /** ds_dbw's name for the reason, such as SteerRptOverride, or Unknown. */
  readonly reason: string;
  readonly explanation: string;
}

/** A run in figures. The store adds the `id`. One that release 0.1.0 saved lacks what is optional here. */
export interface Summary {
  name: string;
  /** Set for a measured run, which has no simulation behind it. Each figure that its log does not show is NaN. */
  source?: 'log';
  /** The first thousand. A simulated run that had none leaves it out. */
  disengagements?: Disengagement[];
  status: RunStatus;
  ending: Ending | null;
  /** Set where it was `stopped` by its controller, to begin again, and not by hand. */
  reset?: true;
  /** The step at which the vehicle lost its controller, if that lasted to the end. */
  lostStep?: number;
  /** Absent where a live controller went away. */
  lostBy?: 'disengagement' | 'silence';
  /** Set where drive-by-wire was not enabled at any step, so that no command acted. */
  neverEnabled?: true;
  /** For a faulted run: the field that is not finite and the step, or why its program failed. */
  error?: string;
  steps: number;
  stepHz: number;
  timeS: number;
  delivery: Delivery;
  controller?: ControllerKind;
  modelVersion: number;
  stateHash: string;
  /** Two hashes can be compared only where this is the same. Release 0.1.0 has none, nor has a step half taken. */
  stateLayout?: string;
  timing: TimingSummary;
  /** Where the controller is a program. */
  program?: ProgramSummary;
  vehicle: { distanceM: number; speedMps: number; maxSpeedMps: number; xM: number; yM: number; yawRad: number };
  /** How far the vehicle strayed from the route, or else from a path controller's waypoints. Zero with neither. */
  path: { rmsErrorM: number; maxErrorM: number };
  /** Absent where there was neither a route nor a path controller. */
  route?: RouteSummary;
  farm: { crushedM2: number; maxRutM: number };
  energy: {
    fuelJ: number;
    slipJ: number;
    lateralJ: number;
    soilJ: number;
    groundJ: number;
    residualJ: number;
    /** Release 0.1.0 did not save it. */
    integratorJ?: number;
  };
  /** The groups above whose zeros mean only that nothing was measured. */
  unmeasured?: string[];
  /** Where each of the extremes above was reached, by key. */
  peakSteps?: Record<string, number>;
  /** The longest, if there were several. */
  stop?: Stop | null;
  /** One that was asked for and had not ended when the run did, or was called off in a run that made none. */
  unfinishedStop?: Stop;
  measures?: Record<string, number | null>;
  measureDetails?: Record<string, MeasureDetail>;
  checks: Check[];
  /** Null if it is not judged. See `verdictOf`. */
  passed?: boolean | null;
  /** Why it did not pass, a sentence each. */
  failures?: string[];
}
