import { expect, test } from 'vitest';
import { clockOf } from './clock.ts';

// A 20 ms frame of two steps, then a 250 ms frame that the cap cut to ten.
const clock = clockOf(
  [
    { index: 50, startS: 1, endS: 1.02, firstStep: 100, steps: 2, discardedS: 0 },
    { index: 51, startS: 1.02, endS: 1.27, firstStep: 102, steps: 10, discardedS: 0.15 },
  ],
  100,
);

test("a frame's steps are spread over its length", () => {
  expect(clock.wallS(101)).toBeCloseTo(1.01);
  expect(clock.wallS(107)).toBeCloseTo(1.145);
  expect(clock.stepAt(1.03)).toBe(103);
  expect(clock.stepAt(1.26)).toBe(112);
});

test('beyond the frames, solver time stands in', () => {
  expect(clock.wallS(90)).toBeCloseTo(0.9);
  expect(clock.wallS(122)).toBeCloseTo(1.37);
});
