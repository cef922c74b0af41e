/** The vehicle's side of the rosbridge v2 protocol, over whatever connections it is given. */
import { MAX_SIGNALS } from '../../core/control/program/answer.ts';
import { messageOf } from '../../core/errors.ts';
import type { BridgeCounts, BridgeStatus } from '../../protocol/bridge.ts';
import { BadMessage, commandRow, isStreamed, type RosMessage } from '../../core/ros/commands.ts';
import { checkMessage, isObject, show } from '../../core/ros/check.ts';
import { RateLimit } from './admission.ts';
import { Calls, type Caller } from './calls.ts';
import { absolute, checkType, INPUTS, isUnmodelled, mistakeIn, OUTPUTS, strayFrom, successorOf } from './graph.ts';
import { LIMITS } from './limits.ts';
import { sharedClockS, type FromBridge, type ToBridge } from './messages.ts';
import { Monitor } from './monitor.ts';
import { OtherTopics } from './other-topics.ts';
import { Peer, type OperationId, type PeerKind, type Wire } from './peer.ts';
import { Publisher } from './publisher.ts';

const SIGNAL_RULE = `A run has at most ${MAX_SIGNALS} signals, each named by up to 64 letters, digits, dots and _.`;

export class Endpoint {
  readonly peers = new Set<Peer>();
  readonly #lockstep: boolean;
  readonly #deliver: (message: FromBridge) => void;
  readonly #publisher = new Publisher(this.peers, () => this.#counts.droppedReports++);
  readonly #others = new OtherTopics();
  readonly #calls: Calls;
  readonly #rateLimit = new RateLimit((row, stampS) => this.#pass(row, stampS));
  #monitor: Monitor;
  #counts = noCounts();
  #lastError: string | null = null;
  #controller: BridgeStatus['controller'] = 'awaited';
  #ended = false;
  #connections = 0;
  /** In lockstep: commands since the last moment at which no call was waiting. */
  #queued = 0;

  constructor(lockstep: boolean, deliver: (message: FromBridge) => void) {
    this.#lockstep = lockstep;
    this.#deliver = deliver;
    this.#calls = new Calls(deliver);
    this.#monitor = new Monitor(lockstep, Infinity);
  }

  attach(wire: Wire, address: string, kind: PeerKind): Peer {
    const peer = new Peer(++this.#connections, address, wire, kind);
    this.peers.add(peer);
    if (kind === 'rosbridge') for (const topic of OUTPUTS.keys()) peer.subscribe(topic, undefined, 0, 'none');
    this.#tellWanted();
    this.#deliver({ kind: 'connected', client: peer.id, isRelay: peer.isRelay });
    return peer;
  }

  detach(peer: Peer): void {
    this.peers.delete(peer);
    this.#tellWanted();
    this.#tellPresence();
  }

  /** The subscriber gets the present state at once. */
  subscribe(peer: Peer, topic: string, id?: OperationId, throttleMs = 0, compression?: unknown): void {
    peer.subscribe(topic, id, throttleMs, compression);
    this.#tellWanted();
    this.#deliver({ kind: 'subscribed', client: peer.id, topic });
  }

  unsubscribe(peer: Peer, topic: string, id?: OperationId): void {
    if (peer.unsubscribe(topic, id)) this.#tellWanted();
  }

  /** Whether a node behind this relay offers commands. One that has just sent some is there, whatever rosapi says. */
  sawWriters(relay: Peer, any: boolean): void {
    relay.controls = any || relay.isCommanding;
    this.#tellPresence();
  }

  refused(reason: string): void {
    this.#counts.refused++;
    this.#monitor.note('refused', reason);
  }

  handle(message: ToBridge): void {
    switch (message.kind) {
      case 'run':
        this.#monitor = new Monitor(this.#lockstep, message.timeoutS);
        this.#counts = noCounts();
        this.#lastError = null;
        this.#ended = false;
        this.#others.restart();
        if (this.#controller === 'gone') this.#controller = 'awaited';
        return;
      case 'greeting':
        return this.#publisher.sample(message.sample, message.client);
      case 'sample':
        this.#publisher.sample(message.sample);
        return this.#monitor.stepped(message.sample.dbwEnabled, message.sample.offRouteM);
      case 'warn':
        if (message.hint) this.#monitor.note(message.hint, message.text);
        return this.#publisher.log(message.text, 'warn');
      case 'ended':
        if (this.#ended) return;
        this.#ended = true;
        return this.#publisher.log('The run has ended.', 'info');
      case 'paused':
        return this.#monitor.setPaused(message.paused, sharedClockS());
      case 'answer':
        return this.#calls.answer(message.call, message.outcome);
    }
  }

  status(): Omit<BridgeStatus, 'mode' | 'address' | 'trouble' | 'caution' | 'notes'> {
    const nowS = sharedClockS();
    return {
      lockstep: this.#lockstep,
      dbwEnabled: this.#publisher.dbwEnabled,
      controller: this.#controller,
      clients: [...this.peers].map(({ id, address, publishes, subscriptions }) => {
        return { id, address, publishes: [...publishes], subscribes: [...subscriptions.keys()] };
      }),
      topics: this.#monitor.topics(nowS),
      hints: this.#monitor.hints(
        nowS,
        [...this.peers].find(({ isRelay }) => isRelay),
      ),
      counts: { ...this.#counts },
      lastError: this.#lastError,
    };
  }

  /** Stamps an arrival, and then reads it. One that cannot be read is counted. */
  receive(peer: Peer, read: () => RosMessage | null): void {
    const stampS = sharedClockS();
    let id: OperationId;
    try {
      const operation = read();
      if (operation === null) return;
      if (typeof operation.id === 'string' || typeof operation.id === 'number') id = operation.id;
      this.#perform(peer, operation, id, stampS);
    } catch (error) {
      this.complain(peer, messageOf(error), id);
    }
  }

  complain(peer: Peer, text: string, id?: OperationId): void {
    this.#counts.malformed++;
    this.#lastError = text;
    peer.tell('error', text, id);
  }

  #perform(peer: Peer, operation: RosMessage, id: OperationId, stampS: number): void {
    switch (operation.op) {
      case 'publish': {
        const topic = this.#topic(operation, INPUTS);
        const message = operation.msg ?? {};
        return INPUTS.has(topic) ? this.#command(peer, topic, message, stampS) : this.#passOn(peer, topic, message);
      }
      case 'call_service':
        return this.#call({ peer, id, service: operation.service }, operation.args);
      case 'advertise':
        return checkType(this.#topic(operation, INPUTS), operation.type);
      case 'unadvertise':
        return void peer.publishes.delete(absolute(operation.topic, 'topic'));
      case 'subscribe':
        return this.#subscribe(peer, operation, id);
      case 'unsubscribe':
        return this.unsubscribe(peer, absolute(operation.topic, 'topic'), id);
      case 'service_response':
        return peer.answered(id, operation.result === false ? null : operation.values);
      case 'set_level':
        return peer.setLevel(operation.level);
      case 'status':
        if (operation.level === 'error') this.#lastError = `${peer.address} says: ${show(operation.msg)}`;
        return;
      default:
        throw new BadMessage(`"op" is ${show(operation.op)}. Use advertise, publish, subscribe or call_service.`);
    }
  }

  /** One of `among`, or else a topic of the clients' own. */
  #topic(operation: RosMessage, among: ReadonlyMap<string, unknown>): string {
    const topic = absolute(operation.topic, 'topic');
    if (among.has(topic) || (this.#others.types.has(topic) && operation.type === undefined)) return topic;
    const error = mistakeIn(topic, among);
    if (error && successorOf(topic)) {
      const units = 'ds_dbw also differs in its fields, and takes degrees and 0 to 100 percent.';
      this.#monitor.note('dbw-polaris', `${error.message} ${units}`);
    }
    if (error) throw error;
    const meant = strayFrom(topic);
    if (meant) this.#monitor.note(`stray:${topic}`, `${topic} does not reach the vehicle, whose topic is ${meant}.`);
    if (!OUTPUTS.has(topic)) this.#others.open(topic, operation.type);
    return topic;
  }

  #subscribe(peer: Peer, operation: RosMessage, id: OperationId): void {
    const name = absolute(operation.topic, 'topic');
    if (isUnmodelled(name)) {
      return this.#monitor.note(
        'silent',
        `${show(name)} stays silent, like every topic on hardware that Furrow does not model.`,
      );
    }
    const topic = this.#topic(operation, INPUTS.has(name) ? INPUTS : OUTPUTS);
    const throttleMs = operation.throttle_rate ?? 0;
    if (typeof throttleMs !== 'number' || !(throttleMs >= 0)) {
      throw new BadMessage(`throttle_rate must be a least gap in ms, not ${show(throttleMs)}.`);
    }
    checkType(topic, operation.type);
    this.subscribe(peer, topic, id, throttleMs, operation.compression);
  }

  #tellWanted(): void {
    this.#deliver({ kind: 'wanted', topics: this.#publisher.wanted() });
  }

  #tellPresence(): void {
    const present = [...this.peers].some(({ controls }) => controls);
    if (present === (this.#controller === 'present')) return;
    this.#controller = present ? 'present' : this.#ended ? 'awaited' : 'gone';
    this.#deliver({ kind: 'controller', present });
  }

  #passOn(peer: Peer, topic: string, message: unknown): void {
    if (!isObject(message)) throw new BadMessage(`${topic}: msg must be an object, not ${show(message)}.`);
    peer.publishes.add(topic);
    this.#publisher.passOn(topic, message);
    if (OUTPUTS.has(topic)) return;
    const { signals, leftOut } = this.#others.signalsOf(topic, message);
    if (signals.length > 0) this.#deliver({ kind: 'signals', signals });
    if (leftOut) this.#monitor.note('signals', `Not all of ${topic} is recorded. ${SIGNAL_RULE}`);
  }

  #command(peer: Peer, topic: string, message: unknown, stampS: number): void {
    const { type = null, kind = null } = INPUTS.get(topic) ?? {};
    let row: Float64Array | null;
    try {
      for (const note of type === null ? [] : checkMessage(type, message)) {
        this.#counts.unknownFields++;
        this.#monitor.note(`field:${topic}`, `${topic}: ${note} It is ignored.`);
      }
      row = kind && commandRow(kind, message as RosMessage);
    } catch (error) {
      throw new BadMessage(`${topic}: ${messageOf(error)}`);
    }
    peer.publishes.add(topic);
    if (!kind) return;
    if (isStreamed(kind)) {
      peer.commandedS = stampS;
      peer.controls = true;
      if (this.#controller !== 'present') this.#tellPresence();
    }
    this.#monitor.arrived(kind, message as RosMessage, peer.id, stampS);
    if (row) this.#admit(peer, row, stampS);
  }

  /** A lockstep run must not depend on the wall clock, so it has a limit on what waits instead of one on the rate. */
  #admit(peer: Peer, row: Float64Array, stampS: number): void {
    if (this.#lockstep) {
      if (this.#calls.waiting === 0) this.#queued = 0;
      if (++this.#queued <= LIMITS.waitingCommands) return this.#pass(row, stampS);
    } else if (!this.#rateLimit.offer(row, stampS)) {
      return;
    }
    const text = this.#lockstep
      ? `More than ${LIMITS.waitingCommands} commands wait behind step calls. The rest are dropped.`
      : `More than ${LIMITS.commandsPerSecond} commands came in one second, so only the newest on each topic is kept. Sleep in your loop: 50 Hz is enough.`;
    this.#counts.droppedCommands++;
    this.#monitor.note('flood', text);
    peer.tell('error', text);
  }

  #pass(row: Float64Array, stampS: number): void {
    this.#deliver({ kind: 'command', stampS, row });
    this.#publisher.echo(row);
  }

  #call(caller: Caller, args: unknown): void {
    const refusal = this.#calls.take(caller, args, { timeS: this.#publisher.timeS, others: this.#others.types });
    if (refusal === null) return;
    this.#counts.malformed++;
    this.#lastError = refusal;
  }
}

function noCounts(): BridgeCounts {
  return { malformed: 0, unknownFields: 0, droppedCommands: 0, droppedReports: 0, refused: 0 };
}
