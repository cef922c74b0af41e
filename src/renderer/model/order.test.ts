import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { latestOnly } from './order.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function recorder(intervalMs: number, taskMs: number) {
  const begun: number[] = [];
  const enqueue = latestOnly(intervalMs);
  const ask = (question: number) =>
    enqueue(async () => {
      begun.push(question);
      await new Promise((resolve) => setTimeout(resolve, taskMs));
    });
  return { begun, ask };
}

test('of the tasks that come during a slow one, only the newest runs', async () => {
  const { begun, ask } = recorder(0, 50);
  [1, 2, 3].forEach(ask);
  expect(begun).toEqual([1]);
  await vi.runAllTimersAsync();
  expect(begun).toEqual([1, 3]);
});

test('tasks begin no closer than the interval', async () => {
  const { begun, ask } = recorder(100, 1);
  [1, 2].forEach(ask);
  await vi.advanceTimersByTimeAsync(99);
  expect(begun).toEqual([1]);
  await vi.advanceTimersByTimeAsync(1);
  expect(begun).toEqual([1, 2]);
});
