/** What only the results can tell of a study of a user's program. */
import type { Summary } from '../measure/summary.ts';
import type { Axis } from './sweep-plan.ts';

/** The keys that only the program gives a meaning to. */
export const PARAMS = 'controller.params.';

const MAX_NOTES = 5;

/** Of a single run of a program. */
export interface Remarkable {
  readonly varied: object;
  /** See `driveOf`. */
  readonly drive?: string;
  readonly notes?: readonly string[];
}

/** Equal for two runs that went the same way. It is of the vehicle alone, whatever else the settings left in the state. */
export function driveOf({ steps, vehicle, energy, timing, measures }: Summary): string {
  return JSON.stringify([steps, vehicle, energy.fuelJ, timing.sent, measures]);
}

export function ignoredParam(key: string): string {
  return `Every value of ${key} gave the very same drive. Check that the controller reads it.`;
}

export function remarksOn(axes: readonly Axis[], runs: readonly Remarkable[]): string[] {
  const isIgnored = ({ key }: Axis): boolean => {
    const groups = [...Map.groupBy(runs, ({ varied }) => JSON.stringify({ ...varied, [key]: null })).values()];
    const alike = (group: Remarkable[]): boolean => group.every(({ drive }) => drive && drive === group[0].drive);
    return key.startsWith(PARAMS) && groups.some(({ length }) => length > 1) && groups.every(alike);
  };
  const notes = new Set(runs.flatMap(({ notes = [] }) => notes));
  return [...axes.filter(isIgnored).map(({ key }) => ignoredParam(key)), ...[...notes].slice(0, MAX_NOTES)];
}
