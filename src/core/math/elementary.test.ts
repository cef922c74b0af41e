import { expect, test } from 'vitest';
import { applyAtan2, atan, cos, exp, log, pow, sin, tan } from './elementary.ts';

type Unary = (x: number) => number;

const atan2 = (y: number, x: number): number => applyAtan2({ value: y }, { value: x }).value;

test.each<[string, Unary, Unary, number, number]>([
  ['sin', sin, Math.sin, -1000, 1000],
  ['cos', cos, Math.cos, -1000, 1000],
  ['tan', tan, Math.tan, -1.5, 1.5],
  ['atan', atan, Math.atan, -20, 20],
  ['exp', exp, Math.exp, -700, 700],
  ['log near 1', log, Math.log, 0.01, 4],
  ['log of any size', (x) => log(Math.exp(x)), (x) => Math.log(Math.exp(x)), -740, 709],
  ['pow', (x) => pow(x, -1.25), (x) => Math.pow(x, -1.25), 0.2, 5],
  ['atan2', (x) => atan2(Math.sin(x), Math.cos(x)), (x) => Math.atan2(Math.sin(x), Math.cos(x)), -4, 4],
])("%s agrees with the engine's to 1e-15", (_, ours, theirs, low, high) => {
  let worst = 0;
  for (let i = 0; i <= 20011; i++) {
    const x = low + ((high - low) * i) / 20011;
    worst = Math.max(worst, Math.abs(ours(x) - theirs(x)) / (Math.abs(theirs(x)) || 1));
  }
  expect(worst).toBeLessThan(1e-15);
});

test('exact values and the ends of each domain', () => {
  expect([sin(0), cos(0), exp(0), log(1), pow(0, 0), pow(0, 2), atan2(0, 0)]).toEqual([0, 1, 1, 0, 1, 0, 0]);
  expect([exp(-Infinity), exp(1000), log(0), log(Infinity)]).toEqual([0, Infinity, -Infinity, Infinity]);
  expect([atan2(1, 0), atan2(-1, 0), atan2(0, -1)]).toEqual([Math.PI / 2, -Math.PI / 2, Math.PI]);
  expect([sin(NaN), atan(NaN), exp(NaN), log(-1)]).toEqual([NaN, NaN, NaN, NaN]);
});
