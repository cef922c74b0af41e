/** A run whose controller is a program: how it is wired in, and which code it ran. */
import { ProgramController, type ProgramContext } from '../control/program/controller.ts';
import type { ProgramSummary } from '../measure/summary.ts';
import { sourceOf } from '../scenario/traits.ts';
import type { Code, RunInput, RunSetup } from './setup.ts';

type CodeChange = RunInput & { kind: 'code' };

export function assembleProgram(
  setup: RunSetup,
  inputs: readonly RunInput[],
  context: Omit<ProgramContext, 'scenario' | 'codeChanged'>,
): ProgramController | null {
  if (!sourceOf(setup.scenario).program) return null;
  return new ProgramController({
    ...context,
    scenario: setup.scenario,
    codeChanged: codeChanges(inputs).some(({ step }) => step > 0),
  });
}

function codeChanges(inputs: readonly RunInput[]): CodeChange[] {
  return inputs.filter((input) => input.kind === 'code').sort((a, b) => a.step - b.step);
}

/** The code that answers once `step` steps are complete. */
export function codeAt({ code }: RunSetup, inputs: readonly RunInput[], step: number): Code | undefined {
  return codeChanges(inputs).findLast((change) => change.step <= step)?.code ?? code;
}

export function codeChangeOf({ step, code }: CodeChange): string {
  const warmed = step > 0 ? `, which was warmed up on what the old was told before step ${step}` : '';
  return `The program's code has changed to ${code.digest}${warmed}.`;
}

export function summariseProgram(
  { dialogue }: ProgramController,
  setup: RunSetup,
  inputs: readonly RunInput[],
  step: number,
): ProgramSummary {
  const { digest = null, commit = null } = codeAt(setup, inputs, step) ?? {};
  const changes = codeChanges(inputs).filter((change) => change.step <= step);
  const notes = [...changes.map(codeChangeOf), ...dialogue.state.notes.value];
  return { cycles: Math.max(0, dialogue.state.turns - 1), digest, commit, notes };
}
