import { expect, test } from 'vitest';
import { formatValue } from './format.ts';

test.each([
  [0.0083333, 3, '0.00833'],
  [2.5, 4, '2.5'],
  [2400.125, 7, '2,400.125'],
  [2400.125, 4, '2,400'],
  [-123_456.7, 3, '-123,457'],
  [0.00001234, 4, '1.23e-5'],
  [NaN, 4, '–'],
])('%d to %i digits is %s', (value, digits, text) => {
  expect(formatValue(value, '', digits)).toBe(text);
});
