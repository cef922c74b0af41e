import { InputError, type Problem } from '../../errors.ts';
import { isJsonObject, parseJsonc, type JsonPath } from '../../jsonc.ts';
import { didYouMean } from '../../suggest.ts';
import { DEFAULT_PARAMETER_VALUES, PARAMETERS, type Parameter } from './table.ts';

/** Unknown keys past this many go unreported: each costs a search for its nearest match. */
const MAX_WARNINGS = 200;

const BY_KEY = new Map(PARAMETERS.map((parameter) => [parameter.key, parameter]));

/** What is wrong with a value for a parameter, and what to write instead. */
function complaint({ unit, min, max, whole, default: base }: Parameter, value: unknown): string | undefined {
  const wanted = `${whole ? 'a whole number' : 'a number'} from ${min} to ${max}${unit && !whole ? ` ${unit}` : ''}`;
  const remedy = `Use ${wanted}; the default is ${base}.`;
  if (value === undefined) return `This has no "value". ${remedy}`;
  if (typeof value !== 'number') return `This is not a number. ${remedy}`;
  if (!(value >= min && value <= max)) return `${value} is out of range. ${remedy}`;
  if (whole && !Number.isInteger(value)) return `${value} is not whole. ${remedy}`;
  return undefined;
}

/** Every mistake in a set of overrides, each under its key. */
export function checkOverrides(overrides: Readonly<Record<string, unknown>>): Problem[] {
  return Object.entries(overrides).flatMap(([key, value]) => {
    const parameter = BY_KEY.get(key);
    const message = parameter
      ? complaint(parameter, value)
      : `polaris.json has no such parameter. ${didYouMean(key, BY_KEY.keys())}`;
    return message === undefined ? [] : [{ key, message }];
  });
}

interface Entry {
  readonly key: string;
  readonly value: unknown;
  readonly path: JsonPath;
}

/** The `value` of every parameter below a node. A bare number counts too; bare text is a note and is passed over. */
function* entriesOf(node: unknown, key: string, path: JsonPath, inValue: boolean): Generator<Entry> {
  if (BY_KEY.has(key) && Array.isArray(node)) {
    yield { key, value: node, path };
  } else if (Array.isArray(node)) {
    for (const [i, item] of node.entries()) yield* entriesOf(item, `${key}[${i}]`, [...path, i], inValue);
  } else if (inValue || !isJsonObject(node)) {
    const value = typeof node === 'boolean' ? Number(node) : node;
    if (inValue || typeof value === 'number' || BY_KEY.has(key)) yield { key, value, path };
  } else if ('value' in node) {
    yield* entriesOf(node.value, key, [...path, 'value'], true);
  } else if (BY_KEY.has(key)) {
    yield { key, value: undefined, path };
  } else {
    for (const [name, child] of Object.entries(node)) {
      yield* entriesOf(child, key ? `${key}.${name}` : name, [...path, name], false);
    }
  }
}

/**
 * Reads a polaris.json. An unknown key is only a warning and a missing one takes its default, so that a file made for
 * another simulator loads. Broken JSON or a bad value throws an InputError.
 */
export function readPolarisFile(
  jsonText: string,
  file?: string,
): { values: Record<string, number>; given: ReadonlySet<string>; warnings: Problem[] } {
  const document = parseJsonc(jsonText, file);
  if (!isJsonObject(document.value)) {
    const message = 'A polaris.json is an object, such as { "chassis": { "dry_mass_kg": { "value": 890 } } }.';
    throw new InputError([{ ...document.locate([]), message }]);
  }
  const values = { ...DEFAULT_PARAMETER_VALUES };
  const warnings: Problem[] = [];
  const errors: Problem[] = [];
  const seen = new Set<string>();
  for (const { key, value, path } of entriesOf(document.value, '', [], false)) {
    const parameter = BY_KEY.get(key);
    if (BY_KEY.has(`${key}[0]`)) {
      errors.push({ ...document.locate(path), key, message: 'This must be a list of numbers in [ ].' });
      continue;
    }
    if (parameter === undefined) {
      if (warnings.length === MAX_WARNINGS) continue;
      const message = `Furrow has no such parameter, and ignores it. ${didYouMean(key, BY_KEY.keys())}`;
      warnings.push({ ...document.locate(path), key, message });
      continue;
    }
    const message = seen.has(key) ? 'This parameter appears twice. Keep one.' : complaint(parameter, value);
    seen.add(key);
    if (message === undefined) values[key] = value as number;
    else errors.push({ ...document.locate(path), key, message });
  }
  if (errors.length > 0) throw new InputError(errors);
  return { values, given: seen, warnings };
}
