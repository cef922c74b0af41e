import { describe, expect, it } from 'vitest';
import { simulationOf, stepTo } from '../run/run.fixture.ts';

const points = (...pairs) => pairs.map(([xM, yM]) => ({ xM, yM }));
const row = points([0, 0], [80, 0]);
const rolling = (start) => ({ start: { speedMps: 3, ...start } });
const run = (scenario, afterEach?) => stepTo(simulationOf(scenario), Infinity, afterEach);
/** Two rows 14 m apart, joined by a half circle. */
const hairpin = points(
  [0, 0],
  ...Array.from({ length: 19 }, (_, i) => [
    30 + 7 * Math.sin((i * Math.PI) / 18),
    7 - 7 * Math.cos((i * Math.PI) / 18),
  ]),
  [0, 14],
);

describe('a route', () => {
  it.each([7.6, -7.6])('scores a driver that knows nothing of it, %d m to its left', (yM) => {
    const sim = run({ durationS: 5, vehicle: rolling({ yM }), route: { waypoints: row } });
    const { path, route, vehicle } = sim.summary();
    expect(sim.read('route.crossTrackM')).toBeCloseTo(yM, 2);
    expect(sim.read('route.progressM')).toBeCloseTo(vehicle.xM, 6);
    expect(path.maxErrorM).toBeCloseTo(7.6, 2);
    expect(route).toMatchObject({ lengthM: 80, waypointsLeft: 1, turnMaxErrorM: null });
  });

  it('scores the chosen point, from the start', () => {
    const route = { waypoints: row, point: { forwardM: 3, leftM: -1 } };
    const sim = simulationOf({ vehicle: { start: { yawRad: 0.2 } }, route });
    expect(sim.read('route.crossTrackM')).toBeCloseTo(3 * Math.sin(0.2) - Math.cos(0.2), 3);
    expect(sim.read('route.progressM')).toBeCloseTo(3 * Math.cos(0.2) + Math.sin(0.2), 3);
    expect(sim.read('route.headingErrorRad')).toBeCloseTo(0.2, 3);
  });

  it('points a broken bound at the worst step in a row, and in a turn', () => {
    const expected = { 'route.rowMaxErrorM': { max: 0 }, 'route.turnMaxErrorM': { max: 0 } };
    const scenario = { vehicle: rolling({}), controller: { kind: 'path' }, route: { waypoints: hairpin } };
    const sim = simulationOf({ ...scenario, durationS: 24, expect: expected });
    const worst = [0, 1].map(() => ({ value: 0, step: 0 }));
    stepTo(sim, Infinity, () => {
      const [value, inTurn] = [Math.abs(sim.read('route.crossTrackM')), sim.read('route.inTurn')];
      if (value > worst[inTurn].value) worst[inTurn] = { value, step: sim.steps };
    });
    expect(sim.summary().checks).toMatchObject(worst);
  });

  it('does not excuse a driver in the wrong row', () => {
    const sim = run({ durationS: 3, vehicle: rolling({ yM: 14 }), route: { waypoints: hairpin } });
    expect(sim.summary().path.rmsErrorM).toBeCloseTo(14, 1);
  });

  it('takes an overrun for no error, and follows a driver who reverses', () => {
    const dense = points(...Array.from({ length: 21 }, (_, i) => [i / 2, 0]));
    const over = run({ durationS: 6, vehicle: rolling({}), route: { waypoints: dense } }).summary();
    expect(over.path.maxErrorM).toBeLessThan(0.01);
    expect(over.route).toMatchObject({ progressM: 10, waypointsLeft: 0 });

    const vehicle = { start: { xM: 9, gear: 'R' } };
    const back = run({ durationS: 4, vehicle, controller: { speedMps: -1.5 }, route: { waypoints: dense } });
    expect(back.read('route.progressM')).toBeLessThan(7);
    expect(back.read('route.progressM')).toBeCloseTo(back.summary().vehicle.xM, 6);
  });

  it('is followed by a path controller, with rows and turns told apart', () => {
    const seen: string[] = [];
    const sim = run({ durationS: 36, controller: { kind: 'path' }, route: { waypoints: hairpin } }, (each) => {
      const where = `${each.read('route.inTurn') ? 'turn' : 'row'} ${each.read('route.row')}`;
      if (where !== seen.at(-1)) seen.push(where);
    });
    const { route, vehicle } = sim.summary();
    expect(seen).toEqual(['row 1', 'turn 1', 'row 2']);
    expect(Math.hypot(vehicle.xM, vehicle.yM - 14)).toBeLessThan(1);
    expect(route!.lengthM).toBeCloseTo(60 + 7 * Math.PI, 1);
    expect(route!.waypointsLeft).toBe(0);
  });

  it('counts every lap of a loop', () => {
    const waypoints = points(
      ...Array.from({ length: 60 }, (_, i) => [10 * Math.sin(i / 9.55), 10 - 10 * Math.cos(i / 9.55)]),
    );
    const { route, vehicle } = run({
      durationS: 50,
      controller: { kind: 'path' },
      route: { waypoints, loop: true },
    }).summary();
    expect(vehicle.distanceM).toBeGreaterThan(2 * route!.lengthM);
    expect(route!.progressM / vehicle.distanceM).toBeCloseTo(1, 1);
  });

  it('goes out and back along one line', () => {
    const route = { waypoints: points([0, 0], [30, 0], [0, 0]) };
    const { vehicle, route: kept } = run({ durationS: 45, controller: { kind: 'path' }, route }).summary();
    expect(kept!.waypointsLeft).toBe(0);
    expect(Math.hypot(vehicle.xM, vehicle.yM)).toBeLessThan(1.5);
  });
});

describe('a track with a backward step', () => {
  const waypoints = points([0, 0], [20, 0], [19.98, 0], [19.97, 0.01], [50, 0]);

  it.each([{ controller: { kind: 'path', waypoints } }, { controller: { kind: 'path' }, route: { waypoints } }])(
    'is driven straight through',
    (scenario) => {
      const { vehicle, path } = run({ durationS: 25, ...scenario }).summary();
      expect(vehicle.distanceM).toBeCloseTo(49.7, 0);
      expect(path.maxErrorM).toBeLessThan(0.02);
    },
  );

  it('still sends a run of model 1 round in a circle', () => {
    const sim = simulationOf(
      { durationS: 25, controller: { kind: 'path', waypoints } },
      { files: { modelVersion: 1 } },
    );
    expect(stepTo(sim).summary().path.maxErrorM).toBeCloseTo(14.7, 1);
  });
});
