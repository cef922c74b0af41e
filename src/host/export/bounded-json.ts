/** JSON from a stranger is measured before it is even decoded: three bytes of `{},` take a hundred in memory. */
import type { z } from 'zod';

export const MAX_VALUES = 500_000;
const MAX_DEPTH = 64;

export const JSON_LIMITS = `One record may hold ${MAX_VALUES.toLocaleString('en')} values, nested ${MAX_DEPTH} deep.`;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

export interface Records {
  /** The document before and after the list's items. */
  readonly rest: readonly Buffer[];
  readonly items: readonly Buffer[];
}

/**
 * Cuts a document into records that are each safe to parse, or gives null if one is past JSON_LIMITS. Each item of the
 * top-level list `listKey` is a record, and so is all the rest. Whether the text is JSON at all is left to the parser.
 */
export function recordsOfJson(bytes: Buffer, listKey?: string): Records | null {
  const [rest, items]: Buffer[][] = [[], []];
  let [depth, restValues, itemValues] = [0, 0, 0];
  let [keyFrom, keyTo, restFrom, itemFrom] = [0, 0, 0, -1];
  const isAfterListKey = (): boolean =>
    keyTo - keyFrom === listKey?.length && bytes.toString('latin1', keyFrom, keyTo) === listKey;

  for (let at = 0; at < bytes.length && depth >= 0; at++) {
    const mark = bytes[at];
    if (mark === QUOTE) {
      keyFrom = at + 1;
      keyTo = at = closingQuote(bytes, keyFrom);
      continue;
    }
    const opens = mark === OPEN_LIST || mark === OPEN_OBJECT;
    const closes = mark === CLOSE_LIST || mark === CLOSE_OBJECT;
    if (!opens && !closes && mark !== COMMA) continue;

    if (itemFrom >= 0 && depth === 2 && !opens) {
      const item = bytes.subarray(itemFrom, at);
      if (!closes || item.some((byte) => byte > 0x20)) items.push(item);
      [itemFrom, itemValues, restFrom] = [closes ? -1 : at + 1, 0, at];
      restValues++;
    } else if (mark === OPEN_LIST && depth === 1 && isAfterListKey()) {
      rest.push(bytes.subarray(restFrom, (itemFrom = at + 1)));
    } else if (itemFrom >= 0) itemValues += Number(!closes);
    else restValues += Number(!closes);

    depth += Number(opens) - Number(closes);
    if (depth > MAX_DEPTH || restValues > MAX_VALUES || itemValues > MAX_VALUES) return null;
  }
  return { rest: itemFrom < 0 ? [...rest, bytes.subarray(restFrom)] : rest, items };
}

function closingQuote(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(QUOTE, from); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let slashes = 0;
    while (bytes[at - 1 - slashes] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at;
  }
  return bytes.length;
}

/** Zod would otherwise describe each of half a million mistakes. */
const FIRST_ISSUE: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** The value as the schema reads it, or else the path of its first mistake. */
export function checkRecord<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
): { data: Value } | { path: PropertyKey[] } {
  try {
    const { success, data, error } = schema.safeParse(value, FIRST_ISSUE);
    return success ? { data } : { path: error.issues[0].path };
  } catch (error) {
    // It does go on past a value that is only out of range, and enough of those overflow its stack.
    if (error instanceof RangeError) return { path: [] };
    throw error;
  }
}
