import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.ts';
import type { Batch } from '../../../core/run/batch.ts';
import type { Condition } from '../../../core/kernel/events.ts';
import type { Recorder } from '../../../core/run/recorder.ts';
import type { Simulation } from '../../../core/run/simulation.ts';
import type { SessionStatus } from '../../../protocol/session.ts';
import { drive } from '../drive.ts';
import { Breakpoints } from './breakpoints.ts';
import { Playback, SLICE_MS, type Pacer } from './pacer.ts';

/** A running session saves this often, which is also the most that a crash can lose. */
const FLUSH_MS = 100;

export interface SessionOptions {
  readonly runId: string;
  readonly recorder: Recorder;
  /** Given each batch, and then the status as of its end. */
  save(batch: Batch): void;
  report(status: SessionStatus): void;
  /** While this is true the store has fallen far behind, and a modelled run waits for it. */
  isBacklogged?(): boolean;
  /** Whether the run's program has kept it waiting for long enough to say so. */
  isWaiting?(): boolean;
  /** Makes the pacer of a live run, which takes its steps by calling `session.advance`. */
  live?(session: Session): Pacer;
}

/** One run under the user's control: play, pause, step and break. It begins paused. */
export class Session {
  readonly sim: Simulation;
  readonly #options: SessionOptions;
  readonly #pacer: Pacer;
  #breakpoints: Breakpoints;
  #speed: number | null = 1;
  #paused = true;
  #stoppedBy: Condition | null = null;
  #error: string | null = null;
  #flushedMs = 0;
  /** Counts orders that interrupt: a loop that began before the latest one gives up. */
  #interruptions = 0;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.sim = options.recorder.sim;
    this.#breakpoints = new Breakpoints(this.sim, []);
    this.#pacer = options.live?.(this) ?? new Playback(this.sim, () => this.advance());
    this.#pacer.setPaused(true);
    this.#pacer.setSpeed(this.#speed);
  }

  get ended(): boolean {
    return this.sim.ending !== null || this.#error !== null;
  }

  status(): SessionStatus {
    const { sim } = this;
    return {
      runId: this.#options.runId,
      state: this.ended ? 'ended' : this.#paused ? 'paused' : 'running',
      step: sim.steps,
      totalSteps: sim.totalSteps,
      speed: this.#speed,
      live: this.#options.live !== undefined,
      behindS: this.#pacer.behindS,
      stoppedBy: this.#stoppedBy,
      waiting: !this.ended && this.#options.isWaiting?.() ? 'answer' : undefined,
      error: this.#error ?? sim.error,
    };
  }

  play(): void {
    if (this.ended || !this.#paused) return;
    this.#paused = false;
    this.#stoppedBy = null;
    this.#pacer.setPaused(false);
    this.#keepPlaying(++this.#interruptions).catch((error: unknown) => this.fail(messageOf(error)));
  }

  pause(): void {
    this.#interruptions++;
    this.#paused = true;
    this.#pacer.setPaused(true);
  }

  /** Pauses, then takes `count` steps or finishes `count` frames. A breakpoint or another order cuts it short. */
  async step(by: 'tick' | 'frame', count: number): Promise<void> {
    this.pause();
    this.#stoppedBy = null;
    const began = this.#interruptions;
    const step = (): void => {
      this.#pacer.stepPaused();
      if (!this.sim.waiting && (by === 'tick' || this.sim.frameEnded)) count--;
    };
    const until = (): boolean => count <= 0 || began !== this.#interruptions || this.ended;
    while (!drive(this.sim, { step, until, forMs: SLICE_MS })) await this.#saveAndWait(0);
  }

  /** Ends the run where it is. */
  stop({ reset = false } = {}): void {
    this.pause();
    this.sim.stop({ reset });
  }

  /** Gives up without ending the run, which stays in the store as interrupted. */
  fail(message: string): void {
    this.pause();
    this.sim.close();
    this.#error ??= message;
    this.#options.report(this.status());
  }

  setSpeed(speed: number | null): void {
    this.#speed = speed;
    this.#pacer.setSpeed(speed);
  }

  setBreakpoints(conditions: readonly Condition[]): void {
    this.#breakpoints = new Breakpoints(this.sim, conditions);
  }

  /** Takes one step, and pauses if it meets a breakpoint or ends the run. */
  advance(): void {
    const { recorder } = this.#options;
    if (this.ended) return this.pause();
    if (recorder.full) this.flush();
    recorder.step();
    if (this.sim.waiting) return;
    this.#stoppedBy = this.#breakpoints.check();
    if (this.#stoppedBy !== null || this.ended) this.pause();
  }

  /** Saves all that has been recorded, and reports. */
  flush(): void {
    if (this.#error === null) this.#options.save(this.#options.recorder.take());
    this.#flushedMs = performance.now();
    this.#options.report(this.status());
  }

  async #keepPlaying(began: number): Promise<void> {
    while (began === this.#interruptions) {
      const waitMs = this.#pacer.update();
      if (this.#paused) return this.flush();
      await this.#saveAndWait(waitMs);
    }
  }

  /** Lets messages in. A promise alone would not, since it never returns to the event loop. */
  async #saveAndWait(ms: number): Promise<void> {
    const { isBacklogged, live } = this.#options;
    if (performance.now() - this.#flushedMs >= FLUSH_MS) this.flush();
    await (ms > 0 ? sleep(Math.ceil(ms)) : nextTurn());
    while (!live && isBacklogged?.()) await sleep(SLICE_MS);
  }
}
