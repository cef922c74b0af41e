import { expect, it } from 'vitest';
import { align, type AlignedPair } from './alignment.ts';
import { findViolation, traceDifference } from './difference.ts';
import { recordingOf, rows } from './recording.fixture.ts';

const SPIKES = [700, 701, 61_234];
const baseline = recordingOf({ x: rows(80_000, () => 10) });
const run = recordingOf({ x: rows(80_000, (step) => (SPIKES.includes(step) ? 7 : 10)) });
const pair = align(baseline, run, { by: 'step' }) as AlignedPair;
const [channel] = baseline.channels;
const tolerance = { absolute: 0, relative: 0.1, timeS: 0, ignore: false };

it('keeps a one-step spike at its own step, inside a bounded number of points', () => {
  const { difference, band, violations } = traceDifference(pair, channel, tolerance, { first: 0, last: 1e9 }, 100);
  expect(difference.steps.length).toBeLessThanOrEqual(200);
  expect(difference.values[difference.steps.indexOf(61_234)]).toBe(-3);
  expect(new Set([...band.low, ...band.high])).toEqual(new Set([-1, 1]));
  expect(band.steps.at(-1)).toBe(79_999);
  expect(violations).toEqual([
    { first: 700, last: 701 },
    { first: 61_234, last: 61_234 },
  ]);
});

it('steps from the start of one violation to the next, and back', () => {
  const find = (from: number, direction: 'next' | 'previous'): number | null =>
    findViolation(pair, channel, tolerance, from, direction);
  expect([find(0, 'next'), find(700, 'next'), find(61_234, 'next')]).toEqual([700, 61_234, null]);
  expect([find(1e6, 'previous'), find(61_234, 'previous'), find(700, 'previous')]).toEqual([61_234, 700, null]);
});
