/** Runs pinned runs again on this build, with the vehicle file as it is now, and judges them. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Tolerances } from '../../core/analysis/tolerance.ts';
import { describeProblem, InputError } from '../../core/errors.ts';
import { amendScenario } from '../../core/scenario/parse.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { RunSetup } from '../../core/simulation/setup.ts';
import { DEFAULT_PARAMETER_VALUES, readPolarisFile } from '../../core/vehicle/parameters.ts';
import type { BaselineCheck } from '../../protocol/compare.ts';
import { prepareRerun, type PreparedRun } from '../runs/prepare.ts';
import { partOf, type Progress } from '../runs/progress.ts';
import { runToEnd } from '../runs/run.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import { readTextFile } from '../text.ts';
import { compareSaved, labelOf } from './saved.ts';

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
      const { notes, ...vehicle } = given ?? presentVehicle(baseline);
      const { id, status } = await runToEnd(
        prepare(store, baseline, vehicle),
        partOf(progress, index, baselines.length),
      );
      const check = status === 'interrupted' ? null : judge(store, baseline, id!, request.tolerances);
      if (!check?.rerunId) store.discard([id!]);
      if (check) checks.push({ ...check, notes: [...notes, ...check.notes] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const nothing = { firstDivergence: null, firstViolation: null, rerunId: null, changes: [] };
      checks.push({ baseline: labelOf(baseline), verdict: 'incomparable', ...nothing, notes: [error.message] });
    }
    if (progress.signal?.aborted) break;
  }
  return checks;
}

type Vehicle = Pick<RunSetup, 'parameters' | 'vehiclePath'>;
type FoundVehicle = Vehicle & { readonly notes: readonly string[] };

function readVehicle(file: string): FoundVehicle {
  const { values, warnings } = readPolarisFile(readTextFile(file), file);
  return { parameters: values, vehiclePath: resolve(file), notes: warnings.map(describeProblem) };
}

function presentVehicle(baseline: SavedRun): FoundVehicle {
  const { scenario, parameters, vehiclePath } = baseline.setup();
  const file = vehiclePath ?? scenario.vehicle.file;
  if (file === undefined) return { parameters: DEFAULT_PARAMETER_VALUES, notes: [] };
  if (vehiclePath !== undefined && existsSync(vehiclePath)) return readVehicle(vehiclePath);
  const note = `Its vehicle file, ${file}, is not here, so the parameters saved with the run were used.`;
  return { parameters: { ...DEFAULT_PARAMETER_VALUES, ...parameters }, notes: [note] };
}

/** A baseline that was stopped by hand, or cut short, is run to the same step. */
function prepare(store: Store, baseline: SavedRun, vehicle: Vehicle): PreparedRun {
  const { name, ending, steps, stepHz } = baseline.summary();
  const length = ending === null || ending === 'stopped' ? { durationS: steps / stepHz } : {};
  const renewed = (scenario: Scenario): Scenario => amendScenario(scenario, { ...length, name });
  const setup = baseline.setup();
  return prepareRerun(store, baseline.id, {
    setup: { ...setup, ...vehicle, scenario: renewed(setup.scenario) },
    inputs: baseline
      .inputs()
      .map((input) => (input.kind === 'amend' ? { ...input, scenario: renewed(input.scenario) } : input)),
  });
}

function judge(store: Store, baseline: SavedRun, id: string, tolerances: Tolerances): BaselineCheck {
  const options = { alignment: { by: 'step' }, tolerances, overlapOnly: false } as const;
  const [comparison] = compareSaved(store, { baselineId: baseline.id, runIds: [id], options });
  const { verdict, firstDivergence, firstViolation, notes } = comparison;
  // Only `prepare` can have changed the duration.
  const changes = comparison.changes.filter(({ key }) => key !== 'durationS');
  const rerunId = verdict === 'identical' ? null : id;
  if (rerunId) store.edit(id, { tags: ['re-run'], notes: `A re-run of #${baseline.number}.` });
  return { baseline: comparison.baseline, verdict, firstDivergence, firstViolation, rerunId, changes, notes };
}

/** The re-run takes over the pin and the labels. The old baseline is kept, unpinned. */
export function acceptBaseline(store: Store, baselineId: string, rerunId: string): void {
  store.db.transaction(() => {
    const { name, notes, tags } = store.run(baselineId).info();
    store.edit(baselineId, { pinned: false });
    store.edit(rerunId, { name, notes, tags: [...tags], pinned: true });
  });
}
