/** What the window does with the text in its editors, short of running it. */
import { basename } from 'node:path';
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { InputError } from '../../core/errors.ts';
import { parseJsonc } from '../../core/jsonc.ts';
import { pathOf } from '../../core/scenario/settings.ts';
import { scenarioSchema } from '../../core/scenario/schema.ts';
import { describeSite } from '../../core/scenario/site-checks.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../core/vehicle/parameters.ts';
import { describeGrid } from '../../core/world/describe-grid.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { DraftFile, type Draft, type DraftCheck } from '../../protocol/session.ts';
import { readTextFile } from '../text.ts';
import type { DraftLoader } from './draft-loader.ts';
import { isVehicleText } from './mistaken.ts';

export function draftOfText(scenarioText: string): Draft {
  return { scenarioText, overridesText: '{\n}\n', scenarioFile: null, vehicleFile: null, fromRun: null };
}

export async function checkDraft(drafts: DraftLoader, draft: Draft): Promise<DraftCheck> {
  try {
    const { setup, warnings } = await drafts.load(draft);
    const terrain =
      [setup.terrain ? describeGrid(setup.terrain) : [], describeSite(setup)].flat().join(' ') || undefined;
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

/** A polaris.json becomes the draft's base, and overrides its own. A scenario replaces the draft, and keeps that base unless it names its own. */
export function openInto(draft: Draft, { token, path }: FileGrant): Draft {
  const text = readTextFile(path);
  if (text.includes('\0')) {
    const message =
      'Furrow does not know this kind of file. It opens scenarios, bundles, logs, terrain, boundaries, routes and link traces.';
    throw new InputError([{ file: path, message }]);
  }
  if (isVehicleText(text)) return { ...draft, vehicleFile: token };
  const root = parseTree(text);
  if (isOverrides(root, path)) return { ...draft, overridesText: text, overridesFile: token };
  const namesVehicle = root && findNodeAtLocation(root, ['vehicle', 'file']);
  return { ...draftOfText(text), scenarioFile: token, vehicleFile: namesVehicle ? null : draft.vehicleFile };
}

/** Their keys are dotted, as in "chassis.dry_mass_kg", and some begin with a group that no scenario has. With none, the name tells. */
function isOverrides(root: Node | undefined, path: string): boolean {
  const keys = root?.type === 'object' ? root.children!.map(({ children }) => String(children![0].value)) : [];
  if (root?.children?.length === 0) return /overrides/i.test(basename(path));
  const isParameter = (key: string): boolean => key.includes('.') && !(key.split('.')[0] in scenarioSchema.shape);
  return (
    keys.every((key) => key.includes('.')) && keys.some((key) => key in DEFAULT_PARAMETER_VALUES || isParameter(key))
  );
}
