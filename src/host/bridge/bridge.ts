/** An open bridge, as a live run holds it. */
import { once } from 'node:events';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { InputError, type Problem } from '../../core/errors.ts';
import { threadUrl } from '../threads.ts';
import { Endpoint } from './endpoint.ts';
import type { BridgeSettings, FromBridge, ToBridge } from './messages.ts';
import { join } from './join.ts';
import { listen, type Transport } from './transport.ts';

export interface Bridge {
  readonly post: (message: ToBridge) => void;
  /** Hands over, now, whatever has arrived and is still waiting for the event loop. */
  poll(): void;
  close(): Promise<void>;
}

/** The receiver thread's first word: null once it is open, or why it could not open. */
export type Opening = readonly Problem[] | null;

const STATUS_INTERVAL_MS = 250;

/**
 * In real time the sockets get a thread of their own, so that arrivals are stamped on time however long the simulation
 * blocks. Lockstep has no use for stamps, and a hop between threads would cost each step call more than the step.
 */
export function openBridge(settings: BridgeSettings, take: (message: FromBridge) => void): Promise<Bridge> {
  return settings.lockstep ? openHere(settings, take) : openOnThread(settings, take);
}

/** Gives `take` a first status before it returns. */
export async function openHere(settings: BridgeSettings, take: (message: FromBridge) => void): Promise<Bridge> {
  let told = '';
  const endpoint = new Endpoint(settings.lockstep, (message) => {
    take(message);
    // A short run can be over before the next status, and whether anyone is connected decides what follows it.
    if (message.kind === 'connected' && told !== '') tell();
  });
  const transport = await openTransport(endpoint, settings);
  const tell = (): void => {
    const [outer, inner] = [transport.status(), endpoint.status()];
    const status = { ...outer, ...inner, hints: [...(outer.hints ?? []), ...inner.hints] };
    const text = JSON.stringify(status);
    if (text !== told) take({ kind: 'status', status });
    told = text;
  };
  const timer = setInterval(tell, STATUS_INTERVAL_MS);
  tell();
  return {
    post: (message) => endpoint.handle(message),
    poll: () => undefined,
    async close() {
      clearInterval(timer);
      tell();
      await transport.close();
    },
  };
}

async function openTransport(endpoint: Endpoint, settings: BridgeSettings): Promise<Transport> {
  const { relay, connect } = settings;
  if (relay !== undefined) return (await import('./relay.ts')).startRelay(endpoint, relay === 'localhost');
  return connect === undefined ? listen(endpoint, settings) : join(endpoint, connect);
}

async function openOnThread(settings: BridgeSettings, take: (message: FromBridge) => void): Promise<Bridge> {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(threadUrl(import.meta.url, 'receiver'), {
    workerData: { settings, port: port2 },
    transferList: [port2],
  });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  const [problems] = (await once(worker, 'message')) as [Opening];
  if (problems) {
    port.close();
    throw new InputError(problems);
  }
  const poll = (): void => {
    for (let next; (next = receiveMessageOnPort(port));) take(next.message as FromBridge);
  };
  port.on('message', take);
  poll();
  return {
    post: (message) => port.postMessage(message),
    poll,
    async close() {
      port.postMessage('close');
      await exited;
    },
  };
}
