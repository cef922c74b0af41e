import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GapCounter } from './gaps.ts';

function figuresOf(timesMs: readonly number[], window?: number): ReturnType<GapCounter['figures']> {
  const counter = new GapCounter(100, window);
  for (const timeMs of timesMs) counter.add(Math.round(timeMs * 1e6));
  return counter.figures(0);
}

test('a gap of the timeout trips it, and one within a step of it may', () => {
  const trips = (gapMs: number): number[] => [figuresOf([0, gapMs]).timeoutCount, figuresOf([0, gapMs]).marginalCount];
  expect([91.6, 91.7, 99.999, 100].map(trips)).toEqual([
    [0, 0],
    [0, 1],
    [0, 1],
    [1, 0],
  ]);
});

test('every gap is counted once, and the longest survives the slicing', async () => {
  const gaps = fc.array(fc.integer({ min: 0, max: 300 }), { minLength: 1, maxLength: 3000, size: 'max' });
  await fc.assert(
    fc.property(gaps, (gapsMs) => {
      let timeMs = 0;
      const figures = figuresOf([0, ...gapsMs.map((gapMs) => (timeMs += gapMs))], 16);
      expect(figures.histogram.reduce((sum, { count }) => sum + count, 0)).toBe(gapsMs.length);
      expect(figures.timeoutCount).toBe(gapsMs.filter((gapMs) => gapMs >= 100).length);
      expect(figures.maxGapMs).toBe(Math.max(...gapsMs));
      expect(figures.worstGaps.length).toBeLessThanOrEqual(512);
    }),
    { seed: 2, numRuns: 30 },
  );
});

test('disorder within the window is sorted, and beyond it is flagged', () => {
  expect(figuresOf([0, 40, 20, 60, 100, 80], 2).maxGapMs).toBe(20);
  const counter = new GapCounter(100, 2);
  for (const timeNs of [10, 20, 30, 40, 0]) counter.add(timeNs);
  expect(counter.isDisordered()).toBe(true);
});
