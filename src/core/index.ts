/** `furrow/core`: the simulation as a library. No result depends on a clock or a file, and it needs neither Node nor a browser. */

export { InputError, type Problem } from './errors.ts';

// The timing mechanisms, each usable by itself.
export { NetCommandBuffer, type Acceptance, type InputCommand } from './delivery/command-buffer.ts';
export { APPLY_AT_NEXT_STEP, CommandClock } from './delivery/command-clock.ts';
export { CyclicTimer, type CycleClock } from './clock/cyclic-timer.ts';
export { CycleContext, GameLoop, type CyclicTask, type LoopHealth } from './clock/game-loop.ts';
export { NetPacing } from './delivery/pacing.ts';
export { firstCommandToSend, NET_COMMAND_REDUNDANCY, type Numbered } from './delivery/redundancy.ts';
export { Runner, RunnerStateError } from './clock/runner.ts';
export type {
  RunnerState,
  Scene,
  SimulationConfig,
  StepInfo,
  UpdateCallback,
  UpdateInfo,
  UpdateStatistics,
} from './clock/runner.ts';
export { COMMAND_DUE_TOLERANCE_S, TimedCommands } from './delivery/timed-commands.ts';

// The Ranger, and what its step takes.
export type { Quaternion, Vec3 } from './math/vec3.ts';
export {
  BrakeCmdType,
  createDbwCommand,
  DriveMode,
  Gear,
  SteeringCmdType,
  ThrottleCmdType,
  UlcCmdType,
  type DbwCommand,
  type DriverInput,
  type PedalCommand,
  type SteeringCommand,
  type UlcCommand,
} from './vehicle/command.ts';
export type * from './vehicle/dbw-state.ts';
export { loadPolarisParameters, PARAMETERS, type Parameter, type ParameterValues } from './vehicle/parameters.ts';
export type * from './vehicle/parameters/types.ts';
export { Polaris, type Observation } from './vehicle/polaris.ts';
export type { UnderWay } from './vehicle/placement.ts';
export type { CvtState, Datum, EnergyLedger, EngineState, PolarisState, WheelState } from './vehicle/state.ts';
export { PolarisStepInfo } from './vehicle/step-info.ts';

// The ground.
export type { Pond } from './world/farm.ts';
export { FarmState, type Crushed, type FarmStamp, type FarmTotals, type LastStamp } from './world/farm-state.ts';
export type { GroundRay } from './world/ray.ts';
export type { Origin } from './world/earth.ts';
export type { Outline, Point, Ring, Span } from './world/outline.ts';
export type { Plot, PlotPlan, RowLine } from './world/plot.ts';
export type { Roughness } from './world/roughness.ts';
export type { TractorFile } from './world/tractor-file.ts';
export type { Ground, Soil, Surface, SurfaceTemplate, WaterDrag } from './world/soil.ts';
export type { Bounds, Crop, Field, SurfaceMap } from './world/surface-map.ts';
export type { Facet, Terrain } from './world/terrain.ts';
export { createWorld, SurfaceSample } from './world/world.ts';
export type { Conditions, ElevationGrid, RutReader, World, WorldOptions } from './world/world.ts';

// A controller of your own, as an object.
export type {
  Drawing,
  MapPoint,
  Params,
  Program,
  ProgramAnswer,
  ProgramCycle,
  ProgramStart,
  RoutePoint,
} from './control/program/protocol.ts';
export type { ProgramView } from './control/program/controller.ts';
export type { Told } from './control/program/dialogue.ts';
export type { RosMessage } from './ros/commands.ts';
export type { TopicMessage } from './sensing/report-feed.ts';

// A whole run.
export type { Channel } from './kernel/channel.ts';
export type { Cause, EventKind, Explanation, LogCause, Outcome, RunEvent } from './kernel/events.ts';
export type { FateName } from './kernel/fates.ts';
export type { Corrections } from './kernel/model.ts';
export type { Page } from './kernel/page.ts';
export type { Snapshot } from './kernel/snapshot.ts';
export type { Tape, Turn } from './kernel/tape.ts';
export type * from './measure/summary.ts';
export type { RouteSummary } from './measure/tracking.ts';
export type { Fix, ImuSample, Measurements } from './ros/measured.ts';
export { channelIndex, CHANNELS } from './run/channels.ts';
export type { Reading } from './run/inspect.ts';
export { MODEL_VERSION, setupOf, type Code, type Fault, type RunInput, type RunSetup } from './run/setup.ts';
export { Simulation, type SimulationOptions } from './run/simulation.ts';
export type { Reducer } from './scenario/measures.ts';
export type { ScriptedInput } from './scenario/nodes.ts';
export { amendScenario, parseScenario, type ParseOptions } from './scenario/parse.ts';
export type { Delivery, Scenario } from './scenario/schema.ts';
export type { Settings } from './scenario/settings.ts';
export type { Coordinates, Shape, Survey } from './scenario/survey.ts';
export type { ControllerKind } from './scenario/traits.ts';
