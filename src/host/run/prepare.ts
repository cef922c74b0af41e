/** Puts a new, branched or continued run in the store, ready to be simulated. Bad input leaves nothing behind. */
import { InputError } from '../../core/errors.ts';
import { MESSAGE_WIDTH } from '../../core/link/message.ts';
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import { differences } from '../../core/scenario/amend.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { Frame } from '../../core/run/batch.ts';
import { branchInputs, scenarioAt } from '../../core/run/branch.ts';
import { totalStepsAt } from '../../core/run/inputs.ts';
import type { RunInput, RunSetup } from '../../core/run/setup.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { piecesOf } from '../logs/tape.ts';
import { codeChangeAt, launchOf, withPresentCode } from '../programs/launch.ts';
import { copyBeginning } from '../store/copy.ts';
import type { RowCounts, RunWriter } from '../store/run-writer.ts';
import type { RunSource, SavedRun } from '../store/saved-run.ts';
import { signalsBefore } from '../store/signals.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { checkSimulated, checkStep, Replay } from './replay.ts';
import { createSimulation, type UnsavedRun } from './run.ts';
import type { RunStart } from './start.ts';

/** Whoever takes it must close the writer. */
export interface PreparedRun {
  readonly writer: RunWriter;
  readonly start: RunStart;
}

export interface Branch {
  readonly runId: string;
  readonly step: number;
  /** The changes are those that lead to this scenario, if it is given, and then the `--set` keys of `settings`. */
  readonly scenario?: Scenario;
  readonly settings?: Readonly<Record<string, unknown>>;
  /** Replay the parent's commands, instead of letting its controller react. */
  readonly sameArrivals: boolean;
  /** Without it, the branch is named after what it changes. */
  readonly name?: string;
}

export function prepareRun(store: Store, given: UnsavedRun & { readonly source?: RunSource | null }): PreparedRun {
  const run = withPresentCode(given);
  const { setup, tape, inputs = [], source } = run;
  const sim = createSimulation(run);
  const writer = store.create(
    { setup, source, channels: sim.signals, summary: sim.summary(), totalSteps: sim.totalSteps },
    {
      write: (created) => {
        created.write({ inputs });
        for (const rows of tape ? piecesOf(tape) : []) created.appendTape(rows);
      },
    },
  );
  return {
    writer,
    start: { ...startOf(writer, setup, inputs, null), live: sourceOf(setup.scenario).live },
  };
}

/** A fresh run of the given setup and inputs, on the tape of a saved one, which may be in another store. */
export function prepareRerun(store: Store, original: SavedRun, rerun: Omit<UnsavedRun, 'tape'>): PreparedRun {
  const { setup, inputs = [] } = withPresentCode(rerun);
  const sim = createSimulation({ setup, inputs });
  const writer = store.create(
    {
      setup,
      source: original.inheritedSource(),
      channels: sim.signals,
      summary: sim.summary(),
      totalSteps: sim.totalSteps,
    },
    {
      write: (created) => {
        created.write({ inputs });
        copyTape(original, created, false);
        if (sourceOf(setup.scenario).live) created.run.transcript.copy(original.transcript, Infinity);
      },
    },
  );
  return { writer, start: startOf(writer, setup, inputs, null) };
}

interface BranchPlan {
  readonly parent: SavedRun;
  readonly step: number;
  readonly setup: RunSetup;
  readonly inputs: readonly RunInput[];
  readonly name: string;
  readonly totalSteps: number;
  /** It needs no program. */
  readonly recorded: boolean;
}

/** What a branch would be. Nothing is written. */
export function planBranch(store: Store, branch: Branch): BranchPlan {
  const { sameArrivals } = branch;
  const parent = store.run(branch.runId);
  checkSimulated(parent, 'cannot be branched');
  checkStep(parent, branch.step);
  const step = Math.min(branch.step, lastStepBeforeFailure(parent));
  const setup = parent.setup();
  const before = scenarioAt(setup, parent.inputs(), step);
  const changes = { ...(branch.scenario && differences(before, branch.scenario)), ...branch.settings };
  const { name: parentName, steps } = parent.summary();
  // No controller is connected to a branch, so that of a live run, or of its branch, ends where the recording does.
  const inherited = parent.inputs().findLast((input) => input.kind === 'amend')?.lastStep;
  const lastStep = 'durationS' in changes ? undefined : parent.wasLive() && steps > 0 ? steps : inherited;
  const inputs = branchInputs(setup, parent.inputs(), { step, sameArrivals, settings: changes, lastStep });
  const totalSteps = totalStepsAt(setup.scenario, inputs, step);
  // The recording of a program is enough for the same arrivals, for as long as it lasts.
  const recorded = sameArrivals && totalSteps <= (parent.summary().ending === 'duration' ? steps : Infinity);
  const codeChange = recorded ? [] : codeChangeAt({ setup, inputs }, step);
  inputs.splice(inputs.findLastIndex((input) => input.step <= step) + 1, 0, ...codeChange);
  const name = branch.name ?? nameOfBranch(parentName, changes, codeChange.length > 0);
  return { parent, step, setup, inputs, name, totalSteps, recorded };
}

/** The child gets its own copy of all that came before the step, so it is whole without its parent. */
export function prepareBranch(store: Store, branch: Branch): PreparedRun {
  const { sameArrivals } = branch;
  const { parent, step, setup, inputs, name, totalSteps, recorded } = planBranch(store, branch);

  // Step 0 needs no replay, so a run from another version of the model can still be branched there.
  const sim = step > 0 ? new Replay(parent).detach(step) : createSimulation({ setup, inputs });
  const channels = step > 0 ? signalsBefore(parent.channels, step) : sim.signals;
  const summary = { ...sim.summary(), name, status: 'running', ending: null } as const;
  const writer = store.create(
    { setup, channels, summary, totalSteps, parent: { id: parent.id, step } },
    {
      copy: (child) => (step > 0 ? copyBeginning(parent, child, rowsBefore(sim, step)) : {}),
      write: (child) => {
        child.write({ inputs, events: sim.events });
        const isTold = sameArrivals || sourceOf(setup.scenario).live;
        child.run.transcript.copy(parent.transcript, isTold ? Infinity : sim.turns);
        copyTape(parent, child, sameArrivals && !sourceOf(setup.scenario).taped);
      },
    },
  );
  const start = startOf(writer, setup, inputs, step > 0 ? stateOf(sim, false) : null);
  return { writer, start: recorded ? { ...start, launch: null } : start };
}

/** Goes on with an unfinished run from its last saved step, to the end that it would have reached. */
export function prepareContinue(store: Store, reference: string): PreparedRun {
  const run = store.run(reference);
  if (run.wasLive()) {
    throw new InputError(
      `Run #${run.number} was driven by an outside controller, whose state is not saved. Start a new run for it.`,
    );
  }
  const step = run.lastStep();
  const sim = step >= 0 ? new Replay(run).detach(step) : null;
  const codeChange = codeChangeAt({ setup: run.setup(), inputs: run.inputs() }, Math.max(0, step));
  const writer = store.resume(run.id, sim ? rowsBefore(sim, step + 1) : {});
  if (codeChange.length > 0) writer.write({ inputs: codeChange });
  return { writer, start: startOf(writer, run.setup(), run.inputs(), sim && stateOf(sim, true)) };
}

function startOf(writer: RunWriter, setup: RunSetup, inputs: readonly RunInput[], from: RunStart['from']): RunStart {
  const launch = launchOf({ setup, inputs });
  return { storeFile: writer.run.db.file, runId: writer.id, setup, inputs, launch, from, live: false };
}

/** A branch from the step at which a program failed would only fail with it, so it begins one step sooner. */
function lastStepBeforeFailure({ transcript }: SavedRun): number {
  const last = transcript.turn(transcript.length() - 1);
  return last?.failure === undefined ? Infinity : last.step - 1;
}

function stateOf(sim: Simulation, saved: boolean): RunStart['from'] {
  return { snapshot: sim.snapshot(), events: sim.events, saved };
}

export function rowsBefore(sim: Simulation, channels: number): RowCounts {
  return { channels, commands: sim.settledCommands, frames: sim.frames };
}

function nameOfBranch(
  parentName: string,
  { name, ...changes }: Readonly<Record<string, unknown>>,
  newCode: boolean,
): string {
  if (typeof name === 'string') return name;
  const words = Object.entries(changes).map(([key, value]) => {
    const label = key.replace(/^(polaris|controller\.params)\./, '');
    if (key === 'delivery') return String(value);
    return typeof value === 'object' ? label : `${label}=${String(value)}`;
  });
  if (newCode) words.push('new code');
  return (words.length > 0 ? `${parentName}, ${words.join(', ')}` : `${parentName}, unchanged`).slice(0, 200);
}

/** The tape holds what the parent's controller sent, if `sent` is set, and then whatever else the parent's tape has. */
function copyTape(parent: SavedRun, child: RunWriter, sent: boolean): void {
  const { commands, tapeMessages, frames, tapeFrames } = parent.tables;
  let messages = 0;
  for (let id = 0; sent && id < commands.length(); id += CHUNK_ROWS) {
    const records = commands.rows(id, CHUNK_ROWS);
    const rows = new Float64Array(CHUNK_ROWS * MESSAGE_WIDTH);
    let filled = 0;
    for (let at = 0; at < records.length; at += COMMAND_WIDTH) {
      // A copy made by the link repeats a sequence number.
      if (records[at + Command.sequence] !== messages + 1) continue;
      rows.set(records.subarray(at, at + MESSAGE_WIDTH), filled++ * MESSAGE_WIDTH);
      messages++;
    }
    child.appendTape(rows.subarray(0, filled * MESSAGE_WIDTH));
  }
  for (; messages < tapeMessages.length(); messages += CHUNK_ROWS) {
    child.appendTape(tapeMessages.rows(messages, CHUNK_ROWS));
  }
  const [ends, column] = parent.wasLive() ? [frames, Frame.endS] : [tapeFrames, 0];
  for (let index = 0; index < ends.length(); index += CHUNK_ROWS) {
    child.write({ rows: { tapeFrames: ends.columns(index, CHUNK_ROWS, [column])[0] } });
  }
}
