import { unpackStreams } from '../link/message.ts';
import { Pipe } from '../link/pipe.ts';
import { Command, Fate } from '../link/record.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import type { Delivery, Scenario } from '../scenario/schema.ts';
import { Ring } from '../kernel/ring.ts';
import { CommandClock } from './command-clock.ts';
import { TimedCommands } from './timed-commands.ts';
import { FALLBACK_FATE } from './command-log.ts';
import { raiseEdges } from './inbox.ts';
import type { Policy, Transport } from './policy.ts';

/** Order is kept within each lane: the four streamed subsystems, and one for messages that are only a request. */
const LANES = 5;
const REQUEST_LANE = 1 << (LANES - 1);

/**
 * The three policies in which each command is its own packet. They differ only in the time that a read gives it:
 * `timed` maps its arrival onto the frame's steps, and `per-frame` and `lockstep` say "the next step".
 *
 * The whole command state at a moment is all the commands read up to then, so that count is what the queue holds.
 */
export class ByArrival implements Policy {
  private readonly pipe = new Pipe(1);
  private readonly due = new TimedCommands<number>();
  readonly state = {
    inFlight: this.pipe.state,
    clock: new CommandClock(),
    /** Ids that have been read and not yet applied. */
    read: new Ring(1),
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
  private readonly transport: Transport;
  private delivery: Delivery = 'timed';
  private stepHz = 0;

  constructor(transport: Transport) {
    this.transport = transport;
    this.state.clock.beginRead(0, 0, 0, false);
  }

  configure(scenario: Scenario): void {
    this.delivery = scenario.delivery;
    this.stepHz = scenario.host.stepHz;
  }

  adopt(): void {
    const { commands, frames } = this.transport;
    const { state, pipe } = this;
    state.clock.beginRead(frames.frame.timeS, 0, 0, true);
    state.inFlight.rows.clear();
    state.read.clear();
    this.due.clear();
    for (let id = commands.rows.first, { end } = commands.rows; id < end; id++) {
      if (!commands.isOpen(id)) continue;
      const at = commands.rows.at(id);
      const { cells } = commands.rows;
      if (!Number.isNaN(cells[at + Command.readS])) {
        this.enqueue(id);
      } else if (Number.isNaN(cells[at + Command.arrivedS])) {
        this.send(id);
      } else {
        pipe.packet.arrivedS = cells[at + Command.arrivedS];
        this.launch(id);
      }
    }
  }

  send(id: number): void {
    const { commands, link, frames } = this.transport;
    const { packet } = this.pipe;
    const { cells } = commands.rows;
    const at = commands.rows.at(id);
    packet.sentS = cells[at + Command.sentS];
    packet.bytes = COMMAND_BYTES;
    link.carry(packet);
    this.launch(id);
    if (Number.isNaN(packet.copyArrivedS)) return;

    packet.arrivedS = packet.copyArrivedS;
    const copy = commands.open(cells, at, cells[at + Command.sequence], frames.frame.firstStep);
    if (copy < 0) return;
    commands.rows.cells[commands.rows.at(copy) + FALLBACK_FATE] = Fate.duplicate;
    this.launch(copy);
  }

  read(): void {
    const { frame } = this.transport.frames;
    this.state.clock.beginRead(frame.timeS, frame.simS, frame.frameSimS, this.delivery !== 'timed');
    while (this.pipe.receive(frame)) this.receive(this.pipe.payload[0] | 0);
  }

  depth(): number {
    return this.delivery === 'timed' ? this.due.num() : this.state.read.length;
  }

  waiting(): number[] {
    const { read } = this.state;
    return Array.from({ length: read.length }, (_, i) => read.cells[read.at(read.first + i)]);
  }

  take(step: number): void {
    const end = this.due.take((step - 1) / this.stepHz);
    if (end !== undefined) this.apply(end, step);
  }

  /** Newest first, so that a command is superseded exactly when newer ones cover all its subsystems. */
  private apply(end: number, step: number): void {
    const { commands, inbox } = this.transport;
    const { cells } = commands.rows;
    const { read } = this.state;
    let covered = 0;
    for (let index = end - 1; index >= read.first; index--) {
      const id = read.cells[read.at(index)] | 0;
      const at = commands.rows.at(id);
      const streams = cells[at + Command.streams] | 0;
      unpackStreams(cells, at, streams & ~covered, inbox);
      raiseEdges(inbox, cells[at + Command.edges] | 0, cells[at + Command.gear] | 0, cells[at + Command.driveMode] | 0);
      commands.settle(id, streams === 0 || streams & ~covered ? Fate.applied : Fate.superseded, step);
      covered |= streams;
    }
    read.first = end;
  }

  /** Puts a command in flight until the packet's arrival time, for which lockstep waits. */
  private launch(id: number): void {
    const { commands, frames } = this.transport;
    const { pipe } = this;
    pipe.payload[0] = id;
    if (pipe.insert()) {
      commands.rows.cells[commands.rows.at(id) + Command.arrivedS] = pipe.packet.arrivedS;
      if (this.delivery === 'lockstep') frames.waitUntil(pipe.packet.arrivedS);
    } else {
      commands.settle(id, Fate.lost, frames.frame.firstStep + 1);
    }
  }

  private receive(id: number): void {
    const { commands, frames } = this.transport;
    const { frame } = frames;
    const at = commands.rows.at(id);
    commands.rows.cells[at + Command.readS] = frame.timeS;
    commands.rows.cells[at + Command.readStep] = frame.firstStep;
    const fate = this.admit(at);
    if (fate === Fate.inFlight) this.enqueue(id);
    else commands.settle(id, fate, frame.firstStep + 1);
  }

  /** The fate of a command that must not be queued, or `inFlight` for one that is new. */
  private admit(at: number): number {
    const { cells } = this.transport.commands.rows;
    const { newest } = this.state;
    const sequence = cells[at + Command.sequence] | 0;
    const lanes = cells[at + Command.streams] | 0 || REQUEST_LANE;
    if (cells[at + FALLBACK_FATE] === Fate.duplicate) return Fate.duplicate;
    for (let lane = 0; lane < LANES; lane++) if (lanes & (1 << lane) && newest[lane] > sequence) return Fate.stale;
    for (let lane = 0; lane < LANES; lane++) if (lanes & (1 << lane)) newest[lane] = sequence;
    return Fate.inFlight;
  }

  private enqueue(id: number): void {
    const { rows } = this.transport.commands;
    const { read, clock } = this.state;
    const slot = read.push();
    read.cells[slot] = id;
    this.due.push(clock.applyAt(rows.cells[rows.at(id) + Command.arrivedS]), read.end);
  }
}
