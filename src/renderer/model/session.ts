import type { ParametersOf } from '../../protocol/api.ts';
import { IDLE_SESSION, type SessionStatus } from '../../protocol/session.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';

/** What the user has asked of the session, and the service has not yet confirmed. */
interface Wishes {
  readonly running?: { readonly value: boolean };
  readonly speed?: { readonly value: number | null };
}

type SessionState = SessionStatus & { readonly wishes: Wishes };

/**
 * The run that is being simulated. Its status comes from notices alone, which arrive in order and ahead of the reply to
 * the order that caused them. Until that reply, `isRunning` and `speed` give what was asked for, so that a second press
 * builds on the first.
 */
export class SessionSlice extends Slice<SessionState> {
  protected current: SessionState = { ...IDLE_SESSION, wishes: {} };
  readonly #ticket = tickets();

  override connect(): void {
    this.workbench.platform.service.on('session', (status) => this.#ticket()() && this.#accept(status));
  }

  get isRunning(): boolean {
    const { runId, state, wishes } = this.state;
    return this.isOpenEnded(runId) && (wishes.running?.value ?? state === 'running');
  }

  /** Null is as fast as possible. */
  get speed(): number | null {
    const { speed, wishes } = this.state;
    return wishes.speed ? wishes.speed.value : speed;
  }

  /** The last saved step of a run. */
  headOf(runId: string | null): number {
    if (this.isOpenEnded(runId)) return this.state.step;
    // The list may lag behind the run that the session last had, or another process may have continued that.
    const listed = this.workbench.library.run(runId)?.summary.steps ?? 0;
    return runId !== null && runId === this.state.runId ? Math.max(listed, this.state.step) : listed;
  }

  /** Whether the session can still add steps to a run. */
  isOpenEnded(runId: string | null): boolean {
    return runId === this.state.runId && ['running', 'paused'].includes(this.state.state);
  }

  /** Catches up with a service that was there before the page, or has been restarted. */
  async rejoin(): Promise<void> {
    const isNewest = this.#ticket();
    const [status] = await Promise.all([this.workbench.call('session.status', {}), this.workbench.breakpoints.send()]);
    if (isNewest()) this.#accept(status);
  }

  play(): Promise<void> {
    return this.#wish('running', { value: true }, this.workbench.call('session.play', {}));
  }

  pause(): Promise<void> {
    return this.#wish('running', { value: false }, this.workbench.call('session.pause', {}));
  }

  step(by: 'tick' | 'frame', count: number): Promise<void> {
    return this.#wish('running', { value: false }, this.workbench.call('session.step', { by, count }));
  }

  stop(): Promise<void> {
    return this.#wish('running', { value: false }, this.workbench.call('session.stop', {}));
  }

  async keepWaiting(): Promise<void> {
    await this.workbench.call('session.keepWaiting', {});
    this.workbench.toast('This run will wait for its controller for as long as it takes.');
  }

  setSpeed(speed: number | null): Promise<void> {
    return this.#wish('speed', { value: speed }, this.workbench.call('session.speed', { speed }));
  }

  /** Puts a fault into the run at its head, and returns that step. It is recorded, so the run still replays. */
  async inject(fault: ParametersOf<'session.inject'>): Promise<number> {
    const { step } = await this.workbench.call('session.inject', fault);
    this.workbench.view.seek(Infinity);
    return step;
  }

  async drive(driver: ParametersOf<'session.drive'>): Promise<void> {
    if (this.isOpenEnded(this.state.runId)) await this.workbench.call('session.drive', driver);
  }

  async #wish<Key extends keyof Wishes>(key: Key, wish: Wishes[Key], order: Promise<unknown>): Promise<void> {
    this.set({ wishes: { ...this.state.wishes, [key]: wish } });
    try {
      await order;
    } finally {
      if (this.state.wishes[key] === wish) this.set({ wishes: { ...this.state.wishes, [key]: undefined } });
    }
  }

  #accept(status: SessionStatus): void {
    const { workbench, state: before } = this;
    const { runId, state, error, step, stoppedBy } = status;
    // A wish to play or pause was about the run before.
    this.set(runId === before.runId ? status : { ...status, wishes: { speed: before.wishes.speed } });
    if (state !== before.state)
      void workbench.attempt(() => workbench.platform.desktop.setRunning(state === 'running'));
    if (error !== null && error !== before.error)
      workbench.toast(error.split('\n')[0], { tone: 'danger', lasting: true });
    // Only a program's failure has more lines, and its panel has those.
    if (error?.includes('\n') && error !== before.error) workbench.layout.showPanel('program');
    if (status.live && runId !== before.runId) this.#showLiveRun(before);
    const hitBreakpoint = stoppedBy !== null && (before.stoppedBy === null || before.step !== step);
    if (hitBreakpoint && runId === workbench.view.state.runId) workbench.view.jumpTo(step);
  }

  /** A controller may begin a run by itself, with /furrow/reset. */
  #showLiveRun(before: SessionStatus): void {
    const { layout, launch, view } = this.workbench;
    if (!before.live) layout.showPanel('connection');
    else if (before.runId === view.state.runId || launch.state.pending) void launch.adopt();
  }
}
