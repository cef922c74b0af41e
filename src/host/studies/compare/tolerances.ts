/** Tolerances as the store and a JSON file keep them. */
import { matches, tolerancesSchema, type Tolerances } from '../../../core/analysis/tolerance.ts';
import { InputError } from '../../../core/errors.ts';
import { parseJsonc, type JsonPath } from '../../../core/jsonc.ts';
import { CHANNELS } from '../../../core/run/channels.ts';
import { didYouMean } from '../../../core/suggest.ts';
import type { Store } from '../../store/store.ts';
import { readTextFile } from '../../text.ts';

const SETTING = 'compare.tolerances';
const SHAPE = 'Write { "vehicle.*": { "absolute": 0.01, "relative": 0.001, "timeS": 0.05, "ignore": false } }.';

export function savedTolerances(store: Store): Tolerances {
  return tolerancesSchema.safeParse(store.setting(SETTING)).data ?? {};
}

export function saveTolerances(store: Store, tolerances: Tolerances): void {
  store.setSetting(SETTING, tolerances);
}

/** A pattern that matches no channel is refused, since a typing slip would otherwise pass unseen. */
export function readTolerances(file: string, store: Store): Tolerances {
  const { value, locate } = parseJsonc(readTextFile(file), file);
  const { data, error } = tolerancesSchema.safeParse(value);
  const refuse = (path: JsonPath, message: string): never => {
    throw new InputError([{ ...locate(path), key: path.join('.'), message }]);
  };
  if (!data) return refuse(error.issues[0].path as JsonPath, `${error.issues[0].message}. ${SHAPE}`);
  // A baseline's re-run may have built-in channels that no saved run has yet.
  const keys = [...new Set([...store.signalKeys(), ...CHANNELS.map(({ key }) => key)])];
  const stray = Object.keys(data).find((pattern) => !keys.some((key) => matches(pattern, key)));
  return stray === undefined ? data : refuse([stray], `This matches no channel. ${didYouMean(stray, keys)}`);
}
