import { describe, expect, test } from 'vitest';
import { simulationOf, stepTo } from '../run/run.fixture.ts';
import { noEffectWarnings } from '../scenario/no-effect.ts';
import { parseScenario } from '../scenario/parse.ts';
import { nearnessOf, verdictOf } from './verdict.ts';

const summaryOf = (scenario: object) => stepTo(simulationOf({ durationS: 2, ...scenario })).summary();

const NO_TIMEOUT = { 'timing.timeoutCount': { max: 0 } };
const ROLLS = {
  durationS: 10,
  world: { terrain: { slopeDeg: 20 } },
  vehicle: { occupants: 6, start: { speedMps: 10, gear: 'H', yawRad: 1.571 } },
  controller: { speedMps: 10, steeringDeg: -300 },
};

describe('passing', () => {
  test('a rollover fails a run whose bounds all hold, unless it is expected', () => {
    const rolled = summaryOf({ ...ROLLS, expect: NO_TIMEOUT });
    expect(rolled).toMatchObject({
      passed: false,
      checks: [{ passed: true }],
      failures: [expect.stringMatching(/^Rolled over at/)],
    });
    expect(verdictOf(rolled, { expect: { 'ending.rollover': { min: 1 } } }).passed).toBe(true);
    expect(verdictOf(rolled, { expect: { 'ending.left-map': { max: 1 } } }).passed).toBe(false);
    expect(verdictOf({ ...rolled, ending: 'left-map' }).passed).toBe(false);
  });

  test('with no expect it is not judged, except in a study', () => {
    const rolled = summaryOf(ROLLS);
    expect([rolled.passed, verdictOf(rolled, { strict: true }).passed]).toEqual([null, false]);
  });

  test('a dead link has no timeouts and no latency, and fails', () => {
    const dead = summaryOf({ link: { loss: 1 }, expect: { ...NO_TIMEOUT, 'timing.latency.total.p99Ms': { max: 50 } } });
    expect(dead.failures).toEqual([
      expect.stringContaining('No command was ever applied'),
      'timing.latency.total.p99Ms was not measured. No command was applied.',
    ]);
    expect(verdictOf(dead, { expect: { 'timing.fates.applied': { max: 0 } } }).passed).toBe(true);
    expect(verdictOf(dead, { expect: { 'timing.fates.applied': { max: 500 } } }).passed).toBe(false);
    expect(summaryOf({ controller: { kind: 'manual' }, expect: NO_TIMEOUT }).passed).toBe(true);
  });

  test.each([
    ['a disengagement', 2, 200, 'disengaged at 0.58 s, and was not enabled again'],
    ['a link that dies', 0, 9000, 'timed out at 0.58 s, and no command came again'],
  ])('after %s the controller is lost, which fails unless it is expected', (_, mode, ms, text) => {
    const scenario = {
      vehicle: { overrides: { 'dbw.system_sync_mode': mode } },
      link: { outages: [{ atS: 0.49, ms }] },
    };
    const lost = summaryOf({ ...scenario, expect: { 'timing.timeoutCount': { max: 3 } } });
    expect(lost.failures).toEqual([`Drive-by-wire ${text}.`]);
    expect(verdictOf(lost, { expect: { 'controller.lost': { min: 1 } } }).passed).toBe(true);
    expect(verdictOf(lost, { expect: { 'timing.timeoutCount': { min: 1 } } }).passed).toBe(mode === 0);
  });

  test('commands that came while drive-by-wire was never enabled can pass only a test of their timing', () => {
    const idle = { ...summaryOf({}), neverEnabled: true };
    const [drive, timing] = [{ 'vehicle.maxSpeedMps': { max: 9 } }, NO_TIMEOUT].map((expect) =>
      verdictOf(idle, { expect }),
    );
    expect([drive.failures[0].text, timing.passed]).toEqual([expect.stringContaining('never enabled'), true]);
  });

  test('a timeout that ends, or has only just begun, has not lost the controller', () => {
    const outages = [
      { atS: 0.2, ms: 1500 },
      { atS: 1.8, ms: 9000 },
    ];
    expect(summaryOf({ link: { outages }, expect: { 'timing.timeoutCount': { max: 2 } } }).passed).toBe(true);
    const late = { durationS: 8, link: { outages: [{ atS: 6.5, ms: 2000 }] } };
    expect(summaryOf(late).lostStep).toBeUndefined();
  });

  test.each([
    [60, 0, "began past the route's end"],
    [-5, Math.PI, "never reached the route's start"],
  ])('a vehicle at %d m that is never beside its route has no error of 0', (xM, yawRad, why) => {
    const keys = ['path.maxErrorM', 'route.waypointsLeft', 'measures.off'];
    const { checks } = summaryOf({
      route: {
        waypoints: [
          { xM: 0, yM: 0 },
          { xM: 50, yM: 0 },
        ],
      },
      vehicle: { start: { xM, yawRad } },
      measures: { off: { of: 'route.crossTrackM', by: 'absMax' } },
      expect: Object.fromEntries(keys.map((key) => [key, { max: 9 }])),
    });
    expect(checks).toMatchObject(keys.map(() => ({ passed: false, missing: expect.stringContaining(why) })));
  });

  test('a percentile that is known only roughly passes only if all that it may be does', () => {
    const summary = summaryOf({ measures: { m: { of: '1', by: 'p95' } } });
    summary.measureDetails.m.least = 0.997;
    const failures = (bounds: object) => verdictOf(summary, { expect: { 'measures.m': bounds } }).failures;
    expect(failures({ min: 0.99, max: 1 })).toEqual([]);
    expect(failures({ min: 0.999 })[0].text).toBe('measures.m is between 0.997 and 1; expected at least 0.999.');
  });

  test('a run cut short by hand is not judged, and one that its controller reset is', () => {
    const stopped = (reset: boolean) => {
      const sim = stepTo(simulationOf({ expect: { 'vehicle.distanceM': { min: 50 } } }), 60);
      sim.stop({ reset });
      return sim.summary().passed;
    };
    expect([stopped(false), stopped(true)]).toEqual([null, false]);
  });

  test.each([
    ['path.maxErrorM', {}, 'no route'],
    ['route.waypointsLeft', {}, 'no route'],
    ['farm.crushedM2', { world: { crop: true, marks: false } }, 'keeps no marks'],
    ['stop.distanceM', {}, 'not asked to stop'],
    ['stop.distanceM', { vehicle: { start: { speedMps: 20, gear: 'H' } }, controller: { speedMps: 0 } }, 'never did'],
  ])('a bound on %s fails where it was not measured', (key, scenario, why) => {
    expect(summaryOf({ ...scenario, expect: { [key]: { max: 1000 } } })).toMatchObject({
      passed: false,
      checks: [{ value: null, passed: false, missing: expect.stringContaining(why) }],
    });
  });

  test('the pass that release 0.1.0 gave an unmeasured path does not stand', () => {
    const { unmeasured: _, ...saved } = summaryOf({});
    expect(verdictOf({ ...saved, checks: [{ key: 'path.maxErrorM', value: 0, max: 1, passed: true }] }).passed).toBe(
      false,
    );
  });

  test("a saved verdict stands in the store's list, which leaves out the silences", () => {
    const checks = [{ key: 'timing.hiddenSilences', value: 1, min: 1, passed: true }];
    expect(verdictOf({ ...summaryOf({}), checks }).passed).toBe(true);
  });

  test('the last speed is called so, and a value is never rounded onto its bound', () => {
    const { failures } = summaryOf({ expect: { 'vehicle.speedMps': { max: 0 }, timeS: { min: 2.00001 } } });
    expect(failures).toEqual([expect.stringMatching(/^vehicle.speedMps at the end is/), 'timeS is 2, below 2.00001.']);
  });

  test('nearness rises with the oldest command before any timeout, and points at it', () => {
    const [short, long] = [20, 60].map((ms) =>
      nearnessOf(summaryOf({ link: { outages: [{ atS: 1, ms }] }, expect: { ...NO_TIMEOUT, steps: { max: 2400 } } })),
    );
    expect(long[0].nearness).toBeGreaterThan(short[0].nearness);
    expect(long[0].nearness).toBeLessThan(1);
    expect(long[0].step / 120).toBeCloseTo(1.06, 1);
    expect(long[1]).toMatchObject({ key: 'steps', slack: 2160, nearness: expect.closeTo(0.1) });
  });
});

describe('a stop', () => {
  const braking = (script: object[], rest: object = {}) =>
    summaryOf({
      durationS: 8,
      vehicle: { start: { speedMps: 8, gear: 'H' } },
      controller: { kind: 'script', speedMps: 8, script },
      ...rest,
    });
  const AT_2_S = [{ atS: 2, brakePercent: 100 }];

  test.each(['timed', 'per-frame', 'buffered', 'lockstep'])('counts from the request under %s delivery', (delivery) => {
    const { stop, vehicle } = braking(AT_2_S, { delivery });
    expect(stop).toMatchObject({ step: 240, entrySpeedMps: expect.closeTo(8, 1) });
    expect(stop.distanceM).toBeCloseTo(vehicle.distanceM - 16, 0);
  });

  test('is longer by all that an outage adds', () => {
    const [sound, cut] = [0, 250].map((ms) => braking(AT_2_S, { link: { outages: [{ atS: 1.98, ms }] } }));
    expect(cut.stop.distanceM - sound.stop.distanceM).toBeGreaterThan(1.5);
    expect(cut.stop.distanceM - sound.stop.distanceM).toBeCloseTo(cut.vehicle.xM - sound.vehicle.xM, 2);
  });

  test('is one stop if the brake is pumped, and is called off by driving on', () => {
    const resumed = (point: object) =>
      braking([...AT_2_S, { atS: 2.2, ...point }, { atS: 3, brakePercent: 100 }]).stop.step;
    expect([resumed({ brakePercent: 0 }), resumed({ speedMps: 8 })]).toEqual([240, 360]);
  });

  test('that was lost in an outage, and called off, is not hidden by one that was made', () => {
    const lost = [
      { atS: 1, speedMps: 0 },
      { atS: 3, speedMps: 8 },
    ];
    const rest = { link: { outages: [{ atS: 0.99, ms: 2000 }] }, expect: { 'stop.distanceM': { max: 10 } } };
    const { stop, passed } = braking([...lost, { atS: 4, brakePercent: 100 }], rest);
    expect([stop, passed]).toMatchObject([{ step: 120, timeS: expect.closeTo(2, 1), calledOff: true }, false]);
    expect(braking(lost, rest).failures).toEqual([expect.stringMatching(/asked to stop, and never did/)]);
  });

  test('is not called off by a request to reverse', () => {
    const { stop } = braking([
      { atS: 0.5, speedMps: 0 },
      { atS: 1, speedMps: -1 },
    ]);
    expect(stop).toMatchObject({ step: 60, timeS: expect.closeTo(5.5, 0) });
  });

  test('has the deceleration of the hardest, which need not be the longest', () => {
    const script = [
      { atS: 0.5, speedMps: 0 },
      { atS: 7, speedMps: 3 },
      { atS: 10, brakePercent: 100 },
    ];
    const { stop, checks } = braking(script, { durationS: 12, expect: { 'stop.peakDecelerationMps2': { max: 4 } } });
    expect(stop.step).toBe(60);
    expect(checks).toMatchObject([{ passed: false, step: 1200 }]);
  });
});

test.each([
  [{ controller: { kind: 'path', waypoints: [{ xM: 9, yM: 0 }], script: [{ atS: 1 }] } }, ['controller.script']],
  [{ delivery: 'lockstep', link: { delayMs: 40 } }, ['link.delayMs']],
  [{ buffer: { cushion: 3 } }, ['buffer.cushion']],
  [{ world: { soilWater: 1 } }, ['world.soilWater']],
  [{ world: { soilWater: 1, surface: 'grass' } }, []],
  [{ expect: { 'farm.crushedM2': { max: 0 } } }, ['expect.farm.crushedM2']],
  [{ sensors: { gnss: { floats: [{ atS: 1, ms: 500 }] } } }, ['sensors.gnss.floats']],
  [{ sensors: { gnss: { outages: [{ atS: 30, ms: 500 }] } } }, ['sensors.gnss.outages[0]']],
  [{ link: { reorderMs: 90, burst: { leave: 0.1 } } }, ['link.burst.leave', 'link.reorderMs']],
  [{ link: { outages: [{ atS: 30, ms: 500 }] } }, ['link.outages[0]']],
  [{ link: { outages: [{ atS: 30, ms: 500 }] }, host: { timeScale: 0.5 } }, []],
  [{ delivery: 'buffered', buffer: { cushion: 3 }, link: { preset: 'wired', delayMs: 40 } }, []],
])('%j warns of %j as having no effect', (scenario, keys) => {
  expect(noEffectWarnings(parseScenario(JSON.stringify(scenario))).map(({ key }) => key)).toEqual(keys);
});
