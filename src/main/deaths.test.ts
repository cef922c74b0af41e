import { expect, test } from 'vitest';
import { Deaths } from './deaths.ts';

/** Which of 13 deaths, counting from 1, are too many. */
function refused(gapMs: number): number[] {
  const deaths = new Deaths(10_000);
  return Array.from({ length: 13 }, (_, index) => index + 1).filter((count) => deaths.isOneTooMany(count * gapMs));
}

test('every sixth death within the window is one too many, and slower ones never are', () => {
  expect([refused(1999), refused(2000)]).toEqual([[6, 12], []]);
});
