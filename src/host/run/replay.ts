/** The state of a saved run at any step, from the keyframe before it. */
import { InputError } from '../../core/errors.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { changedPages } from '../../core/kernel/page.ts';
import type { Snapshot } from '../../core/kernel/snapshot.ts';
import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import { isKnownModel, MODEL_VERSION, type RunInput, type RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import type { StoredTape } from '../store/stored-tape.ts';
import { drive, driveTo } from './drive.ts';

/** Enough for the open run and a few overlaid ones. Memory does not grow with the number of runs opened. */
const KEPT_REPLAYS = 4;

/** This version of Furrow does not reproduce a run. Its saved channels can still be read. */
export class ReplayError extends InputError {}

/** For whatever needs the simulation behind a run. `consequence` ends the sentence "…, so it ". */
export function checkSimulated(run: SavedRun, consequence: string): void {
  if (run.outline().summary.source !== 'log') return;
  throw new ReplayError(
    `Run #${run.number} was measured, not simulated, so it ${consequence}. Replay it to simulate its commands from any moment.`,
  );
}

const replays = new WeakMap<Store, Map<string, Replay>>();

/** The replay of a run, kept from call to call so that a step forward costs one step. */
export function replayOf(store: Store, reference: string): Replay {
  const run = store.run(reference);
  const kept = replays.get(store) ?? new Map<string, Replay>();
  replays.set(store, kept);
  const known = kept.get(run.id);
  const replay = known?.run.number === run.number ? known : new Replay(run);
  kept.delete(run.id);
  kept.set(run.id, replay);
  if (kept.size > KEPT_REPLAYS) kept.delete(kept.keys().next().value!);
  return replay;
}

export function checkStep(run: SavedRun, step: number): void {
  const last = run.lastStep();
  if (Number.isInteger(step) && step >= 0 && step <= last) return;
  const range = last < 0 ? 'It has none yet.' : `Choose one from 0 to ${last}.`;
  throw new InputError(`Run #${run.number} has no step ${step}. ${range}`);
}

/** Compares a simulation's channels with a run's saved rows, by key and to the bit. */
export class RowCheck {
  readonly #run: SavedRun;
  #saved: readonly Channel[] = [];
  #simulated: readonly Channel[] = [];
  /** For each saved channel, its place among the simulation's, or -1. */
  #places: number[] = [];

  constructor(run: SavedRun) {
    this.#run = run;
  }

  /** The key of the first channel that differs from the saved row of the simulation's step. */
  difference(sim: Simulation, row: Float32Array): string | null {
    const values = sim.channels();
    if (row.length > this.#saved.length || sim.signals !== this.#simulated) this.#match(sim);
    for (let index = 0; index < row.length; index++) {
      const place = this.#places[index];
      if (place < 0 || Object.is(Math.fround(values[place]), row[index])) continue;
      // An older version may have made the run's beginning, and recorded fewer signals.
      const { key, firstStep = 0 } = this.#saved[index];
      if (sim.steps >= firstStep) return key;
    }
    return null;
  }

  #match({ signals }: Simulation): void {
    [this.#saved, this.#simulated] = [this.#run.channels, signals];
    const places = new Map(signals.map(({ key }, place) => [key, place]));
    this.#places = this.#saved.map(({ key }) => places.get(key) ?? -1);
  }
}

export class Replay {
  readonly run: SavedRun;
  readonly #check: RowCheck;
  #given: { setup: RunSetup; tape: StoredTape } | undefined;
  #sim: Simulation | undefined;
  /** The run's length when its inputs and tape were last read. A live run may have added to them since. */
  #knownSteps = -1;
  #inputs: RunInput[] = [];

  constructor(run: SavedRun) {
    this.run = run;
    this.#check = new RowCheck(run);
  }

  /** The simulation after `step` steps, checked against the saved row. It is valid until the next call. */
  at(step: number): Simulation {
    checkStep(this.run, step);
    const sim = this.#simulation(step);
    const keyframeStep = this.run.keyframes.stepBefore(step) ?? 0;
    if (sim.steps > step || sim.steps < keyframeStep) this.#restore(sim, step, false);
    return this.#advance(sim, step);
  }

  /** A simulation of the caller's own, which also has the events so far, and so can go on recording. */
  detach(step: number): Simulation {
    checkStep(this.run, step);
    const sim = this.#simulation(step);
    this.#sim = undefined;
    this.#restore(sim, step, true);
    return this.#advance(sim, step);
  }

  #simulation(step: number): Simulation {
    if (this.#sim && step <= this.#knownSteps) return this.#sim;
    checkSimulated(this.run, 'has only its signals: no inner state, ruts or soil forces');
    const { modelVersion } = this.run.outline().summary;
    if (!isKnownModel(modelVersion)) {
      throw new ReplayError(
        `Run #${this.run.number} was made by model version ${modelVersion}, and this Furrow has up to ${MODEL_VERSION}, ` +
          'so it cannot be replayed. Its saved channels are still shown. Verify it to find the first step that differs.',
      );
    }
    const { tape } = (this.#given ??= { setup: this.run.setup(), tape: this.run.tape() });
    this.#knownSteps = this.run.lastStep();
    tape.refresh();
    const added = this.run.inputs(this.#inputs.length);
    this.#inputs = this.#inputs.concat(added);
    if (!this.#sim || added.length > 0) this.#sim = this.#fresh();
    return this.#sim;
  }

  #fresh(): Simulation {
    const { setup, tape } = this.#given!;
    return new Simulation(setup, { inputs: this.#inputs, tape });
  }

  #restore(sim: Simulation, step: number, withEvents: boolean): void {
    const saved = this.run.keyframes.snapshot(step);
    const snapshot = saved && sim.fits(saved) ? saved : this.#rebuild(step - (step % KEYFRAME_STEPS));
    const events = withEvents ? this.run.events({ to: snapshot.step }).sort((a, b) => a.index - b.index) : undefined;
    sim.restore(snapshot, events);
  }

  /** Keyframes are a cache. Those up to `last` that another build made are made again, and saved in their place. */
  #rebuild(last: number): Snapshot {
    const { keyframes } = this.run;
    const sim = this.#fresh();
    const fits = (step: number): boolean => sim.fits(keyframes.changes(step) ?? { words: new Float64Array() });
    let first = last;
    while (first > 0 && !fits(first - KEYFRAME_STEPS)) first -= KEYFRAME_STEPS;
    let snapshot = first > 0 ? keyframes.snapshot(first - KEYFRAME_STEPS) : null;
    if (snapshot) sim.restore(snapshot);

    for (let step = first, saving = true; step <= last; step += KEYFRAME_STEPS) {
      const before = snapshot ?? sim.snapshot();
      if (!this.#reaches(sim, step)) {
        sim.restore(before);
        throw this.#divergence(sim, step);
      }
      const pagesBefore = snapshot?.pages ?? [];
      snapshot = sim.snapshot();
      saving &&= keyframes.replace({ ...snapshot, pages: changedPages(pagesBefore, snapshot.pages) });
    }
    return snapshot!;
  }

  #reaches(sim: Simulation, step: number): boolean {
    driveTo(sim, step);
    return sim.steps === step && this.#check.difference(sim, this.run.row(step)) === null;
  }

  #advance(sim: Simulation, step: number): Simulation {
    if (this.#reaches(sim, step)) return sim;
    this.#sim = undefined;
    this.#restore(sim, step, false);
    throw this.#divergence(sim, step);
  }

  /** Goes over the steps up to `step` again, this time looking at each. */
  #divergence(sim: Simulation, step: number): ReplayError {
    const differing = (): string | null => this.#check.difference(sim, this.run.row(sim.steps));
    drive(sim, { until: () => sim.steps >= step || differing() !== null });
    return new ReplayError(
      `Run #${this.run.number} no longer replays: ${differing() ?? 'its ending'} differs at step ${sim.steps}. ` +
        'Its saved channels are still shown.',
    );
  }
}
