/** The scenario's route, as a controller or a viewer receives it. */
import { atan2, cos, sin } from '../math/elementary.ts';
import type { Waypoint } from '../route/waypoints.ts';
import { siteOf } from '../scenario/site.ts';
import type { Surveyed } from '../scenario/survey.ts';
import type { Origin } from '../world/earth.ts';

/** Where a run lies on the earth, and where it should go. */
export interface Whereabouts extends Origin {
  readonly route?: readonly Waypoint[];
}

/** The route is the line that is scored: without standstills, and closed if it is a loop. */
export function whereaboutsOf(surveyed: Surveyed): Whereabouts {
  const { origin, course } = siteOf(surveyed);
  return { ...origin, route: course?.points ?? [] };
}

/** Each faces along the leg that leaves it, and the last along the one that reaches it. */
export function posesOf(route: readonly Waypoint[]): object[] {
  return route.map(({ xM, yM }, i) => {
    const [from, to] = i + 1 < route.length ? [route[i], route[i + 1]] : [route[i - 1], route[i]];
    const halfRad = atan2(to.yM - from.yM, to.xM - from.xM) / 2;
    return { position: { x: xM, y: yM, z: 0 }, orientation: { x: 0, y: 0, z: sin(halfRad), w: cos(halfRad) } };
  });
}
