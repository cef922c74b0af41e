/** `--set` keys: a scenario path such as `link.outages[0].ms`, or a vehicle override after `polaris.`. */
import { InputError } from '../errors.ts';
import { isJsonObject, parseJsonc, type JsonPath } from '../jsonc.ts';
import { LINK_PRESETS } from './link-settings.ts';

/** Values by key, applied in order. Null returns a key to its default. */
export type Settings = Readonly<Record<string, unknown>>;

export const OVERRIDE_PREFIX = 'polaris.';
export const PRESET_KEYS = Object.keys(LINK_PRESETS.wired);

/** Splits `KEY=VALUE`. */
export function parseSetting(text: string): [key: string, value: unknown] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InputError(`"${text}" is not a setting. Write KEY=VALUE, as in link.delayMs=40.`);
  return [text.slice(0, equals).trim(), parseValue(text.slice(equals + 1))];
}

/** A number or other JSON value where the text is one, and otherwise the text itself. */
export function parseValue(text: string): unknown {
  if (/^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text)) return Number(text);
  try {
    return parseJsonc(text).value;
  } catch {
    return text;
  }
}

/** Where a key lies in the scenario. Override and `expect` keys have dots of their own. */
export function pathOf(key: string): JsonPath {
  const override = /^(?:polaris|vehicle\.overrides)\.(.+)$/.exec(key);
  if (override) return ['vehicle', 'overrides', override[1]];
  const expectation = /^(expect|margin)\.(.+?)(?:\.(min|max))?$/.exec(key);
  if (expectation) return expectation.slice(1).filter(Boolean);
  if (!/^[^.[\]]+(\.[^.[\]]+|\[\d+\])*$/.test(key)) {
    throw new InputError([{ key, message: 'This is not a key. Write one like link.delayMs or link.outages[0].ms.' }]);
  }
  return [...key.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([name, index]) => (index === undefined ? name : Number(index)));
}

export function keyOf(path: JsonPath): string {
  const key = path.map((part, i) => (typeof part === 'number' ? `[${part}]` : i > 0 ? `.${part}` : part)).join('');
  return key.replace(/^vehicle\.overrides\./, OVERRIDE_PREFIX);
}

/** A copy of an unchecked scenario with the settings made. The schema finds any that do not belong. */
export function withSettings(document: unknown, settings: Settings): unknown {
  for (const [key, value] of Object.entries(settings)) {
    if (key === 'link.preset' && value !== null) {
      for (const name of PRESET_KEYS) document = put(document, ['link', name], null, key);
    }
    document = put(document, pathOf(key), key === 'name' && value !== null ? String(value) : value, key);
  }
  return document;
}

function put(node: unknown, [part, ...rest]: JsonPath, value: unknown, key: string): unknown {
  if (part === undefined) return value;
  if (typeof part === 'number') {
    const items = Array.isArray(node) ? node : [];
    if (part > items.length) {
      throw new InputError([{ key, message: `The list has ${items.length} items. Set item ${items.length} first.` }]);
    }
    const item = put(items[part], rest, value, key);
    return item === null ? items.toSpliced(part, 1) : items.toSpliced(part, 1, item);
  }
  // With no prototype, a key such as __proto__ is only a key.
  const copy: Record<string, unknown> = Object.assign(Object.create(null), isJsonObject(node) ? node : {});
  copy[part] = put(copy[part], rest, value, key);
  if (copy[part] === null) delete copy[part];
  return copy;
}
