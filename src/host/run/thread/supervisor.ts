import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../core/errors.ts';
import type { Condition } from '../../../core/kernel/events.ts';
import type { BridgeStatus } from '../../../protocol/bridge.ts';
import { errorOf, type Failure } from '../../../protocol/rpc.ts';
import { IDLE_SESSION, type SessionStatus } from '../../../protocol/session.ts';
import type { PreparedRun } from '../prepare.ts';
import type { RunWriter, Unfinished } from '../../store/run-writer.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import type { Store } from '../../store/store.ts';
import { threadUrl } from '../../threads.ts';
import type { FromThread, Order, ToThread } from './orders.ts';

export interface SupervisorListener {
  status(status: SessionStatus): void;
  /** Null once the bridge has closed. */
  bridge(status: BridgeStatus | null): void;
  /** Begins the run again, as a controller has asked. */
  reset(): Promise<unknown>;
}

/** The service's end of the simulation thread. It switches runs, passes on orders, and saves what comes back. */
export class SimulationSupervisor {
  status = IDLE_SESSION;
  bridge: BridgeStatus | null = null;
  readonly #store: Store;
  readonly #listener: SupervisorListener;
  readonly #waiting = new Map<number, (failure: Failure | null) => void>();
  #thread: Worker | null = null;
  #writer: RunWriter | null = null;
  #conditions: readonly Condition[] = [];
  #orders = 0;
  #resetting = false;
  #switching: Promise<unknown> = Promise.resolve();

  constructor(store: Store, listener: SupervisorListener) {
    this.#store = store;
    this.#listener = listener;
    // Started now, it loads while the window does.
    this.#thread = this.#spawn();
  }

  /** Leaves the present run and begins another. That is prepared first, so that a mistake leaves the present one alone. */
  switchTo(prepare: () => PreparedRun | Promise<PreparedRun>, paused: boolean): Promise<SessionStatus> {
    const switched = this.#switching.then(async () => {
      const before = this.status;
      await this.order({ kind: 'pause' });
      let prepared: PreparedRun;
      try {
        prepared = await prepare();
      } catch (error) {
        if (before.state === 'running') await this.order({ kind: 'play' });
        throw error;
      }
      return this.#begin(prepared, paused);
    });
    this.#switching = switched.catch(() => undefined);
    return switched;
  }

  /** Resolves once the order has been carried out and its steps are in the store. */
  async order(order: Order): Promise<SessionStatus> {
    if (order.kind === 'speed') this.status = { ...this.status, speed: order.speed };
    if (order.kind === 'breakpoints') this.#conditions = order.conditions;
    const id = this.#orders++;
    const failure = await new Promise<Failure | null>((resolve) => {
      this.#waiting.set(id, resolve);
      (this.#thread ??= this.#spawn()).postMessage({ id, order } satisfies ToThread);
    });
    if (failure === null) return this.status;
    throw errorOf(failure);
  }

  /** Saves what there is. An unfinished run is left paused, so that it can be continued. */
  async close(): Promise<void> {
    if (this.#writer) await this.order({ kind: 'leave' });
    if (this.bridge) await this.order({ kind: 'disconnect' });
    this.#closeWriter('paused');
    await this.#thread?.terminate();
  }

  async #begin({ writer, start }: PreparedRun, paused: boolean): Promise<SessionStatus> {
    try {
      await this.#leave();
      this.#writer = writer;
      return await this.order({ kind: 'begin', start, paused, speed: this.status.speed, conditions: this.#conditions });
    } catch (error) {
      this.#closeWriter();
      writer.close();
      // A run that could not begin, as when its port is taken, holds nothing.
      if (writer.run.lastStep() < 0 && !writer.run.isMarked()) this.#store.discard([writer.id]);
      throw error;
    }
  }

  async #leave(): Promise<void> {
    const run = this.#writer?.run;
    await this.order({ kind: 'leave', reset: this.#resetting });
    if (!run) return;
    this.#closeWriter('paused');
    if (this.status.state !== 'ended') this.#update({ ...this.status, state: 'ended', stoppedBy: null });
    if (holdsNothing(run)) this.#store.discard([run.id]);
  }

  #spawn(): Worker {
    const thread = new Worker(threadUrl(import.meta.url, 'simulation'));
    let reason = 'it exited';
    thread.on('message', (message: FromThread) => this.#receive(message));
    thread.on('error', (error) => (reason = messageOf(error)));
    thread.on('exit', () => {
      const message = `The simulation stopped unexpectedly: ${reason}. The run is saved up to here, and can be continued.`;
      this.#thread = null;
      if (this.bridge) this.#listener.bridge((this.bridge = null));
      if (this.#writer) this.#update({ ...this.status, state: 'ended', error: message });
      for (const resolve of this.#waiting.values()) resolve({ message, problems: [] });
      this.#waiting.clear();
    });
    return thread;
  }

  #receive(message: FromThread): void {
    switch (message.kind) {
      case 'batch':
        return this.#save(message);
      case 'bridge':
        this.bridge = message.status;
        return this.#listener.bridge(message.status);
      case 'reset':
        this.#resetting = true;
        return void this.#listener
          .reset()
          .finally(() => (this.#resetting = false))
          .catch((error: unknown) => this.order({ kind: 'refuse-reset', message: messageOf(error) }))
          .catch(console.error);
      case 'status':
        // Once saving has failed, the thread's head is ahead of what can be shown.
        return this.#update(this.#writer ? message.status : { ...this.status, speed: message.status.speed });
      case 'done':
        this.#waiting.get(message.id)?.(message.failure);
        this.#waiting.delete(message.id);
    }
  }

  #save({ batch, tape }: FromThread & { kind: 'batch' }): void {
    this.#thread?.postMessage({ savedCells: batch.channels.length } satisfies ToThread);
    try {
      if (tape) this.#writer?.appendTape(tape);
      this.#writer?.append(batch);
    } catch (error) {
      const message = messageOf(error);
      this.#update({ ...this.status, state: 'ended', error: message });
      this.order({ kind: 'fail', message }).catch(console.error);
    }
  }

  #update(status: SessionStatus): void {
    if (status.state === 'ended') this.#closeWriter();
    this.#listener.status((this.status = status));
  }

  #closeWriter(unfinished?: Unfinished): void {
    const writer = this.#writer;
    this.#writer = null;
    try {
      writer?.close(unfinished);
    } catch (error) {
      // A run that was never closed lists as interrupted all the same.
      console.error(error);
    }
  }
}

/** As a reset leaves it: with no step, and nothing of the user's. */
function holdsNothing(run: SavedRun): boolean {
  if (run.lastStep() > 0 || run.isMarked() || run.inputs().length > 0) return false;
  return run.outline().name === run.setup().scenario.name;
}
