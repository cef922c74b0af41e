import { Fate } from '../kernel/fates.ts';
import { unpackStreams } from '../link/message.ts';
import type { Arrival } from '../link/pipe.ts';
import type { Scenario } from '../scenario/schema.ts';
import { NetCommandBuffer, type Acceptance, type InputCommand } from './command-buffer.ts';
import { raiseEdges } from './inbox.ts';
import { Axis, PacedSender, type SamplePacket } from './paced-sender.ts';
import type { Pacing, Policy, QueueReading, Wiring } from './policy.ts';
import { NET_PACKET_RATE_HZ } from './redundancy.ts';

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
  readonly state: ReceiverState;
  private readonly sender: PacedSender;
  private readonly wiring: Wiring;
  private startDepth = 0;

  constructor(wiring: Wiring) {
    this.wiring = wiring;
    this.sender = new PacedSender(wiring);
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

  get overflows(): number {
    return this.sender.packets.state.overflows;
  }

  get pacing(): Pacing {
    return this.sender;
  }

  configure(scenario: Scenario): void {
    const { host, buffer } = scenario;
    this.sender.configure(scenario);
    const betweenReads = Math.ceil(host.stepHz / host.frameHz);
    this.startDepth = Math.min(Math.ceil(buffer.cushion) + betweenReads + 1, NetCommandBuffer.MAX_DEPTH);
  }

  adopt(): void {
    const { state } = this;
    const { commands, frames } = this.wiring;
    for (const command of commands.unsettled()) {
      if (command.fateIfUnrun === Fate.duplicate) commands.settle(command, Fate.duplicate, frames.frame.firstStep + 1);
      else command.arrivedS = command.readS = command.readStep = NaN;
    }
    state.buffer.clear();
    state.started = false;
    state.ranEnd = commands.records.first;
    state.transitS = NaN;
    this.sender.restart();
  }

  read(): void {
    const { frame } = this.wiring.frames;
    const { packets } = this.sender;
    const { held } = this.sender.state;
    if (frame.startS >= this.state.replyDueS) this.reply();
    this.sender.catchUp();
    for (let arrival; (arrival = packets.receive(frame));) this.receive(arrival);

    // In a long outage, commands that no sample still carries are lost for certain, and need not be kept open.
    if (packets.nextArrivalS === Infinity && this.depth() === 0 && held.length > 0) {
      this.passOver(held[0].axes[Axis.first], frame.firstStep + 1, null);
    }
  }

  depth(): number {
    return this.state.buffer.pending();
  }

  waiting(): number[] {
    return this.state.buffer.entries().map(({ axes }) => axes[Axis.end] - 1);
  }

  gauge(reading: QueueReading): void {
    reading.lowWater = this.state.buffer.lowWater();
    reading.repeatedTicks = this.state.started && reading.queueDepth === 0 ? 1 : 0;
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
    const { inbox } = this.wiring;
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
    const { startS } = this.wiring.frames.frame;
    state.replyDueS = Math.max(state.replyDueS + 1 / NET_PACKET_RATE_HZ, startS);
    this.sender.replies.send(startS, {
      heard: state.buffer.newestSequence(),
      lowWater: state.started ? state.buffer.lowWater() : NaN,
      echoS: startS - state.transitS,
    });
    state.buffer.restartLowWater();
  }

  private receive({ arrivedS, payload }: Arrival<SamplePacket>): void {
    const { state } = this;
    state.transitS = arrivedS - payload.sentS;
    for (const sample of payload.samples) {
      const acceptance = state.buffer.accept(sample);
      state.arrivals[acceptance]++;
      if (acceptance !== 'duplicate') this.markArrived(sample, arrivedS, FATE_IF_UNRUN[acceptance]);
    }
  }

  /** Notes the arrival of each open command that `sample` shows. */
  private markArrived(sample: InputCommand, arrivedS: number, fateIfUnrun: number): void {
    const { records } = this.wiring.commands;
    const { frame } = this.wiring.frames;
    const oldest = Math.max(records.first, this.state.ranEnd);
    for (let id = sample.axes[Axis.end] - 1, covered = 0; id >= oldest; id--) {
      const command = records.at(id);
      const { streams } = command;
      const shown = streams === 0 ? id >= sample.axes[Axis.first] : (streams & ~covered) !== 0;
      if (command.fate === Fate.duplicate) continue;
      covered |= streams;
      if (!shown || !command.isOpen) continue;

      // The fates are listed from the nearest miss to the farthest.
      command.fateIfUnrun = Math.min(command.fateIfUnrun, fateIfUnrun);
      if (!Number.isNaN(command.arrivedS)) continue;
      command.arrivedS = arrivedS;
      command.readS = frame.timeS;
      command.readStep = frame.firstStep;
    }
  }

  /**
   * Settles the open commands below id `end`. The newest for each subsystem applies if a sample is `running`, and
   * otherwise stays open, since later samples still show it.
   */
  private passOver(end: number, step: number, running: InputCommand | null): void {
    const { commands, inbox } = this.wiring;
    for (let id = end - 1, covered = 0; id >= commands.records.first; id--) {
      const command = commands.records.at(id);
      if (!command.isOpen) continue;
      const { streams, fateIfUnrun } = command;
      // A bare request is an edge, which the buffer saves from samples that are trimmed or late.
      const current = streams === 0 ? fateIfUnrun <= Fate.late : (streams & ~covered) !== 0;
      if (!current) {
        commands.settle(command, fateIfUnrun, step);
      } else if (running) {
        unpackStreams(command.message, streams & ~covered, inbox);
        commands.settle(command, Fate.applied, step);
      }
      covered |= streams;
    }
  }
}
