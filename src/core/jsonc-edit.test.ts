import { expect, test } from 'vitest';
import { withValue } from './jsonc-edit.ts';

test.each([
  ['the last item of a compact array', '{"a":[{"x":1},{"x":2}]}', ['a', 1], '{"a":[{"x":1}]}'],
  ['the first item', '{ "a": [ 1, 2 ] }', ['a', 0], '{ "a": [ 2 ] }'],
  ['an only key with a trailing comma', '{\n  "a": 1,\n}', ['a'], '{\n}'],
  ['a key between two', '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}', ['b'], '{\n  "a": 1,\n  "c": 3\n}'],
  ['a key after a comment', '{ "a": 1, // why\n"b": 2 }', ['b'], '{ "a": 1 // why\n }'],
  ['a key whose parent is missing', '{}', ['bridge', 'connect'], '{}'],
  ['an item past the end', '{"a":[1]}', ['a', 3], '{"a":[1]}'],
])('removing %s', (_name, text, path, expected) => {
  expect(withValue(text, path, undefined)).toBe(expected);
});
