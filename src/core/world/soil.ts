import tractor from '../../../resources/tractor.json' with { type: 'json' };
import { exp, log } from '../math/elementary.ts';
import { clamp, lerp } from '../math/scalar.ts';

/** How a kind of ground grips. Only `soil` deforms, and there the cone index decides traction instead. */
export interface SurfaceTemplate {
  readonly name: 'asphalt' | 'gravel' | 'grass' | 'soil';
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

type SoilEntry = (typeof tractor.soils)[number];

export const WATER_LEVELS = 100;
const PA_PER_PSI = 6895;

function readTemplate(name: SurfaceTemplate['name']): SurfaceTemplate {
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
function coneIndexPa(soil: SoilEntry, soilWater: number): number {
  const { fits, tilled_share, remoulded_share } = tractor.cone_index;
  const { c1, c2 } = fits[soil.unified_class as keyof typeof fits];
  const volumeShare = lerp(soil.wilting, soil.saturation, soilWater);
  const undisturbedPa = PA_PER_PSI * exp(c1 + c2 * log((100 * volumeShare) / soil.dry_density_g_cm3));
  const excess = clamp((volumeShare - soil.field_capacity) / (soil.saturation - soil.field_capacity), 0, 1);
  const workedPa = undisturbedPa * tilled_share * lerp(1, remoulded_share, excess);
  return 1 / (1 / workedPa + 1 / (1000 * soil.dry_limit_kpa));
}

function readSoil(entry: SoilEntry): Soil {
  return {
    name: entry.name,
    passExponent: entry.pass_exponent,
    coneIndexPa: Float64Array.from({ length: WATER_LEVELS + 1 }, (_, level) =>
      coneIndexPa(entry, level / WATER_LEVELS),
    ),
  };
}

/** Every surface, by class: the firm ones, then the soils. */
export const SURFACES: readonly Surface[] = [
  ...(['asphalt', 'gravel', 'grass'] as const).map((name) => ({ name, template: readTemplate(name), soil: null })),
  ...tractor.soils.map((entry) => ({ name: entry.name, template: readTemplate('soil'), soil: readSoil(entry) })),
];

export const SURFACE_NAMES: readonly string[] = SURFACES.map(({ name }) => name);

const { peak_traction, a, m, r0, q } = tractor.ground;
export const GROUND: Ground = { peakTraction: peak_traction, a, m, r0, q };

export const WATER_DRAG: WaterDrag = {
  densityKgM3: tractor.water_drag.density_kg_m3,
  tyreCd: tractor.water_drag.tyre_cd,
  bodyCd: tractor.water_drag.body_cd,
};
