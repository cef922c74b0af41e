import { RouteLine } from './line.ts';
import { turnEdges } from './turns.ts';
import { distanceBetween, travelling, type Waypoint } from './waypoints.ts';

/** Waypoints, made ready to be followed or scored against. */
export interface Course {
  readonly line: RouteLine;
  /** The line's own points: with any lead-in and the close of a loop, and without standstills. */
  readonly points: readonly Waypoint[];
  /** The station at which each of the given waypoints has been passed. */
  readonly passedAtM: readonly number[];
  /** The stations at which turns begin and end, by turns. */
  readonly turnEdgesM: readonly number[];
}

export interface CourseOptions {
  readonly loop: boolean;
  /** Null takes every point as it is. */
  readonly wanderM: number | null;
  /** A point from which a leg leads to the first waypoint. */
  readonly leadIn?: Waypoint | undefined;
}

export function courseOf(waypoints: readonly Waypoint[], { loop, wanderM, leadIn }: CourseOptions): Course {
  const kept = wanderM === null ? waypoints.map((_, i) => i) : travelling(waypoints, wanderM);
  const head = leadIn ? [leadIn] : [];
  const lap = kept.map((i) => waypoints[i]);
  // A recorded lap ends about where it began, and may have run past that.
  const overlaps = (): boolean => lap.length > 3 && distanceBetween(lap[lap.length - 1], lap[0]) <= wanderM!;
  while (loop && wanderM !== null && overlaps()) lap.pop();
  const points = [...head, ...lap, ...(loop ? [lap[0] ?? leadIn] : [])];
  const line = new RouteLine(points, loop ? head.length : -1);

  let latest = 0;
  const passedAtM = waypoints.map((_, i) => {
    if (kept[latest + 1] === i) latest++;
    return line.legs[head.length + latest]?.stationM ?? line.lengthM;
  });
  return { line, points, passedAtM, turnEdgesM: turnEdges(line, points) };
}
