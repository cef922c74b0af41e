/** Runs pinned runs again on this build, with the vehicle file as it is now, and judges them. */
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Tolerances } from '../../../core/analysis/tolerance.ts';
import { describeProblem, InputError } from '../../../core/errors.ts';
import { describeOlderModel } from '../../../core/kernel/model.ts';
import { verdictOf } from '../../../core/measure/verdict.ts';
import { amendScenario } from '../../../core/scenario/parse.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import type { RunSetup } from '../../../core/run/setup.ts';
import { DEFAULT_PARAMETER_VALUES, readPolarisFile } from '../../../core/vehicle/parameters.ts';
import type { BaselineCheck } from '../../../protocol/compare.ts';
import { prepareRerun } from '../../run/prepare.ts';
import { partOf, type Progress } from '../../run/progress.ts';
import { runToEnd, type UnsavedRun } from '../../run/run.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import { openStore, type Store } from '../../store/store.ts';
import { readTextFile } from '../../text.ts';
import { inputChanges, inputHistory } from './inputs.ts';
import { compareWith, labelOf } from './saved.ts';

export interface BaselineRequest {
  /** Empty for every pinned run. */
  readonly runIds: readonly string[];
  /** A polaris.json to use in place of each run's own. */
  readonly vehicleFile?: string;
  readonly tolerances: Tolerances;
}

/** One baseline that cannot be run does not stop the others. After an abort, it gives the checks that were finished. */
export async function checkBaselines(
  store: Store,
  request: BaselineRequest,
  progress: Progress = {},
): Promise<BaselineCheck[]> {
  const pinned = store
    .list()
    .filter((run) => run.pinned)
    .map(({ id }) => id)
    .reverse();
  const baselines = (request.runIds.length > 0 ? request.runIds : pinned).map((id) => store.run(id));
  if (baselines.length === 0)
    throw new InputError('No run is pinned. Pin one with "furrow label ID --pin", or name the runs to check.');
  const given = request.vehicleFile === undefined ? undefined : readVehicle(request.vehicleFile);

  const checks: BaselineCheck[] = [];
  for (const [index, baseline] of baselines.entries()) {
    try {
      const vehicle = given ?? presentVehicle(baseline);
      const notes = [describeOlderModel(baseline.summary().modelVersion) ?? [], vehicle.notes].flat();
      const rerun = rerunOf(baseline, vehicle);
      const check = await judge(store, baseline, rerun, request.tolerances, partOf(progress, index, baselines.length));
      if (check) checks.push({ ...check, notes: [...notes, ...check.notes] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const nothing = {
        firstDivergence: null,
        firstViolation: null,
        rerunId: null,
        changes: [],
        passed: null,
        failures: [],
      };
      checks.push({ baseline: labelOf(baseline), verdict: 'incomparable', ...nothing, notes: [error.message] });
    }
    if (progress.signal?.aborted) break;
  }
  return checks;
}

type Rerun = Omit<UnsavedRun, 'tape'>;

interface FoundVehicle extends Pick<RunSetup, 'parameters' | 'vehiclePath'> {
  /** The keys that a file set. The others are today's defaults. */
  readonly given?: ReadonlySet<string>;
  readonly notes: readonly string[];
}

function readVehicle(file: string): FoundVehicle {
  const { values, given, warnings } = readPolarisFile(readTextFile(file), file);
  // It would be read as the defaults, and every baseline would pass.
  if (given.size === 0 && warnings.length > 0) {
    throw new InputError([{ file, message: 'This holds no vehicle parameter. Name a polaris.json.' }]);
  }
  return { parameters: values, given, vehiclePath: resolve(file), notes: warnings.map(describeProblem) };
}

/** Only `vehiclePath` is ever read. It is a path that this user gave, and no bundle or sweep file can carry one. */
function presentVehicle(baseline: SavedRun): FoundVehicle {
  const { scenario, parameters, vehiclePath } = baseline.setup();
  if (vehiclePath !== undefined && existsSync(vehiclePath)) return readVehicle(vehiclePath);
  const name = vehiclePath ?? scenario.vehicle.file;
  if (name === undefined) return { parameters: DEFAULT_PARAMETER_VALUES, notes: [] };
  const fate = vehiclePath === undefined ? 'was on the computer that made the run' : 'is gone';
  const note = `Its vehicle file, ${name}, ${fate}, so the parameters saved with the run were used.`;
  return { parameters, notes: [note] };
}

/**
 * A baseline keeps its model, so a parameter that came later stays out unless a file sets it. One that was stopped by
 * hand, or cut short, is run to the same step.
 */
function rerunOf(baseline: SavedRun, { parameters, given, vehiclePath }: FoundVehicle): Rerun {
  const { name, ending, steps, stepHz } = baseline.summary();
  const length = ending === null || ending === 'stopped' ? { durationS: steps / stepHz } : {};
  const renewed = (scenario: Scenario): Scenario => amendScenario(scenario, { ...length, name });
  const setup = baseline.setup();
  const known = Object.entries(parameters).filter(([key]) => key in setup.parameters || given?.has(key));
  return {
    setup: {
      ...setup,
      ...(vehiclePath && { vehiclePath }),
      parameters: Object.fromEntries(known),
      scenario: renewed(setup.scenario),
    },
    inputs: baseline
      .inputs()
      .map((input) => (input.kind === 'amend' ? { ...input, scenario: renewed(input.scenario) } : input)),
  };
}

/** Null if it was aborted. The trial is made in a store of its own, so that a check that finds nothing changes nothing. */
async function judge(
  store: Store,
  baseline: SavedRun,
  rerun: Rerun,
  tolerances: Tolerances,
  progress: Progress,
): Promise<BaselineCheck | null> {
  return withScratchStore(async (scratch) => {
    const { id, status } = await runToEnd(prepareRerun(scratch, baseline, rerun), progress);
    if (status === 'interrupted') return null;
    const trial = scratch.run(id!);
    const [comparison] = compareWith(baseline, [trial], { alignment: { by: 'step' }, tolerances, overlapOnly: false });
    const { verdict, firstDivergence, firstViolation, notes } = comparison;
    // Only `rerunOf` can have changed the duration.
    const changes = comparison.changes.filter(({ key }) => key !== 'durationS');
    const rerunId = verdict === 'identical' ? null : await keep(store, baseline, trial, progress);
    // One that was cut short was never judged, and its re-run is as short.
    const isJudged = verdictOf(baseline.summary(), { strict: true }).passed !== null;
    const { passed = null, failures = [] } = isJudged ? trial.summary() : {};
    const found = { verdict, firstDivergence, firstViolation, passed, failures };
    return { baseline: comparison.baseline, ...found, rerunId, changes, notes };
  });
}

/** The id of the trial's copy in the user's store. An earlier check may have left one. Null if it was aborted. */
async function keep(store: Store, baseline: SavedRun, trial: SavedRun, { signal }: Progress): Promise<string | null> {
  const notes = `A re-run of #${baseline.number}.`;
  const { stateHash } = trial.summary();
  const earlier = store
    .list()
    .filter((run) => run.notes === notes && !run.pinned && run.summary.stateHash === stateHash)
    .find(({ id }) => inputChanges(inputHistory(store.run(id)), inputHistory(trial)).length === 0);
  if (earlier) return earlier.id;

  const prepared = prepareRerun(store, baseline, { setup: trial.setup(), inputs: trial.inputs() });
  const { run } = prepared.writer;
  run.edit({ tags: ['re-run'], notes });
  if ((await runToEnd(prepared, { signal })).status !== 'interrupted') return run.id;
  store.discard([run.id]);
  return null;
}

async function withScratchStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'furrow-baseline-'));
  let store: Store | undefined;
  try {
    return await work((store = openStore(join(folder, 'runs.db'))));
  } finally {
    store?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The re-run takes over the pin and the labels. The old baseline is kept, unpinned. */
export function acceptBaseline(store: Store, baselineId: string, rerunId: string): void {
  store.db.transaction(() => {
    const { name, notes, tags } = store.run(baselineId).info();
    store.edit(baselineId, { pinned: false });
    store.edit(rerunId, { name, notes, tags: [...tags], pinned: true });
  });
}
