import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ticksOf } from '../../core/analysis/ticks.ts';
import { bucketAt, domainOf, narrowRamps, outlineOf, placeInTime, stretchesOf } from './points.ts';

const envelope = (min: number[], max = min) => ({ min: Float32Array.from(min), max: Float32Array.from(max) });

const outline = (min: number[], max = min) => outlineOf(envelope(min, max), Number, Number);
const heights = (points: readonly { y: unknown }[]) => points.map(({ y }) => y);

test('a spike of one step is drawn, and the flat rest costs four points', () => {
  const flat = Array(600).fill(0);
  expect(outline(flat, flat.with(333, 7)).upper).toEqual([
    { x: 0, y: 0 },
    { x: 332, y: 0 },
    { x: 333, y: 7 },
    { x: 334, y: 0 },
    { x: 599, y: 0 },
  ]);
});

test('a dip of one step is drawn too, joined to the line', () => {
  const { upper, lower, spread } = outline([5, 5, 5, 1, 5, 5, 5], [5, 5, 5, 5, 5, 5, 5]);
  expect(heights(upper)).toEqual([5, 5]);
  expect(heights(lower)).toEqual([5, 1, 5, null]);
  expect(spread).toContainEqual({ x: 3, y: [1, 5] });
});

test('a ramp narrows to one line, but a spike on it is kept', () => {
  expect(narrowRamps(envelope([9, 7, 5, 4], [9, 8, 6, 4]))).toEqual(envelope([9, 7.5, 5.5, 4]));
  expect(narrowRamps(envelope([9, 7, 5, 4], [9, 8, 20, 4])).max).toContain(20);
});

test('narrowing keeps the extremes of any signal', async () => {
  const sample = fc.integer({ min: -50, max: 50 });
  const property = fc.property(fc.array(fc.tuple(sample, sample), { minLength: 1 }), (buckets) => {
    const { min, max } = narrowRamps(
      envelope(
        buckets.map((pair) => Math.min(...pair)),
        buckets.map((pair) => Math.max(...pair)),
      ),
    );
    return Math.min(...min) === Math.min(...buckets.flat()) && Math.max(...max) === Math.max(...buckets.flat());
  });
  await fc.assert(property, { seed: 1 });
});

test('a bucket with no number breaks the line', () => {
  expect(heights(outline([1, NaN, 2]).upper)).toEqual([1, null, 2]);
});

test('a state that changes within a bucket is shown as a change', () => {
  expect(stretchesOf({ steps: [], xs: [0, 10, 20, 30, 40] }, envelope([0, 0, 0, 0], [0, 0, 1, 0]))).toEqual([
    { start: 0, end: 20, value: 0 },
    { start: 20, end: 30, value: null },
    { start: 30, end: 40, value: 0 },
  ]);
});

test('ticks are round, with no floating-point dust', () => {
  expect(ticksOf([10.05, 10.45], 5)).toEqual([10.1, 10.2, 10.3, 10.4]);
  expect(ticksOf([0, 1], 5, 1)).toEqual([0, 1]);
});

test('a domain takes in zero only when zero is near', () => {
  expect(domainOf([8, 100])).toEqual([0, 100]);
  expect(domainOf([950, 1000])).toEqual([950, 1000]);
  expect(domainOf([-3, -3])).toEqual([-3, 0]);
  expect(domainOf([null, NaN])).toEqual([0, 1]);
});

test('a step is read from the bucket that holds it, and from none outside the run', () => {
  const values = envelope([1, 2, NaN], [1, 9, NaN]);
  const series = placeInTime({ firstStep: 100, bucketSteps: 20, envelopes: [values] }, 120);
  const at = (step) => bucketAt(series, values, step / 120);
  expect(at(119)).toEqual({ from: 100, to: 119, min: 1, max: 1 });
  expect(at(120)).toEqual({ from: 120, to: 139, min: 2, max: 9 });
  expect([99, 140, 160].map(at)).toEqual([null, null, null]);
});

test('rounding noise is drawn flat', () => {
  expect(domainOf([2e-16, -3e-15])).toEqual([0, 1]);
  expect(domainOf([0, 1e-9])[1]).toBeCloseTo(1e-9, 12);
});
