import { createScanner } from 'jsonc-parser';

const CLOSED_STRING = /^"(?:[^"\\]|\\.)*"$/;
const NUMBER_OR_WORD = /^[\w-]/;

/**
 * The offset up to which a completion overwrites: the end of the key or value that the caret is in. A string with no
 * closing quote runs on over the braces that follow it, so there it is the caret.
 */
export function completionEnd(text: string, caret: number): number {
  const scanner = createScanner(text);
  while (scanner.getPosition() < Math.min(caret, text.length)) scanner.scan();
  const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
  return CLOSED_STRING.test(token) || NUMBER_OR_WORD.test(token) ? scanner.getPosition() : caret;
}
