/** A run's timing with something changed. It has no vehicle, so a step costs a small part of a real one. */
import { HostLoop } from '../../clock/clocks.ts';
import { Outbox } from '../../control/outbox.ts';
import { Schedule } from '../../control/schedule.ts';
import type { CommandListener } from '../../delivery/command-log.ts';
import { Transport } from '../../delivery/transport.ts';
import { Fate } from '../../kernel/fates.ts';
import type { Tape } from '../../kernel/tape.ts';
import { loadTree } from '../../kernel/tree.ts';
import type { CommandRecord } from '../../link/record.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { withSettings, type Settings } from '../../scenario/settings.ts';
import { sourceOf } from '../../scenario/traits.ts';
import { STREAMED_SUBSYSTEMS } from '../../vehicle/command.ts';
import { stateOf, type Chapter } from './diary.ts';
import { StandIn } from './stand-in.ts';

/** What a run is made from, beyond its diary. */
export interface History {
  /** How many branches and injected faults it has. */
  readonly changes: number;
  readonly traceMs: Float64Array | null;
  readonly cadenceS: Float64Array | null;
  /** In force once `step` steps are complete. It has every injected fault, since those go by the wall clock. */
  scenarioAt(step: number): Scenario;
  /** The next step at which a branch changes that, or Infinity. */
  branchAfter(step: number): number;
  wasInjected(fault: 'host-stall' | 'controller-stall' | 'outage'): boolean;
}

export interface Change {
  readonly settings: Settings;
  /** The settings wait for this step, as in a branch. */
  readonly fromStep?: number;
  /** An outside controller leaves no longer gap than this. */
  readonly longestGapS?: number;
  /** A live run's recorded frames give way to even ones. */
  readonly evenFrames?: boolean;
}

export const NO_CHANGE: Change = { settings: {} };

export interface Setting {
  readonly history: History;
  readonly chapter: Chapter;
  readonly timeoutSteps: number;
  /** The controller's cycles are modelled. Otherwise its messages keep their recorded times. */
  readonly scheduled: boolean;
  /** The wall time of each branch, by its step. The trial with no change notes it, since others step at other times. */
  readonly branchedAtS: Map<number, number>;
}

/** A command that applied: when it was sent, when it arrived and when it ran, on the wall clock. */
interface Landing {
  sentS: number;
  arrivedS: number;
  ranS: number;
  step: number;
}

/** One subsystem's timeout, between two commands that applied. */
export interface Lapse {
  readonly lane: number;
  readonly step: number;
  readonly trippedS: number;
  readonly last: Readonly<Landing>;
  next: Readonly<Landing> | null;
}

export class Trial implements CommandListener {
  /** In the order in which they tripped. */
  readonly lapses: Lapse[] = [];
  private readonly setting: Setting;
  private readonly change: Change;
  private readonly host: HostLoop;
  private readonly transport: Transport;
  private readonly outbox: Outbox;
  private readonly schedule: Schedule | null;
  private readonly standIn: StandIn;
  private readonly lanes: { readonly last: Landing; commanded: boolean; lapse: Lapse | null }[];
  steps: number;
  /** The run's steps at which the scenario in force, and the next, took over. */
  private readonly branch = { step: 0, nextStep: Infinity };

  constructor(setting: Setting, change: Change) {
    const { history, chapter, timeoutSteps, scheduled } = (this.setting = setting);
    const { step, words, ageSteps } = chapter.state;
    this.change = change;
    this.steps = this.branch.step = step;
    const scenario = this.scenario();
    const { cyclic, builtIn } = sourceOf(scenario);
    const host = (this.host = new HostLoop(change.evenFrames ? null : framesOf(chapter)));
    const transport = (this.transport = new Transport(scenario.delivery, host.frames, history.traceMs));
    const outbox = (this.outbox = new Outbox(transport));
    const schedule = (this.schedule = cyclic ? new Schedule({ scenario, cadenceS: history.cadenceS, outbox }) : null);
    if (step > 0) loadTree(stateOf({ host, schedule, outbox, transport, subsystems: [] }), Float64Array.from(words));
    this.configure(scenario);
    transport.commands.listeners.push(this);

    const manner = { builtIn, schedule: scheduled ? schedule : null, longestGapS: change.longestGapS ?? Infinity };
    this.standIn = new StandIn(manner, chapter, outbox, transport.link);
    this.lanes = STREAMED_SUBSYSTEMS.map((_, i) => {
      const age = ageSteps[i] ?? 0;
      const ranS = this.nowS - (age - 1) / scenario.host.stepHz;
      const last = { sentS: ranS, arrivedS: ranS, ranS, step: step - age + 1 };
      return { last, commanded: age > 0 && age < timeoutSteps, lapse: null };
    });
  }

  /** The end of its latest step, on the wall clock. */
  get nowS(): number {
    return this.host.frames.stepEndS;
  }

  /** As `Simulation.step`, for the parts of the timing path. */
  step(): void {
    const { host, transport, lanes } = this;
    const number = this.steps + 1;
    transport.beforeStep();
    while (host.frames.frame.stepsLeft === 0) {
      host.clock.begin(number - 1);
      this.standIn.read();
      transport.read();
      host.clock.end?.();
    }
    host.step();
    transport.step(number);
    transport.commands.retire();
    this.steps = number;

    for (let lane = 0; lane < lanes.length; lane++) {
      const { last, commanded } = lanes[lane];
      if (!commanded || number - last.step + 1 !== this.setting.timeoutSteps) continue;
      const lapse = { lane, step: number, trippedS: this.nowS, last: { ...last }, next: null };
      this.lapses.push((lanes[lane].lapse = lapse));
    }
    const branches = this.branch.nextStep < Infinity && this.reachesBranch();
    if (branches) this.branch.step = this.branch.nextStep;
    if (branches || number === this.change.fromStep) this.configure(this.scenario());
  }

  /** Of the commands that a step takes the newest comes first, and it is the one that applies. */
  settled(command: CommandRecord): void {
    if (command.fate !== Fate.applied) return;
    for (let i = 0; i < this.lanes.length; i++) {
      const lane = this.lanes[i];
      const { last } = lane;
      if ((command.streams & (1 << i)) === 0 || (lane.commanded && last.step === command.step)) continue;
      last.sentS = command.sentS;
      last.arrivedS = command.arrivedS;
      last.ranS = this.nowS;
      last.step = command.step;
      lane.commanded = true;
      if (lane.lapse) lane.lapse.next = { ...last };
      lane.lapse = null;
    }
  }

  retired(): void {}

  private reachesBranch(): boolean {
    const { branchedAtS } = this.setting;
    const { nextStep } = this.branch;
    if (this.change === NO_CHANGE && this.steps === nextStep) branchedAtS.set(nextStep, this.nowS);
    return this.nowS >= (branchedAtS.get(nextStep) ?? Infinity);
  }

  private scenario(): Scenario {
    const { settings, fromStep = 0 } = this.change;
    const scenario = this.setting.history.scenarioAt(this.branch.step);
    return this.steps < fromStep ? scenario : (withSettings(scenario, settings) as Scenario);
  }

  private configure(scenario: Scenario): void {
    for (const part of [this.host, this.outbox, this.transport]) part.configure({ scenario, taped: false });
    this.schedule?.configure(scenario);
    this.branch.nextStep = this.setting.history.branchAfter(this.branch.step);
  }
}

function framesOf(first: Chapter): Tape {
  let chapter = first;
  return {
    message: () => false,
    frameEndS(index) {
      while (chapter.next && index >= chapter.next.state.firstFrame) chapter = chapter.next;
      return chapter.state.frameEndsS[index - chapter.state.firstFrame];
    },
  };
}
