/** Edits of a JSON text that keep its comments and layout. */
import { applyEdits, createScanner, findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import type { JsonPath } from './jsonc.ts';

/** The text with one value set. Null or undefined removes it, if it is there. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  if (value === undefined || value === null) return withoutValue(text, path);
  return applyEdits(text, modify(text, [...path], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** jsonc-parser's own removal breaks the text at the end of a one-line array, and before a trailing comma. */
function withoutValue(text: string, path: JsonPath): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, [...path]);
  if (!value?.parent) return text;
  const member = value.parent.type === 'property' ? value.parent : value;
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const end = member.offset + member.length;

  // The line break that ends a comment must stay, or what follows would join the comment.
  const before = text.slice(0, member.offset);
  const start = /\/\/.*\s*$/.test(before) ? before.length : before.trimEnd().length;
  const comma = commaAfter(text, end) ?? (previous && commaAfter(text, previous.offset + previous.length));
  return text
    .split('')
    .filter((_, offset) => offset !== comma && (offset < start || offset >= end))
    .join('');
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
