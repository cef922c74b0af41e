import { expect, test } from 'vitest';
import { toast, useToasts } from './toast.ts';

test('passing messages crowd out each other, and never a lasting one', () => {
  toast('The disk is full.', { lasting: true });
  for (const text of ['a', 'b', 'c', 'd', 'c']) toast(text);
  expect(useToasts.getState().toasts.map(({ text }) => text)).toEqual(['The disk is full.', 'b', 'd', 'c']);
});
