import { Controller, type ControllerListener } from '../control/controller.ts';
import type { Observation } from '../vehicle/polaris.ts';
import type { Cycle } from '../control/schedule.ts';
import { Buffered } from '../delivery/buffered.ts';
import { ByArrival } from '../delivery/by-arrival.ts';
import { CommandLog } from '../delivery/command-log.ts';
import { clearInbox } from '../delivery/inbox.ts';
import type { Policy } from '../delivery/policy.ts';
import type { EventLog } from '../kernel/event-log.ts';
import type { Freshness } from '../measure/silence-watch.ts';
import { TimingWatch } from '../measure/timing-watch.ts';
import { Link } from '../link/link.ts';
import { DELIVERIES, type Scenario } from '../scenario/schema.ts';
import { Frames, type HostFrame } from '../clock/frames.ts';
import { createDbwCommand } from '../vehicle/command.ts';
import type { RunSetup, Tape } from './setup.ts';

/** Everything between the controller and the drive-by-wire system: frames, link and delivery. */
export class CommandPath implements ControllerListener {
  readonly inbox = createDbwCommand();
  readonly frames = new Frames();
  readonly link = new Link('commands');
  readonly commands: CommandLog;
  readonly controller: Controller;
  readonly watch: TimingWatch;
  readonly buffered: Buffered;
  /** All that is in transit, and the clocks that it travels by. */
  readonly state: object;
  /** Told of each frame as it begins. */
  onFrame: ((frame: Readonly<HostFrame>) => void) | null = null;

  private readonly byArrival: ByArrival;
  /** The position in DELIVERIES of the policy that holds the commands. It follows the scenario at the next step. */
  private readonly holder = { delivery: 0 };
  private readonly events: EventLog;
  private readonly setup: RunSetup;
  private readonly tape: Tape | null;
  private delivery = 0;
  private policy: Policy;
  private lockstep = false;
  private tapedFrames = false;

  constructor(setup: RunSetup, tape: Tape | null, events: EventLog) {
    const { frames, link, inbox } = this;
    this.setup = setup;
    this.tape = tape;
    this.events = events;
    this.watch = new TimingWatch(setup.scenario, events, frames.frame);
    this.commands = new CommandLog(this.watch);
    this.controller = new Controller(setup, frames, this);
    this.policy = this.byArrival = new ByArrival({ commands: this.commands, link, frames, inbox });
    this.buffered = new Buffered({ commands: this.commands, link, frames, inbox });
    this.holder.delivery = DELIVERIES.indexOf(setup.scenario.delivery);
    this.state = {
      holder: this.holder,
      frames: frames.state,
      sent: this.controller.sent,
      commands: this.commands.state,
      link: link.state,
      poses: this.controller.poses.state,
      byArrival: this.byArrival.state,
      buffered: this.buffered.state,
    };
  }

  /** Puts a scenario in force. No state changes until the next step. */
  configure(scenario: Scenario, taped: boolean, timeoutSteps: number): void {
    this.delivery = DELIVERIES.indexOf(scenario.delivery);
    this.lockstep = scenario.delivery === 'lockstep';
    this.tapedFrames = scenario.controller.kind === 'bridge';
    this.policy = scenario.delivery === 'buffered' ? this.buffered : this.byArrival;
    this.frames.configure(scenario.host);
    this.link.configure(scenario.link, scenario.seed, scenario.link.trace === undefined ? null : this.setup.trace);
    this.controller.configure(scenario, this.tape, taped);
    this.byArrival.configure(scenario);
    this.buffered.configure(scenario);
    this.watch.configure(scenario, timeoutSteps);
  }

  /** The policy that holds the commands now. */
  get holding(): Policy {
    return DELIVERIES[this.holder.delivery] === 'buffered' ? this.buffered : this.byArrival;
  }

  /** Whether the times in `state` are modelled ones that decide what the next step sees. */
  get isModelled(): boolean {
    return !this.tapedFrames && DELIVERIES[this.holder.delivery] !== 'lockstep';
  }

  /** Commands and packets lost because a queue was at its limit. */
  overflows(): number {
    const { commands, byArrival, buffered } = this;
    return commands.state.overflows + byArrival.state.inFlight.overflows + buffered.sender.state.overflows;
  }

  /** Whether the next step can be taken without a frame that is not yet on the tape. */
  hasTapedStep(): boolean {
    const { frames, tape } = this;
    if (this.lockstep || frames.frame.stepsLeft > 0) return true;
    for (let index = frames.frame.count, endS; (endS = tape?.frameEndS(index)) !== undefined; index++) {
      if (frames.owesStepBy(endS)) return true;
    }
    return false;
  }

  /** Fills the inbox for step `number`, first running as many frames as it takes to pay for one. */
  deliver(number: number, pose: Observation): void {
    const { frame } = this.frames;
    const { step } = this.watch;
    this.watch.beginStep();
    if (this.holder.delivery !== this.delivery) {
      this.holder.delivery = this.delivery;
      this.policy.adopt();
    }
    while (frame.stepsLeft === 0) this.runFrame(number - 1, pose);
    frame.stepsLeft--;

    clearInbox(this.inbox);
    step.queueDepth = this.policy.depth();
    this.policy.take(number);
  }

  /** Takes stock once the drive-by-wire system has seen the inbox. */
  review(number: number, subsystems: readonly Freshness[]): void {
    const { watch, buffered } = this;
    watch.measure(subsystems, number);
    if (this.policy === buffered) {
      watch.step.lowWater = buffered.state.buffer.lowWater();
      watch.step.repeatedTicks = buffered.state.started && watch.step.queueDepth === 0 ? 1 : 0;
    }
    watch.endStep(number);
    watch.silences.watch(subsystems, number, this.commands);
    this.commands.retire();
  }

  send(message: Float64Array, sequence: number): void {
    this.watch.periods.add(message);
    const id = this.commands.open(message, 0, sequence, this.frames.frame.firstStep);
    if (id >= 0) this.policy.send(id);
  }

  cycled(cycle: Readonly<Cycle>, aborts: boolean): void {
    this.watch.cycled(cycle, aborts);
  }

  private runFrame(stepsDone: number, pose: Observation): void {
    const { frames, link } = this;
    const { frame } = frames;
    const droppedBefore = link.state.droppedInOutages;
    if (this.lockstep) frames.beginLockstep(stepsDone);
    else frames.begin(stepsDone, this.tapedFrames ? this.tape?.frameEndS(frame.count) : undefined);
    this.controller.catchUp(pose);
    this.policy.read();
    if (this.lockstep) frames.endLockstep();

    this.watch.step.discardedSteps += frame.discardedSteps;
    const dropped = link.state.droppedInOutages - droppedBefore;
    if (dropped > 0) this.events.note('outage', stepsDone + 1, dropped);
    this.onFrame?.(frame);
  }
}
