import { expect, test } from 'vitest';
import { currentToasts, toast } from './toast.ts';

test('passing messages crowd out each other, and never a lasting one', () => {
  toast('The disk is full.', { lasting: true });
  for (const text of ['a', 'b', 'c', 'd', 'c']) toast(text);
  expect(currentToasts().map(({ text }) => text)).toEqual(['The disk is full.', 'b', 'd', 'c']);
});
