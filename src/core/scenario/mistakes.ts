/** Turns the schema's findings into sentences that name a remedy. */
import type { z } from 'zod';
import type { Problem } from '../errors.ts';
import { isJsonObject, type JsonPath } from '../jsonc.ts';
import { didYouMeanOneOf } from '../suggest.ts';
import { keyPaths, schemaAt } from './json-schema.ts';
import { keyOf } from './settings.ts';

export interface Mistake {
  readonly path: JsonPath;
  /** A function where the wording is costly, since of many mistakes only a few are shown. */
  readonly message: string | (() => string);
}

const MAX_SHOWN = 10;

const KINDS: Record<string, string> = {
  number: 'a number, with no quotes or unit',
  int: 'a whole number',
  string: 'text in double quotes',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};

export function mistakesOf(issue: z.core.$ZodIssue, parent: JsonPath = []): Mistake[] {
  const path = [...parent, ...(issue.path as JsonPath)];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({ path: [...path, key], message: () => unknownKey(path, key) }));
    case 'invalid_union': {
      // Only the form that the user was evidently writing has anything useful to say.
      const meant = issue.errors.find((issues) => issues.some((inner) => !isWrongForm(inner))) ?? issue.errors[0];
      return meant.flatMap((inner) => mistakesOf(inner, path));
    }
    case 'invalid_type': {
      if (path.length === 3 && path[1] === 'overrides' && isJsonObject(issue.input)) {
        const key = [path[2], Object.keys(issue.input)[0] ?? '…'].join('.');
        return [{ path, message: `Overrides do not nest. Join the names with dots, as in ${quote(key)}.` }];
      }
      const kind = KINDS[issue.expected] ?? issue.expected;
      const fault = (): string => (issue.input === undefined ? 'This is missing' : `${quote(issue.input)} will not do`);
      return [{ path, message: () => `${fault()}. Give ${itemShape(path) ?? kind}.` }];
    }
    case 'invalid_value': {
      const fault = issue.input === undefined ? 'This is missing' : `${quote(issue.input)} is not a choice`;
      return [{ path, message: `${fault}. Use one of ${issue.values.join(', ')}.` }];
    }
    case 'too_small':
    case 'too_big':
      return [{ path, message: () => outOfRange(path, issue.input) }];
    default:
      return [{ path, message: issue.message }];
  }
}

/** The first few mistakes in words, then a count of the rest. */
export function describeMistakes(mistakes: Iterable<Mistake>, locate: (path: JsonPath) => Partial<Problem>): Problem[] {
  const problems: Problem[] = [];
  let firstHidden: JsonPath | undefined;
  let hidden = 0;
  for (const { path, message } of mistakes) {
    if (problems.length < MAX_SHOWN) {
      problems.push({ ...locate(path), key: keyOf(path), message: typeof message === 'string' ? message : message() });
    } else if (hidden++ === 0) {
      firstHidden = path;
    }
  }
  if (!firstHidden) return problems;

  const item = firstHidden.slice(0, firstHidden.findLastIndex((part) => typeof part === 'number') + 1);
  const shape = itemShape(item);
  const advice = shape ? ` Each item of ${keyOf(item.slice(0, -1))} is ${shape}.` : '';
  const rest = hidden === 1 ? 'is 1 more mistake' : `are ${hidden} more mistakes`;
  return [...problems, { ...locate(firstHidden), message: `There ${rest}, from here on.${advice}` }];
}

/** For an item of a list of objects, one with the keys that it needs. */
function itemShape(path: JsonPath): string | undefined {
  const { properties, required } = (typeof path.at(-1) === 'number' && schemaAt(path)) || {};
  if (!properties) return undefined;
  const members = (required ?? []).map((key) => `"${key}": ${properties[key].type === 'number' ? 0 : '…'}`);
  if (members.length < Object.keys(properties).length) members.push('…');
  return `an object like { ${members.join(', ')} }`;
}

function isWrongForm({ code, path }: z.core.$ZodIssue): boolean {
  return path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
}

function unknownKey(path: JsonPath, key: string): string {
  const misplaced = keyPaths().find((known) => known.endsWith(`.${key}`));
  if (path.length === 0 && misplaced) return `There is no such key here. Did you mean "${misplaced}"?`;
  return `There is no such key. ${didYouMeanOneOf(key, Object.keys(schemaAt(path)?.properties ?? {}))}`;
}

function outOfRange(path: JsonPath, input: unknown): string {
  const { minimum, maximum, maxItems, maxLength, unit, advice } = schemaAt(path) ?? {};
  if (typeof input !== 'number') return `This is too long. Shorten it to ${maxItems ?? maxLength} or fewer.`;
  return [`${input} is out of range. Use ${minimum} to ${maximum}${unit ? ` ${unit}` : ''}.`, advice].join(' ').trim();
}

function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}
