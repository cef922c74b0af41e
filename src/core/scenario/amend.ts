/** What may change while a run is under way. */
import { InputError, type Problem } from '../errors.ts';
import { isJsonObject, type JsonPath } from '../jsonc.ts';
import { sourceOf } from './traits.ts';
import type { Scenario } from './schema.ts';
import { keyOf, PRESET_KEYS } from './settings.ts';

/** What holds at some step of a run. With `taped`, a cyclic controller's commands come from the tape while it lasts. */
export interface InForce {
  readonly scenario: Scenario;
  readonly taped: boolean;
}

/** The settings that turn `before` into `after`. Lists change whole, and null removes a key. */
export function differences(before: Scenario, after: Scenario): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  const compare = (from: unknown, to: unknown, path: JsonPath): void => {
    if (isJsonObject(from) && isJsonObject(to)) {
      for (const name of Object.keys({ ...to, ...from })) compare(from[name], to[name], [...path, name]);
    } else if (JSON.stringify(from) !== JSON.stringify(to)) {
      settings[keyOf(path)] = to ?? null;
    }
  };
  compare(before, after, []);

  // Setting a preset replaces every value that it covers, so those must follow it.
  if (settings['link.preset']) {
    for (const name of PRESET_KEYS) settings[`link.${name}`] = after.link[name as keyof Scenario['link']];
  }
  return settings;
}

/** The keys that a run is built from. */
const FIXED =
  /^(world\.(terrain|surface|crop|roughnessM|marks|origin|crs|fields|soils)|vehicle\.(file|start(?!\.driveMode))|host\.stepHz|controller\.(file|log)|route|charts|measures|bridge)\b/;

/** Throws an InputError for each change that cannot apply in mid-run. `taped` is for "same arrivals". */
export function checkAmendment(before: Scenario, after: Scenario, { taped }: { taped: boolean }): void {
  const problems: Problem[] = [];
  for (const key of Object.keys(differences(before, after))) {
    const fixed =
      FIXED.test(key) ||
      (key === 'seed' && (before.world.terrain === 'farm' || before.world.roughnessM > 0)) ||
      (key === 'link.trace' && after.link.trace !== undefined) ||
      (key === 'controller.kind' && ![before, after].map(sourceOf).every(({ cyclic, program }) => cyclic && !program));
    if (fixed) {
      const other = key.startsWith('measures') ? ', or work it out on the saved run with "furrow measure"' : '';
      problems.push({ key, message: `This cannot change in mid-run. Start a fresh run with it instead${other}.` });
    } else if (key === 'sensors') {
      const message =
        'Sensors cannot be added or removed in mid-run. Start a fresh run with the preset "ideal", and change that.';
      problems.push({ key, message });
    } else if (/^host\.(frameHz|stalls)/.test(key) && sourceOf(before).live) {
      problems.push({ key, message: "A live run's frames are recorded, so this would do nothing. Start a fresh run." });
    } else if (/^controller\.(?!stalls|workMs|answerLimitS)/.test(key) && (taped || sourceOf(before).taped)) {
      const message = 'Recorded commands do not change with this. Let the controller react, or start a fresh run.';
      problems.push({ key, message });
    }
  }
  if (problems.length > 0) throw new InputError(problems);
}
