/** Runs on the real clock. Each update is a frame, and goes on the tape after the arrivals that it read. */
import type { Interval } from '../../../core/scenario/fields.ts';
import { exact } from '../../../core/clock/wall-time.ts';
import { drive } from '../drive.ts';
import type { LivePacer, LiveParts } from './live-pacer.ts';
import { sharedClockS, type Arrival } from '../../bridge/messages.ts';

/** A message that missed its frame's read is stamped this long after it, so that a replay reads it in the next too. */
const JUST_AFTER_S = 1e-6;
const WAITING_POLL_MS = 10;

export interface Clock {
  nowS(): number;
  /** Holds up the whole thread. */
  block(seconds: number): void;
}

const REAL_CLOCK: Clock = {
  nowS: sharedClockS,
  block: (seconds) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, 1000 * seconds)),
};

/** The run's wall clock starts at 0 and stands still while the run is paused, so a pause is no silence. */
export class RealTime implements LivePacer {
  readonly #parts: LiveParts;
  readonly #clock: Clock;
  readonly #doneStalls = new Set<string>();
  #stalls: { of: readonly Interval[]; due: Interval[] } = { of: [], due: [] };
  #paused = true;
  /** The shared clock's reading at 0 on the run's clock. Null while that stands still. */
  #originS: number | null = null;
  /** The end of the newest frame on the tape. */
  #endS = 0;
  #steppedS = -Infinity;

  constructor(parts: LiveParts, clock = REAL_CLOCK) {
    this.#parts = parts;
    this.#clock = clock;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    if (paused) this.#originS = null;
    this.#parts.bridge.post({ kind: 'paused', paused });
  }

  command({ row, stampS }: Arrival & { kind: 'command' }): void {
    const { feed } = this.#parts;
    if (this.#originS === null) feed.hold(row, 0);
    else feed.push(row, exact(Math.max(stampS - this.#originS, this.#endS + JUST_AFTER_S)));
  }

  async steps(count: number): Promise<void> {
    const { session } = this.#parts;
    await session.step('tick', count);
    session.flush();
  }

  update(): number {
    const { session, bridge, feed, step, hasClient } = this.#parts;
    const { sim } = session;
    if (this.#originS === null) {
      if (this.#endS === 0 && sim.scenario.bridge.waitForController && !hasClient()) return WAITING_POLL_MS;
      this.#originS = this.#clock.nowS() - Math.max(this.#endS, feed.lastS);
      feed.release(exact(this.#endS + JUST_AFTER_S));
    }
    const originS = this.#originS;
    const stallS = this.#takeStallS();
    if (stallS > 0) this.#clock.block(originS + this.#endS + stallS - this.#clock.nowS());

    const endS = this.#clock.nowS() - originS;
    bridge.poll();
    this.#endFrame(endS);
    drive(sim, { step, until: () => this.#paused || !sim.canStep() });

    const { frameHz } = sim.scenario.host;
    return 1000 * (originS + (Math.floor(this.#endS * frameHz) + 1) / frameHz - this.#clock.nowS());
  }

  /** A frame one step long. Steps are never taken faster than real time, or they would outrun the controller. */
  stepPaused(): void {
    const { session, bridge, feed, step } = this.#parts;
    const { sim } = session;
    const stepS = 1 / (sim.stepHz * sim.scenario.host.timeScale);
    this.#clock.block(this.#steppedS + stepS - this.#clock.nowS());
    this.#steppedS = this.#clock.nowS();
    if (!sim.canStep()) {
      bridge.poll();
      feed.release(exact(this.#endS + JUST_AFTER_S));
      this.#endFrame(this.#endS + stepS);
    }
    // Rounding can leave the frame a hair short of a step.
    while (!sim.canStep() && !session.ended) this.#endFrame(this.#endS + JUST_AFTER_S);
    step();
  }

  #endFrame(endS: number): void {
    this.#endS = exact(Math.max(endS, this.#endS));
    this.#parts.feed.tape.pushFrame(this.#endS);
  }

  /** The longest of the host stalls that fell due by the start of this frame. One may be injected at any time. */
  #takeStallS(): number {
    const { stalls } = this.#parts.session.sim.scenario.host;
    const name = ({ atS, ms }: Interval): string => `${atS} ${ms}`;
    if (stalls !== this.#stalls.of) {
      const due = stalls.filter((stall) => !this.#doneStalls.has(name(stall))).sort((a, b) => b.atS - a.atS);
      this.#stalls = { of: stalls, due };
    }
    const { due } = this.#stalls;
    let longestMs = 0;
    for (let stall; (stall = due.at(-1)) && stall.atS <= this.#endS; due.pop()) {
      this.#doneStalls.add(name(stall));
      longestMs = Math.max(longestMs, stall.ms);
    }
    return longestMs / 1000;
  }
}
