import { expect, it } from 'vitest';
import { findLevelStart } from './level-start.ts';
import type { ElevationGrid } from './terrain.ts';

/** 200 m square, in cells of 2 m. */
function gridOf(heightAt: (xM: number, yM: number) => number): ElevationGrid {
  const heightsM = new Float32Array(101 * 101).map((_, at) =>
    heightAt(2 * (at % 101) - 100, 2 * Math.floor(at / 101) - 100),
  );
  return { columns: 101, rows: 101, cellXM: 2, cellYM: 2, heightsM };
}

it('keeps the middle on 20 degrees, and where all the ground is as steep', () => {
  expect(
    [0.364, 0.6].map((slope) =>
      findLevelStart(
        gridOf((xM) => slope * xM),
        0,
      ),
    ),
  ).toEqual([null, null]);
});

it('leaves a bank for the nearest place that is level all the way ahead', () => {
  const bank = gridOf((xM) => 0.6 * Math.min(Math.max(xM, -6), 11));
  expect(findLevelStart(bank, 0)).toEqual({ xM: 12, yM: 0 });
  expect(findLevelStart(bank, Math.PI)).toEqual({ xM: -8, yM: 0 });
});

it('leaves a hole, and makes do with a short run where there is no long one', () => {
  const island = gridOf((xM, yM) => (xM >= 20 && xM <= 40 && Math.abs(yM) <= 4 ? 0 : NaN));
  expect(findLevelStart(island, 0)).toEqual({ xM: 22, yM: 0 });
});

it('keeps back from the edge of the data, even on a shelf that is barely longer than the vehicle', () => {
  const shelf = gridOf((xM) => (xM < -22 ? NaN : 0.7 * Math.max(xM + 16, 0)));
  expect(findLevelStart(shelf, 0)).toEqual({ xM: -20, yM: 0 });
});
