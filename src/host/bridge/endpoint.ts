/** The vehicle's side of the rosbridge v2 protocol, over whatever connections it is given. */
import { decode } from 'cbor-x/decode';
import type { WebSocket } from 'ws';
import { messageOf } from '../../core/errors.ts';
import type { BridgeCounts, BridgeStatus } from '../../protocol/bridge.ts';
import { BadMessage, commandRow, type RosMessage } from '../../core/ros/commands.ts';
import { parseLooseJson } from '../ros/json.ts';
import { checkMessage, isObject, show } from '../../core/ros/check.ts';
import { REPORTS } from '../../core/ros/reports.ts';
import { absolute, checkType, INPUTS, isUnmodelled, OUTPUTS, serviceName, successorOf, unknownTopic } from './graph.ts';
import { LIMITS } from './limits.ts';
import { SERVICES, sharedClockS, type FromBridge, type Outcome, type Service, type ToBridge } from './messages.ts';
import { Monitor } from './monitor.ts';
import { Peer, type OperationId } from './peer.ts';
import { Publisher } from './publisher.ts';
import { argument, callRosapi } from './rosapi.ts';

interface Caller {
  readonly peer: Peer;
  readonly id: OperationId;
  /** As the client spelt it. */
  readonly service: unknown;
}

const SERVICE_BY_NAME = new Map(SERVICES.map((service) => [serviceName(service), service]));

export class Endpoint {
  readonly peers = new Set<Peer>();
  readonly #lockstep: boolean;
  readonly #deliver: (message: FromBridge) => void;
  readonly #publisher = new Publisher(this.peers, () => this.#counts.droppedReports++);
  readonly #callers = new Map<number, Caller>();
  #monitor: Monitor;
  #counts = noCounts();
  #lastError: string | null = null;
  #connections = 0;
  #calls = 0;
  /** Commands in the present second, or in lockstep since the last moment at which no call was waiting. */
  #allowance = { sinceS: 0, used: 0 };

  constructor(lockstep: boolean, deliver: (message: FromBridge) => void) {
    this.#lockstep = lockstep;
    this.#deliver = deliver;
    this.#monitor = new Monitor(lockstep, Infinity);
  }

  attach(socket: WebSocket, address: string, isRelay = false): Peer {
    const peer = new Peer(++this.#connections, address, socket, isRelay);
    this.peers.add(peer);
    socket.on('message', (data: Buffer, isBinary) => this.#receive(peer, data, isBinary, sharedClockS()));
    socket.on('error', (error) => this.#complain(peer, `The connection failed: ${error.message}.`));
    socket.on('close', () => {
      this.peers.delete(peer);
      this.#tellWanted();
    });
    if (isRelay) for (const { topic } of REPORTS) peer.subscribe(topic, undefined, 0, 'none');
    this.#tellWanted();
    this.#deliver({ kind: 'connected', client: peer.id });
    return peer;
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
        return;
      case 'greeting':
        return this.#publisher.sample(message.sample, message.client);
      case 'sample':
        this.#publisher.sample(message.sample);
        return this.#monitor.stepped(message.sample.dbwEnabled);
      case 'warn':
        return this.#publisher.warn(message.text);
      case 'paused':
        return this.#monitor.setPaused(message.paused, sharedClockS());
      case 'answer':
        return this.#answer(message.call, message.outcome);
    }
  }

  status(): Omit<BridgeStatus, 'mode' | 'address' | 'trouble' | 'caution'> {
    const nowS = sharedClockS();
    return {
      lockstep: this.#lockstep,
      dbwEnabled: this.#publisher.dbwEnabled,
      clients: [...this.peers].map(({ id, address, publishes, subscriptions }) => {
        return { id, address, publishes: [...publishes], subscribes: [...subscriptions.keys()] };
      }),
      topics: this.#monitor.topics(nowS),
      hints: this.#monitor.hints(nowS),
      counts: { ...this.#counts },
      lastError: this.#lastError,
    };
  }

  #receive(peer: Peer, data: Buffer, isBinary: boolean, stampS: number): void {
    let id: OperationId;
    try {
      const operation = parseOperation(data, isBinary);
      if (typeof operation.id === 'string' || typeof operation.id === 'number') id = operation.id;
      this.#perform(peer, operation, id, stampS);
    } catch (error) {
      this.#complain(peer, messageOf(error), id);
    }
  }

  #complain(peer: Peer, text: string, id?: OperationId): void {
    this.#counts.malformed++;
    this.#lastError = text;
    peer.tell('error', text, id);
  }

  #perform(peer: Peer, operation: RosMessage, id: OperationId, stampS: number): void {
    switch (operation.op) {
      case 'publish':
        return this.#publish(peer, this.#topic(operation, INPUTS), operation.msg ?? {}, stampS);
      case 'call_service':
        return this.#call({ peer, id, service: operation.service }, operation.args);
      case 'advertise':
        return checkType(this.#topic(operation, INPUTS), operation.type);
      case 'unadvertise':
        return void peer.publishes.delete(absolute(operation.topic, 'topic'));
      case 'subscribe':
        return this.#subscribe(peer, operation, id);
      case 'unsubscribe':
        peer.unsubscribe(absolute(operation.topic, 'topic'), id);
        return this.#tellWanted();
      case 'set_level':
        return peer.setLevel(operation.level);
      case 'status':
        if (operation.level === 'error') this.#lastError = `${peer.address} says: ${show(operation.msg)}`;
        return;
      default:
        throw new BadMessage(`"op" is ${show(operation.op)}. Use advertise, publish, subscribe or call_service.`);
    }
  }

  #topic(operation: RosMessage, among: ReadonlyMap<string, unknown>): string {
    const topic = absolute(operation.topic, 'topic');
    if (among.has(topic)) return topic;
    const error = unknownTopic(topic, among);
    if (successorOf(topic)) {
      const units = 'ds_dbw also differs in its fields, and takes degrees and 0 to 100 percent.';
      this.#monitor.note('dbw-polaris', `${error.message} ${units}`);
    }
    throw error;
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
    peer.subscribe(topic, id, throttleMs, operation.compression);
    this.#tellWanted();
    this.#deliver({ kind: 'subscribed', client: peer.id, topic });
  }

  #tellWanted(): void {
    this.#deliver({ kind: 'wanted', topics: this.#publisher.wanted() });
  }

  #publish(peer: Peer, topic: string, message: unknown, stampS: number): void {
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
    if (!kind || !this.#admit(peer, stampS)) return;
    this.#monitor.arrived(kind, message as RosMessage, peer.id, stampS);
    if (!row) return;
    this.#deliver({ kind: 'command', stampS, row });
    this.#publisher.echo(topic, row);
  }

  /** A lockstep run must not depend on the wall clock, so it has a limit on what waits instead of one on the rate. */
  #admit(peer: Peer, stampS: number): boolean {
    const isAfresh = this.#lockstep ? this.#callers.size === 0 : stampS - this.#allowance.sinceS >= 1;
    if (isAfresh) this.#allowance = { sinceS: stampS, used: 0 };
    const limit = this.#lockstep ? LIMITS.waitingCommands : LIMITS.commandsPerSecond;
    if (++this.#allowance.used <= limit) return true;
    this.#counts.droppedCommands++;
    if (this.#allowance.used === limit + 1) {
      const text = `More than ${limit} commands ${this.#lockstep ? 'wait behind step calls' : 'came in one second'}. The rest are dropped.`;
      this.#monitor.note('flood', text);
      peer.tell('error', text);
    }
    return false;
  }

  /** Every call is answered, for silence leaves the caller waiting. */
  #call(caller: Caller, args: unknown): void {
    try {
      const name = absolute(caller.service, 'service');
      const service = SERVICE_BY_NAME.get(name);
      if (service) this.#ask(caller, service, argument(args, 'steps', 0) ?? 1);
      else respond(caller, true, callRosapi(name, args, this.#publisher.timeS));
    } catch (error) {
      if (!(error instanceof BadMessage)) throw error;
      this.#counts.malformed++;
      this.#lastError = error.message;
      respond(caller, false, error.message);
    }
  }

  #ask(caller: Caller, service: Service, steps: unknown): void {
    if (typeof steps !== 'number' || !Number.isInteger(steps) || steps < 0 || steps > LIMITS.stepsPerCall) {
      throw new BadMessage(`steps must be a whole number from 0 to ${LIMITS.stepsPerCall}, not ${show(steps)}.`);
    }
    if (this.#callers.size >= LIMITS.waitingCalls) {
      throw new BadMessage(`${LIMITS.waitingCalls} calls are waiting already. Wait for their replies.`);
    }
    this.#callers.set(++this.#calls, caller);
    this.#deliver({ kind: 'call', call: this.#calls, service, steps });
  }

  #answer(call: number, outcome: Outcome): void {
    const caller = this.#callers.get(call);
    if (!caller) return;
    this.#callers.delete(call);
    const failed = 'error' in outcome;
    // On a ROS graph the services are std_srvs/Trigger, which has room for these two fields only.
    if (caller.peer.isRelay)
      respond(caller, true, { success: !failed, message: failed ? outcome.error : JSON.stringify(outcome) });
    else respond(caller, !failed, failed ? outcome.error : outcome);
  }
}

function parseOperation(data: Buffer, isBinary: boolean): RosMessage {
  if (data.length > LIMITS.messageBytes) {
    throw new BadMessage(`The message has ${data.length} bytes, and the limit is ${LIMITS.messageBytes}.`);
  }
  // A CBOR map begins with 0xa0 to 0xbf. Some clients send their JSON in binary frames.
  const isCbor = isBinary && data[0] >> 5 === 5;
  let operation: unknown;
  try {
    operation = isCbor ? decode(data) : parseLooseJson(data.toString());
  } catch (error) {
    throw new BadMessage(`The message is not ${isCbor ? 'CBOR' : 'JSON'}: ${messageOf(error)}`);
  }
  if (!isObject(operation)) throw new BadMessage(`A message must be an object with an "op", not ${show(operation)}.`);
  return operation;
}

function respond({ peer, id, service }: Caller, result: boolean, values: unknown): void {
  peer.send({ op: 'service_response', id, service: typeof service === 'string' ? service : '', values, result });
}

function noCounts(): BridgeCounts {
  return { malformed: 0, unknownFields: 0, droppedCommands: 0, droppedReports: 0, refused: 0 };
}
