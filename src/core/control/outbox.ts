import type { Frames } from '../clock/frames.ts';
import { exact, Spans } from '../clock/wall-time.ts';
import type { Transport } from '../delivery/transport.ts';
import type { Part } from '../kernel/part.ts';
import { Message, MESSAGE_WIDTH } from '../link/message.ts';
import type { InForce } from '../scenario/amend.ts';

/** One cycle, on the controller's clock. */
export interface Cycle {
  /** Its place on the grid, by which a trajectory is indexed. */
  dueS: number;
  /** When it woke. */
  timeS: number;
  /** Deadlines missed just before it. */
  skipped: number;
}

export interface SourceListener {
  /** `message` has just been made. It is only lent. */
  made(message: Float64Array): void;
  /** A controller has run a cycle. `aborts` is true for the one at which strict mode gives up. */
  cycled(cycle: Readonly<Cycle>, aborts: boolean): void;
}

/** Where every source puts its commands. It numbers each, and sends it once the controller's work and stalls allow. */
export class Outbox implements Part<InForce> {
  readonly id = 'outbox';
  readonly version = 1;
  readonly role = 'transit';
  /** Of the latest command. `sequence` is also the position on the tape of the next message to read. */
  readonly state = { sequence: 0, madeS: -1 };
  readonly frames: Frames;
  stalls = new Spans([]);
  listener: SourceListener | null = null;
  /** Lent each message as it is made. */
  onMade: ((message: Float64Array) => void) | null = null;
  private readonly transport: Transport;
  private readonly scratch = new Float64Array(MESSAGE_WIDTH);
  private workMs = 0;

  constructor(transport: Transport) {
    this.transport = transport;
    this.frames = transport.frames;
  }

  /** The wall time up to which commands have already been sent. */
  get sentUntilS(): number {
    return this.state.madeS < 0 ? 0 : this.sentS(this.state.madeS);
  }

  configure({ scenario }: InForce): void {
    this.stalls = new Spans(scenario.controller.stalls);
    this.workMs = scenario.controller.workMs;
  }

  /** The wall time at which a command made at `madeS` leaves. */
  sentS(madeS: number): number {
    this.scratch[Message.madeS] = madeS;
    this.stamp(this.scratch);
    return this.scratch[Message.sentS];
  }

  /** Sends a message that has its `madeS`. */
  send(message: Float64Array): void {
    const { state, frames } = this;
    state.madeS = message[Message.madeS];
    this.stamp(message);
    if (frames.waits) frames.waitUntil(message[Message.sentS]);
    this.listener?.made(message);
    this.onMade?.(message);
    this.transport.send(message, ++state.sequence);
  }

  /** It works in place, since a time that is passed or returned would be boxed for every command. */
  private stamp(message: Float64Array): void {
    const { stalls } = this;
    const beganS = stalls.nextClearS(exact(message[Message.madeS] + this.frames.waitedS));
    message[Message.sentS] = stalls.nextClearS(exact(beganS + this.workMs / 1000));
  }
}
