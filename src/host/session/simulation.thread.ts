/** The thread that simulates. It never writes to the store or answers a query, so neither can hold up a step. */
import { parentPort } from 'node:worker_threads';
import { InputError, messageOf } from '../../core/errors.ts';
import { startRecording, type Recording } from '../runs/start.ts';
import type { FromThread, Order, ToThread } from './orders.ts';
import { Session } from './session.ts';

/** Channel values sent and not yet saved: 32 MB, or about a quarter of an hour of a run. */
const MAX_UNSAVED_CELLS = 8_000_000;

let recording: Recording | null = null;
let session: Session | null = null;
let unsavedCells = 0;
/** When the computer went to sleep, by the calendar, which unlike the monotonic clock runs on. */
let suspendedAtMs: number | null = null;

function post(message: FromThread, transfer: ArrayBuffer[] = []): void {
  parentPort!.postMessage(message, transfer);
}

function begin({ start, paused, speed, conditions }: Order & { kind: 'begin' }): void {
  recording?.close();
  session = recording = suspendedAtMs = null;
  recording = startRecording(start);
  session = new Session({
    runId: start.runId,
    recorder: recording.recorder,
    save(batch) {
      unsavedCells += batch.channels.length;
      post({ kind: 'batch', batch }, [batch.channels.buffer as ArrayBuffer]);
    },
    report: (status) => post({ kind: 'status', status }),
    isBacklogged: () => unsavedCells > MAX_UNSAVED_CELLS,
  });
  session.setSpeed(speed);
  session.setBreakpoints(conditions);
  if (!paused) session.play();
}

async function obey(order: Order): Promise<void> {
  if (order.kind === 'begin') return begin(order);
  if (session === null) return;
  const { sim } = session;
  if (suspendedAtMs !== null && !session.ended && (order.kind === 'play' || order.kind === 'step')) {
    sim.input({ kind: 'sleep', step: sim.steps, seconds: (Date.now() - suspendedAtMs) / 1000 });
    suspendedAtMs = null;
  }

  switch (order.kind) {
    case 'play':
    case 'pause':
    case 'stop':
      return session[order.kind]();
    case 'step':
      return session.step(order.by, order.count);
    case 'speed':
      return session.setSpeed(order.speed);
    case 'breakpoints':
      return session.setBreakpoints(order.conditions);
    case 'inject':
      if (session.ended)
        throw new InputError('This run has ended. Branch from it, or run it again, to inject a fault.');
      return sim.inject(order.fault, order.ms);
    case 'drive':
      if (!session.ended) sim.input({ kind: 'driver', step: sim.steps, driver: order.driver });
      return;
    case 'suspend':
      if (session.status().state === 'running') suspendedAtMs = Date.now();
      return session.pause();
    case 'fail':
      return session.fail(order.message);
  }
}

parentPort!.on('message', async (message: ToThread) => {
  if ('savedCells' in message) {
    unsavedCells -= message.savedCells;
    return;
  }
  try {
    await obey(message.order);
    session?.flush();
    post({ kind: 'done', id: message.id, failure: null });
  } catch (error) {
    const problems = error instanceof InputError ? error.problems : [];
    post({ kind: 'done', id: message.id, failure: { message: messageOf(error), problems } });
  }
});
