import { expect, test } from 'vitest';
import type { Channel } from '../kernel/channel.ts';
import { BLOCK_ROWS } from '../kernel/expression.ts';
import type { Part } from '../kernel/part.ts';
import { Signals } from '../kernel/signals.ts';
import { branchInputs } from '../run/branch.ts';
import { simulationOf, stepTo } from '../run/run.fixture.ts';
import type { MeasureDefinition } from '../scenario/measures.ts';
import { Meter } from './meter.ts';

const signal = (key: string): Channel => ({ key, unit: 'm/s', meaning: '', aggregate: 'level' });

/** At 10 Hz. `user.cte` appears at step 3, and is ten times the step. */
function measured(definition: MeasureDefinition, values: readonly number[], exactFor?: number) {
  const meter = new Meter({ m: definition }, 10, exactFor);
  let step = 0;
  const part = (id: string, signals: Channel[], sample: Part['sample']) => ({
    id,
    version: 1,
    role: 'account' as const,
    state: {},
    signals,
    sample,
  });
  const user = part('user', [], (row, at) => void row.fill(10 * step, at, at + user.signals.length));
  const signals = new Signals([user, part('a', [signal('a')], (row, at) => void (row[at] = values[step]))]);
  const probe = signals.probe(meter.names, meter.cells, BLOCK_ROWS);
  for (; step < values.length; step++) {
    if (step === 3) user.signals = [signal('user.cte')];
    if (step === 4) user.signals = [signal('user.other'), signal('user.cte')];
    probe(meter.row);
    meter.take(step);
  }
  const { measures, measureDetails } = meter.figures(signals.list, values.length - 1);
  return { value: measures.m, ...measureDetails.m };
}

const VALUES = [9, 1, -4, NaN, 3, 9];

test.each([
  ['min', { value: -4, highStep: 2 }],
  ['max', { value: 3, highStep: 4, lowStep: 4 }],
  ['absMax', { value: 4, highStep: 2 }],
  ['mean', { value: 0, lowStep: 2, highStep: 4, samples: 3, unit: 'm/s' }],
  ['rms', { value: Math.sqrt(26 / 3) }],
  ['p95', { value: 3 }],
  ['integral', { value: -0.1, unit: 'm' }],
  ['last', { value: 3, lowStep: 4 }],
] as const)('%s takes both ends of its window, and passes over a gap', (by, reading) => {
  expect(measured({ of: 'a', by, fromS: 0.1, toS: 0.4 }, VALUES)).toMatchObject(reading);
});

test('a signal that appears in mid-run counts from then on', () => {
  expect(measured({ of: 'user.cte', by: 'mean', where: 'timeS < 0.45' }, VALUES)).toMatchObject({
    value: 35,
    samples: 2,
  });
});

test.each([
  [{ of: 'user.ctr' }, 'no signal "user.ctr". Did you mean "user.cte"?'],
  [{ of: 'a', where: 'a > 0 || b > 0' }, 'no signal "b"'],
  [{ of: 'a', where: 'a > 9' }, 'no value at any step in the window where a > 9'],
  [{ of: 'a', fromS: 5 }, 'did not reach 5 s'],
  [{ of: '1 / (a - 1)' }, 'infinite'],
])('%j is null, and says why', (definition, why) => {
  expect(measured({ by: 'max', ...definition }, VALUES)).toMatchObject({
    value: null,
    missing: expect.stringContaining(why),
  });
});

test.each([
  [40_000, 0],
  [200_000, 0.004],
])('the 95th percentile of %d values is never low, high by at most %d, and says if it may be', (length, share) => {
  for (const valueAt of [
    (i) => Math.sin(i),
    (i) => i,
    (i) => -1 - i,
    (i) => (i % 7) - 6,
    (i) => Math.log(i % 1000),
    (i) => Number(i % 25 === 0),
  ]) {
    const values = Array.from({ length }, (_, i) => valueAt(i));
    const exact = Float64Array.from(values).sort()[0.95 * length - 1];
    const { value, least = value } = measured({ of: 'a', by: 'p95' }, values);
    expect(least).toBeLessThanOrEqual(exact);
    expect(value - least).toBeLessThanOrEqual(share * Math.abs(exact));
    expect(value).toBeGreaterThanOrEqual(exact);
  }
});

test('a long percentile is exact if the signal holds still, or if memory is no object', () => {
  const held = Array.from({ length: 100_000 }, (_, i) => (i % 100 === 0 ? 1 : 0.3));
  const rising = held.map((_, i) => i + 1);
  const readings = [measured({ of: 'a', by: 'p95' }, held), measured({ of: 'a', by: 'p95' }, rising, rising.length)];
  expect(readings.map(({ value, least }) => [value, least])).toEqual([
    [0.3, undefined],
    [95_000, undefined],
  ]);
});

test('a measure of any one signal reads what is recorded', () => {
  const scenario = { durationS: 0.5, world: { terrain: { slopeDeg: 5 } }, controller: { steeringDeg: 90 } };
  const whole = stepTo(simulationOf(scenario));
  const read = whole.signals.map(({ key }) => {
    const sim = stepTo(simulationOf({ ...scenario, measures: { m: { of: key, by: 'last' } } }));
    return sim.summary().measures.m ?? NaN;
  });
  expect(read).toEqual([...whole.channels()]);
});

test('measures and a stop under way survive a snapshot, and change no hash', () => {
  const scenario = { durationS: 44, controller: { kind: 'script', script: [{ atS: 40, speedMps: 0 }] } };
  const measures = { p: { of: 'vehicle.accelMps2', by: 'p95' }, far: { of: 'vehicle.speedMps', by: 'integral' } };
  const [whole, restored] = [0, 1].map(() => simulationOf({ ...scenario, measures }));
  restored.restore(stepTo(whole, 4850).snapshot());
  const [first, second] = [whole, restored].map((sim) => stepTo(sim).summary());
  expect(second).toEqual(first);
  expect(first.measures.far).toBeCloseTo(first.vehicle.distanceM, 1);
  expect([first.stop.step, first.stateHash]).toEqual([4800, stepTo(simulationOf(scenario)).stateHash()]);
});

test.each([
  [{ measures: { m: { of: 'a +', by: 'max' } } }, 'measures.m.of: Expected expression'],
  [{ measures: { m: { of: 'a' } } }, /measures.m.by: .*absMax/],
  [{ measures: { 'a.b': { of: 'a', by: 'max' } } }, 'Name a measure'],
  [{ measures: { m: { of: 'a', by: 'max', fromS: 2, toS: 1 } } }, 'closes before it opens'],
  [{ measures: { roll: { of: 'a', by: 'max' } }, expect: { 'measures.rol': {} } }, 'Did you mean "measures.roll"?'],
])('%j is refused', (scenario, message) => {
  expect(() => simulationOf(scenario)).toThrow(message);
});

test.each([
  [{ 'measures.m': { of: 'timeS', by: 'max' } }, /^measures.m: This cannot change in mid-run.*"furrow measure"/],
  [{ 'route.point.forwardM': 1 }, /^route.point.forwardM: This cannot change in mid-run/],
])('a branch refuses %j, which would score two halves of a run by two rules', (settings, message) => {
  expect(() => branchInputs(simulationOf({}).setup, [], { step: 1, settings, sameArrivals: false })).toThrow(message);
});
