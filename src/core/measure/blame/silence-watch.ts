import type { CommandLog } from '../../delivery/command-log.ts';
import { Fate } from '../../kernel/fates.ts';
import type { CommandRecord } from '../../link/record.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { deliveryOf } from '../../scenario/traits.ts';
import type { RunEvent } from '../../kernel/events.ts';
import { latestStep, type HostFrame } from '../../clock/frames.ts';
import { STREAMED_SUBSYSTEMS } from '../../vehicle/command.ts';
import type { EventLog } from '../../kernel/event-log.ts';
import type { Evidence } from './evidence.ts';
import { explainHiddenSilence } from './explain.ts';
import type { Inquiry } from './inquiry.ts';
import type { Periods } from '../periods.ts';
import { CommandGap } from './gap.ts';
import { duration } from '../../wording.ts';

/** What the drive-by-wire system knows of one subsystem's commands. */
export interface Freshness {
  readonly commanded: boolean;
  /** 1 in a step with a fresh command. */
  readonly ageSteps: number;
  readonly timedOut: boolean;
}

class Lane {
  /** Its commands since the last that applied, and since the last that arrived in order. */
  readonly gap = new CommandGap();
  readonly heard = new CommandGap();
  silent = false;
  /** The timeout that it is or was last part of, and the step at which that began. */
  event = -1;
  eventStep = 0;
  /** It was the first of that timeout's subsystems to trip, so its commands tell the story. */
  leads = false;
  /** The latest step at which it was timed out. */
  timedOutStep = -1;
  /** The length of the frame in which its last command applied. */
  frameS = 0;
  /** What was known when its timeout was last told of. */
  readonly told = { gap: new CommandGap(), step: 0, nowS: 0, frameS: 0, periodS: 0, trimStep: 0 };
}

/** Finds timeouts and hidden silences, and gathers the evidence on them. */
export class SilenceWatch {
  readonly state = {
    lanes: STREAMED_SUBSYSTEMS.map(() => new Lane()),
    timeouts: 0,
    /** The latest step at which a command was trimmed, or 0. */
    trimStep: 0,
    /** The wall time at which the latest frame that discarded time, and the latest hidden silence, ended. */
    discardEndS: -1,
    hiddenEndS: -1,
    hiddenEvent: -1,
  };
  private readonly events: EventLog;
  private readonly frame: HostFrame;
  private readonly periods: Periods;
  private readonly inquiry: Inquiry;
  private scenario!: Scenario;
  private timeoutSteps = 0;

  constructor(events: EventLog, frame: HostFrame, periods: Periods, inquiry: Inquiry) {
    this.inquiry = inquiry;
    this.periods = periods;
    this.events = events;
    this.frame = frame;
  }

  configure(scenario: Scenario, timeoutSteps: number): void {
    this.scenario = scenario;
    this.timeoutSteps = timeoutSteps;
  }

  /** Follows a command whose record is complete. */
  retired(command: CommandRecord): void {
    const { lanes } = this.state;
    if (command.fate === Fate.trimmed) this.state.trimStep = command.step | 0;
    const streams = command.fate === Fate.duplicate ? 0 : command.streams;
    for (let i = 0; i < lanes.length; i++) {
      if ((streams & (1 << i)) === 0) continue;
      const { gap, heard } = lanes[i];
      gap.add(command);
      heard.addUnapplied(command);
      if (heard.nextArrivedS === Infinity) continue;
      if (this.isHiddenSilence(lanes[i])) this.reportHiddenSilence(i, command.step | 0);
      heard.restartFrom(command);
    }
  }

  /** Call it after the step, and before that step's commands retire. */
  watch(subsystems: readonly Freshness[], step: number, commands: CommandLog): void {
    const { state, frame } = this;
    if (frame.discardedSteps > 0) state.discardEndS = frame.timeS;
    for (let i = 0; i < subsystems.length; i++) {
      const lane = state.lanes[i];
      const { commanded, timedOut, ageSteps } = subsystems[i];
      const silent = commanded && timedOut;
      if (silent && !lane.silent) this.trip(i, step, step - ageSteps + 1, commands);
      else if (!silent && lane.silent && lane.leads) this.account(i, step, commands);
      else if (silent && lane.leads && (step - lane.eventStep) % this.scenario.host.stepHz === 0) {
        this.account(i, null, commands);
      }
      if (silent) this.extend(lane, step);
      if (ageSteps === 1) lane.frameS = frame.timeS - frame.startS;
      lane.silent = silent;
    }
  }

  /** Subsystems that were already silent when a timeout began belong to it. */
  private trip(index: number, step: number, freshStep: number, commands: CommandLog): void {
    const { lanes } = this.state;
    const lane = lanes[index];
    const other = lanes.find(({ silent, eventStep }) => silent && freshStep <= eventStep);
    lane.leads = other === undefined;
    lane.eventStep = other?.eventStep ?? step;
    lane.event = other?.event ?? this.events.add('timeout', step, '', { subsystems: [] });
    if (lane.leads) this.state.timeouts++;

    const event = this.events.revise(lane.event);
    if (event) event.subsystems = [...new Set([...event.subsystems!, STREAMED_SUBSYSTEMS[index]])];
    const leader = lane.leads
      ? index
      : lanes.findIndex((each) => each.silent && each.leads && each.event === lane.event);
    if (leader >= 0) this.account(leader, null, commands);
  }

  private extend(lane: Lane, step: number): void {
    lane.timedOutStep = step;
    const event = this.events.revise(lane.event);
    if (event) event.endStep = step;
  }

  /** Gathers the evidence on a timeout: when it trips, every second after, and with the whole story when it ends. */
  private account(index: number, freshStep: number | null, { records }: CommandLog): void {
    const lane = this.state.lanes[index];
    const event = this.events.revise(lane.event);
    if (event === undefined) return;

    const gap = Object.assign(new CommandGap(), lane.gap);
    for (const command of records.items()) {
      const { fate } = command;
      if ((command.streams & (1 << index)) === 0 || fate === Fate.duplicate) continue;
      const afterTrip = command.step > lane.eventStep;
      if (afterTrip) gap.addUnapplied(command);
      else gap.add(command);
      if (afterTrip && fate === Fate.applied) break;
    }
    const evidence = this.evidence(index, gap, event, freshStep);
    const { nowS, frameS, periodS, trimStep } = evidence;
    Object.assign(lane.told.gap, gap);
    Object.assign(lane.told, { step: latestStep(this.frame), nowS, frameS, periodS, trimStep });
    this.inquiry.hear(lane.event, this.state.timeouts, evidence);
  }

  /** A snapshot has no open cases, so those of the silences that go on are opened again. */
  restored(): void {
    const { inquiry } = this;
    inquiry.forget();
    this.state.lanes.forEach(({ silent, leads, event: index, told: { gap, step, ...told } }, lane) => {
      const event = silent && leads ? this.events.revise(index) : undefined;
      if (event === undefined) return;
      const evidence = this.evidence(lane, Object.assign(new CommandGap(), gap), event, null);
      inquiry.hear(index, this.state.timeouts, { ...evidence, ...told, scenario: inquiry.scenarioOf(step) });
    });
  }

  private isHiddenSilence({ heard, timedOutStep }: Lane): boolean {
    const { host } = this.scenario;
    const long = (heard.nextArrivedS - heard.arrivedS) * host.stepHz > this.timeoutSteps - 1e-6;
    const squeezed = this.state.discardEndS > heard.arrivedS || host.timeScale < 1;
    return long && squeezed && heard.sequence > 0 && timedOutStep < heard.step && !deliveryOf(this.scenario).lockstep;
  }

  private reportHiddenSilence(index: number, step: number): void {
    const { state, events } = this;
    const gap = state.lanes[index].heard;
    const silenceS = gap.nextArrivedS - gap.arrivedS;
    if (gap.arrivedS >= state.hiddenEndS) {
      state.hiddenEvent = events.add('hidden-silence', step, `Hidden silence of ${duration(silenceS)}`, {
        subsystems: [],
        silenceS,
      });
      state.hiddenEndS = gap.nextArrivedS;
    }
    const event = events.revise(state.hiddenEvent);
    if (event === undefined) return;
    event.subsystems = [...new Set([...event.subsystems!, STREAMED_SUBSYSTEMS[index]])];
    event.why ??= explainHiddenSilence(this.evidence(index, gap, event, step));
  }

  private evidence(
    index: number,
    gap: CommandGap,
    { step, subsystems = [] }: RunEvent,
    freshStep: number | null,
  ): Evidence {
    const { scenario, timeoutSteps } = this;
    const { frameS } = this.state.lanes[index];
    const periodS = this.periods.periodS[index] < Infinity ? this.periods.periodS[index] : 0;
    return {
      scenario,
      gap,
      subsystems,
      lane: index,
      timeoutSteps,
      step,
      freshStep,
      nowS: this.frame.timeS,
      frameS,
      periodS,
      trimStep: this.state.trimStep,
    };
  }
}
