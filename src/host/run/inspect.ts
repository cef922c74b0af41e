import type { Reading } from '../../core/run/inspect.ts';
import type { Inspection } from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { checkStep, ReplayError, type Replay } from './replay.ts';

/** The whole state at a step, beside the step before. A run that does not replay gives its saved channels instead. */
export function inspectStep(replay: Replay, step: number): Inspection {
  checkStep(replay.run, step);
  try {
    const before = step > 0 ? replay.at(step - 1).inspect() : [];
    const sim = replay.at(step);
    return { step, stateHash: sim.stateHash(), warning: null, readings: beside(sim.inspect(), before) };
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    const before = step > 0 ? savedReadings(replay.run, step - 1) : [];
    return { step, stateHash: null, warning: error.message, readings: beside(savedReadings(replay.run, step), before) };
  }
}

/** The saved value of every channel at a step, by key. It is empty past the run's end. */
export function valuesAt(run: SavedRun, step: number): Record<string, number> {
  const [row, channels] = [run.row(step), run.channels];
  return Object.fromEntries(Array.from(row, (value, index) => [channels[index].key, value]));
}

function savedReadings(run: SavedRun, step: number): Reading[] {
  const row = run.row(step);
  return run.channels.map(({ key, unit, states }, index) => ({ key, unit, value: states?.[row[index]] ?? row[index] }));
}

function beside(readings: readonly Reading[], earlier: readonly Reading[]): Inspection['readings'] {
  const before = new Map(earlier.map((reading) => [reading.key, reading.value]));
  return readings.map((reading) => ({ ...reading, before: before.get(reading.key) ?? null }));
}
