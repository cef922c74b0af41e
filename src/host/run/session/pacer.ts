import { Runner } from '../../../core/clock/runner.ts';
import type { Simulation } from '../../../core/run/simulation.ts';
import { drive } from '../drive.ts';

/** Work is done in slices this long, so that a pause is never kept waiting. */
export const SLICE_MS = 5;
/** After a longer hold-up than this, playback goes on from where it is instead of racing to catch up. */
const MAX_CATCH_UP_S = 0.5;
const LONGEST_WAIT_MS = 50;

/** Decides when a session's steps are taken. */
export interface Pacer {
  /** Seconds of playback that were dropped because the computer fell behind. */
  readonly behindS: number;
  setPaused(paused: boolean): void;
  /** Null is as fast as possible. */
  setSpeed(speed: number | null): void;
  /** Takes the steps that are due, and returns the ms until more will be. */
  update(): number;
  /** Takes one step while paused. */
  stepPaused(): void;
}

/** Plays a modelled run at the viewer's speed. Its frames are the scenario's, so nothing here can change a result. */
export class Playback implements Pacer {
  readonly #sim: Simulation;
  readonly #runner: Runner;
  readonly #step: () => void;
  #speed: number | null = 1;
  /** Steps that the Runner has called for. They are taken in slices, since each may be slow. */
  #due = 0;

  constructor(sim: Simulation, step: () => void, nowS = (): number => performance.now() / 1000) {
    this.#sim = sim;
    this.#step = step;
    this.#runner = new Runner({ step: () => this.#due++ }, { timeStep: 1 / sim.stepHz }, nowS);
    this.#runner.start();
  }

  get behindS(): number {
    return this.#runner.statistics.totalDiscardedSimulationTime;
  }

  setPaused(paused: boolean): void {
    this.#runner.simulationPaused = paused;
    this.#due = 0;
  }

  setSpeed(speed: number | null): void {
    const runner = this.#runner;
    this.#speed = speed;
    runner.timeScale = speed ?? 1;
    runner.maxCatchUpSteps = Math.ceil((MAX_CATCH_UP_S * runner.timeScale) / runner.timeStep) + 1;
    // Time that passed at the old speed is not owed at the new one.
    if (!runner.simulationPaused) for (const paused of [true, false]) this.setPaused(paused);
  }

  update(): number {
    const runner = this.#runner;
    if (this.#speed === null && !runner.simulationPaused) this.#due = Infinity;
    else if (this.#due === 0) runner.update();
    const step = (): void => {
      this.#due--;
      this.#step();
    };
    const caughtUp = drive(this.#sim, { step, until: () => this.#due === 0, forMs: SLICE_MS });
    if (!caughtUp || this.#speed === null) return 0;
    return Math.min((1000 * (runner.timeStep - runner.accumulatedTime)) / this.#speed, LONGEST_WAIT_MS);
  }

  stepPaused(): void {
    this.#step();
  }
}
