import { expect, test } from 'vitest';
import { compileExpression, evaluateColumns } from '../kernel/expression.ts';
import { parseLayout } from './chart-layout.ts';
import { compileDerived, operandOf } from './derived.ts';

/** At ten steps a second. */
const derive = (key: string, a: number[]): number[] => [...evaluateColumns(compileDerived(key, 10), () => a, a.length)];

test('a rate is the change over the last step, and each call has a memory of its own', () => {
  expect(derive('=rate(a)', [0, 1, 4, NaN, 16, 25])).toEqual([NaN, 10, 30, NaN, NaN, 90]);
  expect(derive('=rate(rate(a))', [0, 1, 4, 9])).toEqual([NaN, NaN, 200, 200]);
  expect(derive('=a > 3 ? rate(a) : 0', [0, 1, 4])).toEqual([0, 0, 30]);
});

test('a moving mean looks back, and leaves out the steps that have no value', () => {
  expect(derive('=movingMean(a, 0.3)', [3, 6, 9, NaN, 1, NaN, NaN, NaN])).toEqual([3, 4.5, 6, 7.5, 5, 1, 1, NaN]);
  expect(derive('=movingMean(a, 0)', [1])).toEqual([NaN]);
  expect(derive('=movingMean(a, 0.2)', [1e30, 1, 1, 1, 1]).at(-1)).toBe(1);
});

test('the integral of 5 over a second is 5', () => {
  expect(derive('=integral(a)', Array(11).fill(5)).at(-1)).toBe(5);
});

test('a measure cannot look back', () => {
  expect(() => compileExpression('rate(a)')).toThrow('There is no function "rate"');
  expect(() => compileDerived('=movingMean(a)', 10)).toThrow('movingMean takes 2 values, not 1');
});

test.each(['user.cte', 'state.wheels[0].slip', 'user.speed (km/h)', 'user.a-b'])('%s can be an operand', (key) => {
  expect(compileDerived(`=rate(${operandOf(key)})`, 10).names).toEqual([key]);
});

test.each([
  ['"traces": [{ "key": "=a +" }]', /line 2, charts.*key: Expected expression/],
  ['"traces": [{ "key": "a" }], "left": [1, 1]', /left: Give the lower end first/],
  ['"traces": [{ "key": "a", "colour": "red" }]', /colour: A layout has no such key/],
])('a layout with %s is refused by file, line and key', (chart, message) => {
  const read = () =>
    parseLayout(`{ "name": "Mine", // Comments are fine.\n"charts": [{ "title": "A", ${chart} }] }`, 'mine.charts');
  expect(read).toThrow(message);
  expect(read).toThrow('mine.charts');
});
