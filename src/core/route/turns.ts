/** Tells a route's rows from its turns. */
import { hypot } from '../math/scalar.ts';
import type { RouteLine } from './line.ts';
import type { Waypoint } from './waypoints.ts';

/** A bend is the angle between the chords of this length before and after a point. */
const CHORD_M = 4;
/** The cosine of 12°, which those chords make on a radius of 19 m. Contour rows curve less. */
const STRAIGHT = 0.978;
/** A turn takes in this much on each side of a bend. */
const MARGIN_M = 2;
/** A straight between two bends that is shorter than this crosses the headland, and is no row. */
const MIN_ROW_M = 15;

/**
 * The stations at which turns begin and end, by turns. Where any of the line's `points` is marked, the marks decide.
 */
export function turnEdges(line: RouteLine, points: readonly Waypoint[]): number[] {
  const edgesM: number[] = [];
  const add = (fromM: number, toM: number, joinM: number): void => {
    if (edgesM.length > 0 && fromM - edgesM[edgesM.length - 1] <= joinM) edgesM[edgesM.length - 1] = toM;
    else edgesM.push(fromM, toM);
  };
  const marked = points.some((point) => point.turn !== undefined);
  line.legs.forEach(({ stationM, lengthM }, i) => {
    if (marked && points[i + 1].turn) add(stationM, stationM + lengthM, 0);
    else if (!marked && bendsAt(line, stationM))
      add(stationM - MARGIN_M, stationM + MARGIN_M, MIN_ROW_M - 2 * MARGIN_M);
  });
  if (!marked && line.lapM > 0 && bendsAt(line, line.lengthM)) {
    add(line.lengthM - MARGIN_M, line.lengthM + MARGIN_M, MIN_ROW_M - 2 * MARGIN_M);
  }
  return edgesM;
}

function bendsAt(line: RouteLine, stationM: number): boolean {
  const before = line.chord(stationM - CHORD_M, stationM);
  const after = line.chord(stationM, stationM + CHORD_M);
  const dot = before.xM * after.xM + before.yM * after.yM;
  return dot < STRAIGHT * hypot(before.xM, before.yM) * hypot(after.xM, after.yM);
}
