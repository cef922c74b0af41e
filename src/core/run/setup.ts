/** What a run is a pure function of: its setup, its inputs and, if commands came from outside, its tape. */
import type { Scenario } from '../scenario/schema.ts';
import type { DriverInput } from '../vehicle/command.ts';
import { DEFAULT_PARAMETER_VALUES } from '../vehicle/parameters.ts';
import type { ElevationGrid } from '../world/world.ts';

/**
 * Rises with each correction that alters a result. A run keeps the version that it was made with, and replays by it.
 * A change to what parts keep in their state needs no new version, since keyframes are only a cache.
 */
export const MODEL_VERSION = 1;

/** A scenario together with the contents of the files it names, so that the run outlives them. */
export interface RunSetup {
  readonly scenario: Scenario;
  /** The newest without it. */
  readonly modelVersion?: number;
  /** Every vehicle parameter as the file gave it, before overrides. */
  readonly parameters: Readonly<Record<string, number>>;
  /** Where that file lay, so that a baseline can be run again with its present contents. No result depends on it. */
  readonly vehiclePath?: string;
  readonly terrain: ElevationGrid | null;
  /** `link.trace`: the times, in ms, at which 1500 bytes may cross. */
  readonly trace: Float64Array | null;
  /** The send times, in s from the first, that a log lends to a built-in controller. */
  readonly cadence: Float64Array | null;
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

/** Whether this build can simulate as that version of the model did. */
export function isKnownModel(version: number): boolean {
  return Number.isInteger(version) && version >= 1 && version <= MODEL_VERSION;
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
 * from the tape for as long as it lasts ("same arrivals"). A `fault` adds a stall or an outage to whatever is in force.
 */
export type RunInput =
  | { kind: 'amend'; step: number; scenario: Scenario; taped: boolean; label: string }
  | { kind: 'fault'; step: number; fault: Fault; atS: number; ms: number }
  | { kind: 'driver'; step: number; driver: DriverInput }
  | { kind: 'sleep'; step: number; seconds: number };
