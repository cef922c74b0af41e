import { expect, test } from 'vitest';
import { outline, queueOf } from './outline.ts';

test("the queue's readings make rows of a table, and only a search lists them one by one", () => {
  const values = {
    'state.queue[0].sequence': 7,
    'state.queue[0].sentS': 0.1,
    'state.queue[1].sequence': 8,
    'timing.queueDepth': 2,
  };
  const readings = Object.entries(values).map(([key, value]) => ({ key, value, unit: '', before: null }));
  expect(queueOf(readings)).toEqual([{ sequence: 7, sentS: 0.1 }, { sequence: 8 }]);
  expect(outline(readings, { search: '', changedOnly: false, open: [] })).toMatchObject([{ group: 'timing' }]);
  expect(outline(readings, { search: 'sentS', changedOnly: false, open: [] })).toHaveLength(2);
});
