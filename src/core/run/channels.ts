/** The one table of channels. Row N of a run holds their values after N steps. */
import type { Channel } from '../kernel/channel.ts';
import { sampleVehicle, VEHICLE_CHANNELS } from '../vehicle/channels.ts';
import { FARM_CHANNELS, sampleFarm } from '../world/channels.ts';
import type { Simulation } from './simulation.ts';

const NO_YES = ['no', 'yes'];

// prettier-ignore
const TIMING_CHANNELS: readonly Channel[] = [
  { key: 'timing.queueDepth', unit: '', aggregate: 'level', meaning: 'Commands waiting just before the step took.' },
  { key: 'timing.lowWater', unit: '', aggregate: 'level', meaning: 'The least queue depth in the last 0.1 s, or under buffered delivery since the last reply.' },
  { key: 'timing.repeatedTicks', unit: '', aggregate: 'count', meaning: '1 for a step that reused a command when a new one was due.' },
  { key: 'timing.skippedCommands', unit: '', aggregate: 'count', meaning: 'Commands that arrived and never ran: trimmed, displaced or superseded.' },
  { key: 'timing.skippedCycles', unit: '', aggregate: 'count', meaning: "Deadlines that the controller's own loop missed." },
  { key: 'timing.discardedSteps', unit: '', aggregate: 'count', meaning: "Steps dropped by the catch-up cap, shown at the frame's first step." },
  { key: 'timing.commandAgeS', unit: 's', aggregate: 'level', meaning: 'Solver time since the subsystem that has waited longest had a fresh command, with this step.' },
  { key: 'timing.timeoutS', unit: 's', aggregate: 'level', meaning: 'The command age at which drive-by-wire times out.' },
  { key: 'timing.timeoutMarginS', unit: 's', aggregate: 'level', meaning: 'The timeout less the command age. A near miss is a dip that stops above zero.' },
  { key: 'timing.timedOut', unit: '', aggregate: 'state', states: NO_YES, meaning: 'A subsystem that has been commanded is timed out.' },
  { key: 'timing.fresh', unit: '', aggregate: 'state', states: NO_YES, meaning: 'A fresh command applied in this step.' },
  { key: 'timing.wallSilenceS', unit: 's', aggregate: 'level', wallClock: true, meaning: 'Wall time since the oldest command in force arrived.' },
  { key: 'timing.latencyS', unit: 's', aggregate: 'level', wallClock: true, meaning: 'From sent to applied, for the last command that applied.' },
  { key: 'pacing.scale', unit: '', aggregate: 'level', meaning: "Under buffered delivery, what the sender multiplies its clock's time by." },
  { key: 'pacing.depth', unit: '', aggregate: 'level', meaning: 'The low water as the sender has smoothed it.' },
  { key: 'pacing.target', unit: '', aggregate: 'level', meaning: 'The low water that the sender steers for.' },
  { key: 'host.frame', unit: '', aggregate: 'state', wallClock: true, meaning: 'The frame that ran this step, counting from 1.' },
  { key: 'host.wallS', unit: 's', aggregate: 'total', wallClock: true, meaning: "The step's end on the wall clock, with each frame's steps spread evenly over it." },
  { key: 'controller.pathErrorM', unit: 'm', aggregate: 'level', meaning: "The distance of base_footprint from a path controller's route." },
];

export const CHANNELS: readonly Channel[] = [...TIMING_CHANNELS, ...VEHICLE_CHANNELS, ...FARM_CHANNELS];

const INDEX = new Map(CHANNELS.map(({ key }, index) => [key, index]));

/** The position of a channel in a row, or -1. */
export function channelIndex(key: string): number {
  return INDEX.get(key) ?? -1;
}

export function sampleChannels(sim: Simulation, row: Float64Array): void {
  sampleTiming(sim, row);
  sampleVehicle(sim.polaris, row, TIMING_CHANNELS.length);
  sampleFarm(sim.farm, row, TIMING_CHANNELS.length + VEHICLE_CHANNELS.length);
}

function sampleTiming({ path, tracking, stepHz, timeoutSteps }: Simulation, row: Float64Array): void {
  const { step, arrivedS } = path.watch;
  const { frame } = path.frames;
  const { sender } = path.buffered;
  const paced = path.holding === path.buffered;
  const wallS = frame.timeS - ((frame.timeS - frame.startS) * frame.stepsLeft) / Math.max(1, frame.steps);
  let silenceS = 0;
  for (let i = 0; i < arrivedS.length; i++) silenceS = Math.max(silenceS, wallS - arrivedS[i]);

  let at = 0;
  row[at++] = step.queueDepth;
  row[at++] = step.lowWater;
  row[at++] = step.repeatedTicks;
  row[at++] = step.skippedCommands;
  row[at++] = step.skippedCycles;
  row[at++] = step.discardedSteps;
  row[at++] = step.ageSteps / stepHz;
  row[at++] = timeoutSteps / stepHz;
  row[at++] = (timeoutSteps - step.ageSteps) / stepHz;
  row[at++] = step.timedOut ? 1 : 0;
  row[at++] = step.fresh ? 1 : 0;
  row[at++] = silenceS;
  row[at++] = step.latencyS;
  row[at++] = paced ? sender.scale : 1;
  row[at++] = paced ? sender.state.pacing.depth() : 0;
  row[at++] = paced ? sender.state.pacing.target() : 0;
  row[at++] = frame.count;
  row[at++] = wallS;
  row[at] = tracking.route.errorM;
}
