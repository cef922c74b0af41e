import { InputError } from '../errors.ts';
import { checkAmendment, differences } from '../scenario/amend.ts';
import { amendScenario } from '../scenario/parse.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Settings } from '../scenario/settings.ts';
import { inForceAt, stepsOf } from './inputs.ts';
import type { RunInput, RunSetup } from './setup.ts';

/** The scenario that holds once `step` steps are complete. */
export function scenarioAt(setup: RunSetup, inputs: readonly RunInput[], step: number): Scenario {
  return inForceAt(setup.scenario, inputs, step).scenario;
}

export interface Branching {
  readonly step: number;
  readonly settings: Settings;
  readonly sameArrivals: boolean;
  readonly lastStep?: number;
}

/**
 * The inputs of a branch: its parent's, and the change. What was done to the parent after the branch point is done to
 * the child too, so that the two differ by the change alone.
 */
export function branchInputs(setup: RunSetup, parent: readonly RunInput[], branching: Branching): RunInput[] {
  const { step, settings, sameArrivals: taped, lastStep } = branching;
  const before = scenarioAt(setup, parent, step);
  const scenario = amendScenario(before, settings);
  checkAmendment(before, scenario, { taped });
  if (stepsOf(scenario) < step) {
    const message = `This ends before the branch at step ${step}. Give at least ${Math.ceil((1000 * step) / scenario.host.stepHz) / 1000} s.`;
    throw new InputError([{ key: 'durationS', message }]);
  }

  // The parent's program answers no more from here on, unless the tape speaks for it.
  if (!taped) parent = parent.filter((input) => input.kind !== 'code' || input.step < step);
  const later = parent.filter((input) => input.step > step);
  return [
    ...parent.filter((input) => input.step <= step),
    { kind: 'amend', step, scenario, taped, label: describeChange(before, scenario), ...(lastStep && { lastStep }) },
    ...later.map((input) =>
      input.kind === 'amend'
        ? { ...input, scenario: amendScenario(input.scenario, settings), taped: taped && input.taped, lastStep }
        : input,
    ),
  ];
}

function describeChange(before: Scenario, after: Scenario): string {
  const changes = Object.entries(differences(before, after)).filter(([key]) => key !== 'name' && key !== 'description');
  const words = changes.map(([key, value]) => (typeof value === 'object' ? key : `${key} = ${value}`));
  return words.length === 0 ? 'no change' : words.join(', ');
}
