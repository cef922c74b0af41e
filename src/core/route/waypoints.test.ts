import { expect, it } from 'vitest';
import { uniform } from '../math/random.ts';
import { simulationOf, stepTo } from '../run/run.fixture.ts';
import { travelling } from './waypoints.ts';

const points = (...pairs) => pairs.map(([xM, yM]) => ({ xM, yM }));
const keptOf = (list, wanderM = 2) => travelling(list, wanderM).map((i) => [list[i].xM, list[i].yM]);

it.each([
  ['a square corner', [[0, 0], [20, 0], [20, 20]]],
  ['a reversal', [[0, 0], [20, 0], [10, 0]]],
  ['a change of lane', [[0, 0], [20, 0], [20, 1.5], [40, 1.5]]],
  ['a tight, dense curve', Array.from({ length: 50 }, (_, i) => [5 * Math.sin(i / 12), 5 - 5 * Math.cos(i / 12)])],
])('keeps every point of %s', (_, pairs) => {
  expect(keptOf(points(...pairs))).toEqual(pairs);
}); // prettier-ignore

it('leaves out backward steps, unless it is told to take the points as they are', () => {
  const track = points([0, 0], [20, 0], [19, 0.1], [50, 0], [49.9, 0]);
  expect(keptOf(track)).toEqual([[0, 0], [20, 0], [50, 0]]); // prettier-ignore
  expect(keptOf(track, 0)).toHaveLength(5);
});

it.each([0.02, 0.4])('drives a 10 Hz track that stands three times, with %d m of wander', (wanderM) => {
  let xM = 0;
  const waypoints = Array.from({ length: 600 }, (_, i) => {
    const stands = i < 100 || (i >= 250 && i < 400) || i >= 550;
    xM += stands ? 0 : 0.15;
    const noise = (stream) => (stands ? wanderM : 0.02) * (2 * uniform(stream, i) - 1);
    return { xM: xM + noise(1), yM: noise(2) };
  });
  const sim = stepTo(simulationOf({ durationS: 22, controller: { kind: 'path' }, route: { waypoints } }));
  const { vehicle, route } = sim.summary();
  expect(Math.abs(vehicle.distanceM - 45)).toBeLessThan(1);
  expect(route).toMatchObject({ waypointsLeft: 0, turnMaxErrorM: null });
  expect(route!.rowMaxErrorM).toBeLessThan(wanderM + 0.05);
});
