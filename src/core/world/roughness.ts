/**
 * Bumps too small for a terrain, with the spectrum of ISO 8608: along any line, the density of height at n cycles a
 * metre falls as 1 / n^2. Its classes differ only in scale, which is here given as the heights' standard deviation.
 */
import { cos, sin } from '../math/elementary.ts';
import { randomStream, uniform } from '../math/random.ts';
import type { GroundRay } from './ray.ts';

/** One square tile repeats for ever. */
const NODES = 512;
const LAST = NODES - 1;
const CELLS_PER_M = 8;
/** Waves to the tile: from 16 m long, beyond which a bump is terrain, to 0.5 m, below which a tyre swallows it. */
const FEWEST_WAVES = 4;
const OCTAVES = 5;
const WAVES_PER_OCTAVE = 24;
/** The tile lies at a slant, so that a straight pass along an axis does not meet the same bumps again. */
const SLANT_COS = cos(0.55);
const SLANT_SIN = sin(0.55);

export class Roughness {
  readonly #heights: Float32Array;
  readonly #scale: number = 0.5;

  constructor(sigmaM: number, seed: number) {
    this.#heights = unitTile(seed);
    this.#scale = sigmaM;
  }

  /** Moves a ray's hit from the smooth ground to the bump on it, and tilts its normal. */
  lift(ray: GroundRay): void {
    const heights = this.#heights;
    const scale = this.#scale;
    const u = (ray.xM * SLANT_COS + ray.yM * SLANT_SIN) * CELLS_PER_M;
    const v = (ray.yM * SLANT_COS - ray.xM * SLANT_SIN) * CELLS_PER_M;
    const column = Math.floor(u);
    const row = Math.floor(v);
    const west = column & LAST;
    const east = (west + 1) & LAST;
    const south = (row & LAST) * NODES;
    const north = ((row + 1) & LAST) * NODES;
    const southRise = heights[south + east] - heights[south + west];
    const northRise = heights[north + east] - heights[north + west];
    const southHeight = heights[south + west] + (u - column) * southRise;
    const riseV = heights[north + west] + (u - column) * northRise - southHeight;
    const riseU = southRise + (v - row) * (northRise - southRise);

    const slopeX = ray.facet.slopeX + scale * CELLS_PER_M * (riseU * SLANT_COS - riseV * SLANT_SIN);
    const slopeY = ray.facet.slopeY + scale * CELLS_PER_M * (riseU * SLANT_SIN + riseV * SLANT_COS);
    const descent = ray.facet.slopeX * ray.directionX + ray.facet.slopeY * ray.directionY - ray.directionZ;
    if (descent > 0) ray.distanceM -= (scale * (southHeight + (v - row) * riseV)) / descent;
    ray.normalZ = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
    ray.normalX = -slopeX * ray.normalZ;
    ray.normalY = -slopeY * ray.normalZ;
  }
}

/** A sweep or a replay makes the same ground again and again. */
let lastTile: { seed: number; heights: Float32Array } | null = null;

/**
 * A sum of plane waves, spread evenly over lengths and directions, with random phases and a variance of 1 in all. When
 * that has the density c / n^2, a line that crosses them sees (2 / pi) c / n^2.
 */
function unitTile(seed: number): Float32Array {
  if (lastTile?.seed === seed) return lastTile.heights;
  const stream = randomStream(seed, 'roughness');
  const cosines = Float64Array.from({ length: NODES }, (_, i) => cos((2 * Math.PI * i) / NODES));
  const heights = new Float32Array(NODES * NODES);
  const strength = 1 / (1 / FEWEST_WAVES - 1 / (FEWEST_WAVES << OCTAVES));
  for (let wave = 0; wave < OCTAVES * WAVES_PER_OCTAVE; wave++) {
    const octave = FEWEST_WAVES << Math.floor(wave / WAVES_PER_OCTAVE);
    const [low, high] = [0, 1].map((edge) => octave * (1 + ((wave % WAVES_PER_OCTAVE) + edge) / WAVES_PER_OCTAVE));
    const amplitude = Math.sqrt(2 * strength * (1 / low - 1 / high));
    // Turning by the golden section each time leaves no direction out.
    const angleRad = Math.PI * (((wave * (Math.sqrt(5) - 1)) / 2 + uniform(stream, 0)) % 1);
    const [alongU, alongV] = [cos(angleRad), sin(angleRad)].map((part) => Math.round((part * (low + high)) / 2));
    const phase = Math.floor(NODES * uniform(stream, wave + 1));
    for (let at = 0; at < heights.length; at++) {
      heights[at] += amplitude * cosines[(alongU * (at & LAST) + alongV * ((at / NODES) | 0) + phase) & LAST];
    }
  }
  lastTile = { seed, heights };
  return heights;
}
