import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bucketsOver, readEnvelopes } from './extremes.ts';
import type { SavedRun } from './saved-run.ts';
import { blankRun, runOfSamples, temporaryStore } from './store.fixture.ts';

const HOUR_STEPS = 432_000;

const samples = Float32Array.from({ length: 520_123 }, (_, step) =>
  step % 9000 < 500 ? NaN : Math.sin(step * step) * (step % 1013),
);

/** Any range at any zoom has the extremes that a look at every sample finds. */
async function expectTrueExtremes(run: SavedRun, truth: Float32Array): Promise<void> {
  const step = fc.nat(truth.length - 1);
  const check = (a: number, b: number, wanted: number): void => {
    const buckets = bucketsOver(Math.min(a, b), Math.max(a, b), wanted);
    const expected = { min: new Float32Array(buckets.count).fill(NaN), max: new Float32Array(buckets.count).fill(NaN) };
    truth.subarray(buckets.firstStep, buckets.firstStep + buckets.count * buckets.bucketSteps).forEach((value, row) => {
      const at = Math.floor(row / buckets.bucketSteps);
      if (value < expected.min[at] || Number.isNaN(expected.min[at])) expected.min[at] = value;
      if (value > expected.max[at] || Number.isNaN(expected.max[at])) expected.max[at] = value;
    });
    expect(readEnvelopes(run.tables.channels, [0], buckets)).toEqual([expected]);
  };
  await fc.assert(fc.property(step, step, fc.integer({ min: 1, max: 2000 }), check), { seed: 2, numRuns: 12 });
  for (const wanted of [50, 3000]) check(0, truth.length - 1, wanted);
}

test('a spike of one step shows in an hour at full zoom-out', () => {
  const hour = new Float32Array(HOUR_STEPS + 1);
  hour[288_007] = 5;
  const buckets = bucketsOver(0, HOUR_STEPS, 500);
  const [{ min, max }] = readEnvelopes(runOfSamples(temporaryStore(), hour).tables.channels, [0], buckets);
  expect(buckets).toEqual({ firstStep: 0, bucketSteps: 800, count: 541 });
  expect([...max.keys()].filter((bucket) => max[bucket] === 5)).toEqual([360]);
  expect(min.every((value) => value === 0)).toBe(true);
});

test('the extremes are true while a run is written, once it is closed, and after it is cut and taken up again', async () => {
  const store = temporaryStore();
  const writer = blankRun(store);
  writer.write({ rows: { channels: samples.subarray(0, 490_017) } });
  await expectTrueExtremes(writer.run, samples.subarray(0, 490_017));
  writer.close();
  await expectTrueExtremes(writer.run, samples.subarray(0, 490_017));

  const changed = samples.map((value, step) => (step < 470_011 ? value : value / 2));
  const resumed = store.resume(writer.id, { channels: 470_011 });
  resumed.write({ rows: { channels: changed.subarray(470_011) } });
  resumed.close();
  await expectTrueExtremes(writer.run, changed);
});

test('a run that ends inside the range has fewer buckets, not narrower ones', () => {
  expect(bucketsOver(0, 999, 100, 249)).toEqual({ firstStep: 0, bucketSteps: 10, count: 25 });
  expect(bucketsOver(0, Number.MAX_SAFE_INTEGER, 50, 249)).toEqual({ firstStep: 0, bucketSteps: 5, count: 50 });
});
