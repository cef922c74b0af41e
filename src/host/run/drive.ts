/** The one loop that steps a run. Whatever records, replays, checks or paces a run says only how to step and when to stop. */
import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { reportAndYield, type Progress } from './progress.ts';

/** With no window waiting, only a run whose steps are slow comes to this before its next keyframe. */
export const HEADLESS_SLICE_MS = 250;

export interface Drive {
  /** Takes one step, with whatever must go with it. Without it, that is the simulation's own `step`. */
  readonly step?: () => void;
  /** Asked before each step. */
  readonly until?: () => boolean;
  /** No step but the first begins later than this. A count would not do, since a step may wait on a controller. */
  readonly forMs?: number;
}

/** Steps until the run ends or `until` holds. Returns false if the time ran out first. */
export function drive(sim: Simulation, { step = () => sim.step(), until, forMs }: Drive = {}): boolean {
  const endMs = forMs === undefined ? null : performance.now() + forMs;
  for (let late = false; !sim.ending && !until?.(); late = endMs !== null && performance.now() >= endMs) {
    if (late) return false;
    step();
  }
  return true;
}

/** Goes forward to a step, or to the run's end if that comes first. */
export function driveTo(sim: Simulation, step: number): void {
  drive(sim, { until: () => sim.steps >= step });
}

/** Between slices it reports progress and lets other work run, and it stops there if it has been aborted. */
export async function driveInSlices(
  sim: Simulation,
  progress: Progress,
  { step, until, lastStep }: Omit<Drive, 'forMs'> & { readonly lastStep?: number } = {},
): Promise<void> {
  const isOver = (): boolean => sim.steps >= (lastStep ?? Infinity) || (until?.() ?? false);
  do {
    const sliceEnd = sim.steps + KEYFRAME_STEPS;
    drive(sim, { step, until: () => sim.steps >= sliceEnd || isOver(), forMs: HEADLESS_SLICE_MS });
  } while (!sim.ending && !isOver() && (await reportAndYield(progress, sim.steps, lastStep ?? sim.totalSteps)));
}
