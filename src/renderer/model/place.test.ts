import { expect, test } from 'vitest';
import { parsePlace } from './place.ts';

const HOUR = 432_000;

test.each([
  ['1204', 1204],
  [' 1,204 ', 1204],
  ['10.5', 1260],
  ['10,5 s', 1260],
  ['10s', 1200],
  ['250 ms', 30],
  ['2 min', 14_400],
  ['40:00', 288_000],
  ['1:00:00', HOUR],
])('%s is step %i', (text, step) => {
  expect(parsePlace(text, 120, HOUR)).toBe(step);
});

test('a step past the end names the valid range', () => {
  expect(parsePlace('1310', 120, 1310)).toBe(1310);
  expect(() => parsePlace('1311', 120, 1310)).toThrow('This run has steps 0 to 1,310, up to 10.917 s.');
});

test.each(['', 'soon', '-5', '1e3'])('"%s" is refused with an example', (text) => {
  expect(() => parsePlace(text, 120, HOUR)).toThrow('such as 1204');
});
