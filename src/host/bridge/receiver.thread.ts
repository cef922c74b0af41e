/** Owns the sockets of a real-time run, and stamps each arrival while the simulation thread may be busy. */
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { InputError } from '../../core/errors.ts';
import { openHere, type Opening } from './bridge.ts';
import type { BridgeSettings, ToBridge } from './messages.ts';

const { settings, port } = workerData as { settings: BridgeSettings; port: MessagePort };

try {
  const bridge = await openHere(settings, (message) => port.postMessage(message));
  port.on('message', (message: ToBridge | 'close') => {
    if (message === 'close') void bridge.close().then(() => port.close());
    else bridge.post(message);
  });
  parentPort?.postMessage(null satisfies Opening);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  parentPort?.postMessage(error.problems satisfies Opening);
}
