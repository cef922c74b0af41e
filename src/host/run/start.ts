import type { Snapshot } from '../../core/kernel/snapshot.ts';
import type { RunEvent } from '../../core/kernel/events.ts';
import { Recorder } from '../../core/run/recorder.ts';
import type { Tape } from '../../core/kernel/tape.ts';
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { openStore } from '../store/store.ts';

/** Where the simulation of a prepared run begins. It is plain data, so it can be sent to another thread. */
export interface RunStart {
  readonly storeFile: string;
  readonly runId: string;
  readonly setup: RunSetup;
  readonly inputs: readonly RunInput[];
  /** An outside controller drives it. Only a fresh run can be live: a branch of one replays its tape. */
  readonly live: boolean;
  /** Null to begin at step 0. `saved` says that the store already has the row of the snapshot's step. */
  readonly from: { readonly snapshot: Snapshot; readonly events: readonly RunEvent[]; readonly saved: boolean } | null;
}

export interface Recording {
  readonly sim: Simulation;
  readonly recorder: Recorder;
  /** Lets go of the tape. */
  close(): void;
}

/** Without a `tape`, the run's own is read from the store, over a connection of this thread's. */
export function startRecording(start: RunStart, { tape }: { tape?: Tape } = {}): Recording {
  const store = tape ? null : openStore(start.storeFile);
  const close = (): void => store?.close();
  try {
    const sim = new Simulation(start.setup, { inputs: start.inputs, tape: tape ?? store?.run(start.runId).tape() });
    if (start.from) sim.restore(start.from.snapshot, start.from.events);
    return { sim, recorder: new Recorder(sim, { resume: start.from?.saved ?? false }), close };
  } catch (error) {
    close();
    throw error;
  }
}
