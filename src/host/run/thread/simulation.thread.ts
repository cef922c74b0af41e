/** The thread that simulates. It never writes to the store or answers a query, so neither can hold up a step. */
import { parentPort } from 'node:worker_threads';
import { InputError } from '../../../core/errors.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import { failureOf } from '../../../protocol/rpc.ts';
import { IDLE_SESSION } from '../../../protocol/session.ts';
import { Feed } from '../../bridge/feed.ts';
import { PipedProgram } from '../../programs/piped-program.ts';
import type { Live } from '../live/live.ts';
import { startRecording, type Recording, type RunStart } from '../start.ts';
import type { FromThread, Order, ToThread } from './orders.ts';
import { Session } from '../session/session.ts';

/** Channel values sent and not yet saved: 32 MB, or about a quarter of an hour of a run. */
const MAX_UNSAVED_CELLS = 8_000_000;

const NOTICEABLE_WAIT_MS = 500;

let recording: Recording | null = null;
let session: Session | null = null;
let program: PipedProgram | null = null;
/** Set while a run is beginning, which takes as long as its program needs to warm up. */
let beginning: AbortController | null = null;
let live: Live | null = null;
let unsavedCells = 0;
/** When the computer went to sleep, by the calendar, which unlike the monotonic clock runs on. */
let suspendedAtMs: number | null = null;

function post(message: FromThread, transfer: ArrayBuffer[] = []): void {
  parentPort!.postMessage(message, transfer);
}

function isBacklogged(): boolean {
  return unsavedCells > MAX_UNSAVED_CELLS;
}

/** Opens or closes the bridge as the run needs, and returns the feed of a live one. */
async function connect({ setup: { scenario }, live: isLive }: RunStart): Promise<Feed | null> {
  if (!sourceOf(scenario).live) await live?.close();
  // The controller stays connected through a branch, for the next fresh run.
  else if (!isLive) live?.detach();
  else {
    const { Live } = await import('../live/live.ts');
    live ??= new Live({
      status: (status) => post({ kind: 'bridge', status }),
      reset: () => post({ kind: 'reset' }),
      isBacklogged,
    });
    await live.open(scenario);
    return new Feed();
  }
  return null;
}

/** A long warm-up is reported as if the run had begun, so that it can be stopped. */
async function warmUp(start: RunStart, feed: Feed | null, speed: number | null): Promise<Recording> {
  program = start.launch && new PipedProgram(start.launch);
  const report = (state: 'running' | 'ended', waiting?: 'warm-up'): void =>
    post({ kind: 'status', status: { ...IDLE_SESSION, runId: start.runId, speed, state, waiting } });
  let reported = false;
  const timer = program && setTimeout(() => ((reported = true), report('running', 'warm-up')), NOTICEABLE_WAIT_MS);
  try {
    return await startRecording(start, {
      tape: feed?.tape,
      program,
      signal: (beginning = new AbortController()).signal,
    });
  } catch (error) {
    if (reported) report('ended');
    throw error;
  } finally {
    clearTimeout(timer ?? undefined);
    beginning = null;
  }
}

async function begin({ start, paused, speed, conditions }: Order & { kind: 'begin' }): Promise<void> {
  recording?.close();
  session = recording = suspendedAtMs = null;
  const feed = await connect(start);
  const { sim } = (recording = await warmUp(start, feed, speed));
  session = new Session({
    runId: start.runId,
    recorder: recording.recorder,
    save(batch) {
      unsavedCells += batch.channels.length;
      if (feed) batch = { ...batch, turns: feed.takeUnsavedTurns() };
      post({ kind: 'batch', batch, tape: feed?.takeUnsaved(sim) }, [batch.channels.buffer as ArrayBuffer]);
    },
    report: (status) => post({ kind: 'status', status }),
    isBacklogged,
    isWaiting: () => sim.waiting && program!.waitedMs >= NOTICEABLE_WAIT_MS,
    live: feed ? (made) => live!.attach(made, feed) : undefined,
  });
  session.setSpeed(speed);
  session.setBreakpoints(conditions);
  if (!paused) session.play();
}

function leave(left: Session, order: Order & { kind: 'leave' }): void {
  if (left.status().live) return left.stop(order);
  left.pause();
  left.flush();
  session = null;
}

async function obey(order: Order): Promise<void> {
  if (order.kind === 'begin') return begin(order);
  if (order.kind === 'refuse-reset') return live?.refuseReset(order.message);
  if (order.kind === 'disconnect') {
    if (session?.status().live) session.stop();
    return live?.close();
  }
  if (order.kind === 'keep-waiting') return program?.liftLimit();
  if (order.kind === 'stop') beginning?.abort(new InputError('It was stopped while its program was warming up.'));
  if (session === null) return;
  const { sim } = session;
  if (suspendedAtMs !== null && !session.ended && !sim.waiting && (order.kind === 'play' || order.kind === 'step')) {
    sim.input({ kind: 'sleep', step: sim.steps, seconds: (Date.now() - suspendedAtMs) / 1000 });
    suspendedAtMs = null;
  }

  switch (order.kind) {
    case 'play':
    case 'pause':
    case 'stop':
      return session[order.kind]();
    case 'leave':
      return leave(session, order);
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
    case 'enable':
      if (!live) throw new InputError('No live run is going on. Start one first.');
      return live.enable(order.enabled);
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
    post({ kind: 'done', id: message.id, failure: failureOf(error) });
  }
});
