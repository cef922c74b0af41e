import { expect, test } from 'vitest';
import { completionEnd } from './completion-end.ts';

test.each([
  ['{"dry|}', '}'],
  ['{"|}', '}'],
  ['{"a\\"|}', '}'],
  ['{"|"}', '}'],
  ['{"dry|_mass": 1}', ': 1}'],
  ['{"a": 1|23, "b": 2}', ', "b": 2}'],
  ['{"a": | }', ' }'],
  ['|', ''],
])('completing at the bar in %j keeps %j', (marked, kept) => {
  const text = marked.replace('|', '');
  expect(text.slice(completionEnd(text, marked.indexOf('|')))).toBe(kept);
});
