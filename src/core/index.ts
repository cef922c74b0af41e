/** `furrow/core`: the simulation as a library. It reads no clock and no file, and needs neither Node nor a browser. */

export { InputError, type Problem } from './errors.ts';

// The timing mechanisms, each usable by itself.
export { NetCommandBuffer, type Acceptance, type InputCommand } from './delivery/command-buffer.ts';
export { APPLY_AT_NEXT_STEP, CommandClock } from './delivery/command-clock.ts';
export { CyclicTimer, type CycleClock } from './clock/cyclic-timer.ts';
export { CycleContext, GameLoop, type CyclicTask, type LoopHealth } from './clock/game-loop.ts';
export { NetPacing } from './delivery/pacing.ts';
export { firstCommandToSend, NET_COMMAND_REDUNDANCY } from './delivery/redundancy.ts';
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
} from './vehicle/command.ts';
export { loadPolarisParameters, PARAMETERS, type Parameter, type PolarisParameters } from './vehicle/parameters.ts';
export { Polaris } from './vehicle/polaris.ts';
export { PolarisStepInfo } from './vehicle/step-info.ts';
export { FarmState } from './world/farm-state.ts';
export { createWorld, SurfaceSample } from './world/world.ts';
export type { Conditions, ElevationGrid, World, WorldOptions } from './world/world.ts';

// A whole run.
export type { Channel } from './kernel/channel.ts';
export { amendScenario, parseScenario } from './scenario/parse.ts';
export type { Scenario } from './scenario/schema.ts';
export type { Snapshot } from './run/batch.ts';
export { channelIndex, CHANNELS } from './run/channels.ts';
export type { RunEvent } from './kernel/events.ts';
export { MODEL_VERSION, setupOf, type RunInput, type RunSetup } from './run/setup.ts';
export { Simulation } from './run/simulation.ts';
export type { Summary } from './measure/summary.ts';
