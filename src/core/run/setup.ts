/** What a run is a pure function of: its setup, its inputs and, if commands came from outside, its tape. */
import { isKnownModel, MODEL_VERSION } from '../kernel/model.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Survey } from '../scenario/survey.ts';
import type { DriverInput } from '../vehicle/command.ts';
import { DEFAULT_PARAMETER_VALUES } from '../vehicle/parameters.ts';
import type { ElevationGrid } from '../world/world.ts';

export { isKnownModel, MODEL_VERSION };

/** Which version of a program ran. */
export interface Code {
  /** Of its command and its files. */
  readonly digest: string;
  /** Relative to its folder. */
  readonly files: readonly string[];
  /** The git commit, with a + if those files differ from it. */
  readonly commit: string | null;
}

/** A scenario together with the contents of the files it names, so that the run outlives them. */
export interface RunSetup {
  readonly scenario: Scenario;
  /** The newest without it. */
  readonly modelVersion?: number;
  /** Every vehicle parameter as the file gave it, before overrides. */
  readonly parameters: Readonly<Record<string, number>>;
  /** Where that file lay, so that a baseline can be run again with its present contents. No result depends on it. */
  readonly vehiclePath?: string;
  /** The text of the layout file that `charts` names. No result depends on it. */
  readonly chartsText?: string;
  readonly terrain: ElevationGrid | null;
  /** What its boundary, route and soil files held. */
  readonly survey?: Survey | undefined;
  /** `link.trace`: the times, in ms, at which 1500 bytes may cross. */
  readonly trace: Float64Array | null;
  /** The send times, in s from the first, that a log lends to a built-in controller. */
  readonly cadence: Float64Array | null;
  /** For a program: the code that the run began with. */
  readonly code?: Code;
  /** Where it is run. Only a scenario file on this computer gives one, and without one nothing is ever run. */
  readonly programFolder?: string;
}

/** The setup of a scenario that names no files. */
export function setupOf(scenario: Scenario): RunSetup {
  return {
    scenario,
    modelVersion: MODEL_VERSION,
    parameters: DEFAULT_PARAMETER_VALUES,
    terrain: null,
    trace: null,
    cadence: null,
  };
}

/** The version that a run of this setup is simulated by. */
export function modelVersionOf({ modelVersion = MODEL_VERSION }: RunSetup): number {
  return isKnownModel(modelVersion) ? modelVersion : MODEL_VERSION;
}

export const FAULTS = ['host-stall', 'controller-stall', 'outage'] as const;
export type Fault = (typeof FAULTS)[number];

/**
 * Something done to a run from outside, once `step` steps were complete.
 *
 * An `amend` puts another scenario in force, as a branch does. With `taped`, a built-in controller's commands come
 * from the tape for as long as it lasts ("same arrivals"). With `lastStep` the run ends there at the latest, as a
 * live run's recording did. A `fault` adds a stall or an outage to whatever is in force.
 * From a `code` on, another version of the program answered.
 */
export type RunInput =
  | { kind: 'amend'; step: number; scenario: Scenario; taped: boolean; label: string; lastStep?: number }
  | { kind: 'fault'; step: number; fault: Fault; atS: number; ms: number }
  | { kind: 'driver'; step: number; driver: DriverInput }
  | { kind: 'code'; step: number; code: Code }
  | { kind: 'sleep'; step: number; seconds: number };
