import { isJsonObject } from '../jsonc.ts';
import type { Scenario } from '../scenario/schema.ts';
import { OVERRIDE_PREFIX } from '../scenario/settings.ts';

/** A longer list, such as a surveyed path, stands as one value. */
const MAX_LISTED_ITEMS = 100;

type Entry = readonly [key: string, value: unknown];

/**
 * Every value that shapes a run, by `--set` key. Labels, measures and bounds change no result, and an override shows as the
 * parameter that it sets.
 */
export function* resolvedValues(scenario: Scenario, parameters: Readonly<Record<string, number>>): Generator<Entry> {
  const { name, description, measures, expect, margin, vehicle, ...rest } = scenario;
  const { overrides, file, ...aboard } = vehicle;
  yield* leaves({ ...rest, vehicle: aboard }, '');
  for (const [key, value] of Object.entries({ ...parameters, ...overrides })) yield [OVERRIDE_PREFIX + key, +value];
}

function* leaves(node: unknown, key: string): Generator<Entry> {
  if (Array.isArray(node) && node.length <= MAX_LISTED_ITEMS) {
    for (const [index, item] of node.entries()) yield* leaves(item, `${key}[${index}]`);
  } else if (isJsonObject(node)) {
    for (const [name, child] of Object.entries(node)) yield* leaves(child, key ? `${key}.${name}` : name);
  } else if (node !== undefined) {
    yield [key, node];
  }
}
