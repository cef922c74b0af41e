import { InputError } from '../errors.ts';
import { tan } from '../math/elementary.ts';
import { DEGREE, ZERO } from '../math/scalar.ts';
import { generateFarm, type Pond } from './farm.ts';
import { mapHollows } from './hollows.ts';
import type { Plot } from './plot.ts';
import { castRay, type GroundRay } from './ray.ts';
import { Roughness } from './roughness.ts';
import { BUILT_IN_GROUND, readGroundTable, SURFACES, WATER_LEVELS } from './soil.ts';
import type { Ground, GroundTable, Soil, Surface, SurfaceTemplate, WaterDrag } from './soil.ts';
import { cellAt, uniformMap, type SurfaceMap } from './surface-map.ts';
import { Facet, follow, GridTerrain, OFF_MAP, PlaneTerrain, type ElevationGrid, type Terrain } from './terrain.ts';
import type { TractorFile } from './tractor-file.ts';

export { GroundRay } from './ray.ts';
export { SURFACE_NAMES, type Ground, type WaterDrag } from './soil.ts';
export type { ElevationGrid } from './terrain.ts';

export interface WorldOptions {
  /** Flat by default. A slope rises to the east. */
  readonly terrain?: 'flat' | 'farm' | { readonly slopeDeg: number } | ElevationGrid;
  /** One of `SURFACE_NAMES`, asphalt by default. The farm has its own surfaces and crops. */
  readonly surface?: string;
  readonly crop?: boolean;
  /** The standard deviation of the ground's small bumps. */
  readonly roughnessM?: number;
  readonly seed?: number;
  /** The user's own fields. Where two overlap, the first has the ground. */
  readonly plots?: readonly Plot[];
  readonly soils?: TractorFile | undefined;
}

export interface Conditions {
  /** On level ground: 0 at wilting point, 1 at saturation. */
  readonly soilWater: number;
}

/** The ground at one point. Keep one, set `xM` and `yM`, and pass it to `World.surfaceAt`, which fills in the rest. */
export class SurfaceSample {
  xM = ZERO;
  yM = ZERO;

  /** An index into the world's `surfaces`. */
  surfaceClass = 0;
  /** From 1, among the world's plots or else its map's fields. 0 outside any. */
  field = 0;
  template: SurfaceTemplate = SURFACES[0].template;
  /** Null on firm ground. */
  soil: Soil | null = null;
  /** Here, which in a hollow is more than the conditions'. */
  soilWater = ZERO;
  /** 0 on firm ground. */
  coneIndexPa = ZERO;
  /** The template's peak friction at this wetness. */
  friction = ZERO;
  /** Standing water above the undisturbed ground. */
  waterDepthM = ZERO;
  /** The rut that was here before this pass. */
  rutM = ZERO;
  /** @internal Where it last lay on the map of hollows. */
  readonly hollow = new Facet();
}

/** What `surfaceAt` needs of a `FarmState`. */
export interface RutReader {
  readRut(sample: SurfaceSample, wheel: number): void;
}

/** The pond is dry below this soil water, and fills evenly from there to saturation. */
const POND_FORMS_AT = 0.3;

const facet = new Facet();

/** The ground that a vehicle drives on. It never changes, so any number of vehicles may share one. */
export class World {
  readonly terrain: Terrain;
  readonly map: SurfaceMap;
  readonly pond: Pond | null;
  readonly plots: readonly Plot[];
  readonly surfaces: readonly Surface[];
  readonly ground: Ground;
  readonly waterDrag: WaterDrag;
  /** Bumps that only rays meet. */
  readonly roughness: Roughness | null;
  readonly #plotClasses: readonly number[];
  readonly #hollows: Terrain | null;

  constructor(
    terrain: Terrain,
    map: SurfaceMap,
    pond: Pond | null = null,
    table = BUILT_IN_GROUND,
    plots: readonly Plot[] = [],
    roughness: Roughness | null = null,
  ) {
    this.roughness = roughness;
    this.terrain = terrain;
    this.map = map;
    this.pond = pond;
    this.plots = plots;
    this.surfaces = table.surfaces;
    this.ground = table.ground;
    this.waterDrag = table.waterDrag;
    this.#plotClasses = plots.map(({ plan }) => classOf(table, plan.surface));
    this.#hollows = terrain instanceof GridTerrain ? mapHollows(terrain) : null;
  }

  /** The undisturbed ground. Always finite: where there is none, it is the height of the lowest. */
  heightAt(xM: number, yM: number): number {
    return this.#locate(xM, yM).zM;
  }

  /** False beyond the map's edge and over a hole in it. */
  contains(xM: number, yM: number): boolean {
    return this.#locate(xM, yM).triangle !== OFF_MAP;
  }

  /** Whether the ray meets the ground within its length. If so, it is given the point and the normal. */
  castRay(ray: GroundRay): boolean {
    if (!castRay(this.terrain, ray)) return false;
    this.roughness?.lift(ray);
    return true;
  }

  /** Describes the ground at the sample's point. A wheel gives its number, 0 to 3, so as not to meet its own rut. */
  surfaceAt(sample: SurfaceSample, conditions: Conditions, farm: RutReader | null = null, wheel = -1): void {
    const { map } = this;
    const cell = cellAt(map, sample);
    const plot = this.plots.length > 0 ? this.#plotAt(sample) : -1;
    sample.surfaceClass = plot < 0 ? map.classes[cell] : this.#plotClasses[plot];
    sample.field = plot < 0 ? map.fieldNumbers[cell] : plot + 1;
    const surface = this.surfaces[sample.surfaceClass];
    if (sample.template !== surface.template) sample.template = surface.template;
    if (sample.soil !== surface.soil) sample.soil = surface.soil;
    sample.soilWater = conditions.soilWater;
    sample.waterDepthM = 0;
    if (this.#hollows !== null) gatherWater(this.#hollows, sample);
    if (this.pond !== null) this.#flood(this.pond, sample, conditions);

    const { template, soil } = sample;
    const soaked = sample.soilWater > 0.5 && template.soaks ? 2 * sample.soilWater - 1 : 0;
    const wetness = sample.waterDepthM > 0 ? 1 : soaked;
    sample.friction = template.dryFriction + wetness * (template.wetFriction - template.dryFriction);
    sample.coneIndexPa = 0;
    sample.rutM = 0;
    if (soil === null) return;

    const level = sample.soilWater * WATER_LEVELS;
    const below = Math.min(level | 0, WATER_LEVELS - 1);
    const table = soil.coneIndexPa;
    sample.coneIndexPa = table[below] + (level - below) * (table[below + 1] - table[below]);
    farm?.readRut(sample, wheel);
  }

  /** The height of the pond's surface, which is its bottom when it is dry. */
  pondLevelM({ bottomM, fullDepthM }: Pond, { soilWater }: Conditions): number {
    return bottomM + (fullDepthM * Math.max(0, soilWater - POND_FORMS_AT)) / (1 - POND_FORMS_AT);
  }

  #plotAt(sample: SurfaceSample): number {
    for (let i = 0; i < this.plots.length; i++) if (this.plots[i].outline.contains(sample)) return i;
    return -1;
  }

  #flood(pond: Pond, sample: SurfaceSample, conditions: Conditions): void {
    const eastM = sample.xM - pond.xM;
    const northM = sample.yM - pond.yM;
    if (eastM * eastM + northM * northM > pond.radiusM * pond.radiusM) return;
    facet.xM = sample.xM;
    facet.yM = sample.yM;
    this.terrain.locate(facet);
    sample.waterDepthM = Math.max(0, this.pondLevelM(pond, conditions) - facet.zM);
    if (sample.waterDepthM > 0) sample.soilWater = 1;
  }

  #locate(xM: number, yM: number): Facet {
    facet.xM = xM;
    facet.yM = yM;
    this.terrain.locate(facet);
    return facet;
  }
}

function classOf({ surfaces }: GroundTable, surface: string): number {
  const names = surfaces.map(({ name }) => name);
  if (!names.includes(surface)) throw new InputError(`There is no surface "${surface}". Use ${names.join(', ')}.`);
  return names.indexOf(surface);
}

/** In the deepest hollow the room left for water is cubed: dry stays dry, and half wet becomes seven eighths. */
function gatherWater(hollows: Terrain, sample: SurfaceSample): void {
  const { hollow } = sample;
  hollow.xM = sample.xM;
  hollow.yM = sample.yM;
  follow(hollows, hollow);
  const room = 1 - sample.soilWater;
  sample.soilWater += hollow.zM * (room - room * room * room);
}

export function createWorld(options: WorldOptions = {}): World {
  const { terrain = 'flat', surface = 'asphalt', crop = false, seed = 1, plots, soils, roughnessM = 0 } = options;
  const bumps = roughnessM > 0 ? new Roughness(roughnessM, seed) : null;
  const table = soils ? readGroundTable(soils) : BUILT_IN_GROUND;
  if (terrain === 'farm') {
    const { grid, map, pond } = generateFarm(seed);
    return new World(new GridTerrain(grid), map, pond, table, [], bumps);
  }

  const map = uniformMap(classOf(table, surface), crop);
  const slope = terrain === 'flat' ? 0 : 'slopeDeg' in terrain ? tan(terrain.slopeDeg * DEGREE) : terrain;
  return new World(
    typeof slope === 'number' ? new PlaneTerrain(slope) : new GridTerrain(slope),
    map,
    null,
    table,
    plots,
    bumps,
  );
}
