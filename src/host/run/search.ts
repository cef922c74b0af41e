/** Finds the nearest step, strictly after or before a given one, at which something happens in a saved run. */
import { Frame } from '../../core/run/batch.ts';
import { crosses, type Condition } from '../../core/kernel/events.ts';
import type { Direction } from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import type { Replay } from './replay.ts';
import { readSamples } from './samples.ts';

/** Steps searched for a crossing at once. */
const WINDOW_STEPS = 4 * CHUNK_ROWS;

/** The step at which any of these breakpoints would have stopped the run. */
export async function search(
  replay: Replay,
  conditions: readonly Condition[],
  step: number,
  direction: Direction,
): Promise<number | null> {
  let [from, to] = direction === 'forward' ? [step + 1, Infinity] : [0, step - 1];
  to = Math.min(to, replay.run.lastStep());
  let nearest: number | null = null;
  // Crossings cost the most, so they come last, when the others have narrowed the range.
  for (const condition of conditions.toSorted(
    (a, b) => Number(a.kind === 'crossing') - Number(b.kind === 'crossing'),
  )) {
    const found =
      condition.kind === 'crossing'
        ? await findCrossing(replay, condition, from, to, direction)
        : condition.kind === 'event'
          ? replay.run.eventLog.next(step, direction, [condition.event])
          : condition.step;
    if (found === null || found < from || found > to) continue;
    nearest = found;
    if (direction === 'forward') to = found;
    else from = found;
  }
  return nearest;
}

/** A frame's boundary is the last step that it ran. The run's first and last steps count as boundaries. */
export function nextFrameBoundary(run: SavedRun, step: number, direction: Direction): number | null {
  const { frames } = run.tables;
  const last = run.lastStep();
  const firstStepOf = (row: number): number | undefined => frames.columns(row, 1, [Frame.firstStep])[0][0];
  if (direction === 'forward') {
    return step >= last ? null : Math.min(last, firstStepOf(frames.firstRowFrom(step + 1)) ?? last);
  }
  if (step <= 0) return null;
  return step > last ? last : (firstStepOf(Math.max(0, frames.firstRowFrom(step) - 1)) ?? 0);
}

async function findCrossing(
  replay: Replay,
  condition: Condition & { kind: 'crossing' },
  from: number,
  to: number,
  direction: Direction,
): Promise<number | null> {
  const forward = direction === 'forward';
  for (let [low, high] = [Math.max(from, 1), to]; low <= high;) {
    const first = forward ? low : Math.max(low, high - WINDOW_STEPS + 1);
    const last = forward ? Math.min(high, low + WINDOW_STEPS - 1) : high;
    const [values] = await readSamples(replay, { keys: [condition.channel], from: first - 1, to: last, stride: 1 });
    const crossed = (value: number, row: number): boolean => row > 0 && crosses(condition, values![row - 1], value);
    const row = (forward ? values?.findIndex(crossed) : values?.findLastIndex(crossed)) ?? -1;
    if (row > 0) return first - 1 + row;
    if (forward) low = last + 1;
    else high = first - 1;
  }
  return null;
}
