/** Runs a simulation to its end as fast as it will go. */
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { TapeReader, type LogTape } from '../logs/tape.ts';
import { checkSameCode, launchOf } from '../programs/launch.ts';
import { PipedProgram } from '../programs/piped-program.ts';
import type { Unfinished } from '../store/run-writer.ts';
import { drive, driveInSlices, HEADLESS_SLICE_MS } from './drive.ts';
import type { PreparedRun } from './prepare.ts';
import { reportAndYield, type Progress } from './progress.ts';
import { startRecording, type Recording } from './start.ts';

/** Batches in one transaction, which is all that a kill loses. A slow run saves sooner, after each slice. */
const BATCHES_AT_ONCE = 8;

/** Saves as it goes, and closes the writer. A run that is aborted is kept as `unfinished`, and can be continued. */
export async function runToEnd(
  { writer, start }: PreparedRun,
  progress: Progress = {},
  unfinished?: Unfinished,
): Promise<RunSummary> {
  let recording: Recording | undefined;
  try {
    const { sim, recorder } = (recording = await startRecording(start, { tape: writer.run.tape(), ...progress }));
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
  } catch (error) {
    if (error !== progress.signal?.reason) throw error;
  } finally {
    recording?.close();
    writer.close(progress.signal?.aborted ? unfinished : undefined);
  }
  return writer.run.summary();
}

export interface UnsavedRun {
  readonly setup: RunSetup;
  readonly tape?: LogTape | null;
  readonly inputs?: readonly RunInput[];
}

/** Its program starts with its first step. Close one that is left before its end. */
export function createSimulation(run: UnsavedRun): Simulation {
  const { setup, tape, inputs } = run;
  const launch = launchOf(run);
  return new Simulation(setup, {
    inputs,
    tape: tape && new TapeReader(tape),
    program: launch && new PipedProgram(launch),
  });
}

export async function runUnsaved(run: UnsavedRun, progress: Progress = {}): Promise<RunSummary> {
  checkSameCode(run.setup);
  const sim = createSimulation(run);
  await driveInSlices(sim, progress).finally(() => sim.close());
  const summary = sim.summary();
  return { id: null, ...summary, status: sim.ending ? summary.status : 'interrupted' };
}
