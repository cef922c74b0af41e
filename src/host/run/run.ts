/** Runs a simulation to its end as fast as it will go. */
import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { MemoryTape } from '../../core/run/tape.ts';
import type { RunSummary } from '../../protocol/library.ts';
import type { PreparedRun } from './prepare.ts';
import { breathe, type Progress } from './progress.ts';
import { startRecording } from './start.ts';

/** Batches in one transaction. They take about a tenth of a second to simulate, which is all that a kill loses. */
const BATCHES_AT_ONCE = 8;

/** Saves as it goes, and closes the writer. A run that is aborted is kept as interrupted, and can be continued. */
export async function runToEnd({ writer, start }: PreparedRun, progress: Progress = {}): Promise<RunSummary> {
  try {
    const { sim, recorder } = startRecording(start, { tape: writer.run.tape() });
    // The first batch is saved by itself, so that the run can be looked at as soon as it is listed.
    for (let going = true, most = 1; going; most = BATCHES_AT_ONCE) {
      const batches = [];
      while (going && batches.length < most) {
        while (!sim.ending && !recorder.full) recorder.step();
        batches.push(recorder.takeRecords());
        going = !sim.ending && (await breathe(progress, sim.steps, sim.totalSteps));
      }
      writer.appendAll(batches, sim.summary());
      for (const batch of batches) recorder.recycle(batch);
    }
  } finally {
    writer.close();
  }
  return writer.run.summary();
}

export interface UnsavedRun {
  readonly setup: RunSetup;
  /** Rows of MESSAGE_WIDTH. */
  readonly tape?: Float64Array | null;
  readonly inputs?: readonly RunInput[];
}

export function createSimulation({ setup, tape, inputs }: UnsavedRun): Simulation {
  return new Simulation(setup, { inputs, tape: tape ? new MemoryTape(tape) : undefined });
}

export async function runUnsaved(run: UnsavedRun, progress: Progress = {}): Promise<RunSummary> {
  const sim = createSimulation(run);
  do {
    for (let steps = 0; steps < KEYFRAME_STEPS && !sim.ending; steps++) sim.step();
  } while (!sim.ending && (await breathe(progress, sim.steps, sim.totalSteps)));
  const summary = sim.summary();
  return { id: null, ...summary, status: sim.ending ? summary.status : 'interrupted' };
}
