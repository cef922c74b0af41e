import { withValue } from '../../core/jsonc-edit.ts';
import { differences } from '../../core/scenario/amend.ts';
import { parseScenario } from '../../core/scenario/parse.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { OVERRIDE_PREFIX, pathOf } from '../../core/scenario/settings.ts';
import type { Amendment, Draft } from '../../protocol/session.ts';
import type { RunSource, SavedRun } from '../store/saved-run.ts';

const BLANK: RunSource = { scenarioText: '{\n}\n', overridesText: '{\n}\n' };

/** A run's scenario after its last branch, without the faults that were injected by hand. */
export function finalScenario(run: SavedRun): Scenario {
  const amendments = run.inputs().filter((input) => input.kind === 'amend');
  return amendments.toSorted((a, b) => a.step - b.step).at(-1)?.scenario ?? run.setup().scenario;
}

/** Each key that a branch, or an ancestor that it continues, changed in mid-run. */
export function amendmentsOf(run: SavedRun): Amendment[] {
  const inputs = run.inputs().filter((input) => input.kind === 'amend');
  let before = run.setup().scenario;
  return inputs
    .toSorted((a, b) => a.step - b.step)
    .flatMap(({ step, scenario }) => {
      const [now, was] = [differences(before, scenario), differences(scenario, before)];
      before = scenario;
      return Object.keys(now).map((key) => ({ key, step, before: was[key] ?? null, after: now[key] }));
    });
}

/** The text that the user wrote, with its comments, edited to say what the run really had. */
export function draftOfRun(run: SavedRun): Draft {
  const target = finalScenario(run);
  let { scenarioText, overridesText } = run.inheritedSource() ?? BLANK;
  let written: Scenario;
  try {
    written = parseScenario(scenarioText);
  } catch {
    // It was only valid together with settings from the command line.
    written = parseScenario((scenarioText = BLANK.scenarioText));
  }

  for (const [key, value] of Object.entries(differences(written, target))) {
    const path = pathOf(key);
    if (!key.startsWith(OVERRIDE_PREFIX) || value === null) scenarioText = withValue(scenarioText, path, value);
    if (key.startsWith(OVERRIDE_PREFIX))
      overridesText = withValue(overridesText.trim() ? overridesText : BLANK.overridesText, path.slice(-1), value);
  }
  return { scenarioText, overridesText, scenarioFile: null, vehicleFile: null, fromRun: run.id };
}
