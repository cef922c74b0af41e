/** The start and the waypoints of the draft scenario, as the map edits them. */
import { parse, type ParseError } from 'jsonc-parser';
import { withStart } from '../../../core/scenario/parse.ts';
import { scenarioSchema, type Scenario } from '../../../core/scenario/schema.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { Point } from './viewport.ts';

export interface Route {
  readonly start: Point & { readonly yawRad: number };
  readonly waypoints: readonly Point[];
  readonly loop: boolean;
}

const WAYPOINTS = ['controller', 'waypoints'];

export function followsPath({ controller }: Scenario): boolean {
  return controller.kind === 'path';
}

export function routeOf({ vehicle, controller }: Scenario): Route {
  return { start: vehicle.start, waypoints: controller.waypoints, loop: controller.loop };
}

/** Read here, since the service's check follows too late for a marker that is being dragged. Null if it has a mistake. */
export function readScenario(text: string, levelStart?: Point): Scenario | null {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? null : (scenarioSchema.safeParse(withStart(json, levelStart)).data ?? null);
}

function rounded({ xM, yM }: Point): Point {
  return { xM: Number(xM.toFixed(2)), yM: Number(yM.toFixed(2)) };
}

export function saveStart(start: Route['start']): void {
  const values = { ...rounded(start), yawRad: Number(start.yawRad.toFixed(3)) };
  for (const [key, value] of Object.entries(values)) workbench.draft.editScenario(['vehicle', 'start', key], value);
}

/** Waypoints are for the `path` controller, so adding one chooses it. */
export function addWaypoint(point: Point): void {
  workbench.draft.editScenario(['controller', 'kind'], 'path');
  workbench.draft.editScenario([...WAYPOINTS, -1], rounded(point));
}

export function moveWaypoint(index: number, point: Point): void {
  if (index < 0) return;
  for (const [key, value] of Object.entries(rounded(point)))
    workbench.draft.editScenario([...WAYPOINTS, index, key], value);
}

export function removeWaypoint({ waypoints }: Route, index: number): void {
  if (index < 0) return;
  if (waypoints.length > 1) workbench.draft.editScenario([...WAYPOINTS, index], undefined);
  else clearWaypoints();
}

/** The `path` controller needs waypoints, so it gives way to the default. */
export function clearWaypoints(): void {
  const kind = readScenario(workbench.draft.state.draft.scenarioText)?.controller.kind;
  workbench.draft.editScenario(WAYPOINTS, undefined);
  if (kind === 'path') workbench.draft.editScenario(['controller', 'kind'], undefined);
}
