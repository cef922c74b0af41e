/** Live runs and their clients for tests. Everything listens on a free loopback port, and ends with its test. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { decode } from 'cbor-x/decode';
import { onTestFinished, vi } from 'vitest';
import { WebSocket, type ClientOptions } from 'ws';
import type { BridgeStatus } from '../../protocol/bridge.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { setupFrom, temporaryStore } from '../store/store.fixture.ts';
import type { Store } from '../store/store.ts';
import { serve } from '../run/thread/serve.ts';

export type Operation = ReturnType<typeof JSON.parse>;

export function eventually<Result>(check: () => Result): Promise<Result> {
  return vi.waitFor(check, { timeout: 30_000, interval: 5 });
}

export interface Served {
  readonly address: string;
  readonly store: Store;
  readonly done: Promise<RunSummary>;
  status(): BridgeStatus;
  stop(): Promise<RunSummary>;
}

export async function served({ bridge, ...scenario }: Record<string, unknown> = {}, graceS = 0): Promise<Served> {
  const store = temporaryStore();
  const setup = setupFrom({ controller: { kind: 'bridge' }, bridge: { port: 0, ...(bridge as object) }, ...scenario });
  const [abort, opened] = [new AbortController(), Promise.withResolvers<void>()];
  let status!: BridgeStatus;
  const onStatus = (newest: BridgeStatus): void => opened.resolve(void (status = newest));
  const done = serve(store, setup, { signal: abort.signal, onStatus, graceS });
  const stop = (): Promise<RunSummary> => (abort.abort(), done);
  onTestFinished(async () => void (await stop().catch(() => undefined)));
  await Promise.race([opened.promise, done]);
  return { address: status.address, store, done, status: () => status, stop };
}

/** Runs one of the example controllers, which use the npm roslib client, in a process of its own. */
export async function runExample(name: string, address: string): Promise<void> {
  await promisify(execFile)(process.execPath, [join(PACKAGE_ROOT, 'examples', name), address]);
}

/** One end of a rosbridge connection, which keeps all that it is sent. */
export class Client {
  readonly socket: WebSocket;
  readonly received: Operation[] = [];
  readonly #waiting = new Map<number, (reply: Operation) => void>();
  #calls = 0;

  /** A client reads strict JSON. A rosbridge_server reads it as Python does. */
  constructor(socket: WebSocket, read: (text: string) => unknown = JSON.parse) {
    this.socket = socket;
    socket.on('message', (data: Buffer, isBinary) => {
      const operation: Operation = isBinary ? decode(data) : read(data.toString());
      this.received.push(operation);
      if (operation.op === 'service_response') this.#waiting.get(operation.id)?.(operation);
    });
    onTestFinished(() => socket.terminate());
  }

  static async connect(address: string, options?: ClientOptions): Promise<Client> {
    const client = new Client(new WebSocket(address, options));
    await once(client.socket, 'open');
    return client;
  }

  send(operation: object): void {
    this.socket.send(JSON.stringify(operation));
  }

  publish(path: string, msg: object = {}): void {
    this.send({ op: 'publish', topic: `/vehicle/${path}`, msg });
  }

  drive(speedMps: number, steeringDeg = 0): void {
    this.publish('steering/cmd', { cmd: steeringDeg, cmd_type: 2, enable: true });
    this.publish('ulc/cmd', { cmd: speedMps, cmd_type: 1, enable: true });
  }

  call(service: string, args?: unknown): Promise<Operation> {
    const id = ++this.#calls;
    this.send({ op: 'call_service', service, args, id });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  step(steps: number): Promise<Operation> {
    return this.call('/furrow/step', { steps });
  }

  messages(topic: string): Operation[] {
    return this.received
      .filter((operation) => operation.op === 'publish' && operation.topic === topic)
      .map(({ msg }) => msg);
  }

  errors(): string[] {
    return this.received.filter(({ op, level }) => op === 'status' && level === 'error').map(({ msg }) => msg);
  }
}
