import type { Condition } from '../../core/kernel/events.ts';
import type { Direction } from '../../protocol/data.ts';
import { listedKinds } from './events.ts';
import { formatCount } from '../ui/format.ts';
import { oneByOne } from './order.ts';
import { Slice } from './slice.ts';

/** Null is as fast as possible. */
export const SPEEDS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 50, null] as const;

const PLAYBACK_INTERVAL_MS = 50;
const FASTEST_PLAYBACK = 300;

interface Lookahead {
  /** The state of the breakpoints that it was asked under. */
  readonly breakpoints: object;
  /** Null if there is none. Playback waits while it is unknown. */
  stop: number | null | undefined;
}

interface TransportState {
  /** The timer that moves the cursor through what was recorded. */
  readonly playback: ReturnType<typeof setInterval> | null;
}

/**
 * Play, pause and step. Behind the head they move the cursor through what was recorded. At the head of the run that is
 * being simulated, they drive the session.
 */
export class TransportSlice extends Slice<TransportState> {
  protected current: TransportState = { playback: null };
  /** Rises at Play and at a change of run. A move that was still waiting for the service is then dropped. */
  #turn = 0;
  /** Each search starts from where the one before it put the cursor. */
  readonly #inTurn = oneByOne();

  override connect(): void {
    this.workbench.view.subscribe((now, before) => {
      if (now.runId === before.runId) return;
      this.#turn++;
      this.#stopPlayback();
    });
  }

  get isPlaying(): boolean {
    const { session, view } = this.workbench;
    return this.state.playback !== null || (view.isOpenEnded && session.isRunning);
  }

  /** With no run, it starts one. Pressed while a run is starting, it is meant for that run. */
  async toggle(): Promise<void> {
    const { launch, view } = this.workbench;
    while (launch.state.pending) await launch.state.pending;
    if (view.state.runId === null) return launch.runOrShowProblem();
    return this.isPlaying ? this.#pause() : this.#play();
  }

  /** A negative count steps back. */
  async stepTicks(count: number): Promise<void> {
    const { session, view } = this.workbench;
    if (!(await this.#pauseToStep())) return;
    const beyond = view.cursor + count - view.head;
    view.seek(view.cursor + count);
    if (beyond > 0 && this.#canTakeUp) await this.#takeUp();
    if (beyond > 0 && view.isOpenEnded) await session.step('tick', beyond);
  }

  async stepFrame(direction: Direction): Promise<void> {
    const { session, view } = this.workbench;
    if (!(await this.#pauseToStep())) return;
    const isPastHead = direction === 'forward' && view.cursor === view.head;
    if (isPastHead && this.#canTakeUp) await this.#takeUp();
    if (isPastHead && view.isOpenEnded) {
      view.seek(Infinity);
      return session.step('frame', 1);
    }
    await this.#search(
      (from) => this.workbench.call('data.nextFrame', { ...from, direction }),
      (step) => view.seek(step ?? (direction === 'forward' ? Infinity : 0)),
    );
  }

  /** Jumps to the next event of the kinds that are listed. */
  findEvent(direction: Direction): Promise<void> {
    const kinds = listedKinds(this.workbench.events.state.filter);
    return this.#search(
      (from) => this.workbench.call('data.nextEvent', { ...from, direction, kinds }),
      (step) => this.#jumpToFound(step, 'event', direction),
    );
  }

  findMatch(condition: Condition, direction: Direction): Promise<void> {
    return this.#search(
      (from) => this.workbench.call('data.search', { ...from, direction, conditions: [condition] }),
      (step) => this.#jumpToFound(step, 'match', direction),
    );
  }

  async changeSpeed(notches: number): Promise<void> {
    const { session } = this.workbench;
    const index = SPEEDS.findIndex((speed) => (speed ?? Infinity) >= (session.speed ?? Infinity));
    const speed = SPEEDS[index + notches];
    if (speed !== undefined) await session.setSpeed(speed);
  }

  /** A run that was left paused goes on as if it had never been left, unless that would end a live run. */
  get #canTakeUp(): boolean {
    const { library, session, view } = this.workbench;
    const isLive = session.state.live && session.isOpenEnded(session.state.runId);
    return library.run(view.state.runId)?.paused === true && !view.isOpenEnded && !isLive;
  }

  /** Several presses may be on their way here at once. */
  #takeUp(): Promise<unknown> {
    const { launch, view } = this.workbench;
    return launch.state.pending ?? launch.continue(view.state.runId!, true);
  }

  async #play(): Promise<void> {
    const { session, view } = this.workbench;
    this.#turn++;
    if (view.cursor < view.head) return this.#playBack();
    if (this.#canTakeUp) return this.workbench.launch.continue(view.state.runId!);
    view.seek(view.isOpenEnded ? Infinity : 0);
    return view.isOpenEnded ? session.play() : this.#playBack();
  }

  async #pause(): Promise<void> {
    const { session, view } = this.workbench;
    this.#stopPlayback();
    // A pause that is still on its way is sent again, so that the head is at rest when this resolves.
    if (view.isOpenEnded && (session.isRunning || session.state.state === 'running')) await session.pause();
  }

  /** False if the step was overtaken meanwhile. */
  async #pauseToStep(): Promise<boolean> {
    const { launch } = this.workbench;
    while (launch.state.pending) await launch.state.pending;
    const turn = this.#turn;
    await this.#pause();
    return turn === this.#turn;
  }

  #search(
    ask: (from: { runId: string; step: number }) => Promise<number | null>,
    go: (step: number | null) => void,
  ): Promise<void> {
    const { view } = this.workbench;
    const [turn, { runId }] = [this.#turn, view.state];
    return this.#inTurn(async () => {
      if (runId === null || turn !== this.#turn) return;
      const found = await ask({ runId, step: view.cursor });
      if (turn === this.#turn) go(found);
    });
  }

  #jumpToFound(step: number | null, what: string, direction: Direction): void {
    const side = direction === 'forward' ? 'after' : 'before';
    if (step === null) return this.workbench.toast(`There is no ${what} ${side} the cursor.`);
    this.#stopPlayback();
    this.workbench.view.jumpTo(step);
  }

  #playBack(): void {
    const { session, view, breakpoints } = this.workbench;
    let position = view.cursor;
    let lastMs = performance.now();
    let ahead = this.#lookAhead();
    const advance = (): void => {
      const isMoved = Math.floor(position) !== view.cursor;
      if (isMoved) position = view.cursor;
      if (isMoved || ahead.breakpoints !== breakpoints.state) ahead = this.#lookAhead();
      const nowMs = performance.now();
      const elapsedS = (nowMs - lastMs) / 1000;
      lastMs = nowMs;
      if (ahead.stop === undefined) return;
      position += elapsedS * view.stepHz * (session.speed ?? FASTEST_PLAYBACK);
      if (ahead.stop !== null && position >= ahead.stop) {
        this.#stopPlayback();
        view.seek(ahead.stop);
        return this.workbench.toast(`Paused on a breakpoint at step ${formatCount(ahead.stop)}.`);
      }
      view.seek(Math.floor(position));
      if (position < view.head) return;
      this.#stopPlayback();
      if (view.isOpenEnded) void this.workbench.attempt(() => this.#play());
    };
    this.set({ playback: setInterval(advance, PLAYBACK_INTERVAL_MS) });
  }

  /** Begins to find the next step at which an armed breakpoint holds. */
  #lookAhead(): Lookahead {
    const { workbench } = this;
    const { breakpoints, view } = workbench;
    const conditions = breakpoints.armed;
    const ahead: Lookahead = { breakpoints: breakpoints.state, stop: conditions.length > 0 ? undefined : null };
    const search = async (): Promise<void> => {
      const from = { runId: view.state.runId!, step: view.cursor };
      ahead.stop = await workbench.call('data.search', { ...from, direction: 'forward', conditions });
    };
    if (conditions.length > 0) void workbench.attempt(search).then(() => (ahead.stop ??= null));
    return ahead;
  }

  #stopPlayback(): void {
    clearInterval(this.state.playback ?? undefined);
    this.set({ playback: null });
  }
}
