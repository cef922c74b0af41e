import { Link, Packet } from '../link/link.ts';
import { Edge } from '../link/message.ts';
import { MAX_IN_FLIGHT, Pipe } from '../link/pipe.ts';
import { reverseFaults } from '../scenario/link-settings.ts';
import { Command, Fate } from '../link/record.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import type { Scenario } from '../scenario/schema.ts';
import { listOf } from '../kernel/tree.ts';
import { blankCommand, type InputCommand } from './command-buffer.ts';
import { NetPacing } from './pacing.ts';
import { NET_COMMAND_MEMORY, NET_PACKET_RATE_HZ, nextPacket } from './redundancy.ts';
import type { Transport } from './policy.ts';

/**
 * The axes of a sample. The controller's whole state is all its commands below id `end`; those from `first` on are
 * new in this sample, and their requests are its edges.
 */
export const Axis = { first: 0, end: 1, gear: 2, driveMode: 3 } as const;

/** The payload of a reply. `echoS` is when the newest packet heard was sent, plus how long it was held; NaN if none. */
export const Reply = { heard: 0, lowWater: 1, echoS: 2 } as const;

export interface SamplePacket {
  sentS: number;
  arrivedS: number;
  readonly samples: InputCommand[];
}

/** Samples the controller once each tick of its own, steered clock, and sends every sample many times over. */
export class PacedSender {
  readonly replyLink = new Link('replies');
  readonly replies = new Pipe(3);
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
    /** In order of arrival. */
    inFlight: listOf((): SamplePacket => ({ sentS: 0, arrivedS: 0, samples: listOf(blankCommand) })),
    overflows: 0,
    replyLink: this.replyLink.state,
    replies: this.replies.state,
  };
  private readonly transport: Transport;
  private readonly packet = new Packet();
  private settings!: Scenario['buffer'];
  private stepHz = 0;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  configure(scenario: Scenario): void {
    this.settings = scenario.buffer;
    this.stepHz = scenario.host.stepHz;
    this.replyLink.configure(reverseFaults(scenario.link), scenario.seed, null);
  }

  /** Begins again from this moment, with every open command still to be sampled. */
  restart(): void {
    const { state } = this;
    state.pacing.clear();
    state.timeS = this.transport.frames.frame.timeS;
    state.sampledEnd = this.transport.commands.rows.first;
    state.credit = state.sequence = state.heard = state.sent = state.held.length = state.inFlight.length = 0;
    state.replies.rows.clear();
  }

  /** What it multiplies its elapsed time by. */
  get scale(): number {
    return this.settings.pacing ? this.state.pacing.scale() : 1;
  }

  /** Runs its ticks up to the present frame's read. */
  catchUp(): void {
    const { state, stepHz } = this;
    state.pacing.cushion = this.settings.cushion;
    while (state.timeS <= this.transport.frames.frame.timeS) {
      this.hearReplies();
      this.sample();
      state.credit += Math.min(1, NET_PACKET_RATE_HZ / stepHz);
      if (state.credit >= 1) this.sendPacket();
      state.timeS += 1 / (stepHz * (1 + this.settings.clockDrift) * this.scale);
    }
  }

  private hearReplies(): void {
    const { state, replies } = this;
    while (replies.receive(state)) {
      const { payload, packet } = replies;
      state.heard = Math.max(state.heard, payload[Reply.heard] | 0);
      if (Number.isNaN(payload[Reply.lowWater])) continue;
      state.pacing.report(payload[Reply.lowWater], packet.arrivedS - payload[Reply.echoS] || 0, this.stepHz);
    }
    // Forgetting by what was heard, not by what has run, keeps an edge that a repeat stood in for.
    while (state.held.length > 0 && state.held[0].sequence <= state.heard) state.held.shift();
  }

  private sample(): void {
    const { state } = this;
    const { commands, frames } = this.transport;
    const { rows } = commands;
    const first = Math.max(state.sampledEnd, rows.first);
    let end = first;
    let pressed = 0;
    for (; end < rows.end && rows.cells[rows.at(end) + Command.sentS] <= state.timeS; end++) {
      const at = rows.at(end);
      const edges = commands.isOpen(end) ? rows.cells[at + Command.edges] | 0 : 0;
      if (edges & Edge.gear) state.gear = rows.cells[at + Command.gear] | 0;
      if (edges & Edge.driveMode) state.driveMode = rows.cells[at + Command.driveMode] | 0;
      if (edges & (Edge.enable | Edge.disable)) pressed &= ~(Edge.enable | Edge.disable);
      pressed |= edges;
    }
    if (end === 0) return;

    // A controller that is faster than the ticks has commands that no sample ever shows.
    for (let id = end - 1, covered = 0; id >= first; id--) {
      const streams = rows.cells[rows.at(id) + Command.streams] | 0;
      const hidden = streams !== 0 && (streams & ~covered) === 0;
      if (hidden && commands.isOpen(id)) commands.settle(id, Fate.superseded, frames.frame.firstStep + 1);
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
    this.transport.link.carry(packet);
    this.launch({ sentS: packet.sentS, arrivedS: packet.arrivedS, samples });
    if (!Number.isNaN(packet.copyArrivedS))
      this.launch({ sentS: packet.sentS, arrivedS: packet.copyArrivedS, samples });
  }

  private launch(packet: SamplePacket): void {
    const { inFlight } = this.state;
    if (Number.isNaN(packet.arrivedS)) return;
    if (inFlight.length === MAX_IN_FLIGHT) {
      this.state.overflows++;
      return;
    }
    let position = inFlight.length;
    while (position > 0 && inFlight[position - 1].arrivedS > packet.arrivedS) position--;
    inFlight.splice(position, 0, packet);
  }
}
