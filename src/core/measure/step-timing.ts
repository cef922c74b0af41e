import type { Frames } from '../clock/frames.ts';
import type { Channel } from '../kernel/channel.ts';
import { STREAMED_SUBSYSTEMS } from '../vehicle/command.ts';

const NO_YES = ['no', 'yes'];

// prettier-ignore
export const TIMING_SIGNALS: readonly Channel[] = [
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
];

/** How the latest step went. */
export class StepTiming {
  queueDepth = 0;
  lowWater = 0;
  repeatedTicks = 0;
  skippedCommands = 0;
  skippedCycles = 0;
  discardedSteps = 0;
  /** Of the subsystem that has waited longest. */
  ageSteps = 0;
  timedOut = false;
  fresh = false;
  /** When each subsystem's command in force arrived. */
  readonly arrivedS = new Float64Array(STREAMED_SUBSYSTEMS.length).fill(Infinity);
  /** Of the last command that applied. */
  latencyS = 0;

  /** Writes `TIMING_SIGNALS` into `row` from index `at`. */
  sample(row: Float64Array, at: number, stepHz: number, timeoutSteps: number, { stepEndS }: Frames): void {
    let silenceS = 0;
    for (let i = 0; i < this.arrivedS.length; i++) silenceS = Math.max(silenceS, stepEndS - this.arrivedS[i]);
    row[at++] = this.queueDepth;
    row[at++] = this.lowWater;
    row[at++] = this.repeatedTicks;
    row[at++] = this.skippedCommands;
    row[at++] = this.skippedCycles;
    row[at++] = this.discardedSteps;
    row[at++] = this.ageSteps / stepHz;
    row[at++] = timeoutSteps / stepHz;
    row[at++] = (timeoutSteps - this.ageSteps) / stepHz;
    row[at++] = this.timedOut ? 1 : 0;
    row[at++] = this.fresh ? 1 : 0;
    row[at++] = silenceS;
    row[at] = this.latencyS;
  }
}
