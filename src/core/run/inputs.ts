/** What a run's recorded inputs add up to. */
import type { InForce } from '../scenario/amend.ts';
import type { Interval } from '../scenario/fields.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Fault, RunInput } from './setup.ts';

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
