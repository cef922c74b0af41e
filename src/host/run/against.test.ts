/** Derived signals, and signals against a distance or each other. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankRun, runOfSamples, temporaryStore } from '../store/store.fixture.ts';
import { readAlong, readCurves, stepsAlong } from './against.ts';
import { Replay } from './replay.ts';
import { readSamples, readSeries } from './samples.ts';
import { signalStatistics } from './statistics.ts';

const ALL = { from: 0, to: Number.MAX_SAFE_INTEGER };
const ramp = (length: number, slope = 1): number[] => Array.from({ length }, (_, step) => slope * step);

test('a derived signal has the very extremes of a saved one, at any zoom', async () => {
  const replay = new Replay(
    runOfSamples(
      temporaryStore(),
      ramp(9000).map((step) => (step * 7919) % 1009),
    ),
  );
  const property = fc.asyncProperty(
    fc.nat(9500),
    fc.nat(9000),
    fc.integer({ min: 1, max: 300 }),
    async (from, span, buckets) => {
      const { envelopes } = await readSeries(replay, { keys: ['a', '=a'], from, to: from + span, buckets });
      expect(envelopes[1]).toEqual(envelopes[0]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('it grows with its run, whoever asks at once, and begins when its signals do', async () => {
  const writer = blankRun(temporaryStore());
  const replay = new Replay(writer.run);
  const read = () => readSamples(replay, { keys: ['=rate(a)', '=a + late'], ...ALL, stride: 1 });
  writer.write({ rows: { channels: Float32Array.of(0, 1) } });
  expect(await read()).toEqual([Float32Array.of(NaN, 120), null]);
  const signals = [...writer.run.channels, { ...writer.run.channels[0], key: 'late' }];
  writer.write({ signals, rows: { channels: Float32Array.of(3, 10, 6, 20) } });
  const whole = [Float32Array.of(NaN, 120, 240, 360), Float32Array.of(NaN, NaN, 13, 26)];
  expect(await Promise.all([read(), read()])).toEqual([whole, whole]);
});

test('statistics keep a ripple on a large value, and a division by zero is no sample', async () => {
  const replay = new Replay(
    runOfSamples(
      temporaryStore(),
      ramp(1000).map((step) => 8e6 + (step % 2)),
    ),
  );
  const [ripple, inverse] = await signalStatistics(replay, ['a', '=1 / (a - 8e6)'], 0, 999);
  expect(ripple).toMatchObject({ mean: 8e6 + 0.5, deviation: 0.5 });
  expect(inverse).toMatchObject({ samples: 500, rms: 1, deviation: 0 });
});

test('along a distance, a slow run and a fast one line up', async () => {
  const store = temporaryStore();
  const runs = [ramp(101), ramp(61, 2), ramp(11)].map((metres) => new Replay(runOfSamples(store, metres)));
  expect(await stepsAlong(runs, 'a', 40)).toEqual([40, 20, null]);
  const { domain, series } = await readAlong(runs, { along: 'a', keys: ['a'], from: 20, to: 60, buckets: 2 });
  expect(domain).toEqual([20, 60]);
  expect(series.map(({ steps }) => steps.slice(0, 2))).toEqual([[20, 40], [10, 20], [11]]);
  expect(series[1].envelopes[0]!.min).toEqual(Float32Array.of(20, 40));
  expect((await readAlong(runs, { along: 'a', keys: [], ...ALL, buckets: 2 })).domain).toEqual([0, 120]);
});

test('going back does not fold the axis, and a run with no such distance is not drawn', async () => {
  const runs = [new Replay(runOfSamples(temporaryStore(), [0, 5, 3, 1, 6, 10]))];
  const { series } = await readAlong(runs, { along: 'a', keys: ['a'], ...ALL, buckets: 2 });
  expect(series[0]).toEqual({
    steps: [0, 1, 6],
    xs: [0, 5, 10],
    envelopes: [{ min: Float32Array.of(0, 1), max: Float32Array.of(0, 10) }],
  });
  expect((await readAlong(runs, { along: 'b', keys: ['a'], ...ALL, buckets: 2 })).series[0].envelopes).toEqual([null]);
});

test('an XY plot keeps a spike of one step', async () => {
  const replay = new Replay(runOfSamples(temporaryStore(), ramp(5000)));
  const [curve, absent] = await readCurves(replay, { x: 'a', keys: ['=a == 1234', 'b'], ...ALL, buckets: 2 });
  expect(curve).toEqual({ steps: [0, 1234, 2499, 2500, 4999], xs: [0, 1234, 2499, 2500, 4999], ys: [0, 1, 0, 0, 0] });
  expect(absent).toBeNull();
});
