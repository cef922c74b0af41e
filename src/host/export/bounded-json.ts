/** JSON from a stranger is measured before it is parsed: three bytes of `{},` take a hundred in memory. */
import type { z } from 'zod';

export const MAX_VALUES = 500_000;
const MAX_DEPTH = 64;

export const JSON_LIMITS = `One record may hold ${MAX_VALUES.toLocaleString('en')} values, nested ${MAX_DEPTH} deep.`;

/** For zod, which would otherwise describe each of half a million mistakes. */
export const FIRST_ISSUE: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

export interface Records {
  /** The document, with its list left empty. */
  readonly rest: string;
  readonly items: readonly string[];
}

/**
 * Cuts a document into records that are each safe to parse, or gives null if one is past JSON_LIMITS. Each item of the
 * top-level list `listKey` is a record, and so is all the rest. Whether the text is JSON at all is left to the parser.
 */
export function recordsOfJson(text: string, listKey?: string): Records | null {
  const items: string[] = [];
  let [depth, restValues, itemValues] = [0, 0, 0];
  let [key, rest, restFrom, itemFrom] = ['', '', 0, -1];
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') {
      const start = at + 1;
      at = closingQuote(text, start);
      if (depth === 1) key = text.slice(start, at);
      continue;
    }
    const opens = mark === '[' || mark === '{';
    const closes = mark === ']' || mark === '}';
    if (!opens && !closes && mark !== ',') continue;

    if (itemFrom >= 0 && depth === 2 && !opens) {
      const item = text.slice(itemFrom, at);
      if (!closes || item.trim()) items.push(item);
      [itemFrom, itemValues, restFrom] = [closes ? -1 : at + 1, 0, at];
      restValues++;
    } else if (mark === '[' && depth === 1 && key === listKey) {
      rest += text.slice(restFrom, (itemFrom = at + 1));
    } else if (itemFrom >= 0) itemValues += Number(!closes);
    else restValues += Number(!closes);

    depth += Number(opens) - Number(closes);
    if (depth < 0) return { rest: '', items: [] };
    if (depth > MAX_DEPTH || restValues > MAX_VALUES || itemValues > MAX_VALUES) return null;
  }
  return { rest: itemFrom < 0 ? rest + text.slice(restFrom) : rest, items };
}

function closingQuote(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}
