/** The start and the waypoints of the draft scenario, as the map edits them. */
import { parse, type ParseError } from 'jsonc-parser';
import { withStart } from '../../../core/scenario/parse.ts';
import { hasRoute } from '../../../core/scenario/route.ts';
import { scenarioSchema, type Scenario } from '../../../core/scenario/schema.ts';
import type { ControllerKind } from '../../../core/scenario/traits.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { Point } from './viewport.ts';

export interface Route {
  readonly start: Point & { readonly yawRad: number };
  readonly waypoints: readonly Point[];
  readonly loop: boolean;
}

/** Whether the map edits the scenario's route, and not a path controller's own waypoints. A user's controller stays theirs. */
function editsRoute(scenario: Scenario): boolean {
  const { route, controller } = scenario;
  if (route.file !== undefined || route.passes !== undefined) return false;
  if (route.waypoints.length > 0) return !followsPath(scenario) || controller.waypoints.length === 0;
  return !BUILT_IN.includes(controller.kind);
}

const BUILT_IN: readonly ControllerKind[] = ['cruise', 'path', 'script', 'manual'];

function draftScenario(): Scenario | null {
  return readScenario(workbench.draft.state.draft.scenarioText);
}

function waypointsKey(): string[] {
  const scenario = draftScenario();
  return [scenario && editsRoute(scenario) ? 'route' : 'controller', 'waypoints'];
}

export function followsPath({ controller }: Scenario): boolean {
  return controller.kind === 'path';
}

export function routeOf(scenario: Scenario): Route {
  const { waypoints, loop } = editsRoute(scenario) ? scenario.route : scenario.controller;
  return { start: scenario.vehicle.start, waypoints, loop };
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

/** A controller's own waypoints are for `path`, so adding one chooses it. */
export function addWaypoint(point: Point): void {
  const key = waypointsKey();
  if (key[0] === 'controller') workbench.draft.editScenario(['controller', 'kind'], 'path');
  workbench.draft.editScenario([...key, -1], rounded(point));
}

export function moveWaypoint(index: number, point: Point): void {
  if (index < 0) return;
  for (const [key, value] of Object.entries(rounded(point)))
    workbench.draft.editScenario([...waypointsKey(), index, key], value);
}

export function removeWaypoint({ waypoints }: Route, index: number): void {
  if (index < 0) return;
  if (waypoints.length > 1) workbench.draft.editScenario([...waypointsKey(), index], undefined);
  else clearWaypoints();
}

/** A `path` controller that is left with nothing to follow gives way to the default. */
export function clearWaypoints(): void {
  workbench.draft.editScenario(waypointsKey(), undefined);
  const left = draftScenario();
  if (left && followsPath(left) && !hasRoute(left.route))
    workbench.draft.editScenario(['controller', 'kind'], undefined);
}
