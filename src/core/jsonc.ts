import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { InputError, type Problem } from './errors.ts';

export const MAX_JSON_CHARACTERS = 16 * 1024 * 1024;
const MAX_JSON_DEPTH = 64;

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

/** Parses JSON with comments and trailing commas. Broken syntax and duplicate keys throw an InputError. */
export function parseJsonc(source: string, file?: string): JsonDocument {
  const text = source.replace(/^\uFEFF/, '');
  if (text.length > MAX_JSON_CHARACTERS) {
    throw new InputError([
      { file, message: 'This is over the 16 MB limit for JSON. Check that it is the right file.' },
    ]);
  }
  const placeAt = (offset: number, length: number): Place => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    return { file, line: lines.length, column: lines[lines.length - 1].length + 1, length };
  };
  const refuse = (offset: number, length: number, message: string, key?: string): never => {
    throw new InputError([{ ...placeAt(offset, length), key, message }]);
  };
  const tooDeep = `Values nest more than ${MAX_JSON_DEPTH} deep. Check that this is the right file.`;

  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    // The parser recurses, and only runs out of stack.
    refuse(0, 1, tooDeep);
  }
  if (root === undefined && text.trim() === '') refuse(0, 1, 'This is empty. Write at least {}.');
  for (const { error, offset, length } of errors) {
    const remedy = SYNTAX_REMEDIES[printParseErrorCode(error)] ?? 'Remove or escape this character.';
    refuse(offset, length, `Broken JSON. ${remedy}`);
  }

  const valueOf = (node: Node, depth: number): unknown => {
    if (depth > MAX_JSON_DEPTH) refuse(node.offset, 1, tooDeep);
    if (node.type === 'array') return node.children!.map((item) => valueOf(item, depth + 1));
    if (node.type !== 'object') return node.value;
    const object: Record<string, unknown> = Object.create(null);
    for (const property of node.children!) {
      const [name, value] = property.children!;
      if (name.value in object) refuse(name.offset, name.length, 'This key appears twice. Keep one.', name.value);
      object[name.value] = valueOf(value, depth + 1);
    }
    return object;
  };

  return {
    value: valueOf(root!, 0),
    locate(path) {
      let node = root!;
      let marked = node;
      for (const part of path) {
        const child =
          node.type === 'array'
            ? node.children![Number(part)]
            : node.children?.find((property) => property.children?.[0].value === part);
        if (child === undefined) break;
        [marked, node] = child.type === 'property' ? child.children! : [child, child];
      }
      return placeAt(marked.offset, marked.children ? 1 : marked.length);
    },
  };
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
