/** Runs a simulation to its end as fast as it will go. */
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { MemoryTape } from '../../core/run/tape.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { drive, driveInSlices, HEADLESS_SLICE_MS } from './drive.ts';
import type { PreparedRun } from './prepare.ts';
import { reportAndYield, type Progress } from './progress.ts';
import { startRecording } from './start.ts';

/** Batches in one transaction, which is all that a kill loses. A slow run saves sooner, after each slice. */
const BATCHES_AT_ONCE = 8;

/** Saves as it goes, and closes the writer. A run that is aborted is kept as interrupted, and can be continued. */
export async function runToEnd({ writer, start }: PreparedRun, progress: Progress = {}): Promise<RunSummary> {
  try {
    const { sim, recorder } = startRecording(start, { tape: writer.run.tape() });
    const slice = { step: () => recorder.step(), until: () => recorder.full, forMs: HEADLESS_SLICE_MS };
    // The first batch is saved by itself, so that the run can be looked at as soon as it is listed.
    for (let going = true, most = 1; going; most = BATCHES_AT_ONCE) {
      const batches = [];
      for (const saveAtMs = performance.now() + HEADLESS_SLICE_MS; going && batches.length < most;) {
        drive(sim, slice);
        batches.push(recorder.takeRecords());
        going = !sim.ending && (await reportAndYield(progress, sim.steps, sim.totalSteps));
        if (performance.now() >= saveAtMs) break;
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
  await driveInSlices(sim, progress);
  const summary = sim.summary();
  return { id: null, ...summary, status: sim.ending ? summary.status : 'interrupted' };
}
