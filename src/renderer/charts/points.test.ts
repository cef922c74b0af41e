import { expect, test } from 'vitest';
import { domainOf, pointsOf, stretchesOf, ticksOf } from './points.ts';

const envelope = (min: number[], max = min) => ({ min: Float32Array.from(min), max: Float32Array.from(max) });

test('a spike of one step in an hour is drawn, and the flat rest costs four points', () => {
  const max = Array(600).fill(0).with(333, 7);
  expect(pointsOf({ firstStep: 0, bucketSteps: 720 }, envelope(Array(600).fill(0), max))).toEqual([
    { x: 0, y: 0 },
    { x: 333 * 720, y: 0 },
    { x: 333.5 * 720, y: 7 },
    { x: 334 * 720, y: 0 },
    { x: 599 * 720, y: 0 },
  ]);
});

test('a falling ramp is drawn falling, not as a saw', () => {
  const points = pointsOf({ firstStep: 0, bucketSteps: 2 }, envelope([9, 7, 5], [9, 8, 6]));
  expect(points.map(({ y }) => y)).toEqual([9, 8, 7, 6, 5]);
});

test('a bucket with no number breaks the line', () => {
  const points = pointsOf({ firstStep: 120, bucketSteps: 1 }, envelope([1, NaN, 2]), 1 / 120);
  expect(points.map(({ y }) => y)).toEqual([1, null, 2]);
  expect(points[0].x).toBe(1);
});

test('a state that changes within a bucket is shown as a change', () => {
  expect(stretchesOf({ firstStep: 0, bucketSteps: 10 }, envelope([0, 0, 0, 0], [0, 0, 1, 0]))).toEqual([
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
