/** What the window does with the text in its editors, short of running it. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { InputError } from '../../core/errors.ts';
import { parseJsonc } from '../../core/jsonc.ts';
import { differences } from '../../core/scenario/amend.ts';
import { pathOf, type Settings } from '../../core/scenario/settings.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../core/vehicle/parameters.ts';
import { describeGrid } from '../../core/world/describe-grid.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { DraftFile, type Draft, type DraftCheck } from '../../protocol/session.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { readTextFile } from '../text.ts';
import type { DraftLoader } from './draft-loader.ts';
import { finalScenario } from './draft-of-run.ts';
import { isVehicleText } from './mistaken.ts';

export function draftOfText(scenarioText: string): Draft {
  return { scenarioText, overridesText: '{\n}\n', scenarioFile: null, vehicleFile: null, fromRun: null };
}

export async function checkDraft(drafts: DraftLoader, draft: Draft): Promise<DraftCheck> {
  try {
    const { setup, warnings } = await drafts.load(draft);
    const terrain = setup.terrain ? describeGrid(setup.terrain) : undefined;
    return { problems: [], warnings, terrain, scenario: setup.scenario, parameters: setup.parameters };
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

/** A polaris.json becomes the draft's base. A scenario replaces the draft, and keeps that base unless it names its own. */
export function openInto(draft: Draft, { token, path }: FileGrant): Draft {
  const text = readTextFile(path);
  if (text.includes('\0')) {
    const message =
      'Furrow does not know this kind of file. It opens scenarios, bundles, logs, terrain and link traces.';
    throw new InputError([{ file: path, message }]);
  }
  if (isVehicleText(text)) return { ...draft, vehicleFile: token };
  const root = parseTree(text);
  const namesVehicle = root && findNodeAtLocation(root, ['vehicle', 'file']);
  return { ...draftOfText(text), scenarioFile: token, vehicleFile: namesVehicle ? null : draft.vehicleFile };
}
