import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { figure, fixed, scaled, signedFigure } from './numbers.ts';

test.each([
  [0.0083333, 3, '0.00833'],
  [2.5, 4, '2.5'],
  [100, 4, '100'],
  [999.96, 4, '1,000'],
  [2400.125, 7, '2,400.125'],
  [110_858.2, 4, '110,858'],
  [-123_456.7, 3, '-123,457'],
  [0.00001234, 4, '0.000012'],
  [-6.46e-7, 4, '-0.000001'],
  [-6.46e-7, 7, '-0.000000646'],
  [-1e-12, 4, '≈0'],
  [-0, 4, '0'],
  [-Infinity, 4, '-∞'],
  [NaN, 4, '–'],
])('%d to %i digits is %s', (value, digits, text) => {
  expect(figure(value, '', digits)).toBe(text);
});

test('any number is written with no exponent, and reads back to within its last digit', () => {
  const readsBack = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    const text = figure(value);
    expect(text).toMatch(/^[-≈]?\d{1,3}(,\d{3})*(\.\d*[1-9])?$/);
    const error = Math.abs(Number(text.replace(/[,≈]/g, '')) - value);
    expect(error).toBeLessThanOrEqual(Math.max(5.01e-4 * Math.abs(value), 5.01e-7));
  });
  fc.assert(readsBack, { seed: 1 });
});

test('signs, decimals and prefixes', () => {
  expect([0.25, -0.25, 0, 1e-12, null].map((value) => signedFigure(value))).toEqual(['+0.25', '-0.25', '0', '≈0', '–']);
  expect([fixed(-0.04, 1), fixed(1204.5, 4)]).toEqual(['0.0', '1,204.5000']);
  expect([512, 3.21e6, 465_200, 999_900].map((bytes) => scaled(bytes, 'B'))).toEqual([
    '512 B',
    '3.2 MB',
    '465 kB',
    '1.0 MB',
  ]);
});
