import { CycleRateWatch } from '../clock/cycle-rate-watch.ts';
import type { Cycle, SourceListener } from '../control/outbox.ts';
import type { CommandListener } from '../delivery/command-log.ts';
import type { Transport } from '../delivery/transport.ts';
import type { EventLog } from '../kernel/event-log.ts';
import { Fate, FATES } from '../kernel/fates.ts';
import type { Part } from '../kernel/part.ts';
import { Edge } from '../link/message.ts';
import { latencyOf, type CommandRecord, type Latency } from '../link/record.ts';
import type { InForce } from '../scenario/amend.ts';
import { timeoutSteps } from '../vehicle/dbw/system.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import { plural } from '../wording.ts';
import { Histogram } from './histogram.ts';
import { Periods } from './periods.ts';
import { SilenceWatch, type Freshness } from './blame/silence-watch.ts';
import type { Diary } from './blame/diary.ts';
import { Inquiry, type HistoryBefore } from './blame/inquiry.ts';
import { StepTiming, TIMING_SIGNALS } from './step-timing.ts';

const LOW_WATER_WINDOW_S = 0.1;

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
  droppedInOutages = 0;
}

/** Counts what happens to commands. Nothing here feeds back into the run. */
export class TimingWatch implements Part<InForce>, CommandListener, SourceListener {
  readonly id = 'timing';
  readonly version = 1;
  readonly role = 'account';
  readonly signals = TIMING_SIGNALS;
  readonly silences: SilenceWatch;
  readonly inquiry: Inquiry;
  readonly totals = new Totals();
  readonly state: object;
  timeoutSteps = 0;

  private readonly periods = new Periods();
  readonly latest = new StepTiming();
  private readonly rate = { watch: new CycleRateWatch(), dueS: 0 };
  private readonly depths: Int32Array;
  private readonly latency: Latency = { linkS: 0, frameS: 0, queueS: 0 };
  private readonly events: EventLog;
  private readonly transport: Transport;
  private readonly polaris: Polaris;
  private readonly diary: Diary;
  private readonly stepHz: number;
  private rateHz = 0;

  constructor(
    stepHz: number,
    events: EventLog,
    transport: Transport,
    polaris: Polaris,
    diary: Diary,
    history: HistoryBefore,
  ) {
    this.diary = diary;
    this.inquiry = new Inquiry(events, transport.frames.frame, diary, history);
    this.stepHz = stepHz;
    this.events = events;
    this.transport = transport;
    this.polaris = polaris;
    this.depths = new Int32Array(Math.round(LOW_WATER_WINDOW_S * stepHz)).fill(0x7fffffff);
    this.silences = new SilenceWatch(events, transport.frames.frame, this.periods, this.inquiry);
    const { latest, totals, rate, depths } = this;
    this.state = { latest, totals, rate, depths, periods: this.periods.state, silences: this.silences.state };
  }

  configure({ scenario }: InForce): void {
    this.rateHz = scenario.controller.rateHz;
    this.timeoutSteps = timeoutSteps(this.polaris.parameters(), 1 / this.stepHz);
    this.periods.configure(scenario);
    this.silences.configure(scenario, this.timeoutSteps);
  }

  beforeStep(): void {
    const { latest } = this;
    latest.skippedCommands = latest.skippedCycles = latest.discardedSteps = 0;
  }

  read(): void {
    const { frames, link } = this.transport;
    const dropped = link.state.droppedInOutages - this.totals.droppedInOutages;
    if (dropped > 0) this.events.note('outage', frames.frame.firstStep + 1, dropped);
    this.totals.droppedInOutages += dropped;
    this.latest.discardedSteps += frames.frame.discardedSteps;
  }

  /** Takes stock once the drive-by-wire system has seen the inbox. */
  step(number: number): void {
    const { commands, policy } = this.transport;
    const { subsystems } = this.polaris.state.dbw;
    this.measure(subsystems, number);
    policy.gauge?.(this.latest);
    this.addUp(number);
    this.silences.watch(subsystems, number, commands);
    commands.retire();
  }

  sample(row: Float64Array, at: number): void {
    this.latest.sample(row, at, this.stepHz, this.timeoutSteps, this.transport.frames);
  }

  made(message: Float64Array): void {
    this.periods.add(message);
    this.diary.made(message);
  }

  restored(): void {
    this.silences.restored();
  }

  cycled(cycle: Readonly<Cycle>, aborts: boolean): void {
    this.diary.cycled(cycle);
    const { skipped, timeS } = cycle;
    const { totals, rate, events } = this;
    const step = this.transport.frames.frame.firstStep + 1;
    this.latest.skippedCycles += skipped;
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

  settled(command: CommandRecord): void {
    const { fate, streams } = command;
    this.totals.fates[fate]++;
    if (fate === Fate.superseded || fate === Fate.trimmed) this.latest.skippedCommands++;
    if (command.edges & (Edge.enable | Edge.disable)) this.followRequest(command);
    if (fate !== Fate.applied) return;

    const { latency } = this;
    const { arrivedS } = this.latest;
    const histograms = this.totals.latency;
    latencyOf(command, this.stepHz, latency);
    this.latest.latencyS = latency.linkS + latency.frameS + latency.queueS;
    histograms.total.add(Math.round(1e6 * this.latest.latencyS));
    histograms.link.add(Math.round(1e6 * latency.linkS));
    histograms.frame.add(Math.round(1e6 * latency.frameS));
    histograms.queue.add(Math.round(1e6 * latency.queueS));
    for (let i = 0; i < arrivedS.length; i++) {
      if (streams & (1 << i)) arrivedS[i] = command.arrivedS;
    }
  }

  retired(command: CommandRecord): void {
    this.silences.retired(command);
  }

  /** Enable and disable are sent once, so the loss of one decides the whole run. */
  private followRequest({ fate, edges, step }: CommandRecord): void {
    const enables = (edges & Edge.enable) !== 0;
    if ((fate !== Fate.lost && fate !== Fate.stale) || enables === this.polaris.state.dbw.enabled) return;
    const request = enables ? 'enable' : 'disable';
    const title = `The link lost a request to ${request} drive-by-wire. Send it until dbw_enabled follows.`;
    this.events.add('lost-request', step, title);
  }

  /** Works out the step's age, low water and repeat from the queue's depth and the subsystems' freshness. */
  private measure(subsystems: readonly Freshness[], number: number): void {
    const { latest: step, depths, stepHz } = this;
    step.queueDepth = this.transport.depthAtTake;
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
  private addUp(number: number): void {
    const { latest: step, totals, events } = this;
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
