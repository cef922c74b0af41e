import { expect, test, vi } from 'vitest';
import { takeDrops } from './drops.ts';

const FILES = { types: ['Files'], files: ['field.json'] };

/** As Chromium does, it drops only if the last `dragenter` or `dragover` was cancelled. */
function dragAndDrop(events, dataTransfer) {
  const [window, take] = [new EventTarget(), vi.fn()];
  takeDrops(window, take);
  const isTaken = (type) =>
    !window.dispatchEvent(Object.assign(new Event(type, { cancelable: true }), { dataTransfer }));
  if (events.map(isTaken).at(-1)) isTaken('drop');
  return take.mock.calls.flat(2);
}

test('a file is taken once, even if the element under it changed after the last dragover', () => {
  expect(dragAndDrop(['dragenter', 'dragover'], FILES)).toEqual(['field.json']);
  expect(dragAndDrop(['dragenter', 'dragover', 'dragenter'], FILES)).toEqual(['field.json']);
});

test('dragged text is left to the page', () => {
  expect(dragAndDrop(['dragenter', 'dragover'], { ...FILES, types: ['text/plain'] })).toEqual([]);
});
