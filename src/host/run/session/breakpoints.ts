import { crosses, type Condition } from '../../../core/kernel/events.ts';
import type { Simulation } from '../../../core/run/simulation.ts';

/** Conditions checked after every step, so that a run stops on the very step that meets one. */
export class Breakpoints {
  readonly #sim: Simulation;
  readonly #conditions: readonly Condition[];
  /** For each crossing, its channel's value after the previous step. */
  readonly #before: number[];

  constructor(sim: Simulation, conditions: readonly Condition[]) {
    this.#sim = sim;
    this.#conditions = conditions;
    this.#before = conditions.map((each) => (each.kind === 'crossing' ? sim.read(each.channel) : NaN));
  }

  /** The first condition that the latest step met. */
  check(): Condition | null {
    let hit: Condition | null = null;
    for (let i = 0; i < this.#conditions.length; i++) if (this.#meets(i)) hit ??= this.#conditions[i];
    return hit;
  }

  #meets(index: number): boolean {
    const condition = this.#conditions[index];
    switch (condition.kind) {
      case 'step':
        return this.#sim.steps === condition.step;
      case 'event':
        return this.#sim.began(condition.event);
      case 'crossing': {
        const before = this.#before[index];
        this.#before[index] = this.#sim.read(condition.channel);
        return crosses(condition, before, this.#before[index]);
      }
    }
  }
}
