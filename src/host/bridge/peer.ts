/** One connection: what it has subscribed to, and how much it has left unread. */
import { Encoder } from 'cbor-x/encode';
import { serialize, serializeBriefly } from '../ros/cdr.ts';
import { BadMessage, type RosMessage } from '../../core/ros/commands.ts';
import { show } from '../../core/ros/check.ts';
import { stampOf } from '../../core/ros/reports.ts';
import { writeLooseJson } from '../ros/json.ts';
import { LIMITS } from './limits.ts';
import { sharedClockS } from './messages.ts';

export type OperationId = string | number | undefined;

const LEVELS = ['info', 'warning', 'error', 'none'] as const;
type Level = (typeof LEVELS)[number];

/**
 * A `quiet` client cannot take a `status`, unless it asks. `rosbridge` is a server that Furrow has joined, and `relay`
 * is Furrow's own node.
 */
export type PeerKind = 'client' | 'quiet' | 'rosbridge' | 'relay';

/** The part of a WebSocket that a pipe can also be. */
export interface Wire {
  readonly bufferedAmount: number;
  send(frame: string | Uint8Array): void;
  terminate(): void;
}

/** A client is told each thing once, and so many things at most. */
const MAX_TOLD = 1000;

/**
 * What each kind of peer may ask for, with its default first. `python` is JSON as Python writes it: a stock
 * rosbridge_server reads NaN and Infinity so, and refuses a null. `cdr` is a frame of relay-pipe.ts.
 */
const ENCODINGS = {
  client: ['none', 'cbor', 'cbor-raw'],
  quiet: ['none', 'cbor', 'cbor-raw'],
  rosbridge: ['python'],
  relay: ['cdr', 'python'],
} as const;
type Encoding = (typeof ENCODINGS)[PeerKind][number];

const cbor = new Encoder({ useRecords: false, tagUint8Array: false, variableMapSize: true });

/** A message on its way out. Each form of it is made once, however many clients want it. */
export class Publication {
  readonly topic: string;
  readonly timeS: number;
  readonly #type: string;
  readonly #message: RosMessage;
  readonly #frames: Partial<Record<Encoding, string | Uint8Array>> = {};

  constructor(topic: string, type: string, timeS: number, message: RosMessage) {
    this.topic = topic;
    this.timeS = timeS;
    this.#type = type;
    this.#message = message;
  }

  frame(encoding: Encoding): string | Uint8Array {
    return (this.#frames[encoding] ??= this.#encode(encoding));
  }

  #encode(encoding: Encoding): string | Uint8Array {
    const operation = { op: 'publish', topic: this.topic, msg: this.#message };
    switch (encoding) {
      case 'none':
        return JSON.stringify(operation);
      case 'python':
        return writeLooseJson(operation);
      case 'cdr':
        return Buffer.concat([Buffer.from(`${this.topic}\0`), serializeBriefly(this.#type, this.#message)]);
      case 'cbor':
        return cbor.encode(operation);
      case 'cbor-raw': {
        // Furrow does not have the layout of a client's own message.
        if (this.#type === '') return this.frame('none');
        const { sec: secs, nanosec: nsecs } = stampOf(this.timeS);
        return cbor.encode({ ...operation, msg: { secs, nsecs, bytes: serialize(this.#type, this.#message) } });
      }
    }
  }
}

/** All of a client's subscriptions to one topic give one stream, at the smallest throttle. */
interface Subscription {
  readonly throttlesMs: Map<OperationId, number>;
  encoding: Encoding;
  leastGapS: number;
  sentS: number;
}

export class Peer {
  readonly id: number;
  readonly address: string;
  readonly kind: PeerKind;
  /** It stands for a whole ROS graph. */
  readonly isRelay: boolean;
  readonly connectedS = sharedClockS();
  readonly publishes = new Set<string>();
  readonly subscriptions = new Map<string, Subscription>();
  /** It streams commands, or has a node behind it that does. */
  controls = false;
  commandedS = -Infinity;
  readonly #wire: Wire;
  readonly #told = new Set<string>();
  readonly #questions = new Map<OperationId, (values: unknown) => void>();
  #asked = 0;
  #level: Level;

  constructor(id: number, address: string, wire: Wire, kind: PeerKind) {
    this.id = id;
    this.address = address;
    this.kind = kind;
    this.isRelay = kind === 'rosbridge' || kind === 'relay';
    this.#wire = wire;
    this.#level = kind === 'client' ? 'error' : 'none';
  }

  get isCommanding(): boolean {
    return sharedClockS() - this.commandedS < 1;
  }

  subscribe(topic: string, id: OperationId, throttleMs: number, compression: unknown): void {
    // A client that asks for png also reads plain JSON.
    const choices: readonly Encoding[] = ENCODINGS[this.kind];
    const encoding = choices.find((known) => known === compression) ?? choices[0];
    const subscription = this.subscriptions.get(topic) ?? {
      throttlesMs: new Map(),
      encoding,
      leastGapS: 0,
      sentS: -Infinity,
    };
    if (subscription.throttlesMs.size >= LIMITS.subscriptionsPerTopic) {
      throw new BadMessage(
        `${topic} already has ${LIMITS.subscriptionsPerTopic} subscriptions. Subscribe once, not in each cycle.`,
      );
    }
    subscription.throttlesMs.set(id, throttleMs);
    subscription.encoding = encoding;
    subscription.leastGapS = Math.min(...subscription.throttlesMs.values()) / 1000;
    this.subscriptions.set(topic, subscription);
  }

  /** Without an id, every subscription to the topic ends. Returns whether the last one did. */
  unsubscribe(topic: string, id: OperationId): boolean {
    const subscription = this.subscriptions.get(topic);
    subscription?.throttlesMs.delete(id);
    if (!subscription || id === undefined || subscription.throttlesMs.size === 0)
      return this.subscriptions.delete(topic);
    subscription.leastGapS = Math.min(...subscription.throttlesMs.values()) / 1000;
    return false;
  }

  /** Returns false if the client wanted it but has too much unread. Throttles count solver time, as lockstep needs. */
  offer(publication: Publication): boolean {
    const subscription = this.subscriptions.get(publication.topic);
    if (!subscription) return true;
    const sinceS = publication.timeS - subscription.sentS;
    if (sinceS >= 0 && sinceS + 1e-9 < subscription.leastGapS) return true;
    if (this.#wire.bufferedAmount > LIMITS.backlogBytes) return false;
    subscription.sentS = publication.timeS;
    this.#wire.send(publication.frame(subscription.encoding));
    return true;
  }

  send(operation: RosMessage): void {
    if (this.#wire.bufferedAmount > LIMITS.hopelessBacklogBytes) this.#wire.terminate();
    else this.#wire.send(JSON.stringify(operation));
  }

  tell(level: Level, text: string, id?: OperationId): void {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(this.#level) || this.#told.has(text) || this.#told.size >= MAX_TOLD)
      return;
    this.#told.add(text);
    this.send({ op: 'status', level, msg: text, id });
  }

  /** Calls one of a rosbridge_server's services. Gives null if that fails, or does not answer in time. */
  call(service: string, args: RosMessage, withinMs: number): Promise<unknown> {
    const id = `furrow:${++this.#asked}`;
    const timer = setTimeout(() => this.answered(id, null), withinMs).unref();
    this.send({ op: 'call_service', service, args, id });
    return new Promise((resolve) => this.#questions.set(id, resolve)).finally(() => clearTimeout(timer));
  }

  answered(id: OperationId, values: unknown): void {
    this.#questions.get(id)?.(values);
    this.#questions.delete(id);
  }

  setLevel(level: unknown): void {
    const known = LEVELS.find((candidate) => candidate === level);
    if (!known) throw new BadMessage(`level must be one of ${LEVELS.join(', ')}, not ${show(level)}.`);
    this.#level = known;
  }
}
