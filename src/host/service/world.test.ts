import { expect, it } from 'vitest';
import type { Page } from '../../core/kernel/page.ts';
import { MarksSender } from './world.ts';

const page = (key: number, value: number): Page => ({ key, bytes: Uint8Array.of(value, 0, 0, 0) });

it('sends only the pages that differ from those the window holds', () => {
  const sender = new MarksSender();
  const first = sender.update([page(1, 1), page(2, 1), page(3, 1)], null);
  expect(first).toMatchObject({ whole: true, changed: { length: 3 }, removed: [] });
  const second = sender.update([page(1, 1), page(2, 9)], first.revision);
  expect(second).toMatchObject({ whole: false, changed: [page(2, 9)], removed: [3] });
  expect(sender.update([page(1, 1)], first.revision)).toMatchObject({
    whole: true,
    changed: [page(1, 1)],
    removed: [],
  });
});
