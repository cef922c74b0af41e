import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import { Simulation } from '../../core/run/simulation.ts';
import type { Verification } from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { driveInSlices } from './drive.ts';
import { checkSimulated, RowCheck } from './replay.ts';
import type { Progress } from './progress.ts';

/**
 * Simulates a run again from its setup, inputs and tape alone. Every channel must match at every step, and the state's
 * hash at every keyframe and at the end, where the build that saved it hashed the same things. If it is aborted, it throws the signal's reason.
 */
export async function verifyRun(run: SavedRun, progress: Progress = {}): Promise<Verification> {
  checkSimulated(run, 'cannot be verified');
  const { summary, last, sim } = run.db.reading(() => ({
    summary: run.summary(),
    last: run.lastStep(),
    sim: new Simulation(run.setup(), { inputs: run.inputs(), tape: run.tape() }),
  }));
  const check = new RowCheck(run);
  const table = run.tables.channels;
  const { width } = table.shape;
  let rows: Float32Array;
  const savedHash = (step: number): string | null => {
    if (step === summary.steps) return summary.stateLayout === sim.stateLayout ? summary.stateHash : null;
    const keyframe = step % KEYFRAME_STEPS === 0 ? run.keyframes.changes(step) : null;
    return keyframe && sim.fits(keyframe) ? keyframe.stateHash : null;
  };
  const difference = (): string | null => {
    const step = sim.steps;
    const row = step % KEYFRAME_STEPS;
    if (row === 0) rows = table.rows(step, Math.min(KEYFRAME_STEPS, last + 1 - step));
    const hash = savedHash(step);
    const channel = check.difference(sim, rows.subarray(row * width, (row + 1) * width));
    return channel ?? (hash === null || hash === sim.stateHash() ? null : 'stateHash');
  };

  let differing = last < 0 ? null : difference();
  const step = (): void => {
    sim.step();
    differing = difference();
  };
  await driveInSlices(sim, progress, { lastStep: last, step, until: () => differing !== null });
  if (differing !== null) return divergence(sim.steps, differing);
  progress.signal?.throwIfAborted();
  return sim.steps < last ? divergence(sim.steps + 1, 'ending') : { verified: true, firstDivergence: null };
}

function divergence(step: number, channel: string): Verification {
  return { verified: false, firstDivergence: { step, channel } };
}
