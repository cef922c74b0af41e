import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import { Simulation } from '../../core/run/simulation.ts';
import type { Verification } from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { RowCheck } from './replay.ts';
import { breathe, type Progress } from './progress.ts';

/**
 * Simulates a run again from its setup, inputs and tape alone. Every channel must match at every step, and the state's
 * hash at every keyframe and at the end. If it is aborted, it throws the signal's reason.
 */
export async function verifyRun(run: SavedRun, progress: Progress = {}): Promise<Verification> {
  const { summary, last, sim } = run.db.reading(() => ({
    summary: run.summary(),
    last: run.lastStep(),
    sim: new Simulation(run.setup(), { inputs: run.inputs(), tape: run.tape() }),
  }));
  const check = new RowCheck(run);
  const width = run.channels.length;

  for (let first = 0; first <= last; first += KEYFRAME_STEPS) {
    const rows = run.tables.channels.rows(first, Math.min(KEYFRAME_STEPS, last + 1 - first));
    for (let step = first, at = 0; at < rows.length; step++, at += width) {
      if (step > 0 && sim.ending) return divergence(step, 'ending');
      if (step > 0) sim.step();
      const channel = check.difference(sim, rows, at);
      if (channel) return divergence(step, channel);
      const hash = step === summary.steps ? summary.stateHash : step === first ? run.keyframes.stateHash(step) : null;
      if (hash !== null && hash !== sim.stateHash()) return divergence(step, 'stateHash');
    }
    if (!(await breathe(progress, sim.steps, last))) throw progress.signal?.reason;
  }
  return { verified: true, firstDivergence: null };
}

function divergence(step: number, channel: string): Verification {
  return { verified: false, firstDivergence: { step, channel } };
}
