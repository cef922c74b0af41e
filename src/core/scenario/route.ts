/** The scenario's route, and which waypoints a run is steered and scored by. */
import { z } from 'zod';
import { courseOf, type Course } from '../route/course.ts';
import { distanceBetween } from '../route/waypoints.ts';
import { east, north, shapeFile } from './field-settings.ts';
import { MAX_LIST_LENGTH, quantity } from './fields.ts';
import type { Mistake } from './mistakes.ts';
import type { Scenario } from './schema.ts';

export const MAX_EASE_M = 30;

const turn = z.boolean().optional().describe('The leg to here is part of a turn. If no point says, the bends decide.');

export const routeOptions = z.strictObject({
  waypoints: z
    .array(z.strictObject({ xM: east, yM: north, turn }))
    .max(MAX_LIST_LENGTH)
    .default([])
    .describe('The points to pass, in order.'),
  file: shapeFile.optional(),
  passes: z
    .strictObject({
      field: z.string().max(200).optional().describe("The field's name. The first is used without it."),
      spacingM: quantity(0.25, 200, 'm', 'From pass to pass. Without it, the fewest rows that span a turn.').optional(),
      turnRadiusM: quantity(2, 50, 'm', 'Of the turns between them.').default(6),
      easeM: quantity(0, MAX_EASE_M, 'm', 'Eases each change of steering in a turn over this distance.').default(0),
      offsetM: quantity(-200, 200, 'm', 'Moves them all to the left of the AB line.').default(0),
    })
    .optional()
    .describe('Lay the route out over a field: passes along its rows, and turns in its headland.'),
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
  return route.waypoints.length > 0 || route.file !== undefined || route.passes !== undefined;
}

export function* brokenRouteRules({ waypoints, file, passes }: Scenario['route']): Generator<Mistake> {
  if ([waypoints.length > 0, file !== undefined, passes !== undefined].filter(Boolean).length > 1) {
    yield { path: ['route'], message: 'A route comes from waypoints, a file or passes. Keep one of them.' };
  }
  if (waypoints.length > 0 && waypoints.every((point) => distanceBetween(point, waypoints[0]) === 0)) {
    yield { path: ['route', 'waypoints'], message: 'A route needs a direction. Give at least two different points.' };
  }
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
