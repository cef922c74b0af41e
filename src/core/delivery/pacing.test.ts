import { expect, it } from 'vitest';
import { NetPacing } from './pacing.ts';

it.each([
  [[2], 0.05, 2, 2, 1],
  [[1], 0.05, 1, 2, 1.024107],
  [[0], 0.05, 0, 2, 1.048214],
  [[0], 0.375, 0, 2, 1.016875],
  [[3], 0.125, 3, 2, 0.983125],
  [[40], 0.05, 15, 2, 0.95],
  [[2, 4], 0.125, 2.2, 2.36, 1.0027],
])('paces readings %j at a round trip of %d s', (readings, roundTripS, depth, target, scale) => {
  const pacing = new NetPacing();
  for (const reading of readings) pacing.report(reading, roundTripS, 120);
  expect(pacing.depth()).toBeCloseTo(depth, 6);
  expect(pacing.target()).toBeCloseTo(target, 6);
  expect(pacing.scale()).toBeCloseTo(scale, 6);
});

it('winds up to its limit in 160 reports, and clears to exactly 1', () => {
  const pacing = new NetPacing();
  const scales = Array.from({ length: 200 }, () => (pacing.report(1, 0.125, 120), pacing.scale()));
  expect(scales[157]).toBeLessThan(1.0498);
  expect([scales[160], scales[199]]).toEqual([1.05, 1.05]);
  pacing.clear();
  expect(pacing.scale()).toBe(1);
});

it('lets jitter raise the target by three at most', () => {
  for (const cushion of [2, 6]) {
    const pacing = new NetPacing(cushion);
    for (let i = 0; i < 100; i++) pacing.report(15 * (i % 2), 0.05, 120);
    expect(pacing.target()).toBe(cushion + 3);
  }
});
