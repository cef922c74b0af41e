/** One WebSocket connection: what it has subscribed to, and how much it has left unread. */
import { Encoder } from 'cbor-x/encode';
import type { WebSocket } from 'ws';
import { serialize } from '../ros/cdr.ts';
import { BadMessage, type RosMessage } from '../../core/ros/commands.ts';
import { show } from '../../core/ros/check.ts';
import { stampOf } from '../../core/ros/reports.ts';
import { writeLooseJson } from '../ros/json.ts';
import { LIMITS } from './limits.ts';
import { sharedClockS } from './messages.ts';

export type OperationId = string | number | undefined;

const LEVELS = ['info', 'warning', 'error', 'none'] as const;
type Level = (typeof LEVELS)[number];

/** A `relay` is a rosbridge_server that Furrow has joined. A `quiet` client cannot take a `status`, unless it asks. */
export type PeerKind = 'client' | 'quiet' | 'relay';

/** A client is told each thing once, and so many things at most. */
const MAX_TOLD = 1000;

/** `relay` is JSON as Python writes it. A stock rosbridge_server reads NaN and Infinity so, and refuses a null. */
const ENCODINGS = ['none', 'cbor', 'cbor-raw'] as const;
type Encoding = (typeof ENCODINGS)[number] | 'relay';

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
      case 'relay':
        return writeLooseJson(operation);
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
  readonly isRelay: boolean;
  readonly connectedS = sharedClockS();
  readonly publishes = new Set<string>();
  readonly subscriptions = new Map<string, Subscription>();
  /** It streams commands, or has a node behind it that does. */
  controls = false;
  commandedS = -Infinity;
  readonly #socket: WebSocket;
  readonly #told = new Set<string>();
  readonly #questions = new Map<OperationId, (values: unknown) => void>();
  #asked = 0;
  #level: Level;

  constructor(id: number, address: string, socket: WebSocket, kind: PeerKind) {
    this.id = id;
    this.address = address;
    this.isRelay = kind === 'relay';
    this.#socket = socket;
    this.#level = kind === 'client' ? 'error' : 'none';
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  get isCommanding(): boolean {
    return sharedClockS() - this.commandedS < 1;
  }

  subscribe(topic: string, id: OperationId, throttleMs: number, compression: unknown): void {
    // A client that asks for png also reads plain JSON.
    const encoding = this.isRelay ? 'relay' : (ENCODINGS.find((known) => known === compression) ?? 'none');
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
    if (this.#socket.bufferedAmount > LIMITS.backlogBytes) return false;
    subscription.sentS = publication.timeS;
    this.#socket.send(publication.frame(subscription.encoding));
    return true;
  }

  send(operation: RosMessage): void {
    if (this.#socket.bufferedAmount > LIMITS.hopelessBacklogBytes) this.#socket.terminate();
    else this.#socket.send(JSON.stringify(operation));
  }

  tell(level: Level, text: string, id?: OperationId): void {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(this.#level) || this.#told.has(text) || this.#told.size >= MAX_TOLD)
      return;
    this.#told.add(text);
    this.send({ op: 'status', level, msg: text, id });
  }

  /** Calls one of a relay's services. Gives null if that fails, or does not answer in time. */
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
