import { expect, test } from 'vitest';
import { linesOf } from './tree.ts';

const LEAVES = Object.entries({
  'wheel.fl.slip': 'Spin',
  'user.cte': '',
  'wheel.rl.slip': 'Spin',
  'user.cte.raw': '',
}).map(([key, meaning]) => ({ path: key.split('.'), signal: { key }, unit: '', meaning }));

const outline = (search: string, ...opened: string[]): string[] =>
  linesOf(LEAVES, search, opened).map(({ depth, name }) => ' '.repeat(depth) + name);

test('a signal may have the name of a group', () => {
  expect(outline('', 'user')).toEqual(['wheel', 'user', ' cte', ' cte']);
});

test('a search takes words of the key and of the meaning, and opens the way to them', () => {
  expect(outline('RL spin')).toEqual(['wheel', ' rl', '  slip']);
});
