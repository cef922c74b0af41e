import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MIN_SPAN_STEPS, placeRange, revealStep, zoomRange } from './range.ts';

test('zooming keeps the anchor where it was on the screen', () => {
  expect(zoomRange({ from: 0, to: 2400 }, 0.5, 600, 2400)).toEqual({ from: 300, to: 1500 });
  expect(zoomRange({ from: 300, to: 1500 }, 2, 600, 2400)).toEqual({ from: 0, to: 2400 });
});

test('zooming stops at the least span without drifting, and a gentle wheel gets out again', () => {
  const narrow = { from: 100, to: 100 + MIN_SPAN_STEPS };
  expect(zoomRange(narrow, 0.5, 103, 2400)).toEqual(narrow);
  const { from, to } = zoomRange(narrow, 1.01, 103, 2400);
  expect(to - from).toBe(MIN_SPAN_STEPS + 1);
});

test('a range is pushed back inside the run, and keeps its span', () => {
  expect(placeRange(-50, 200, 2400)).toEqual({ from: 0, to: 200 });
  expect(placeRange(2300, 200, 2400)).toEqual({ from: 2200, to: 2400 });
});

test('following slides for a step and centres for a jump', () => {
  const range = { from: 1000, to: 1200 };
  expect(revealStep(range, 1100, 2400)).toBe(range);
  expect(revealStep(range, 1191, 2400)).toEqual({ from: 1001, to: 1201 });
  expect(revealStep(range, 2000, 2400)).toEqual({ from: 1900, to: 2100 });
});

test('a revealed step is always in sight', async () => {
  const steps = fc.integer({ min: 0, max: 5000 });
  const property = fc.property(steps, steps, steps, (start, span, step) => {
    const { from, to } = revealStep(placeRange(start, span, 5000), step, 5000);
    return from <= step && step <= to;
  });
  await fc.assert(property, { seed: 1 });
});
