import { expect, test } from 'vitest';
import { compileExpression, evaluateColumns } from './expression.ts';

const SIGNALS = { 'a.x': 3, 'a.y': -4, 'user.gap': NaN, 'speed (km/h)': 36, 'q[1]': 7 };

function valueOf(text: string): number {
  const expression = compileExpression(text);
  const value = expression.bind((name) => Object.keys(SIGNALS).indexOf(name))(Object.values(SIGNALS));
  const columnOf = (name: string) => (Object.hasOwn(SIGNALS, name) ? [SIGNALS[name]] : undefined);
  expect([...evaluateColumns(expression, columnOf, 1)]).toEqual([value]);
  return value;
}

test.each([
  ['1 + 2 * a.x', 7],
  ['hypot(a.x, a.y)', 5],
  ['a.y ** 2 - 2 ** 3 ** 0', 14],
  ['4 ** 0.5 + 0 ** 0.5', 2],
  ['max(a.x, a.y, 9, 1)', 9],
  ['a.x > 0 && !(a.y > 0) ? abs(a.y) : 0', 4],
  ['"speed (km/h)" / 3.6 + q[1]', 17],
  ['deg(atan2(1, -1))', 135],
  ['deg(wrap(1.5 * pi))', -90],
  ['min(a.x, a.y)', -4],
  ['(a.x <= 3) + 2 * (a.x >= 3) + 4 * (a.x != 3) + 8 * (a.x < 3) + 16 * (a.y != 3)', 19],
  ['clamp(a.y, -1, 1)', -1],
  ['user.gap > 0 && a.x < 0', 0],
  ['user.gap > 0 || a.x > 0', 1],
])('%s is %d', (text, value) => {
  expect(valueOf(text)).toBeCloseTo(value, 12);
});

test.each([
  ...['user.gap > 1', 'user.gap != 1', '!user.gap', 'user.gap ? 1 : 0', 'max(user.gap, 1)', 'user.gap ** 0'],
  ...['absent + 1', 'sqrt(a.y)', 'log(a.y)', 'constructor', '__proto__.x'],
  ...['sin', 'cos', 'tan', 'atan', 'exp', 'log'].map((name) => `${name}(user.gap)`),
  'atan2(user.gap, 1)',
])('%s has no value', (text) => {
  expect(valueOf(text)).toBeNaN();
});

test.each([
  [' ', 'is empty'],
  ['a.x +', 'Expected expression after +'],
  ['a.x = 1', 'write =='],
  ['a.x ^ 2', 'Write **'],
  ['a.x > 0 and a.y > 0', 'Join its parts'],
  ['0 < a.x < 1', 'do not chain'],
  ['-a.x ** 2', 'Write -(a ** b)'],
  ['sqr(a.x)', 'Did you mean "sqrt"?'],
  ['constructor(1)', 'no function "constructor"'],
  ['abs(1, 2)', 'takes 1 value, not 2'],
  ['a["x"]', 'joined by dots'],
  ['('.repeat(5000), 'at most 1000'],
])('%.30s is refused', (text, message) => {
  expect(() => compileExpression(text)).toThrow(message);
});

test('saved columns compare as the live values did', () => {
  const expression = compileExpression('v == 0.1 || v > v + missing');
  const column = Float32Array.of(0.1, 0.2);
  expect(expression.names).toEqual(['v', 'missing']);
  expect([...evaluateColumns(expression, (name) => (name === 'v' ? column : undefined), 2)]).toEqual([1, NaN]);
});
