/** The simulation thread's end of the bridge. It outlives runs, so a controller stays connected from one to the next. */
import { InputError, messageOf } from '../../../core/errors.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import { deliveryOf, hopOf } from '../../../core/scenario/traits.ts';
import { RESET_GRACE_S, type BridgeStatus } from '../../../protocol/bridge.ts';
import { commandRow } from '../../../core/ros/commands.ts';
import { REPORTS, type Report } from '../../../core/ros/reports.ts';
import type { Pacer } from '../session/pacer.ts';
import type { Session } from '../session/session.ts';
import { openBridge, type Bridge } from '../../bridge/bridge.ts';
import type { Feed } from '../../bridge/feed.ts';
import type { LivePacer } from './live-pacer.ts';
import { Lockstep } from './lockstep.ts';
import { sharedClockS, type Arrival, type BridgeSettings, type FromBridge } from '../../bridge/messages.ts';
import { RealTime } from './real-time.ts';
import { Reporting } from '../../bridge/reporting.ts';

export interface LiveListener {
  /** Null once the bridge has closed. */
  status(status: BridgeStatus | null): void;
  /** A client wants the run begun again. Attaching the next run, or `refuseReset`, answers it. */
  reset(): void;
  /** Whether the store has fallen far behind. */
  readonly isBacklogged: () => boolean;
}

interface Run {
  readonly session: Session;
  readonly pacer: LivePacer;
  readonly reporting: Reporting;
  readonly feed: Feed;
}

type Call = Arrival & { kind: 'call' };

export class Live {
  readonly #listener: LiveListener;
  #open: { settings: string; bridge: Bridge } | null = null;
  #run: Run | null = null;
  #wanted: readonly Report[] = [];
  #hasClient = false;
  #ownPause = false;
  /** The call in progress. Whatever came after it waits in the queue, so a client's order is kept. */
  #serving: Call | null = null;
  #queue: Arrival[] = [];
  #next = 0;

  constructor(listener: LiveListener) {
    this.#listener = listener;
  }

  /** Keeps the present bridge if the scenario asks for the same. */
  async open(scenario: Scenario): Promise<void> {
    const { port, host, origins, connect, relay } = scenario.bridge;
    const settings: BridgeSettings = { port, host, origins, connect, relay, lockstep: deliveryOf(scenario).lockstep };
    this.detach();
    if (this.#open?.settings === JSON.stringify(settings)) return;
    await this.close();
    this.#open = {
      settings: JSON.stringify(settings),
      bridge: await openBridge(settings, (message) => this.#take(message)),
    };
  }

  /** Makes `session` the run that controllers drive, over the open bridge. Returns its pacer. */
  attach(session: Session, feed: Feed): Pacer {
    const { sim } = session;
    const { bridge } = this.#open!;
    const reporting = new Reporting(sim, bridge.post);
    const step = (): void => {
      const before = sim.steps;
      if (!session.ended) feed.releaseSignals(before + 1);
      session.advance();
      if (sim.steps > before) reporting.stepped(this.#wanted);
    };
    const parts = {
      session,
      feed,
      bridge,
      step,
      hasClient: () => this.#hasClient,
      isBacklogged: this.#listener.isBacklogged,
    };
    const pacer = deliveryOf(sim.scenario).lockstep ? new Lockstep(parts) : new RealTime(parts);
    this.#run = { session, pacer, reporting, feed };
    bridge.post({ kind: 'run', timeoutS: sim.timeoutSteps / sim.stepHz });
    reporting.greet(this.#wanted);
    if (hopOf(sim.scenario)) reporting.repeatWhileStill(() => this.#wanted);
    // The session is still being made.
    if (this.#serving?.service === 'reset') queueMicrotask(() => this.#finishReset(session));
    return {
      behindS: 0,
      setSpeed: () => undefined,
      setPaused: (paused) => {
        if (!paused && this.#serving?.service !== 'reset') this.#ownPause = false;
        pacer.setPaused(paused);
      },
      update: () => pacer.update(),
      stepPaused: () => pacer.stepPaused(),
    };
  }

  /** Leaves the clients connected, with no run to drive. */
  detach(): void {
    this.#run?.reporting.close();
    this.#run = null;
  }

  enable(enabled: boolean): void {
    const row = commandRow(enabled ? 'enable' : 'disable', {});
    if (!row || !this.#run || this.#run.session.ended)
      throw new InputError('No live run is going on. Start one first.');
    this.#run.pacer.command({ kind: 'command', stampS: sharedClockS(), row });
  }

  refuseReset(reason: string): void {
    if (this.#serving?.service === 'reset') this.#finish(reason);
  }

  async close(): Promise<void> {
    const open = this.#open;
    if (!open) return;
    this.detach();
    if (this.#serving) this.#finish('The bridge is closing.');
    this.#open = null;
    open.bridge.post({ kind: 'ended' });
    await open.bridge.close();
    [this.#wanted, this.#hasClient, this.#ownPause] = [[], false, false];
    this.#listener.status(null);
  }

  #take(message: FromBridge): void {
    switch (message.kind) {
      case 'status':
        // A rosbridge_server or the relay is no controller, though one may be behind it.
        this.#hasClient =
          message.status.mode === 'server'
            ? message.status.clients.length > 0
            : message.status.controller === 'present';
        return this.#listener.status(message.status);
      case 'wanted':
        this.#wanted = REPORTS.filter(({ topic }) => message.topics.includes(topic));
        return;
      case 'connected':
        this.#hasClient ||= !message.isRelay;
        return this.#run?.reporting.greet(this.#wanted, message.client);
      case 'subscribed':
        return this.#run?.reporting.greet(
          REPORTS.filter(({ topic }) => topic === message.topic),
          message.client,
        );
      case 'controller':
        this.#hasClient ||= message.present;
        return this.#arrive(message);
      case 'command':
      case 'signals':
      case 'call':
        return this.#arrive(message);
    }
  }

  #arrive(arrival: Arrival): void {
    if (!this.#serving) return this.#handle(arrival);
    // These cannot wait for the steps in progress: in real time those need the commands, and any may need the resume.
    const isUrgent =
      arrival.kind === 'call' ? arrival.service === 'resume' && this.#isHeldUp() : this.#run?.pacer instanceof RealTime;
    if (this.#serving.service === 'step' && isUrgent) this.#handle(arrival);
    else this.#queue.push(arrival);
  }

  #isHeldUp(): boolean {
    return this.#run?.pacer instanceof Lockstep && !this.#ownPause && this.#run.session.status().state === 'paused';
  }

  #handle(arrival: Arrival): void {
    const run = this.#run;
    if (arrival.kind !== 'call') return run && !run.session.ended ? record(arrival, run) : undefined;
    if (!run) return this.#answer(arrival, 'No live run is going on.');
    if (run.session.ended && arrival.service !== 'reset') {
      const remedy = `/furrow/reset begins it again; furrow serve waits ${RESET_GRACE_S} s for that.`;
      return this.#answer(arrival, `The run ended at step ${run.session.sim.steps}. ${remedy}`);
    }
    try {
      this.#serve(arrival, run);
    } catch (error) {
      run.session.fail(messageOf(error));
      this.#answer(arrival, messageOf(error));
    }
  }

  #serve(call: Call, { session, pacer }: Run): void {
    if (call.service === 'reset') {
      this.#serving = call;
      return this.#listener.reset();
    }
    if (call.service === 'step') {
      const pending = pacer.steps(call.steps, this.#ownPause);
      if (!pending) return this.#answer(call);
      this.#serving = call;
      const finish = (error?: string): void => (this.#serving === call ? this.#finish(error) : undefined);
      return void pending.then(
        () => finish(),
        (error: unknown) => finish(messageOf(error)),
      );
    }
    if (call.service === 'pause') session.pause();
    else session.play();
    this.#ownPause = call.service === 'pause';
    session.flush();
    this.#answer(call);
  }

  /** A client that had paused the run finds the new one paused. */
  #finishReset(session: Session): void {
    if (this.#ownPause) session.pause();
    else session.play();
    session.flush();
    this.#finish();
  }

  #finish(error?: string): void {
    this.#answer(this.#serving!, error);
    this.#serving = null;
    while (!this.#serving && this.#next < this.#queue.length) this.#handle(this.#queue[this.#next++]);
    if (2 * this.#next > this.#queue.length) [this.#queue, this.#next] = [this.#queue.slice(this.#next), 0];
  }

  #answer({ call }: Call, error?: string): void {
    const { steps = 0, stepHz = 1 } = this.#run?.session.sim ?? {};
    const outcome = error === undefined ? { step: steps, timeS: steps / stepHz } : { error };
    this.#open?.bridge.post({ kind: 'answer', call, outcome });
  }
}

function record(arrival: Exclude<Arrival, Call>, { session, pacer, feed }: Run): void {
  if (arrival.kind === 'command') return pacer.command(arrival);
  if (arrival.kind === 'signals') return feed.holdSignals(arrival.signals);
  feed.pushTurn({ step: session.sim.steps + 1, present: arrival.present });
  session.sim.readTurns();
  if (session.status().state === 'paused') session.flush();
}
