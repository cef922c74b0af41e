import type { Program } from '../../core/control/program/protocol.ts';
import type { Snapshot } from '../../core/kernel/snapshot.ts';
import type { RunEvent } from '../../core/kernel/events.ts';
import { Recorder } from '../../core/run/recorder.ts';
import type { Tape } from '../../core/kernel/tape.ts';
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import type { Launch } from '../programs/launch.ts';
import { PipedProgram } from '../programs/piped-program.ts';
import { openStore } from '../store/store.ts';
import { driveInSlices } from './drive.ts';
import type { Progress } from './progress.ts';

/** Where the simulation of a prepared run begins. It is plain data, so it can be sent to another thread. */
export interface RunStart {
  readonly storeFile: string;
  readonly runId: string;
  readonly setup: RunSetup;
  readonly inputs: readonly RunInput[];
  /** An outside controller drives it. Only a fresh run can be live: a branch of one replays its tape. */
  readonly live: boolean;
  /** Null where no program is needed. */
  readonly launch: Launch | null;
  /** Null to begin at step 0. `saved` says that the store already has the row of the snapshot's step. */
  readonly from: { readonly snapshot: Snapshot; readonly events: readonly RunEvent[]; readonly saved: boolean } | null;
}

export interface Recording {
  readonly sim: Simulation;
  readonly recorder: Recorder;
  /** Lets go of the tape and the program. */
  close(): void;
}

export interface RecordingOptions extends Progress {
  /** Without it, the run's own is read from the store, over a connection of this thread's. */
  readonly tape?: Tape;
  /** For a caller that wants to watch it. Without it, one is made of the start's `launch`. */
  readonly program?: Program | null;
}

/** If it is aborted while a program is warmed up, it throws the signal's reason. */
export async function startRecording(start: RunStart, options: RecordingOptions = {}): Promise<Recording> {
  const { setup, inputs, launch, from } = start;
  const { tape, program = launch && new PipedProgram(launch) } = options;
  const store = tape ? null : openStore(start.storeFile);
  const close = (): void => {
    program?.close?.();
    store?.close();
  };
  try {
    const sim = new Simulation(setup, { inputs, tape: tape ?? store?.run(start.runId).tape(), program });
    if (from && program) {
      // No snapshot has a program's state. It is built again by telling the program all that it was told before.
      await driveInSlices(sim, options, { lastStep: from.snapshot.step });
      options.signal?.throwIfAborted();
    } else if (from) sim.restore(from.snapshot, from.events);
    return { sim, recorder: new Recorder(sim, { resume: from?.saved ?? false }), close };
  } catch (error) {
    close();
    throw error;
  }
}
