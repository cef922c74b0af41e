/** Simulates a hunt's runs. One that begins as the clean run did starts from a snapshot of that. */
import { MomentFinder, type Moment } from '../../../core/analysis/hunt/moments.ts';
import { firstEffect } from '../../../core/analysis/hunt/space.ts';
import type { RunEvent } from '../../../core/kernel/events.ts';
import type { Snapshot } from '../../../core/kernel/snapshot.ts';
import type { Summary } from '../../../core/measure/summary.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import { checkSameCode } from '../../programs/launch.ts';
import { drive } from '../../run/drive.ts';
import { createSimulation } from '../../run/run.ts';
import { amended, type Base } from '../sweep/sweep.ts';

const CHECKPOINTS = 32;

interface Checkpoint {
  readonly snapshot: Snapshot;
  readonly events: readonly RunEvent[];
  /** A fault that begins later than these has left no mark on it. */
  readonly wallS: number;
  readonly solverS: number;
}

export class Trials {
  readonly #base: Base;
  #checkpoints: Checkpoint[] | undefined;
  /** Steps simulated for trials so far. */
  steps = 0;

  constructor(base: Base) {
    this.#base = base;
  }

  /** Runs it with no fault. */
  survey(): { summary: Summary; moments: Moment[] } {
    checkSameCode(this.#base.setup);
    const sim = createSimulation(this.#base);
    const finder = new MomentFinder(sim);
    const every = Math.ceil(sim.totalSteps / CHECKPOINTS);
    const checkpoints: Checkpoint[] = (this.#checkpoints = []);
    const step = (): void => {
      const before = sim.steps;
      sim.step();
      if (sim.steps === before) return;
      finder.look();
      if (sim.steps % every > 0 || sim.ending || !this.#canShare) return;
      const events = structuredClone(sim.events);
      checkpoints.push({
        snapshot: sim.snapshot(),
        events,
        wallS: sim.untouchedFromS,
        solverS: sim.steps / sim.stepHz,
      });
    };
    drive(sim, { step });
    return { summary: sim.summary(), moments: finder.moments(sim.scenario.expect) };
  }

  run(settings: Readonly<Record<string, number>>): Summary {
    checkSameCode(this.#base.setup);
    const sim = createSimulation(amended(this.#base, settings));
    const first = this.#canShare && firstEffect(this.#base.setup.scenario, settings);
    if (first) {
      if (!this.#checkpoints) this.survey();
      const shared = this.#checkpoints!.findLast(
        ({ wallS, solverS }) => wallS < first.wallS && solverS < first.solverS,
      );
      if (shared && sim.fits(shared.snapshot)) sim.restore(shared.snapshot, structuredClone(shared.events));
    }
    const from = sim.steps;
    drive(sim);
    this.steps += sim.steps - from;
    return sim.summary();
  }

  /** A program's state is its own, and only running it from the start rebuilds that. */
  get #canShare(): boolean {
    return !sourceOf(this.#base.setup.scenario).program;
  }
}
