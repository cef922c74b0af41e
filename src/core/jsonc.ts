import { printParseErrorCode, visit, type JSONVisitor } from 'jsonc-parser';
import { InputError, type Problem } from './errors.ts';

export const MAX_JSON_CHARACTERS = 16 * 1024 * 1024;
const MAX_JSON_DEPTH = 64;
/** A script of the greatest length, with every key in each point, has fewer. */
const MAX_JSON_VALUES = 1_500_000;
/** Items in a list, keys in an object, or spaces in a row, of which the library makes a string one by one. */
export const MAX_JSON_RUN = 100_000;
/** The library joins a string anew at each escape. */
const MAX_JSON_ESCAPES = 1_000_000;
const LONG_BLANK = new RegExp(`(?<![ \\t])[ \\t]{${MAX_JSON_RUN + 1}}`);
const TOO_LONG = `What begins here is too long. Shorten it to ${MAX_JSON_RUN} items or fewer.`;
const TOO_DEEP = `Values nest more than ${MAX_JSON_DEPTH} deep. Check that this is the right file.`;
const TOO_MANY = `This passes the limit of ${MAX_JSON_VALUES / 1e6} million values. Check that it is the right file.`;
const TOO_ESCAPED = 'This passes the limit of a million escapes, such as \\n. Check that it is the right file.';

export type JsonPath = readonly (string | number)[];
type Place = Pick<Problem, 'file' | 'line' | 'column' | 'length'>;

/** A parsed JSON text that remembers where each value stood. */
export interface JsonDocument {
  /** Objects have no prototype, so a key such as `__proto__` is only a key. */
  readonly value: unknown;
  /** Where the key at `path` is written, or its nearest ancestor that is. */
  locate(path: JsonPath): Place;
}

const SYNTAX_REMEDIES: Record<string, string> = {
  InvalidSymbol: 'This is not JSON. Put keys and text in double quotes.',
  InvalidNumberFormat: 'This is not a number. Write it like 0.5 or 1e-3.',
  PropertyNameExpected: 'A key in double quotes is missing here.',
  ValueExpected: 'A value is missing here.',
  ColonExpected: 'Add a colon after the key.',
  CommaExpected: 'Add a comma before this. Decimals take a point, as in 0.5.',
  CloseBraceExpected: 'Add the missing }.',
  CloseBracketExpected: 'Add the missing ].',
  EndOfFileExpected: 'Remove what follows the closing }.',
  UnexpectedEndOfComment: 'Close the comment with */.',
  UnexpectedEndOfString: 'Close the text with a double quote.',
  InvalidEscapeCharacter: 'Write a backslash as \\\\, or use / in paths.',
};

/** Where each value is written, in the order of the text. A member of an object is marked by its key. */
class Outline {
  readonly #names: (string | number)[] = [];
  /** Four numbers for each value: its line, column and length, and the first value that is not within it. */
  readonly #figures: number[] = [];

  get size(): number {
    return this.#names.length;
  }

  add(name: string | number, length: number, line: number, column: number): void {
    this.#figures.push(line + 1, column + 1, length, this.#names.push(name));
  }

  /** Everything added since the value at `index` lies within it. */
  close(index: number): void {
    this.#figures[4 * index + 3] = this.size;
  }

  locate(path: JsonPath): Place {
    const after = (index: number): number => this.#figures[4 * index + 3];
    let found = 0;
    for (const part of path) {
      let child = found + 1;
      while (child < after(found) && this.#names[child] !== part) child = after(child);
      if (child === after(found)) break;
      found = child;
    }
    return this.placeOf(found);
  }

  placeOf(index: number): Place {
    const [line, column, length] = this.#figures.slice(4 * index, 4 * index + 3);
    return { line, column, length };
  }
}

/** Parses JSON with comments and trailing commas. It stops at the first broken syntax, duplicate key or passed limit. */
export function parseJsonc(source: string, file?: string): JsonDocument {
  const text = source.replace(/^\uFEFF/, '');
  if (text.length > MAX_JSON_CHARACTERS) {
    throw new InputError([
      { file, message: 'This is over the 16 MB limit for JSON. Check that it is the right file.' },
    ]);
  }
  const refuse = (message: string, length: number, line: number, column: number, key?: string): never => {
    throw new InputError([{ file, line: line + 1, column: column + 1, length, key, message }]);
  };
  if (text.trim() === '') refuse('This is empty. Write at least {}.', 1, 0, 0);
  if (LONG_BLANK.test(text)) {
    throw new InputError([{ file, message: `This passes the limit of ${MAX_JSON_RUN} spaces in a row. Remove them.` }]);
  }
  for (let at = text.indexOf('\\'), count = 1; at >= 0; at = text.indexOf('\\', at + 2), count++) {
    if (count > MAX_JSON_ESCAPES) throw new InputError([{ file, message: TOO_ESCAPED }]);
  }

  const outline = new Outline();
  const top: unknown[] = [];
  const open: { container: unknown[] | Record<string, unknown>; index: number; size: number }[] = [];
  open.push({ container: top, index: -1, size: 0 });
  let key = '';
  const put = (value: unknown, _offset: number, length: number, line: number, column: number): void => {
    const { container, index } = open[open.length - 1];
    if (++open[open.length - 1].size > MAX_JSON_RUN) {
      throw new InputError([{ file, ...outline.placeOf(index), message: TOO_LONG }]);
    }
    if (Array.isArray(container)) outline.add(container.push(value) - 1, length, line, column);
    else container[key] = value;
    if (outline.size > MAX_JSON_VALUES) refuse(TOO_MANY, length, line, column);
  };
  const begin = (container: (typeof open)[0]['container'], line: number, column: number): void => {
    if (open.length > MAX_JSON_DEPTH) refuse(TOO_DEEP, 1, line, column);
    put(container, 0, 1, line, column);
    open.push({ container, index: outline.size - 1, size: 0 });
  };
  const end = (): void => outline.close(open.pop()!.index);

  const visitor: JSONVisitor = {
    onObjectBegin: (_offset, _length, line, column) => begin(Object.setPrototypeOf({}, null), line, column),
    onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
    onObjectEnd: end,
    onArrayEnd: end,
    onLiteralValue: put,
    onObjectProperty(name, _offset, length, line, column) {
      if (name in open[open.length - 1].container)
        refuse('This key appears twice. Keep one.', length, line, column, name);
      outline.add((key = name), length, line, column);
    },
    onError(error, _offset, length, line, column) {
      const remedy = SYNTAX_REMEDIES[printParseErrorCode(error)] ?? 'Remove or escape this character.';
      refuse(`Broken JSON. ${remedy}`, length, line, column);
    },
  };
  visit(text, visitor, { allowTrailingComma: true });
  return { value: top[0], locate: (path) => ({ file, ...outline.locate(path) }) };
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
