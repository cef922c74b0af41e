import { Fate } from '../kernel/fates.ts';
import { listOf } from '../kernel/tree.ts';
import { Packet } from '../link/link.ts';
import { Edge } from '../link/message.ts';
import { Pipe } from '../link/pipe.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import { WayBack } from '../link/way-back.ts';
import type { Scenario } from '../scenario/schema.ts';
import { blankCommand, type InputCommand } from './command-buffer.ts';
import { NetPacing } from './pacing.ts';
import type { Pacing, Wiring } from './policy.ts';
import { NET_COMMAND_MEMORY, NET_PACKET_RATE_HZ, nextPacket } from './redundancy.ts';

/**
 * The axes of a sample. The controller's whole state is all its commands below id `end`; those from `first` on are
 * new in this sample, and their requests are its edges.
 */
export const Axis = { first: 0, end: 1, gear: 2, driveMode: 3 } as const;

interface Reply {
  /** The newest sequence number that has arrived. */
  readonly heard: number;
  /** NaN until takes have begun. */
  readonly lowWater: number;
  /** When the newest packet heard was sent, plus how long it was held. NaN if there was none. */
  readonly echoS: number;
}

export interface SamplePacket {
  readonly sentS: number;
  readonly samples: readonly InputCommand[];
}

/** Samples the controller once each tick of its own, steered clock, and sends every sample many times over. */
export class PacedSender implements Pacing {
  readonly packets = new Pipe((): SamplePacket => ({ sentS: 0, samples: listOf(blankCommand) }));
  readonly replies = new WayBack('replies', (): Reply => ({ heard: 0, lowWater: 0, echoS: 0 }));
  readonly state = {
    pacing: new NetPacing(),
    /** When its next tick falls, on the wall clock. */
    timeS: 0,
    /** Packets earned and not yet sent. */
    credit: 0,
    sequence: 0,
    heard: 0,
    sent: 0,
    sampledEnd: 0,
    gear: 0,
    driveMode: 0,
    held: listOf(blankCommand),
    packets: this.packets.state,
    replies: this.replies.state,
  };
  private readonly wiring: Wiring;
  private readonly packet = new Packet();
  private settings!: Scenario['buffer'];
  private stepHz = 0;

  constructor(wiring: Wiring) {
    this.wiring = wiring;
  }

  configure(scenario: Scenario): void {
    this.settings = scenario.buffer;
    this.stepHz = scenario.host.stepHz;
    this.replies.configure(scenario);
  }

  /** Begins again from this moment, with every open command still to be sampled. */
  restart(): void {
    const { state } = this;
    state.pacing.clear();
    state.timeS = this.wiring.frames.frame.timeS;
    state.sampledEnd = this.wiring.commands.records.first;
    state.credit = state.sequence = state.heard = state.sent = state.held.length = 0;
    this.packets.clear();
    this.replies.pipe.clear();
  }

  /** What it multiplies its elapsed time by. */
  get scale(): number {
    return this.settings.pacing ? this.state.pacing.scale() : 1;
  }

  get depth(): number {
    return this.state.pacing.depth();
  }

  get target(): number {
    return this.state.pacing.target();
  }

  /** Runs its ticks up to the present frame's read. */
  catchUp(): void {
    const { state, stepHz } = this;
    state.pacing.cushion = this.settings.cushion;
    while (state.timeS <= this.wiring.frames.frame.timeS) {
      this.hearReplies();
      this.sample();
      state.credit += Math.min(1, NET_PACKET_RATE_HZ / stepHz);
      if (state.credit >= 1) this.sendPacket();
      state.timeS += 1 / (stepHz * (1 + this.settings.clockDrift) * this.scale);
    }
  }

  private hearReplies(): void {
    const { state } = this;
    for (let arrival; (arrival = this.replies.pipe.receive(state));) {
      const { heard, lowWater, echoS } = arrival.payload;
      state.heard = Math.max(state.heard, heard);
      if (!Number.isNaN(lowWater)) state.pacing.report(lowWater, arrival.arrivedS - echoS || 0, this.stepHz);
    }
    // Forgetting by what was heard, not by what has run, keeps an edge that a repeat stood in for.
    while (state.held.length > 0 && state.held[0].sequence <= state.heard) state.held.shift();
  }

  private sample(): void {
    const { state } = this;
    const { commands, frames } = this.wiring;
    const { records } = commands;
    const first = Math.max(state.sampledEnd, records.first);
    let end = first;
    let pressed = 0;
    for (; end < records.end && records.at(end).sentS <= state.timeS; end++) {
      const command = records.at(end);
      const edges = command.isOpen ? command.edges : 0;
      if (edges & Edge.gear) state.gear = command.gear;
      if (edges & Edge.driveMode) state.driveMode = command.driveMode;
      if (edges & (Edge.enable | Edge.disable)) pressed &= ~(Edge.enable | Edge.disable);
      pressed |= edges;
    }
    if (end === 0) return;

    // A controller that is faster than the ticks has commands that no sample ever shows.
    for (let id = end - 1, covered = 0; id >= first; id--) {
      const command = records.at(id);
      const { streams } = command;
      const hidden = streams !== 0 && (streams & ~covered) === 0;
      if (hidden && command.isOpen) commands.settle(command, Fate.superseded, frames.frame.firstStep + 1);
      covered |= streams;
    }

    state.sampledEnd = end;
    const sequence = ++state.sequence;
    state.held.push({
      sequence,
      tick: sequence,
      axes: [first, end, state.gear, state.driveMode],
      pressed,
      released: 0,
    });
    if (state.held.length > NET_COMMAND_MEMORY) state.held.shift();
  }

  private sendPacket(): void {
    const { state } = this;
    state.credit--;
    const samples = nextPacket(state.held, state.heard, state.sent);
    if (samples.length === 0) return;
    state.sent = Math.max(state.sent, samples[samples.length - 1].sequence);

    const { packet } = this;
    packet.sentS = state.timeS;
    packet.bytes = COMMAND_BYTES * samples.length;
    this.packets.send(this.wiring.link, packet, { sentS: state.timeS, samples });
  }
}
