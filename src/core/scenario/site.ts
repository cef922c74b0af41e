/** A scenario's fields and route in the world's metres, from its keys and what its files held. */
import { InputError } from '../errors.ts';
import { courseOf, type Course } from '../route/course.ts';
import { layPasses, type Passes, type PassOptions } from '../route/passes.ts';
import { distanceBetween, type Waypoint } from '../route/waypoints.ts';
import { CROPS } from '../world/crops.ts';
import { describePosition, toDegrees, toMetres, type Origin } from '../world/earth.ts';
import { areaOf, boundsOf, findCrossing, type Point, type Ring } from '../world/outline.ts';
import { lineThrough, longWayOf, Plot, type RowLine } from '../world/plot.ts';
import type { Crop } from '../world/surface-map.ts';
import { createWorld, type ElevationGrid, type World } from '../world/world.ts';
import { MAX_BOUNDARY_POINTS, MAX_FIELDS, type FieldSettings } from './field-settings.ts';
import { MAX_LIST_LENGTH } from './fields.ts';
import type { Scenario } from './schema.ts';
import {
  listNames,
  originOf,
  positionOf,
  shapesFor,
  shapeUse,
  UnreadFile,
  type Shape,
  type Survey,
  type Surveyed,
} from './survey.ts';

export interface Site {
  readonly origin: Origin;
  readonly plots: readonly Plot[];
  /** Empty where the scenario has no route. */
  readonly route: readonly Waypoint[];
  /** The same, ready to be followed. */
  readonly course: Course | null;
  /** Where Furrow laid the route out. */
  readonly layout: (Passes & PassOptions & { readonly plot: Plot }) | null;
}

/** The knots that a receiver ties while it stands on a boundary are smaller than this. */
const KNOT_M = 2;
const MIN_AREA_M2 = 1;
const MAX_FIELD_M = 20_000;

/** A run asks at every restore, and a large field takes milliseconds. */
const made = new WeakMap<Scenario, { survey: Survey | undefined; site: Site }>();

/** Throws an InputError for a shape that cannot serve. */
export function siteOf({ scenario, survey }: Surveyed): Site {
  const last = made.get(scenario);
  if (last && last.survey === survey) return last.site;
  const site = new Surveyor({ scenario, survey }).site();
  made.set(scenario, { survey, site });
  return site;
}

/** The ground of a scenario. `grid` is the contents of its elevation file. */
export function worldOf(surveyed: Surveyed, grid: ElevationGrid | null): World {
  const { world, seed } = surveyed.scenario;
  const { terrain, surface, crop, roughnessM } = world;
  const builtIn = typeof terrain !== 'string' || terrain === 'flat' || terrain === 'farm';
  const soils = surveyed.survey?.soils;
  if (!builtIn && !grid) throw new UnreadFile('world.terrain', terrain);
  if (world.soils !== undefined && !soils) throw new UnreadFile('world.soils', world.soils);
  return createWorld({
    terrain: builtIn ? terrain : grid!,
    surface,
    crop,
    roughnessM,
    seed,
    soils,
    plots: siteOf(surveyed).plots,
  });
}

export function placeShape({ parts, inDegrees }: Shape, origin: Origin): Point[][] {
  return parts.map((part) =>
    part.map((at) => (inDegrees ? toMetres(origin, positionOf(at)) : { xM: at[0], yM: at[1] })),
  );
}

function refuse(key: string, message: string): never {
  throw new InputError([{ key, message }]);
}

class Surveyor {
  readonly #scenario: Scenario;
  readonly #survey: Survey | undefined;
  readonly #origin: Origin;
  #boundaryPoints = 0;
  #fields = 0;

  constructor({ scenario, survey }: Surveyed) {
    this.#scenario = scenario;
    this.#survey = survey;
    this.#origin = originOf({ scenario, survey });
  }

  site(): Site {
    const { world, route } = this.#scenario;
    const plots = world.fields.flatMap((field, i) => this.#plots(field, `world.fields[${i}]`));
    const layout = route.passes ? layOut(plots, route.passes) : null;
    const filed = route.file === undefined ? undefined : this.#line('route.file', route.file);
    const waypoints = layout?.waypoints ?? filed ?? route.waypoints;
    const course = waypoints.length > 0 ? courseOf(waypoints, route) : null;
    return { origin: this.#origin, plots, layout, route: waypoints, course };
  }

  #plots(field: FieldSettings, key: string): Plot[] {
    const { boundary, abLine, soil, headlandM } = field;
    const areas =
      typeof boundary === 'string'
        ? shapesFor(this.#survey, shapeUse(`${key}.boundary`, boundary))
        : [{ name: '', isArea: true, inDegrees: false, parts: [boundary.map(({ xM, yM }) => [xM, yM] as const)] }];
    const given = abLine === undefined ? undefined : this.#rows(`${key}.abLine`, abLine);
    return areas.map((area) => {
      const rings = this.#rings(`${key}.boundary`, area);
      const name = field.name ?? (area.name || `Field ${this.#fields}`);
      return new Plot({
        name,
        rings,
        surface: soil,
        crop: cropOf(field),
        headlandM,
        rows: given ?? longWayOf(rings[0]),
      });
    });
  }

  #rings(key: string, area: Shape): Ring[] {
    const subject = area.name ? `The boundary of "${area.name}"` : 'The boundary';
    this.#boundaryPoints += area.parts.reduce((sum, part) => sum + part.length, 0);
    if (++this.#fields > MAX_FIELDS || this.#boundaryPoints > MAX_BOUNDARY_POINTS) {
      const limit = `A scenario may have ${MAX_FIELDS} fields, and ${MAX_BOUNDARY_POINTS} points in all their boundaries.`;
      refuse(key, `${limit} Take one shape, as in "farm.kml#North", or simplify the boundary.`);
    }

    let rings: Ring[] = placeShape(area, this.#origin);
    const { westM, eastM, southM, northM } = boundsOf(rings.flat());
    if (Math.max(eastM - westM, northM - southM) > MAX_FIELD_M) {
      refuse(key, `${subject} is over ${MAX_FIELD_M / 1000} km across. Look for a stray point, such as one at 0, 0.`);
    }
    if (findCrossing(rings)) rings = rings.map((ring) => courseOf(ring, { loop: true, wanderM: KNOT_M }).points);
    const knot = findCrossing(rings);
    if (knot) {
      const metres = `(${knot.xM.toFixed(1)}, ${knot.yM.toFixed(1)}) m`;
      const where = area.inDegrees ? describePosition(toDegrees(this.#origin, knot.xM, knot.yM)) : metres;
      refuse(key, `${subject} crosses itself at ${where}. Put its corners in order round the field.`);
    }
    if (areaOf(rings[0]) < MIN_AREA_M2) {
      refuse(key, `${subject} encloses no ground. It needs three corners that are not in a line.`);
    }
    return rings;
  }

  /** Of a longer line, the two ends. */
  #rows(key: string, abLine: string | readonly Point[]): RowLine {
    const points = typeof abLine === 'string' ? this.#line(key, abLine) : abLine;
    const [a, b] = [points[0], points[points.length - 1]];
    if (distanceBetween(a, b) < 1)
      refuse(key, 'A and B are under 1 m apart, so they give no direction. Move them apart.');
    return lineThrough(a, b);
  }

  #line(key: string, named: string): Point[] {
    const shapes = shapesFor(this.#survey, shapeUse(key, named));
    const { file } = shapeUse(key, named);
    if (new Set(shapes.map(({ name }) => name)).size > 1) {
      const example = shapes.find(({ name }) => name)!.name;
      refuse(key, `${file} holds several lines: ${listNames(shapes)}. Choose one, as in "${file}#${example}".`);
    }
    const points = shapes.flatMap((shape) => placeShape(shape, this.#origin)[0]);
    if (points.every((point) => distanceBetween(point, points[0]) === 0)) {
      refuse(key, `All the points of ${file} are in one place. A line needs at least two different ones.`);
    }
    return points;
  }
}

function cropOf({ crop, rowSpacingM, rowWidthM, cropHeightM }: FieldSettings): Crop | null {
  if (crop === 'none') return null;
  const usual = CROPS[crop];
  const spacingM = rowSpacingM ?? usual.rowSpacingM;
  const widthM = Math.min(rowWidthM ?? usual.rowWidthM, spacingM);
  return { name: crop, heightM: cropHeightM ?? usual.heightM, rowSpacingM: spacingM, rowWidthM: widthM };
}

function layOut(plots: readonly Plot[], passes: NonNullable<Scenario['route']['passes']>): Site['layout'] {
  const plot = plots.find(({ plan }) => passes.field === undefined || plan.name === passes.field);
  if (!plot) {
    const names = plots.map(({ plan }) => `"${plan.name}"`).join(', ');
    refuse(
      'route.passes',
      names ? `There is no such field. Use one of ${names}.` : 'Passes need a field. Add one to world.fields.',
    );
  }
  // Passes that are whole rows apart all meet the crop alike.
  const rowM = plot.plan.crop?.rowSpacingM ?? 1;
  const options = { ...passes, spacingM: passes.spacingM ?? rowM * Math.ceil((2 * passes.turnRadiusM) / rowM) };
  const { southM, northM } = plot.inRows.bounds;
  const pointsPerTurn = 10 * passes.turnRadiusM + 3 * passes.easeM;
  if (((northM - southM) / options.spacingM) * pointsPerTurn > MAX_LIST_LENGTH) {
    refuse(
      'route.passes',
      `This would take over ${MAX_LIST_LENGTH} waypoints. Widen spacingM, or use a smaller field.`,
    );
  }
  const laid = layPasses(plot, options);
  if (laid.count === 0) {
    refuse('route.passes', `No pass fits within the headland of "${plot.plan.name}". Narrow headlandM or spacingM.`);
  }
  return { ...options, ...laid, plot };
}
