import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRange } from '../../core/analysis/chart-layout.ts';
import { ticksOf } from '../../core/analysis/ticks.ts';
import { labelTicks, readout, signedReadout } from './digits.ts';

test.each([
  [-58.01234, 0.05, '-58.01234'],
  [-58.01234, 2, '-58.012'],
  [-58.0004, 200, '-58.00'],
  [-58, 2, '-58'],
  [0.1, 2, '0.1'],
  [110_858.3, 2e5, '110,858'],
  [-6.46e-7, 1, '≈0'],
  [-6.46e-7, 1e-6, '-0.000000646'],
  [NaN, 1, '–'],
])('%d on an axis that spans %d reads %s', (value, span, text) => {
  expect(readout(Math.fround(value), span)).toBe(text);
});

test('a difference has its sign', () => {
  expect([0.0102, -0.0102, 0].map((value) => signedReadout(value, 0.5))).toEqual(['+0.0102', '-0.0102', '0']);
});

test('ticks have the decimals that tell them apart', () => {
  const labels = (...ticks: number[]): string[] => labelTicks(ticks).map(({ label }) => label);
  expect(labels(-58.01, -58.005, -58)).toEqual(['-58.010', '-58.005', '-58.000']);
  expect(labels(0, 50_000, 100_000)).toEqual(['0', '50k', '100k']);
  expect(labels(110_850, 110_860)).toEqual(['110,850', '110,860']);
  expect(labels(0, 2e-7)).toEqual(['0', '0.2µ']);
});

test('no two ticks of any axis read alike', async () => {
  const size = fc
    .tuple(fc.integer({ min: 1, max: 999 }), fc.integer({ min: -11, max: 7 }))
    .map(([digits, power]) => digits * 10 ** power);
  const property = fc.property(size, size, fc.constantFrom(-1, 0, 1), (start, span, sign) => {
    fc.pre(isRange(sign * start, sign * start + span));
    const labels = labelTicks(ticksOf([sign * start, sign * start + span], 6)).map(({ label }) => label);
    expect(new Set(labels).size).toBe(labels.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
