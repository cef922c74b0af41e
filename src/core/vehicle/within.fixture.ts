import { expect } from 'vitest';

/** `share` is relative: 0.05 allows 5% either way. */
export function expectWithin(actual: number, expected: number, share: number): void {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}
