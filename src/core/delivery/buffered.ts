import { unpackStreams } from '../link/message.ts';
import { Command, Fate } from '../link/record.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import type { Scenario } from '../scenario/schema.ts';
import { NetCommandBuffer, type Acceptance, type InputCommand } from './command-buffer.ts';
import { NET_PACKET_RATE_HZ } from './redundancy.ts';
import { FALLBACK_FATE } from './command-log.ts';
import { raiseEdges } from './inbox.ts';
import { Axis, PacedSender, Reply, type SamplePacket } from './paced-sender.ts';
import type { Policy, Transport } from './policy.ts';

/** A command that arrived in such a sample, and then never runs, has this fate. */
const FATE_IF_UNRUN = { queued: Fate.trimmed, late: Fate.late, stale: Fate.stale } as const;

interface ReceiverState {
  readonly buffer: NetCommandBuffer;
  /** Takes begin once the cushion has filled. With none, the first slip would cost eleven repeats. */
  started: boolean;
  /** Commands below this id have been put in force or passed over. */
  ranEnd: number;
  replyDueS: number;
  /** How long the newest packet took to arrive. */
  transitS: number;
  /** Samples as they arrived. Redundancy makes most of them duplicates or stale. */
  readonly arrivals: Record<Acceptance, number>;
  readonly sender: PacedSender['state'];
}

/** One sample of the controller each tick, in order, through a NetCommandBuffer. */
export class Buffered implements Policy {
  readonly sender: PacedSender;
  readonly state: ReceiverState;
  private readonly transport: Transport;
  private startDepth = 0;

  constructor(transport: Transport) {
    this.transport = transport;
    this.sender = new PacedSender(transport);
    this.state = {
      buffer: new NetCommandBuffer(),
      started: false,
      ranEnd: 0,
      replyDueS: 0,
      transitS: NaN,
      arrivals: { queued: 0, duplicate: 0, late: 0, stale: 0 },
      sender: this.sender.state,
    };
  }

  configure(scenario: Scenario): void {
    const { host, buffer } = scenario;
    this.sender.configure(scenario);
    const betweenReads = Math.ceil(host.stepHz / host.frameHz);
    this.startDepth = Math.min(Math.ceil(buffer.cushion) + betweenReads + 1, NetCommandBuffer.MAX_DEPTH);
  }

  adopt(): void {
    const { state } = this;
    const { commands, frames } = this.transport;
    const { rows } = commands;
    for (let id = rows.first; id < rows.end; id++) {
      const at = rows.at(id);
      if (!commands.isOpen(id)) continue;
      if (rows.cells[at + FALLBACK_FATE] === Fate.duplicate)
        commands.settle(id, Fate.duplicate, frames.frame.firstStep + 1);
      else rows.cells[at + Command.arrivedS] = rows.cells[at + Command.readS] = rows.cells[at + Command.readStep] = NaN;
    }
    state.buffer.clear();
    state.started = false;
    state.ranEnd = rows.first;
    state.transitS = NaN;
    this.sender.restart();
  }

  send(): void {
    // The sender finds new commands in the log at its next tick.
  }

  read(): void {
    const { frame } = this.transport.frames;
    const { inFlight, held } = this.sender.state;
    if (frame.startS >= this.state.replyDueS) this.reply();
    this.sender.catchUp();
    while (inFlight.length > 0 && inFlight[0].arrivedS <= frame.timeS) this.receive(inFlight.shift()!);

    // In a long outage, commands that no sample still carries are lost for certain, and need not be kept open.
    if (inFlight.length === 0 && this.depth() === 0 && held.length > 0) {
      this.passOver(held[0].axes[Axis.first], frame.firstStep + 1, null);
    }
  }

  depth(): number {
    return this.state.buffer.pending();
  }

  waiting(): number[] {
    return this.state.buffer.entries().map(({ axes }) => axes[Axis.end] - 1);
  }

  /** The buffer's own counters, which count samples where the summary counts the controller's commands. */
  describe(): object {
    const { buffer, arrivals } = this.state;
    return {
      newestSequence: buffer.newestSequence(),
      newestRunTick: buffer.newestRunTick(),
      repeatedTicks: buffer.repeatedTicks(),
      skippedSamples: buffer.skippedCommands(),
      arrivals,
    };
  }

  take(step: number): void {
    const { state } = this;
    const { inbox } = this.transport;
    state.started ||= this.depth() >= this.startDepth;
    if (!state.started) return;

    const sample = state.buffer.take(step);
    const end = sample.axes[Axis.end];
    raiseEdges(inbox, sample.pressed, sample.axes[Axis.gear], sample.axes[Axis.driveMode]);
    if (end > state.ranEnd) {
      this.passOver(end, step, sample);
      state.ranEnd = end;
    } else if (end === 0) {
      // The buffer has given up repeating, and its axes are zero.
      inbox.steering.enable = inbox.brake.enable = inbox.throttle.enable = inbox.ulc.enable = false;
    }
  }

  /** Tells the sender, as the previous frame ends, what has been heard and how low the queue ran. */
  private reply(): void {
    const { state } = this;
    const { startS } = this.transport.frames.frame;
    const { replies, replyLink } = this.sender;
    state.replyDueS = Math.max(state.replyDueS + 1 / NET_PACKET_RATE_HZ, startS);
    replies.payload[Reply.heard] = state.buffer.newestSequence();
    replies.payload[Reply.lowWater] = state.started ? state.buffer.lowWater() : NaN;
    replies.payload[Reply.echoS] = startS - state.transitS;
    replies.packet.sentS = startS;
    replies.packet.bytes = COMMAND_BYTES;
    replies.send(replyLink);
    state.buffer.restartLowWater();
  }

  private receive(packet: SamplePacket): void {
    const { state } = this;
    state.transitS = packet.arrivedS - packet.sentS;
    for (const sample of packet.samples) {
      const acceptance = state.buffer.accept(sample);
      state.arrivals[acceptance]++;
      if (acceptance !== 'duplicate') this.markArrived(sample, packet, FATE_IF_UNRUN[acceptance]);
    }
  }

  /** Notes the arrival of each open command that `sample` shows. */
  private markArrived(sample: InputCommand, packet: SamplePacket, fateIfUnrun: number): void {
    const { commands, frames } = this.transport;
    const { rows } = commands;
    const { cells } = rows;
    const oldest = Math.max(rows.first, this.state.ranEnd);
    for (let id = sample.axes[Axis.end] - 1, covered = 0; id >= oldest; id--) {
      const at = rows.at(id);
      const streams = cells[at + Command.streams] | 0;
      const shown = streams === 0 ? id >= sample.axes[Axis.first] : (streams & ~covered) !== 0;
      if (cells[at + Command.fate] === Fate.duplicate) continue;
      covered |= streams;
      if (!shown || !commands.isOpen(id)) continue;

      // The fates are listed from the nearest miss to the farthest.
      cells[at + FALLBACK_FATE] = Math.min(cells[at + FALLBACK_FATE], fateIfUnrun);
      if (!Number.isNaN(cells[at + Command.arrivedS])) continue;
      cells[at + Command.arrivedS] = packet.arrivedS;
      cells[at + Command.readS] = frames.frame.timeS;
      cells[at + Command.readStep] = frames.frame.firstStep;
    }
  }

  /**
   * Settles the open commands below id `end`. The newest for each subsystem applies if a sample is `running`, and
   * otherwise stays open, since later samples still show it.
   */
  private passOver(end: number, step: number, running: InputCommand | null): void {
    const { commands, inbox } = this.transport;
    const { rows } = commands;
    for (let id = end - 1, covered = 0; id >= rows.first; id--) {
      if (!commands.isOpen(id)) continue;
      const at = rows.at(id);
      const streams = rows.cells[at + Command.streams] | 0;
      const fateIfUnrun = rows.cells[at + FALLBACK_FATE] | 0;
      // A bare request is an edge, which the buffer saves from samples that are trimmed or late.
      const current = streams === 0 ? fateIfUnrun <= Fate.late : (streams & ~covered) !== 0;
      if (!current) {
        commands.settle(id, fateIfUnrun, step);
      } else if (running) {
        unpackStreams(rows.cells, at, streams & ~covered, inbox);
        commands.settle(id, Fate.applied, step);
      }
      covered |= streams;
    }
  }
}
