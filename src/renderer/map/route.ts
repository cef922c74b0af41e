/** The start and the waypoints of the draft scenario, as the map edits them. */
import { parse, type ParseError } from 'jsonc-parser';
import { scenarioSchema, type Scenario } from '../../core/scenario/schema.ts';
import { editScenario } from '../state/draft.ts';
import { toPixel, type Pixel, type Point, type Viewport } from './viewport.ts';

export interface Route {
  readonly start: Point & { readonly yawRad: number };
  readonly waypoints: readonly Point[];
  readonly loop: boolean;
}

const WAYPOINTS = ['controller', 'waypoints'];
const GRAB_PX = 9;

export function routeOf({ vehicle, controller }: Scenario): Route {
  return { start: vehicle.start, waypoints: controller.waypoints, loop: controller.loop };
}

/** Read here, since the service's check follows too late for a marker that is being dragged. Null if it has a mistake. */
export function readScenario(text: string): Scenario | null {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? null : (scenarioSchema.safeParse(json).data ?? null);
}

function rounded({ xM, yM }: Point): Point {
  return { xM: Number(xM.toFixed(2)), yM: Number(yM.toFixed(2)) };
}

export function saveStart(start: Route['start']): void {
  const values = { ...rounded(start), yawRad: Number(start.yawRad.toFixed(3)) };
  for (const [key, value] of Object.entries(values)) editScenario(['vehicle', 'start', key], value);
}

/** Waypoints are for the `path` controller, so adding one chooses it. */
export function addWaypoint(point: Point): void {
  editScenario(['controller', 'kind'], 'path');
  editScenario([...WAYPOINTS, -1], rounded(point));
}

export function moveWaypoint(index: number, point: Point): void {
  for (const [key, value] of Object.entries(rounded(point))) editScenario([...WAYPOINTS, index, key], value);
}

export function removeWaypoint({ waypoints }: Route, index: number): void {
  if (index < 0) return;
  // The list is written afresh, as jsonc-parser leaves a stray brace when it removes the last item of a compact one.
  if (waypoints.length > 1) editScenario(WAYPOINTS, waypoints.toSpliced(index, 1));
  else clearWaypoints();
}

/** A path needs waypoints, so the controller goes back to its default. */
export function clearWaypoints(): void {
  editScenario(WAYPOINTS, undefined);
  editScenario(['controller', 'kind'], undefined);
}

/** The index of the point nearest to a pixel, or -1 if none is within reach. */
export function pointNear(view: Viewport, points: readonly Point[], [x, y]: Pixel): number {
  let [nearest, leastPx] = [-1, GRAB_PX];
  points.forEach((point, index) => {
    const [pointX, pointY] = toPixel(view, point);
    const distancePx = Math.hypot(pointX - x, pointY - y);
    if (distancePx < leastPx) [nearest, leastPx] = [index, distancePx];
  });
  return nearest;
}
