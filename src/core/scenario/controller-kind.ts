/** Where a scenario's commands come from. */
import type { Scenario } from './schema.ts';

/** Whether it is `cruise`, `path` or `script`. */
export function isBuiltIn(scenario: Scenario): boolean {
  return scenario.controller.kind !== 'manual' && !isOutside(scenario);
}

/** Whether commands are made at `controller.rateHz`, and not at the times of a log or an outside controller. */
export function isOnGrid(scenario: Scenario): boolean {
  return isBuiltIn(scenario) && scenario.controller.file === undefined;
}

/** Whether commands come from outside the simulation, by its tape. */
export function isOutside({ controller }: Scenario): boolean {
  return controller.kind === 'log' || controller.kind === 'bridge';
}
