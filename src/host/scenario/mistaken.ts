/** Files that are taken for a scenario, and are not one. */
import { InputError } from '../../core/errors.ts';
import { isJsonObject, parseJsonc } from '../../core/jsonc.ts';
import { scenarioSchema } from '../../core/scenario/schema.ts';
import type { OpenableKind } from '../../protocol/desktop.ts';
import { kindOfFile } from '../file-kind.ts';
import { decodeText, readStart, readTextFile } from '../text.ts';

const ADVICE: Partial<Record<OpenableKind, string>> = {
  vehicle: 'This holds vehicle parameters, not a scenario. Name it in a scenario as vehicle.file.',
  bundle: 'This is a saved run, not a scenario. Add it with "furrow import".',
  sweep: 'These are the results of a sweep, not a scenario. Add them with "furrow import".',
  log: 'This is a log, not a scenario. Try "furrow inspect", or name it in a scenario as controller.file.',
  terrain: 'This is an elevation file, not a scenario. Name it in a scenario as world.terrain.',
  field:
    "This holds a boundary or a route, not a scenario. Name it in a scenario as route.file, or as a field's boundary.",
  soils: 'This holds soils, not a scenario. Name it in a scenario as world.soils.',
  layout: 'This is a layout of charts, not a scenario. Name it in a scenario as charts.',
  trace: 'This is a link trace, not a scenario. Name it in a scenario as link.trace.',
};

/** For a file that failed to load as a scenario: what it is instead, if that is known. */
export function mistakenKind(path: string): InputError | undefined {
  const message = ADVICE[trueKind(path)];
  return message === undefined ? undefined : new InputError([{ file: path, message }]);
}

/** Among files of JSON the contents decide, since a scenario may be called anything. */
function trueKind(path: string): OpenableKind {
  const kind = kindOfFile(path);
  try {
    const isJson = kind === 'vehicle' || /^\s*[{/]/.test(decodeText(readStart(path, 256)));
    if (!isJson || ['sweep', 'field', 'soils', 'layout'].includes(kind)) return kind;
    return isVehicleText(readTextFile(path)) ? 'vehicle' : 'scenario';
  } catch {
    return 'scenario';
  }
}

/** A polaris.json holds objects with a `value`, and keys that no scenario has. Broken text is taken for a scenario. */
export function isVehicleText(text: string): boolean {
  const hasValue = (node: unknown): boolean =>
    typeof node === 'object' && node !== null && ('value' in node || Object.values(node).some(hasValue));
  // A large scenario that has just been refused need not be parsed again.
  if (!text.includes('"value"')) return false;
  try {
    const { value } = parseJsonc(text);
    return isJsonObject(value) && Object.keys(value).some((key) => !(key in scenarioSchema.shape)) && hasValue(value);
  } catch {
    return false;
  }
}
