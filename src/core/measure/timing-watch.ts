import type { Cycle } from '../control/schedule.ts';
import type { CommandListener } from '../delivery/command-log.ts';
import { Command, Fate, FATES, latencyOf, type Latency } from '../link/record.ts';
import type { Scenario } from '../scenario/schema.ts';
import { CycleRateWatch } from '../clock/cycle-rate-watch.ts';
import type { HostFrame } from '../clock/frames.ts';
import { STREAMED_SUBSYSTEMS } from '../vehicle/command.ts';
import type { EventLog } from '../kernel/event-log.ts';
import { Histogram } from './histogram.ts';
import { Periods } from './periods.ts';
import { SilenceWatch, type Freshness } from './silence-watch.ts';
import { plural } from '../wording.ts';

const LOW_WATER_WINDOW_S = 0.1;

/** How the latest step went. The timing channels are read from this. */
class StepTiming {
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
  /** Of the last command that applied. */
  latencyS = 0;
}

class Totals {
  readonly fates = new Int32Array(FATES.length);
  readonly latency = { total: new Histogram(), link: new Histogram(), frame: new Histogram(), queue: new Histogram() };
  maxAgeSteps = 0;
  worstStep = 0;
  maxQueueDepth = 0;
  /** After the first second. -1 before. */
  lowWater = -1;
  repeatedTicks = 0;
  executedCycles = 0;
  skippedCycles = 0;
  discardedSteps = 0;
}

/** Counts what happens to commands. Nothing here feeds back into the run. */
export class TimingWatch implements CommandListener {
  readonly silences: SilenceWatch;
  readonly periods = new Periods();
  readonly step = new StepTiming();
  readonly totals = new Totals();
  /** When each subsystem's command in force arrived. */
  readonly arrivedS = new Float64Array(STREAMED_SUBSYSTEMS.length).fill(Infinity);
  readonly state: object;
  /** Told of each record as it is completed. */
  onRetired: ((rows: Float64Array, at: number) => void) | null = null;

  private readonly rate = { watch: new CycleRateWatch(), dueS: 0 };
  private readonly depths: Int32Array;
  private readonly latency: Latency = { linkS: 0, frameS: 0, queueS: 0 };
  private readonly events: EventLog;
  private readonly frame: HostFrame;
  private readonly stepHz: number;
  private rateHz = 0;

  constructor(scenario: Scenario, events: EventLog, frame: HostFrame) {
    this.events = events;
    this.frame = frame;
    this.stepHz = scenario.host.stepHz;
    this.depths = new Int32Array(Math.round(LOW_WATER_WINDOW_S * this.stepHz)).fill(0x7fffffff);
    this.silences = new SilenceWatch(events, frame, this.periods);
    const { step, totals, arrivedS, rate, depths } = this;
    this.state = { step, totals, arrivedS, rate, depths, periods: this.periods.state, silences: this.silences.state };
  }

  configure(scenario: Scenario, timeoutSteps: number): void {
    this.rateHz = scenario.controller.rateHz;
    this.periods.configure(scenario);
    this.silences.configure(scenario, timeoutSteps);
  }

  beginStep(): void {
    const { step } = this;
    step.skippedCommands = step.skippedCycles = step.discardedSteps = 0;
  }

  cycled({ skipped, timeS }: Readonly<Cycle>, aborts: boolean): void {
    const { totals, rate, events } = this;
    const step = this.frame.firstStep + 1;
    this.step.skippedCycles += skipped;
    totals.skippedCycles += skipped;
    totals.executedCycles++;
    if (aborts) events.add('abort', step, `Strict mode aborted the move after ${plural(skipped, 'skipped cycle')}`);
    if (timeS < rate.dueS) return;

    rate.dueS = Math.floor(timeS) + 1;
    const notice = rate.watch.read(totals.executedCycles, totals.skippedCycles, this.rateHz);
    if (notice === null) return;
    const achieved = `${notice.achievedHz.toFixed(0)} Hz of its ${this.rateHz}`;
    events.add('slow-loop', step, `The controller ${notice.slow ? 'manages only' : 'is back to'} ${achieved}`);
  }

  settled(rows: Float64Array, at: number): void {
    const fate = rows[at + Command.fate] | 0;
    this.totals.fates[fate]++;
    if (fate === Fate.superseded || fate === Fate.trimmed) this.step.skippedCommands++;
    if (fate !== Fate.applied) return;

    const { latency, arrivedS } = this;
    const histograms = this.totals.latency;
    latencyOf(rows, at, this.stepHz, latency);
    this.step.latencyS = latency.linkS + latency.frameS + latency.queueS;
    histograms.total.add(Math.round(1e6 * this.step.latencyS));
    histograms.link.add(Math.round(1e6 * latency.linkS));
    histograms.frame.add(Math.round(1e6 * latency.frameS));
    histograms.queue.add(Math.round(1e6 * latency.queueS));
    for (let i = 0; i < arrivedS.length; i++) {
      if (rows[at + Command.streams] & (1 << i)) arrivedS[i] = rows[at + Command.arrivedS];
    }
  }

  retired(rows: Float64Array, at: number): void {
    this.silences.retired(rows, at);
    this.onRetired?.(rows, at);
  }

  /** Works out the step's age, low water and repeat from the queue's depth and the subsystems' freshness. */
  measure(subsystems: readonly Freshness[], number: number): void {
    const { step, depths, stepHz } = this;
    let lowWater = (depths[number % depths.length] = step.queueDepth);
    for (let i = 0; i < depths.length && lowWater > 0; i++) lowWater = Math.min(lowWater, depths[i]);
    step.lowWater = lowWater;

    step.ageSteps = step.repeatedTicks = 0;
    step.timedOut = step.fresh = false;
    for (let i = 0; i < subsystems.length; i++) {
      const { commanded, ageSteps, timedOut } = subsystems[i];
      if (!commanded) continue;
      step.ageSteps = Math.max(step.ageSteps, ageSteps);
      step.timedOut ||= timedOut;
      step.fresh ||= ageSteps === 1;
      const periodSteps = this.periods.periodS[i] * stepHz;
      if (ageSteps > 1 && ageSteps - 1 >= periodSteps - 1e-6) step.repeatedTicks = 1;
    }
  }

  /** Adds the step to the totals and the events. */
  endStep(number: number): void {
    const { step, totals, events } = this;
    totals.maxQueueDepth = Math.max(totals.maxQueueDepth, step.queueDepth);
    if (number > this.stepHz && (totals.lowWater < 0 || step.lowWater < totals.lowWater))
      totals.lowWater = step.lowWater;
    if (step.ageSteps > totals.maxAgeSteps) {
      totals.maxAgeSteps = step.ageSteps;
      totals.worstStep = number;
    }
    totals.repeatedTicks += step.repeatedTicks;
    totals.discardedSteps += step.discardedSteps;
    if (step.discardedSteps > 0) events.note('discard', number, step.discardedSteps);
    if (step.skippedCycles > 0) events.note('skipped-cycle', number, step.skippedCycles);
    if (step.skippedCommands > 0) events.note('skip', number, step.skippedCommands);
    if (step.repeatedTicks > 0) events.note('repeat', number, 1);
  }
}
