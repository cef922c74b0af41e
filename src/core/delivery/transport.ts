import type { Frames } from '../clock/frames.ts';
import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import { Link } from '../link/link.ts';
import { Message, Stream } from '../link/message.ts';
import type { InForce } from '../scenario/amend.ts';
import { DELIVERIES, type Delivery } from '../scenario/schema.ts';
import { deliveryOf } from '../scenario/traits.ts';
import { createDbwCommand } from '../vehicle/command.ts';
import { Buffered } from './buffered.ts';
import { ByArrival } from './by-arrival.ts';
import { CommandLog } from './command-log.ts';
import { clearInbox } from './inbox.ts';
import type { Pacing, Policy, Wiring } from './policy.ts';

/** The Inspector lists the queue to this depth. */
const MAX_LISTED_COMMANDS = 32;

const UNPACED: Pacing = { scale: 1, depth: 0, target: 0 };

// prettier-ignore
export const PACING_SIGNALS: readonly Channel[] = [
  { key: 'pacing.scale', unit: '', aggregate: 'level', meaning: "Under buffered delivery, what the sender multiplies its clock's time by." },
  { key: 'pacing.depth', unit: '', aggregate: 'level', meaning: 'The low water as the sender has smoothed it.' },
  { key: 'pacing.target', unit: '', aggregate: 'level', meaning: 'The low water that the sender steers for.' },
];

/** Carries commands from the controller to the drive-by-wire system's inbox: over the link, then by a policy. */
export class Transport implements Part<InForce>, Wiring {
  readonly id = 'delivery';
  readonly version = 1;
  readonly role = 'transit';
  readonly signals = PACING_SIGNALS;
  readonly commands = new CommandLog();
  readonly link = new Link('commands');
  readonly inbox = createDbwCommand();
  readonly frames: Frames;
  /** `delivery` is the position in DELIVERIES of the one that holds the commands. */
  readonly state: { delivery: number; readonly [name: string]: object | number };
  readonly views = {
    queue: () => this.policy.waiting().slice(0, MAX_LISTED_COMMANDS).map(this.describeCommand, this),
    command: () => this.inbox,
    link: () => ({ ...this.link.state, openCommands: this.commands.records.length, overflows: this.overflows }),
    buffer: () => this.policy.describe?.() ?? {},
  };
  /** Commands that were waiting just before the latest step took. */
  depthAtTake = 0;

  private readonly traceMs: Float64Array | null;
  private readonly policies: readonly Policy[];
  /** By position in DELIVERIES. */
  private readonly policyOf: readonly Policy[];
  /** The delivery that the scenario asks for. It takes the commands over at the next step. */
  private asked = 0;

  constructor(first: Delivery, frames: Frames, traceMs: Float64Array | null) {
    this.frames = frames;
    this.traceMs = traceMs;
    const [byArrival, buffered] = (this.policies = [new ByArrival(this), new Buffered(this)]);
    this.policyOf = DELIVERIES.map((delivery) => (deliveryOf({ delivery }).paced ? buffered : byArrival));
    this.state = {
      delivery: DELIVERIES.indexOf(first),
      commands: this.commands.state,
      link: this.link.state,
      byArrival: byArrival.state,
      buffered: buffered.state,
    };
  }

  /** That under which the latest step was taken. */
  get delivery(): Delivery {
    return DELIVERIES[this.state.delivery];
  }

  get policy(): Policy {
    return this.policyOf[this.state.delivery];
  }

  /** Commands and packets lost because a queue was at its limit. */
  get overflows(): number {
    return this.policies.reduce((sum, policy) => sum + policy.overflows, this.commands.state.overflows);
  }

  configure({ scenario }: InForce): void {
    this.asked = DELIVERIES.indexOf(scenario.delivery);
    this.link.configure(scenario.link, scenario.seed, scenario.link.trace === undefined ? null : this.traceMs);
    for (const policy of this.policies) policy.configure(scenario);
  }

  beforeStep(): void {
    if (this.state.delivery === this.asked) return;
    this.state.delivery = this.asked;
    this.policy.adopt();
  }

  /** The controller has made a message, which is only lent. */
  send(message: Float64Array, sequence: number): void {
    const command = this.commands.open(message, sequence, this.frames.frame.firstStep);
    if (command) this.policy.send?.(command);
  }

  read(): void {
    this.policy.read();
  }

  step(number: number): void {
    const { policy } = this;
    clearInbox(this.inbox);
    this.depthAtTake = policy.depth();
    policy.take(number);
  }

  sample(row: Float64Array, at: number): void {
    const { scale, depth, target } = this.policy.pacing ?? UNPACED;
    row[at] = scale;
    row[at + 1] = depth;
    row[at + 2] = target;
  }

  private describeCommand(id: number): object {
    const { records } = this.commands;
    if (id < records.first) return { repeatsCommandInForce: true };
    const { sequence, sentS, arrivedS, streams, message } = records.at(id);
    return {
      sequence,
      sentS,
      arrivedS,
      ...(streams & Stream.steering && { steering: message[Message.steeringCmd] }),
      ...(streams & Stream.brake && { brake: message[Message.brakeCmd] }),
      ...(streams & Stream.throttle && { throttle: message[Message.throttleCmd] }),
      ...(streams & Stream.ulc && { ulc: message[Message.ulcCmd] }),
    };
  }
}
