import { Message, MESSAGE_WIDTH, packMessage } from '../link/message.ts';
import { sourceOf } from '../scenario/traits.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { RunSetup, Tape } from '../run/setup.ts';
import type { Frames } from '../clock/frames.ts';
import type { Observation } from '../vehicle/polaris.ts';
import { Pilot } from './pilot.ts';
import { PoseFeed } from './pose-feed.ts';
import { Schedule, type Cycle } from './schedule.ts';

export interface ControllerListener {
  /** `message` has just been made. It is only lent. */
  send(message: Float64Array, sequence: number): void;
  /** A built-in controller has run a cycle. `aborts` is true for the one at which strict mode gives up. */
  cycled(cycle: Readonly<Cycle>, aborts: boolean): void;
}

/**
 * The source of a run's commands: the tape, or a built-in controller. When a tape replays a built-in controller's own
 * commands, that controller runs on unheard. Its state thus stays what it was in the original, and it can take over
 * where the tape ends.
 */
export class Controller {
  readonly pilot = new Pilot();
  readonly poses = new PoseFeed();
  /** The latest command. Its time may be the real clock's, so this belongs with what is in transit. */
  readonly sent = { sequence: 0, madeS: -1 };
  private readonly schedule: Schedule;
  readonly state: object;
  private readonly frames: Frames;
  private readonly listener: ControllerListener;
  private readonly message = new Float64Array(MESSAGE_WIDTH);
  /** The wall time of the cycle in progress. */
  private readonly now = { timeS: 0 };
  private settings!: Scenario['controller'];
  private tape: Tape | null = null;
  private builtIn = false;
  private lockstep = false;

  constructor({ scenario, cadence }: RunSetup, frames: Frames, listener: ControllerListener) {
    this.frames = frames;
    this.listener = listener;
    this.schedule = new Schedule(scenario, cadence, frames);
    this.state = { schedule: this.schedule.state, pilot: this.pilot.state };
  }

  configure(scenario: Scenario, tape: Tape | null, taped: boolean): void {
    this.settings = scenario.controller;
    this.builtIn = sourceOf(scenario).cyclic;
    this.lockstep = scenario.delivery === 'lockstep';
    this.tape = taped || sourceOf(scenario).taped ? tape : null;
    this.schedule.configure(scenario);
    this.pilot.configure(scenario);
    this.poses.configure(scenario);
  }

  /** Also the position on the tape of the next message to read. */
  get commandsSent(): number {
    return this.sent.sequence;
  }

  /** The wall time up to which commands have already been sent. */
  get sentUntilS(): number {
    return this.sent.madeS < 0 ? 0 : this.schedule.sentS(this.sent.madeS);
  }

  /** Makes every command up to the present frame's read. `pose` is where the previous frame left the vehicle. */
  catchUp(pose: Observation): void {
    const { message, frames, sent } = this;
    let tapeEnded = true;
    while (this.tape?.message(sent.sequence, message)) {
      tapeEnded = message[Message.madeS] <= frames.clockS;
      if (!tapeEnded) break;
      this.send();
    }
    if (!this.builtIn) return;

    const listens = this.settings.kind === 'path' && !this.lockstep;
    if (listens) this.poses.send(pose, frames.frame);
    else if (this.settings.kind === 'path') Object.assign(this.pilot.state.seen, pose);
    while (this.schedule.next()) {
      const { timeS } = this.schedule.cycle;
      this.now.timeS = timeS + frames.waitedS;
      if (listens) this.poses.receive(this.now, this.pilot.state.seen);
      this.runCycle();
      if (!tapeEnded || timeS <= sent.madeS) continue;
      packMessage(this.pilot.command, message);
      message[Message.madeS] = timeS;
      this.send();
    }
  }

  private runCycle(): void {
    const { pilot } = this;
    const { cycle } = this.schedule;
    const aborts = !pilot.state.aborted && cycle.skipped > (this.settings.maxSkippedCycles ?? Infinity);
    pilot.state.aborted ||= aborts;
    pilot.script.state.timeS = cycle.dueS;
    pilot.decide();
    this.listener.cycled(cycle, aborts);
  }

  private send(): void {
    const { message, sent } = this;
    sent.madeS = message[Message.madeS];
    message[Message.sentS] = this.schedule.sentS(sent.madeS);
    if (this.lockstep) this.frames.waitUntil(message[Message.sentS]);
    this.listener.send(message, ++sent.sequence);
  }
}
