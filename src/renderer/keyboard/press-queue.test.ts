import { expect, test } from 'vitest';
import type { CommandId } from '../../protocol/commands.ts';
import { PressQueue } from './press-queue.ts';

/** A queue whose commands last until `finishAll`. */
function slowQueue() {
  const begun: CommandId[] = [];
  const unfinished: (() => void)[] = [];
  const queue = new PressQueue((id) => {
    begun.push(id);
    return new Promise((resolve) => unfinished.push(resolve));
  });
  const finishAll = async (): Promise<void> => {
    while (unfinished.length > 0) await Promise.resolve(unfinished.shift()!());
  };
  return { queue, begun, finishAll };
}

test('every press counts, in order', async () => {
  const { queue, begun, finishAll } = slowQueue();
  const presses = ['run.stepTick', 'run.stepTick', 'go.backTick', 'run.toggle'] as const;
  presses.forEach((id) => queue.press(id));
  expect(begun).toEqual(['run.stepTick']);
  await finishAll();
  expect(begun).toEqual(presses);
});

test('a held key leaves no step waiting at its release', async () => {
  const { queue, begun, finishAll } = slowQueue();
  queue.press('run.stepTick');
  for (let i = 0; i < 30; i++) queue.hold('run.stepTick');
  await finishAll();
  expect(begun).toHaveLength(1);
  queue.hold('run.stepTick');
  expect(begun).toHaveLength(2);
});

test('holding Space does not toggle again', () => {
  const { queue, begun } = slowQueue();
  queue.press('run.toggle');
  queue.hold('run.toggle');
  expect(begun).toEqual(['run.toggle']);
});

test('a click drops the waiting steps, and neither other commands nor later steps', async () => {
  const { queue, begun, finishAll } = slowQueue();
  (['run.stepTick', 'run.stepFrame', 'go.bookmark'] as const).forEach((id) => queue.press(id));
  queue.dropSteps();
  queue.press('go.backTick');
  await finishAll();
  expect(begun).toEqual(['run.stepTick', 'go.bookmark', 'go.backTick']);
});
