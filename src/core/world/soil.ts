import builtIn from '../../../resources/tractor.json' with { type: 'json' };
import { exp, log } from '../math/elementary.ts';
import { clamp, lerp } from '../math/scalar.ts';
import type { TractorFile } from './tractor-file.ts';

/** How a kind of ground grips. Only `soil` deforms, and there the cone index decides traction instead. */
export interface SurfaceTemplate {
  readonly name: string;
  /** Peak friction coefficients. */
  readonly dryFriction: number;
  readonly wetFriction: number;
  /** Sliding friction as a share of the peak. */
  readonly slidingShare: number;
  /** Rolling resistance as a share of the load. */
  readonly rolling: number;
  /** Whether soil water makes it slippery. Any surface is wet under standing water. */
  readonly soaks: boolean;
}

export interface Soil {
  readonly name: string;
  /** `a` in the multi-pass law z = z1 n^(1/a): 2 for loose soil, 3 for medium, 4 for firm. */
  readonly passExponent: number;
  /** The cone index at `WATER_LEVELS + 1` even levels of soil water, so that a step needs no exp or log. */
  readonly coneIndexPa: Float64Array;
}

/** One class of the surface map. */
export interface Surface {
  readonly name: string;
  readonly template: SurfaceTemplate;
  readonly soil: Soil | null;
}

/** Brixius: GTR = peakTraction (1 - e^(-a Bn)) (1 - e^(-m s)) + r0, and MRR = q / Bn + r0 + 0.5 s / sqrt(Bn). */
export interface Ground {
  readonly peakTraction: number;
  readonly a: number;
  readonly m: number;
  readonly r0: number;
  readonly q: number;
}

/** F = density Cd A v^2 / 2, with A the wetted frontal area. */
export interface WaterDrag {
  readonly densityKgM3: number;
  readonly tyreCd: number;
  readonly bodyCd: number;
}

/** All that a tractor.json says. */
export interface GroundTable {
  /** By class. The built-in classes keep their numbers in every table. */
  readonly surfaces: readonly Surface[];
  readonly ground: Ground;
  readonly waterDrag: WaterDrag;
}

type Sections = Required<TractorFile>;
type SoilEntry = Required<Sections['soils'][number]>;

/** A tractor.json with every figure. */
export interface Tractor {
  readonly templates: Readonly<Record<string, Required<Sections['templates'][string]>>>;
  readonly soils: readonly SoilEntry[];
  readonly cone_index: Required<Sections['cone_index']>;
  readonly ground: Required<Sections['ground']>;
  readonly water_drag: Required<Sections['water_drag']>;
}

export const WATER_LEVELS = 100;
const PA_PER_PSI = 6895;

function readTemplate(tractor: Tractor, name: string): SurfaceTemplate {
  const entry = tractor.templates[name];
  return {
    name,
    dryFriction: entry.friction,
    wetFriction: entry.wet_friction,
    slidingShare: entry.sliding_share,
    rolling: entry.rolling,
    soaks: entry.soaks,
  };
}

/**
 * The fit for undisturbed ground, weakened by tillage and, above field capacity, by the tyre's own kneading. The fit
 * grows without bound as the soil dries, so it is joined in series with a limit: wetter is then always softer.
 */
function coneIndexPa(tractor: Tractor, soil: SoilEntry, soilWater: number): number {
  const { fits, tilled_share, remoulded_share } = tractor.cone_index;
  const { c1, c2 } = fits[soil.unified_class];
  const volumeShare = lerp(soil.wilting, soil.saturation, soilWater);
  const undisturbedPa = PA_PER_PSI * exp(c1 + c2 * log((100 * volumeShare) / soil.dry_density_g_cm3));
  const excess = clamp((volumeShare - soil.field_capacity) / (soil.saturation - soil.field_capacity), 0, 1);
  const workedPa = undisturbedPa * tilled_share * lerp(1, remoulded_share, excess);
  return 1 / (1 / workedPa + 1 / (1000 * soil.dry_limit_kpa));
}

function readSoil(tractor: Tractor, entry: SoilEntry): Soil {
  return {
    name: entry.name,
    passExponent: entry.pass_exponent,
    coneIndexPa: Float64Array.from({ length: WATER_LEVELS + 1 }, (_, level) =>
      coneIndexPa(tractor, entry, level / WATER_LEVELS),
    ),
  };
}

/** The built-in file with the user's laid over it, figure by figure. Whatever has a new name comes last. */
export function mergeTractor({ templates = {}, soils = [], cone_index, ground, water_drag }: TractorFile): Tractor {
  const usual: Tractor = builtIn;
  const names = (...lists: readonly string[][]): string[] => [...new Set(lists.flat())];
  const named = <Entry extends { name: string }>(list: readonly Entry[], name: string): Entry | undefined =>
    list.findLast((entry) => entry.name === name);
  const templateNames = names(Object.keys(usual.templates), Object.keys(templates));
  const soilNames = names(...[usual.soils, soils].map((list) => list.map(({ name }) => name)));
  return {
    templates: Object.fromEntries(
      templateNames.map((name) => [name, { ...usual.templates[name], ...templates[name] }]),
    ),
    soils: soilNames.map((name) => ({ ...named(usual.soils, name), ...named(soils, name) })),
    cone_index: { ...usual.cone_index, ...cone_index, fits: { ...usual.cone_index.fits, ...cone_index?.fits } },
    ground: { ...usual.ground, ...ground },
    water_drag: { ...usual.water_drag, ...water_drag },
  } as Tractor;
}

export function readGroundTable(file: TractorFile): GroundTable {
  const tractor = mergeTractor(file);
  const firm = Object.keys(tractor.templates)
    .filter((name) => name !== 'soil')
    .map((name) => ({ name, template: readTemplate(tractor, name), soil: null }));
  const template = readTemplate(tractor, 'soil');
  const soils = tractor.soils.map((entry) => ({ name: entry.name, template, soil: readSoil(tractor, entry) }));
  const usualFirm = Object.keys(builtIn.templates).length - 1;
  const { peak_traction: peakTraction, ...fit } = tractor.ground;
  const { density_kg_m3, tyre_cd, body_cd } = tractor.water_drag;
  return {
    surfaces: [...firm.slice(0, usualFirm), ...soils, ...firm.slice(usualFirm)],
    ground: { peakTraction, a: fit.a, m: fit.m, r0: fit.r0, q: fit.q },
    waterDrag: { densityKgM3: density_kg_m3, tyreCd: tyre_cd, bodyCd: body_cd },
  };
}

export const BUILT_IN_GROUND = readGroundTable({});
/** The built-in surfaces, by class: the firm ones, then the soils. */
export const SURFACES = BUILT_IN_GROUND.surfaces;
export const SURFACE_NAMES: readonly string[] = SURFACES.map(({ name }) => name);
export const GROUND = BUILT_IN_GROUND.ground;
