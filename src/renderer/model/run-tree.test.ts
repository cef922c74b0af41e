import { expect, test } from 'vitest';
import type { RunInfo } from '../../protocol/library.ts';
import type { Sort } from './runs.ts';
import { treeRows } from './run-tree.ts';

function run(number: number, name: string, parent?: number, labels: Partial<RunInfo> = {}): RunInfo {
  const summary = { status: 'finished', delivery: 'timed', timing: { timeoutCount: 0 } };
  const origin = parent ? { id: `id${parent}`, step: 5 } : null;
  return {
    id: `id${number}`,
    number,
    name,
    parent: origin,
    notes: '',
    tags: [],
    pinned: false,
    summary,
    ...labels,
  } as RunInfo;
}

const outline = (runs: RunInfo[], search = '', sort: Sort = 'newest'): string[] =>
  treeRows(runs, search, sort).map(({ depth, title }) => '-'.repeat(depth) + title);

const RUNS = [
  run(1, 'Hitch'),
  run(2, 'Loam', undefined, { tags: ['field'] }),
  run(3, 'Hitch, heavy', 1),
  run(4, 'Slow', 3),
];

test('a family takes the place of its best member, and a branch does not repeat its parent', () => {
  expect(outline(RUNS)).toEqual(['Hitch', '-heavy', '--Slow', 'Loam']);
  expect(outline([...RUNS, run(5, 'Asphalt')], '', 'name')).toEqual(['Asphalt', 'Hitch', '-heavy', '--Slow', 'Loam']);
});

test('pinned runs come first', () => {
  expect(outline([run(1, 'Baseline', undefined, { pinned: true }), run(2, 'New')])).toEqual(['Baseline', 'New']);
});

test('a search covers names, tags and numbers, and a match stands without its parent', () => {
  expect(['HEAVY hitch', 'field', '#4'].map((search) => outline(RUNS, search))).toEqual([
    ['Hitch, heavy'],
    ['Loam'],
    ['Slow'],
  ]);
});

test('runs that name each other as parents are all still listed', () => {
  expect(outline([run(1, 'A', 2), run(2, 'B', 1), run(3, 'C', 3)])).toEqual(['C', 'A', '-B']);
});
