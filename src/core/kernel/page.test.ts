import { expect, it } from 'vitest';
import { changedPages } from './page.ts';

it('finds the pages that are new or were replaced', () => {
  const [one, three, five, zero, newThree, four, six] = [1, 3, 5, 0, 3, 4, 6].map((key, id) => ({ key, id }));
  const now = [zero, one, newThree, four, five, six];
  expect(changedPages([one, three, five], now)).toEqual([zero, newThree, four, six]);
  expect(changedPages([], now)).toEqual(now);
  expect(changedPages(now, now)).toEqual([]);
});
