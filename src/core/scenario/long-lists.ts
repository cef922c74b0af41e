/** The schema gathers every fault before it answers, so a long list of faults would exhaust the stack or the memory. */
import { isJsonObject, type JsonPath } from '../jsonc.ts';
import { schemaAt } from './json-schema.ts';
import { mistakesOf, type Mistake } from './mistakes.ts';
import { scenarioSchema } from './schema.ts';

const MAX_KEYS = 1000;
const BATCH = 1000;

interface LongList {
  readonly path: JsonPath;
  readonly items: readonly unknown[];
}

/** The mistakes of a scenario that is too large to hand to the schema whole. An ordinary one has none here. */
export function* mistakesInLongLists(document: unknown): Generator<Mistake> {
  const lists: LongList[] = [];
  const oversized = survey(document, [], lists);
  if (oversized) return yield oversized;

  const known = lists.filter(({ path }) => schemaAt(path)?.items);
  const rest = known.reduce((node, { path }) => replaced(node, path, []), document);
  for (const { path, items } of known) {
    for (let first = 0; first < items.length; first += BATCH) {
      const batch = replaced(rest, path, items.slice(first, first + BATCH));
      for (const issue of scenarioSchema.safeParse(batch, { reportInput: true }).error?.issues ?? []) {
        for (const mistake of mistakesOf(issue)) {
          const index = mistake.path[path.length];
          if (typeof index !== 'number' || path.some((part, i) => part !== mistake.path[i])) continue;
          yield { path: mistake.path.with(path.length, first + index), message: mistake.message };
        }
      }
    }
  }
}

/** Notes each long list, and stops at the first object that has too many keys. */
function survey(node: unknown, path: (string | number)[], lists: LongList[]): Mistake | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  const names = Array.isArray(node) ? undefined : Object.keys(node);
  const { length } = names ?? (node as unknown[]);
  if (names && length > MAX_KEYS) return { path, message: `This has ${length} keys. Keep ${MAX_KEYS} or fewer.` };
  if (Array.isArray(node) && length > BATCH) lists.push({ path: [...path], items: node });
  for (let i = 0; i < length; i++) {
    const name = names?.[i] ?? i;
    path.push(name);
    const oversized = survey((node as Record<string, unknown>)[name], path, lists);
    if (oversized) return oversized;
    path.pop();
  }
  return undefined;
}

function replaced(node: unknown, [part, ...rest]: JsonPath, value: unknown): unknown {
  if (part === undefined) return value;
  if (isJsonObject(node)) return { ...node, [part]: replaced(node[part], rest, value) };
  return (node as unknown[]).map((item, i) => (i === part ? replaced(item, rest, value) : item));
}
