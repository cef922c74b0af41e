import { describe, expect, it } from 'vitest';
import { simulationOf, stepTo } from '../run/run.fixture.ts';
import { setupOf } from '../run/setup.ts';
import { SurfaceSample } from '../world/world.ts';
import { parseScenario } from './parse.ts';
import { checkSite, startOfRoute, startWarnings } from './site-checks.ts';
import { siteOf, worldOf } from './site.ts';

const TURN_RAD = 0.5;
const points = (...pairs) => pairs.map(([xM, yM]) => ({ xM, yM }));
/** Turned about the origin, so that nothing lines up with the ground's cells. */
const turned = (...pairs) =>
  points(
    ...pairs.map(([x, y]) => [
      x * Math.cos(TURN_RAD) - y * Math.sin(TURN_RAD),
      x * Math.sin(TURN_RAD) + y * Math.cos(TURN_RAD),
    ]),
  );
const boundary = turned([0, 0], [80, 0], [80, 45], [0, 45]);
const setup = (scenario) => setupOf(parseScenario(JSON.stringify(scenario)));
const warningsOf = (scenario) => checkSite(setup(scenario)).map(({ message }) => message);

describe('a field', () => {
  it('has its soil up to its very edge', () => {
    const world = worldOf(setup({ world: { surface: 'grass', fields: [{ boundary, soil: 'clay' }] } }), null);
    const surfaces = turned([40, 0.01], [40, -0.01], [79.99, 44], [80.01, 44]).map((point) => {
      const sample = Object.assign(new SurfaceSample(), point);
      world.surfaceAt(sample, { soilWater: 0.5 });
      return world.surfaces[sample.surfaceClass].name;
    });
    expect(surfaces).toEqual(['clay', 'grass', 'clay', 'grass']);
  });

  const crushedM2 = (field, leftM) => {
    const start = { ...turned([-4, leftM])[0], yawRad: TURN_RAD, speedMps: 6 };
    const scenario = {
      durationS: 15,
      controller: { speedMps: 6 },
      vehicle: { start },
      world: { surface: 'loam', fields: [{ boundary, headlandM: 10, ...field }] },
    };
    return stepTo(simulationOf(scenario)).summary().farm.crushedM2;
  };

  it('has crop only within its headland', () => {
    // The body sweeps its own width over 80 m less two headlands, and 10 m more with headlands of half the width.
    const [wide, narrow] = [10, 5].map((headlandM) => crushedM2({ crop: 'wheat', headlandM }, 20));
    expect(narrow / wide).toBeCloseTo(70 / 60, 2);
    expect(crushedM2({ crop: 'wheat' }, 5)).toBe(0);
  });

  it('has rows along its AB line, which the wheels clear only when they straddle one', () => {
    const field = { crop: 'lettuce', abLine: turned([0, 20.3], [50, 20.3]) };
    expect(crushedM2(field, 20.3 + 1.25)).toBe(0);
    expect(crushedM2(field, 20.3 + 0.625)).toBeGreaterThan(20);
  });

  it.each([
    [points([0, 0], [40, 40], [40, 0], [0, 40]), /crosses itself at \(20.0, 20.0\) m/],
    [points([0, 0], [10, 0], [20, 0]), /encloses no ground/],
    [points([0, 0], [10, 0], [20, 90_000]), /stray point/],
  ])('is refused where its boundary is no ring', (corners, message) => {
    expect(() => warningsOf({ world: { fields: [{ boundary: corners }] } })).toThrow(message);
  });

  it('forgives the knot of a receiver that stood on its boundary', () => {
    const walked = points([0, 0], [20, 0], [19.7, 0.2], [19.8, -0.2], [40, 0], [40, 40], [0, 40]);
    expect(warningsOf({ world: { fields: [{ boundary: walked }] } })).toEqual([]);
  });
});

describe('passes', () => {
  const field = (headlandM, passes, rest = {}) => ({
    world: { fields: [{ boundary, headlandM, ...rest }] },
    route: { passes },
  });

  it.each([
    [14, 2 * Math.PI * 3 + 2],
    // A bulb turns through half a circle and four swings.
    [7, 6 * (Math.PI + 4 * Math.acos(9.5 / 12))],
  ])('%d m apart are joined by turns of the right length', (spacingM, turnM) => {
    const scenario = field(13.5, { spacingM });
    const { route, layout } = siteOf(setup(scenario));
    const lengthM = route
      .slice(1)
      .reduce((sum, { xM, yM }, i) => sum + Math.hypot(xM - route[i].xM, yM - route[i].yM), 0);
    const count = 14 / spacingM + 1;
    expect(layout!.count).toBe(count);
    expect(lengthM / (count * 53 + (count - 1) * turnM)).toBeCloseTo(1, 2);
    expect(warningsOf(scenario)).toEqual([]);
  });

  // The steering cannot swing from lock to lock within a bulb at any greater speed.
  it.each([
    [14, 3],
    [7, 1.5],
  ])('%d m apart are driven by the path controller at %d m/s', (spacingM, speedMps) => {
    const scenario = {
      ...field(13.5, { spacingM }),
      durationS: 110 / speedMps,
      controller: { kind: 'path', speedMps },
    };
    const sim = stepTo(simulationOf({ ...scenario, vehicle: { start: startOfRoute(setup(scenario)) } }));
    expect([sim.read('route.row'), sim.read('route.inTurn')]).toEqual([2, 0]);
    expect(sim.summary().route!.rowMaxErrorM).toBeLessThan(0.5);
  });

  it('with close passes at 3 m/s, are eased as the warning says, and then followed into the row', () => {
    const wide = turned([0, 0], [80, 0], [80, 54], [0, 54]);
    const drive = (easeM) => {
      const world = { fields: [{ boundary: wide, abLine: turned([0, 23], [9, 23]), headlandM: 19 }] };
      const route = { passes: { spacingM: 7, easeM } };
      const scenario = { durationS: 40, world, route, controller: { kind: 'path', speedMps: 3 } };
      const sim = stepTo(simulationOf({ ...scenario, vehicle: { start: startOfRoute(setup(scenario)) } }));
      expect(sim.read('route.row')).toBe(2);
      return { warnings: warningsOf(scenario), errorM: sim.summary().route!.rowMaxErrorM };
    };
    const [sharp, eased] = [drive(0), drive(9)];
    expect(sharp.warnings).toEqual([expect.stringMatching(/reverses the steering at once.*Set easeM to 9/)]);
    expect(sharp.errorM).toBeGreaterThan(0.9);
    expect(eased.warnings).toEqual([]);
    expect(eased.errorM).toBeLessThan(0.2);
  });

  it.each([2.5, 7, 12.5, 14])(
    '%d m apart and eased, keep their radius and change it no faster than asked',
    (spacingM) => {
      const { route } = siteOf(setup(field(8, { spacingM, easeM: 9 })));
      const legs = route
        .slice(1)
        .map(({ xM, yM }, i) => [xM - route[i].xM, yM - route[i].yM])
        .filter(([x, y]) => Math.hypot(x, y) > 1e-9);
      const curvatures = legs.slice(1).map(([x, y], i) => {
        const [u, v] = legs[i];
        return (2 * Math.atan2(u * y - v * x, u * x + v * y)) / (Math.hypot(u, v) + Math.hypot(x, y));
      });
      expect(Math.max(...curvatures.map(Math.abs))).toBeLessThan(1.01 / 6);
      // Points are 0.9 m apart at most. The mean bunches them a little, which steepens the ramp.
      const changes = curvatures.slice(1).map((curvature, i) => Math.abs(curvature - curvatures[i]));
      expect(Math.max(...changes)).toBeLessThan((1.1 * 0.9 * (2 / 6)) / 9);
    },
  );

  it('say what does not fit', () => {
    expect(warningsOf(field(3, { spacingM: 12 }))).toEqual([expect.stringMatching(/crossed by 2 turns.*needs 6.0 m/)]);
    expect(warningsOf(field(8, { spacingM: 12 }, { crop: 'lettuce' }))).toEqual([expect.stringMatching(/9.60 rows/)]);
    expect(() => warningsOf(field(30, {}))).toThrow(/No pass fits/);

    // Of 100 m at y = 12, and twice 40 m at y = 24 and 36, one side of the bay is left: 80 m of 260.
    const bay = points([0, 0], [100, 0], [100, 40], [60, 40], [60, 20], [40, 20], [40, 40], [0, 40]);
    expect(warningsOf(field(0, {}, { boundary: bay }))).toContainEqual(expect.stringMatching(/cuts off 31%/));
  });
});

it('warns of a start that has waypoints behind it', () => {
  const route = { waypoints: points([0, 0], [40, 0]) };
  const warningsAt = (xM) => [...startWarnings(setup({ route, vehicle: { start: { xM } } }))];
  expect([-10, 0, 20].flatMap(warningsAt)).toEqual([]);
  expect(warningsAt(45)).toMatchObject([
    { message: expect.stringMatching(/40 m along the route.* 1 waypoint passed/) },
  ]);
});
