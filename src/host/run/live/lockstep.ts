/** Steps only when the controller asks, so no wall time enters the run. */
import { drive } from '../drive.ts';
import { SLICE_MS } from '../session/pacer.ts';
import type { LivePacer, LiveParts } from './live-pacer.ts';
import type { Arrival } from '../../bridge/messages.ts';

/** Commands kept between two steps. Beyond this, only the newest on each topic are. */
const HELD_COMMANDS = 1000;
/** The session's loop has nothing to do but save. */
const IDLE_MS = 50;

/** A pause from the window, or at a breakpoint, keeps the controller waiting for its reply. */
export class Lockstep implements LivePacer {
  readonly #parts: LiveParts;
  #paused = true;
  #ownPause = false;
  /** Steps that the call in progress has yet to get. */
  #owed = 0;
  /** Single steps that the user has allowed while paused. */
  #allowed = 0;
  #finish: (() => void) | null = null;
  #saving: NodeJS.Timeout | null = null;

  constructor(parts: LiveParts) {
    this.#parts = parts;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#allowed = 0;
    // A run that is stopped is paused first, and its waiting call must then be answered.
    if (this.#finish) setImmediate(() => this.#goOn());
  }

  command({ row }: Arrival & { kind: 'command' }): void {
    this.#parts.feed.hold(row, HELD_COMMANDS);
  }

  steps(count: number, ownPause: boolean): Promise<void> | undefined {
    this.#owed = count;
    this.#ownPause = ownPause;
    return this.#work() ? undefined : new Promise((resolve) => (this.#finish = resolve));
  }

  update(): number {
    return IDLE_MS;
  }

  stepPaused(): void {
    if (!this.#finish && !this.#parts.hasClient()) return this.#step();
    this.#allowed++;
    this.#goOn();
  }

  #goOn(): void {
    if (!this.#finish || !this.#work()) return;
    this.#finish();
    this.#finish = null;
  }

  /** Takes the steps that are owed and allowed, for one slice. Returns whether the call is finished. */
  #work(): boolean {
    const { session, isBacklogged } = this.#parts;
    const before = session.sim.steps;
    const isWanted = (): boolean =>
      this.#owed > 0 && !session.ended && (!this.#paused || this.#ownPause || this.#allowed > 0);
    const step = (): void => {
      this.#owed--;
      this.#allowed = Math.max(0, this.#allowed - 1);
      this.#step();
    };
    drive(session.sim, { step, until: () => !isWanted() || isBacklogged(), forMs: SLICE_MS });
    if (isWanted()) setTimeout(() => this.#goOn());
    if (this.#paused && session.sim.steps > before) this.#save();
    return this.#owed === 0 || session.ended;
  }

  /** The session saves by itself only while it plays. A controller that steps through its own pause may be fast. */
  #save(): void {
    const { session } = this.#parts;
    if (!this.#ownPause || session.ended) return session.flush();
    if (this.#saving) return;
    this.#saving = setTimeout(() => {
      this.#saving = null;
      if (!session.ended) session.flush();
    }, IDLE_MS);
  }

  #step(): void {
    const { session, feed, step } = this.#parts;
    feed.release(session.sim.clockS);
    step();
  }
}
