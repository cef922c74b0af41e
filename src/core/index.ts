/** `furrow/core`: the simulation as a library. It reads no clock and no file, and needs neither Node nor a browser. */

export { InputError, type Problem } from './errors.ts';

export { NetCommandBuffer, type Acceptance, type InputCommand } from './timing/command-buffer.ts';
export { APPLY_AT_NEXT_STEP, CommandClock } from './timing/command-clock.ts';
export { CycleRateWatch, type RateNotice } from './timing/cycle-rate-watch.ts';
export { CyclicTimer, type CycleClock } from './timing/cyclic-timer.ts';
export { CycleContext, GameLoop, type CyclicTask, type LoopHealth } from './timing/game-loop.ts';
export { NET_QUEUE_DEPTH_MAX, NetPacing } from './timing/pacing.ts';
export {
  firstCommandToSend,
  NET_COMMAND_MEMORY,
  NET_COMMAND_REDUNDANCY,
  NET_MAX_PACKET_COMMANDS,
  nextPacket,
} from './timing/redundancy.ts';
export { Runner, RunnerStateError } from './timing/runner.ts';
export type {
  RunnerState,
  Scene,
  SimulationConfig,
  StepInfo,
  UpdateCallback,
  UpdateInfo,
  UpdateStatistics,
} from './timing/runner.ts';
export { COMMAND_DUE_TOLERANCE_S, TimedCommands } from './timing/timed-commands.ts';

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
export { DEFAULT_PARAMETER_VALUES, loadPolarisParameters, PARAMETERS } from './vehicle/parameters.ts';
export type { PolarisParameters } from './vehicle/parameters.ts';
export { Polaris, PolarisStepInfo } from './vehicle/polaris.ts';
export { FarmState } from './world/farm-state.ts';
export { createWorld, SurfaceSample, World, type Conditions, type ElevationGrid } from './world/world.ts';

export type { Channel } from './channel.ts';
export { amendScenario, parseScenario } from './scenario/parse.ts';
export type { Scenario } from './scenario/schema.ts';
export type { Snapshot } from './simulation/batch.ts';
export { channelIndex, CHANNELS } from './simulation/channels.ts';
export type { RunEvent } from './simulation/events.ts';
export { MODEL_VERSION, setupOf, type RunSetup } from './simulation/setup.ts';
export { Simulation } from './simulation/simulation.ts';
export type { Summary } from './simulation/summary.ts';
