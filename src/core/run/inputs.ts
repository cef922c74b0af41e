/** What a run's recorded inputs add up to. */
import type { History } from '../measure/blame/trial.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Interval } from '../scenario/fields.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Fault, RunInput, RunSetup } from './setup.ts';

/** What holds once `step` steps are complete. `inputs` are in order of step. */
export function inForceAt(first: Scenario, inputs: readonly RunInput[], step: number): InForce {
  const past = inputs.filter((input) => input.step <= step);
  const amendment = past.findLast((input) => input.kind === 'amend');
  let scenario = amendment?.scenario ?? first;
  for (const input of past) {
    if (input.kind === 'fault') scenario = withFault(scenario, input.fault, { atS: input.atS, ms: input.ms });
  }
  return { scenario, taped: amendment?.taped ?? false };
}

function withFault(scenario: Scenario, fault: Fault, interval: Interval): Scenario {
  const { host, controller, link } = scenario;
  // An amendment made after the fault already has it.
  const add = (list: Interval[]): Interval[] =>
    list.some(({ atS, ms }) => atS === interval.atS && ms === interval.ms) ? list : [...list, interval];
  switch (fault) {
    case 'host-stall':
      return { ...scenario, host: { ...host, stalls: add(host.stalls) } };
    case 'controller-stall':
      return { ...scenario, controller: { ...controller, stalls: add(controller.stalls) } };
    case 'outage':
      return { ...scenario, link: { ...link, outages: add(link.outages) } };
  }
}

export function stepsOf({ durationS, host }: Scenario): number {
  return Math.max(1, Math.round(durationS * host.stepHz));
}

/** The run's length as it stands once `step` steps are complete. */
export function totalStepsAt(first: Scenario, inputs: readonly RunInput[], step: number): number {
  const amendment = inputs.findLast((input) => input.kind === 'amend' && input.step <= step);
  if (amendment?.kind !== 'amend') return stepsOf(first);
  return Math.min(stepsOf(amendment.scenario), amendment.lastStep ?? Infinity);
}

export function amends({ kind }: RunInput): boolean {
  return kind === 'amend' || kind === 'fault';
}

/** The run as a trial of its timing sees it. `inputs` are those that amend it. */
export function historyOf({ scenario, trace, cadence }: RunSetup, inputs: readonly RunInput[]): History {
  return {
    changes: inputs.length,
    traceMs: trace,
    cadenceS: cadence,
    scenarioAt(step) {
      const known = inputs.filter((input) => input.kind === 'fault' || input.step <= step);
      return inForceAt(scenario, known, Infinity).scenario;
    },
    branchAfter: (step) => inputs.find((input) => input.kind === 'amend' && input.step > step)?.step ?? Infinity,
    wasInjected: (fault) => inputs.some((input) => input.kind === 'fault' && input.fault === fault),
  };
}
