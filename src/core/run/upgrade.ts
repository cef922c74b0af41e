/** What an earlier release stored, as this one takes it. A key that has been added since gets its default. */
import { InputError } from '../errors.ts';
import type { Summary } from '../measure/summary.ts';
import { judged } from '../measure/verdict.ts';
import { describeMistakes, mistakesOf } from '../scenario/mistakes.ts';
import { scenarioSchema, type Scenario } from '../scenario/schema.ts';
import type { RunInput, RunSetup } from './setup.ts';

/** The rules that span several keys are not applied again: they may have tightened since, and the run is a fact. */
export function upgradeScenario(stored: unknown): Scenario {
  const result = scenarioSchema.safeParse(stored, { reportInput: true });
  if (result.success) return result.data;
  const mistakes = result.error.issues.flatMap((issue) => mistakesOf(issue));
  throw new InputError([
    { message: 'This was saved with a scenario that this version of Furrow cannot read. Update Furrow.' },
    ...describeMistakes(mistakes, () => ({})),
  ]);
}

/** It keeps the parameter values and the model that it ran with. One that names no model is from the first. */
export function upgradeSetup(stored: RunSetup): RunSetup {
  return { ...stored, scenario: upgradeScenario(stored.scenario), modelVersion: stored.modelVersion ?? 1 };
}

export function upgradeInput(stored: RunInput): RunInput {
  return stored.kind === 'amend' ? { ...stored, scenario: upgradeScenario(stored.scenario) } : stored;
}

/** Release 0.1.0 saved the figures and the checks, but no verdict. */
export function upgradeSummary(stored: Summary): Summary {
  return stored.passed === undefined ? judged(stored) : stored;
}
