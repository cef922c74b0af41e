import { Fate } from '../kernel/fates.ts';
import { Ring } from '../kernel/ring.ts';
import { Packet } from '../link/link.ts';
import { unpackStreams } from '../link/message.ts';
import { Pipe } from '../link/pipe.ts';
import type { CommandRecord } from '../link/record.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import type { Scenario } from '../scenario/schema.ts';
import { deliveryOf } from '../scenario/traits.ts';
import { CommandClock } from './command-clock.ts';
import { raiseEdges } from './inbox.ts';
import type { Policy, Wiring } from './policy.ts';
import { TimedCommands } from './timed-commands.ts';

/** Order is kept within each lane: the four streamed subsystems, and one for messages that are only a request. */
const LANES = 5;
const REQUEST_LANE = 1 << (LANES - 1);

/**
 * The policies in which each command is its own packet. They differ only in the time that a read gives it: `timed`
 * maps its arrival onto the frame's steps, and the others say "the next step".
 *
 * The whole command state at a moment is all the commands read up to then, so that count is what the queue holds.
 */
export class ByArrival implements Policy {
  /** Of command ids. */
  private readonly pipe = new Pipe(() => 0);
  /** It is told no step length, so that the queue's depth shows commands that have bunched onto one step. */
  private readonly due = new TimedCommands<number>(null);
  readonly state = {
    pipe: this.pipe.state,
    clock: new CommandClock(),
    /** Commands that have been read and not yet applied. */
    read: new Ring(() => ({ id: 0 })),
    due: {
      save: (words: number[]): void => {
        words.push(this.due.num());
        for (const entry of this.due.entries()) words.push(...entry);
      },
      load: (next: () => number): void => {
        this.due.clear();
        for (let count = next(); count > 0; count--) this.due.push(next(), next());
      },
    },
    /** The newest sequence number read in each lane. */
    newest: new Int32Array(LANES),
  };
  private readonly wiring: Wiring;
  private readonly packet = new Packet();
  private timed = true;
  private stepHz = 0;

  constructor(wiring: Wiring) {
    this.wiring = wiring;
    this.state.clock.beginRead(0, 0, 0, false);
  }

  get overflows(): number {
    return this.pipe.state.overflows;
  }

  configure(scenario: Scenario): void {
    this.timed = deliveryOf(scenario).timed;
    this.stepHz = scenario.host.stepHz;
  }

  adopt(): void {
    const { commands, frames } = this.wiring;
    this.state.clock.beginRead(frames.frame.timeS, 0, 0, true);
    this.state.read.clear();
    this.pipe.clear();
    this.due.clear();
    for (const command of commands.unsettled()) {
      if (!Number.isNaN(command.readS)) {
        this.enqueue(command);
      } else if (Number.isNaN(command.arrivedS)) {
        this.send(command);
      } else {
        this.packet.arrivedS = command.arrivedS;
        this.launch(command);
      }
    }
  }

  send(command: CommandRecord): void {
    const { commands, link, frames } = this.wiring;
    const { packet } = this;
    packet.sentS = command.sentS;
    packet.bytes = COMMAND_BYTES;
    link.carry(packet);
    this.launch(command);
    if (Number.isNaN(packet.copyArrivedS)) return;

    const copy = commands.open(command.message, command.sequence, frames.frame.firstStep);
    if (!copy) return;
    copy.fateIfUnrun = Fate.duplicate;
    packet.arrivedS = packet.copyArrivedS;
    this.launch(copy);
  }

  read(): void {
    const { commands, frames } = this.wiring;
    const { frame } = frames;
    this.state.clock.beginRead(frame.timeS, frame.simS, frame.frameSimS, !this.timed);
    for (let arrival; (arrival = this.pipe.receive(frame));) this.receive(commands.records.at(arrival.payload));
  }

  depth(): number {
    return this.timed ? this.due.num() : this.state.read.length;
  }

  waiting(): number[] {
    return this.state.read.items().map(({ id }) => id);
  }

  take(step: number): void {
    const end = this.due.take((step - 1) / this.stepHz);
    if (end !== undefined) this.apply(end, step);
  }

  /** Newest first, so that a command is superseded exactly when newer ones cover all its subsystems. */
  private apply(end: number, step: number): void {
    const { commands, inbox } = this.wiring;
    const { read } = this.state;
    let covered = 0;
    for (let index = end - 1; index >= read.first; index--) {
      const command = commands.records.at(read.at(index).id);
      const { streams } = command;
      unpackStreams(command.message, streams & ~covered, inbox);
      raiseEdges(inbox, command.edges, command.gear, command.driveMode);
      commands.settle(command, streams === 0 || streams & ~covered ? Fate.applied : Fate.superseded, step);
      covered |= streams;
    }
    read.first = end;
  }

  /** Puts a command in flight until the packet's arrival time. */
  private launch(command: CommandRecord): void {
    const { commands, frames } = this.wiring;
    if (!this.pipe.insert(this.packet, command.id))
      return commands.settle(command, Fate.lost, frames.frame.firstStep + 1);
    command.arrivedS = this.packet.arrivedS;
    if (frames.waits) frames.waitUntil(command.arrivedS);
  }

  private receive(command: CommandRecord): void {
    const { commands, frames } = this.wiring;
    command.readS = frames.frame.timeS;
    command.readStep = frames.frame.firstStep;
    const fate = this.admit(command);
    if (fate === Fate.inFlight) this.enqueue(command);
    else commands.settle(command, fate, frames.frame.firstStep + 1);
  }

  /** The fate of a command that must not be queued, or `inFlight` for one that is new. */
  private admit({ sequence, streams, fateIfUnrun }: CommandRecord): number {
    const { newest } = this.state;
    const lanes = streams || REQUEST_LANE;
    if (fateIfUnrun === Fate.duplicate) return Fate.duplicate;
    for (let lane = 0; lane < LANES; lane++) if (lanes & (1 << lane) && newest[lane] > sequence) return Fate.stale;
    for (let lane = 0; lane < LANES; lane++) if (lanes & (1 << lane)) newest[lane] = sequence;
    return Fate.inFlight;
  }

  private enqueue(command: CommandRecord): void {
    const { read, clock } = this.state;
    read.push().id = command.id;
    this.due.push(clock.applyAt(command.arrivedS), read.end);
  }
}
