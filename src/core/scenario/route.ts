/** The scenario's route, and which waypoints a run is steered and scored by. */
import { z } from 'zod';
import { courseOf, type Course } from '../route/course.ts';
import { distanceBetween, type Waypoint } from '../route/waypoints.ts';
import { MAX_LIST_LENGTH, quantity } from './fields.ts';
import type { Mistake } from './mistakes.ts';
import type { Scenario } from './schema.ts';

export const east = quantity(-1e6, 1e6, 'm', 'East of the origin.');
export const north = quantity(-1e6, 1e6, 'm', 'North of the origin.');

const turn = z.boolean().optional().describe('The leg to here is part of a turn. If no point says, the bends decide.');

export const routeOptions = z.strictObject({
  waypoints: z
    .array(z.strictObject({ xM: east, yM: north, turn }))
    .max(MAX_LIST_LENGTH)
    .default([])
    .describe('The points to pass, in order.'),
  loop: z.boolean().default(false).describe('The last point leads back to the first.'),
  wanderM: quantity(0, 100, 'm', 'A step back or aside that is shorter is taken for GPS noise, and left out.').default(
    2,
  ),
  point: z
    .strictObject({
      forwardM: quantity(-20, 20, 'm', 'Ahead of the middle of the rear axle.').default(0),
      leftM: quantity(-20, 20, 'm', 'To the left of it.').default(0),
    })
    .prefault({})
    .describe('The point that is scored, such as the front axle or a mounted tool.'),
});

export function hasRoute(route: Scenario['route']): boolean {
  return route.waypoints.length > 0;
}

export function* brokenRouteRules({ waypoints }: Scenario['route']): Generator<Mistake> {
  if (waypoints.length > 0 && waypoints.every((point) => distanceBetween(point, waypoints[0]) === 0)) {
    yield { path: ['route', 'waypoints'], message: 'A route needs a direction. Give at least two different points.' };
  }
}

/** What a run's files held of the land and the way across it, in metres from the origin. */
export interface Survey {
  readonly route: readonly Waypoint[];
}

/** The part of a RunSetup that says where the route is. */
export interface Routed {
  readonly scenario: Scenario;
  readonly survey?: Survey | undefined;
}

/** The points of `route`, wherever they came from. None where the scenario has no route. */
export function routeWaypoints({ scenario, survey }: Routed): readonly Waypoint[] {
  return survey?.route.length ? survey.route : scenario.route.waypoints;
}

export function routeCourse(routed: Routed): Course | null {
  const waypoints = routeWaypoints(routed);
  return waypoints.length > 0 ? courseOf(waypoints, routed.scenario.route) : null;
}

/** A path controller's own waypoints, reached from the start. With `asGiven`, standstills and backward steps stay in. */
export function pathCourse({ controller, vehicle, route }: Scenario, asGiven: boolean): Course {
  const { waypoints, loop, lookaheadM } = controller;
  const far = waypoints.length < 2 || distanceBetween(vehicle.start, waypoints[0]) > lookaheadM;
  return courseOf(waypoints, {
    loop,
    wanderM: asGiven ? null : route.wanderM,
    leadIn: far ? vehicle.start : undefined,
  });
}
