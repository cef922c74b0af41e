/** Whether a scenario's files, origin and terrain belong together, and what they come to. */
import { InputError, type Problem } from '../errors.ts';
import { atan2 } from '../math/elementary.ts';
import { hypot } from '../math/scalar.ts';
import { figure, fixed } from '../numbers.ts';
import { turnDepthM } from '../route/passes.ts';
import { Place, REACH_M } from '../route/place.ts';
import { distanceBetween } from '../route/waypoints.ts';
import { plural } from '../wording.ts';
import { describePosition, toMetres, type Position } from '../world/earth.ts';
import { areaOf, type Point } from '../world/outline.ts';
import type { ElevationGrid } from '../world/terrain.ts';
import { MAX_EASE_M } from './route.ts';
import { placeShape, siteOf, type Site } from './site.ts';
import {
  anchorOf,
  bridgeOrigin,
  positionOf,
  shapesFor,
  shapeUses,
  type Anchor,
  type ShapeUse,
  type Surveyed,
} from './survey.ts';
import { sourceOf } from './traits.ts';

export const COORDINATE_ORDER =
  'GeoJSON and KML put longitude first. A CSV goes by its headings, and without any puts latitude first.';

/** Farther from the origin, the earth's curve stretches a field by over 1%. */
const FAR_M = 50_000;
/** No one farms beyond these latitudes, and a swap puts most of the Americas and India there. */
const FARMED_DEG = { south: -60, north: 72 };
const FARM_REACH = { xM: 160, yM: 120 };

type Grounded = Surveyed & { readonly terrain: ElevationGrid | null };

/** From a radius of 6 m on one side to the same on the other, the wheel turns 900°, at 300° a second. */
const REVERSAL_S = 3;
/** Up to this speed, the `path` controller leaves a bulb that is not eased about as well as a plain turn. */
const BULB_MPS = 1.5;

/** Throws an InputError for what cannot be meant, and returns warnings for the rest. */
export function checkSite(setup: Grounded): Problem[] {
  const anchor = anchorOf(setup);
  const reach = reachOf(setup);
  for (const use of shapeUses(setup.scenario)) checkPlace(setup, use, anchor, reach);
  const site = siteOf(setup);
  return [
    ...originWarnings(setup, anchor),
    ...routeWarnings(site, reach),
    ...bulbWarnings(setup, site),
    ...fieldWarnings(setup, site),
  ];
}

/** How far the ground extends each way from (0, 0). Null where it has no edge. */
function reachOf({ scenario, terrain }: Grounded): Point | null {
  if (scenario.world.terrain === 'farm') return FARM_REACH;
  return terrain && { xM: ((terrain.columns - 1) * terrain.cellXM) / 2, yM: ((terrain.rows - 1) * terrain.cellYM) / 2 };
}

function beyondM(reach: Point | null, { xM, yM }: Point): number {
  return hypot(Math.max(Math.abs(xM) - (reach?.xM ?? 0), 0), Math.max(Math.abs(yM) - (reach?.yM ?? 0), 0));
}

function inWords(distanceM: number): string {
  return distanceM < 1000 ? figure(distanceM, 'm', 3) : figure(distanceM / 1000, 'km', 3);
}

function checkPlace({ survey }: Grounded, use: ShapeUse, { origin, from }: Anchor, reach: Point | null): void {
  const refuse = (message: string): never => {
    throw new InputError([{ key: use.key, message }]);
  };
  const shapes = shapesFor(survey, use);
  const first = positionOf(shapes[0].parts[0][0]);
  const { inDegrees } = shapes[0];
  const swapped = { latitudeDeg: first.longitudeDeg, longitudeDeg: first.latitudeDeg };
  const lies = `${use.file} lies at ${describePosition(first)}`;
  if (inDegrees && from === 'file' && (first.latitudeDeg < FARMED_DEG.south || first.latitudeDeg > FARMED_DEG.north)) {
    const remedy = `${COORDINATE_ORDER} If it really is there, give world.origin.`;
    refuse(`${lies}, among the ice, so its latitude and longitude are probably swapped. ${remedy}`);
  }

  const offM = shapes.flatMap((shape) => placeShape(shape, origin).flat()).map((point) => beyondM(reach, point));
  const [nearestM, farthestM] = [offM.reduce((a, b) => Math.min(a, b)), offM.reduce((a, b) => Math.max(a, b))];
  const overlaps = reach === null || nearestM === 0 || (use.key !== 'route.file' && nearestM < 2000);
  if (farthestM <= FAR_M && overlaps) return;
  if (nearestM <= FAR_M && overlaps) {
    refuse(`A point of ${use.file} is ${inWords(farthestM)} from the rest. Remove it: it is probably a bad fix.`);
  }

  const target = reach ? 'the terrain' : 'the origin';
  const off = `${inDegrees ? `${lies},` : `${use.file} lies`} ${inWords(nearestM)} from ${target}${inDegrees ? ` at ${describePosition(origin)}` : ''}.`;
  if (inDegrees && nearestM > FAR_M && beyondM(reach, toMetres(origin, swapped)) < FAR_M) {
    const suspect = from === 'key' ? 'in the file or in world.origin' : 'in the file';
    refuse(`${off} Latitude and longitude are swapped ${suspect}. ${COORDINATE_ORDER}`);
  }
  refuse(
    `${off} ${reach ? 'Use an elevation file that covers it' : 'Check that it is the right file'}, or correct world.origin.`,
  );
}

function* originWarnings({ scenario, survey, terrain }: Grounded, { origin, from }: Anchor): Generator<Problem> {
  const apartM = (other: Position): number => beyondM(null, toMetres(origin, other));
  const older = bridgeOrigin(scenario);
  if (scenario.world.origin && older && apartM(older) > 0) {
    yield { key: 'bridge.latitudeDeg', message: 'This has no effect, since world.origin is given. Remove it.' };
  }
  const own = survey?.terrainOrigin;
  if (from === 'key' && own && apartM(own) > 1) {
    const message = `This moves the terrain ${inWords(apartM(own))} from where its file puts it, at ${describePosition(own)}. Remove it to use the file's place.`;
    yield { key: scenario.world.origin ? 'world.origin' : 'bridge.latitudeDeg', message };
  }
  if (from === 'file' && terrain) {
    const message = `The elevation file does not say where it lies, so its middle is put at ${describePosition(origin)}, the first point of your files. Give world.origin, or put a .prj beside it.`;
    yield { key: 'world.terrain', message };
  }
}

function* routeWarnings({ route, layout }: Site, reach: Point | null): Generator<Problem> {
  const off = reach ? route.filter((point) => beyondM(reach, point) > 0).length : 0;
  if (off > 0) {
    const message = `It leaves the terrain at ${off} of its ${plural(route.length, 'waypoint')}. A run ends where the ground does.`;
    yield { key: 'route', message };
  }
  if (!layout) return;
  const { turnsOutside, missedShare, spacingM, plot } = layout;
  if (turnsOutside > 0) {
    const need = `Between passes ${figure(spacingM, 'm')} apart, a turn needs ${fixed(turnDepthM(layout), 1)} m, and more where the boundary slants.`;
    yield {
      key: 'route.passes',
      message: `The boundary is crossed by ${plural(turnsOutside, 'turn')}. ${need} Widen headlandM.`,
    };
  }
  if (missedShare > 0.001) {
    const message = `A bay or a hole cuts off ${figure(100 * missedShare, '', 2)}% of the passes of "${plot.plan.name}", which are left out. Split the field, or turn its AB line.`;
    yield { key: 'route.passes', message };
  }
  const rows = spacingM / (plot.plan.crop?.rowSpacingM ?? spacingM);
  if (Math.abs(rows - Math.round(rows)) > 1e-6 && plot.plan.crop!.rowWidthM < plot.plan.crop!.rowSpacingM) {
    const message = `This is ${fixed(rows, 2)} rows, so the wheels miss the gaps on most passes. Use a whole number of rows.`;
    yield { key: 'route.passes.spacingM', message };
  }
}

function* bulbWarnings({ scenario }: Grounded, { layout }: Site): Generator<Problem> {
  if (!layout || layout.count < 2 || layout.easeM > 0 || layout.spacingM >= 2 * layout.turnRadiusM) return;
  const { speedMps, waypoints } = scenario.controller;
  if (!sourceOf(scenario).followsPath || waypoints.length > 0 || speedMps <= BULB_MPS) return;
  const why = `Each bulb turn reverses the steering at once, which at its default rate takes about ${REVERSAL_S} s`;
  const message = `${why}, so at ${speedMps} m/s the next row is entered off its line. Set easeM to ${Math.min(Math.ceil(REVERSAL_S * speedMps), MAX_EASE_M)}, or slow down.`;
  yield { key: 'route.passes', message };
}

function* fieldWarnings({ scenario }: Grounded, { plots }: Site): Generator<Problem> {
  for (const [i, field] of scenario.world.fields.entries()) {
    const idle = (['rowSpacingM', 'rowWidthM', 'cropHeightM'] as const).find((key) => field[key] !== undefined);
    if (idle && field.crop === 'none') {
      yield {
        key: `world.fields[${i}].${idle}`,
        message: 'This has no effect, since nothing grows there. Give the field a crop.',
      };
    }
  }
  for (const { plan, inRows } of plots) {
    const { southM, northM } = inRows.bounds;
    if (plan.crop && 2 * plan.headlandM >= northM - southM) {
      yield {
        key: 'world.fields',
        message: `The headland of "${plan.name}" leaves no room for its crop. Narrow headlandM.`,
      };
    }
  }
}

/** Where a run starts if the scenario does not say, and its route was not written in the world's metres. */
export function startOfRoute(surveyed: Surveyed): (Point & { readonly yawRad: number }) | null {
  const { route } = surveyed.scenario;
  if (route.file === undefined && route.passes === undefined) return null;
  const { points } = siteOf(surveyed).course!;
  const [{ xM, yM }] = points;
  const ahead = points.find((point) => distanceBetween(points[0], point) > route.wanderM) ?? points[1];
  return { xM, yM, yawRad: atan2(ahead.yM - yM, ahead.xM - xM) };
}

/** The score takes all that lies behind the start as driven, so a run that starts far along passes too easily. */
export function* startWarnings(surveyed: Surveyed): Generator<Problem> {
  const { course } = siteOf(surveyed);
  if (!course) return;
  const place = Object.assign(new Place(), { line: course.line });
  place.slide(surveyed.scenario.vehicle.start, REACH_M, true);
  const behind = course.passedAtM.filter((atM) => atM > 0 && atM <= place.stationM).length;
  if (behind === 0 || place.stationM <= REACH_M) return;
  const message = `This is ${inWords(place.stationM)} along the route, which counts as driven, with ${plural(behind, 'waypoint')} passed. Start at the route's first point, or shorten the route.`;
  yield { key: 'vehicle.start', message };
}

/** What was read, in figures that show a wrong file or unit at a glance. Empty where no file places anything. */
export function describeSite(surveyed: Surveyed): string[] {
  const { plots, route, course, layout } = siteOf(surveyed);
  const { origin, from } = anchorOf(surveyed);
  const hectares =
    plots.reduce((sum, { plan }) => plan.rings.reduce((area, ring, i) => area + (i ? -1 : 1) * areaOf(ring), sum), 0) /
    1e4;
  const names = plots.length > 3 ? plural(plots.length, 'field') : plots.map(({ plan }) => plan.name).join(', ');
  const made = layout
    ? `${layout.count} ${layout.count === 1 ? 'pass' : 'passes'}, ${figure(layout.spacingM, 'm')} apart`
    : plural(route.length, 'waypoint');
  return [
    from === 'terrain' || from === 'file'
      ? `Origin: ${describePosition(origin)}, from the ${from === 'file' ? 'first point of a file' : 'terrain'}.`
      : '',
    plots.length > 0 ? `${plots.length > 1 ? 'Fields' : 'Field'}: ${names}, ${figure(hectares, 'ha', 3)}.` : '',
    layout || surveyed.scenario.route.file !== undefined ? `Route: ${made}, ${inWords(course!.line.lengthM)}.` : '',
  ].filter(Boolean);
}
