/** What the window does with the text in its editors, short of running it. */
import { InputError } from '../../core/errors.ts';
import { isJsonObject, parseJsonc } from '../../core/jsonc.ts';
import { differences } from '../../core/scenario/amend.ts';
import { scenarioSchema } from '../../core/scenario/schema.ts';
import { pathOf, type Settings } from '../../core/scenario/settings.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../core/vehicle/parameters.ts';
import { DraftFile, type Draft, type DraftCheck } from '../../protocol/session.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { DraftLoader } from './draft-loader.ts';
import { finalScenario } from './draft-of-run.ts';

export function draftOfText(scenarioText: string): Draft {
  return { scenarioText, overridesText: '{\n}\n', scenarioFile: null, vehicleFile: null, fromRun: null };
}

export async function checkDraft(drafts: DraftLoader, draft: Draft): Promise<DraftCheck> {
  try {
    const { setup, warnings } = await drafts.load(draft);
    return { problems: [], warnings, scenario: setup.scenario, parameters: setup.parameters };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problems = error.problems.map((problem) =>
      problem.file === undefined && problem.key !== undefined
        ? { ...parseJsonc(draft.scenarioText, DraftFile.scenario).locate(pathOf(problem.key)), ...problem }
        : problem,
    );
    return { problems, warnings: [], scenario: null, parameters: DEFAULT_PARAMETER_VALUES };
  }
}

/** What the user has edited since the run's own text. */
export async function editsOf(drafts: DraftLoader, draft: Draft, run: SavedRun): Promise<Settings> {
  const { setup } = await drafts.load(draft);
  const original = run.setup().parameters;
  if (Object.entries(setup.parameters).some(([key, value]) => key in original && original[key] !== value)) {
    const message = 'The vehicle file cannot change in mid-run. Use overrides, or start a fresh run with it.';
    throw new InputError([{ key: 'vehicle.file', message }]);
  }
  // The parameters are the same, whatever their file is called.
  const { 'vehicle.file': name, ...edits } = differences(finalScenario(run), setup.scenario);
  return edits;
}

/** A polaris.json holds objects with a `value`, and none of a scenario's sections. Broken text opens as a scenario. */
export function isVehicleFile(text: string): boolean {
  const hasValue = (node: unknown): boolean =>
    typeof node === 'object' && node !== null && ('value' in node || Object.values(node).some(hasValue));
  try {
    const { value } = parseJsonc(text);
    return isJsonObject(value) && Object.keys(value).some((key) => !(key in scenarioSchema.shape)) && hasValue(value);
  } catch {
    return false;
  }
}
