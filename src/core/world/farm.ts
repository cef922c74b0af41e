import { randomStream, uniform } from '../math/random.ts';
import { hypot, lerp, smoothstep } from '../math/scalar.ts';
import { CROPS } from './crops.ts';
import { SURFACE_NAMES } from './soil.ts';
import { RASTER_M, rasterIndex, type Bounds, type SurfaceMap } from './surface-map.ts';
import type { ElevationGrid } from './terrain.ts';

/** A round basin that holds standing water. */
export interface Pond {
  readonly xM: number;
  readonly yM: number;
  readonly radiusM: number;
  readonly bottomM: number;
  /** The water's greatest depth when the soil is saturated. */
  readonly fullDepthM: number;
}

export interface Farm {
  readonly grid: ElevationGrid;
  readonly map: SurfaceMap;
  readonly pond: Pond;
}

// The plan is the same for every seed, so that a route suits them all. The seed shapes the land and deals the soils.
const WIDTH_M = 320;
const DEPTH_M = 240;
const CELL_M = 2;
const LANE: Bounds = { westM: -WIDTH_M / 2, eastM: WIDTH_M / 2, southM: -4, northM: 4 };
const POND: Pond = { xM: 72, yM: -58, radiusM: 26, bottomM: -3.5, fullDepthM: 0.35 };

const NORTH = { southM: 12, northM: 104 };
const SOUTH = { southM: -104, northM: -12 };
const FIELDS = [
  { name: 'Maize', bounds: { westM: -144, eastM: -16, ...NORTH }, crop: CROPS.maize },
  { name: 'Lettuce', bounds: { westM: 8, eastM: 72, ...NORTH }, crop: CROPS.lettuce },
  { name: 'Wheat', bounds: { westM: 96, eastM: 144, ...NORTH }, crop: CROPS.wheat },
  { name: 'Beans', bounds: { westM: -144, eastM: -16, ...SOUTH }, crop: CROPS.beans },
  { name: 'Fallow', bounds: { westM: 8, eastM: 144, ...SOUTH }, crop: null },
];
const CROP_SOILS = ['clay-loam', 'sandy-loam', 'silt-loam', 'loamy-sand', 'silty-clay-loam', 'sandy-clay-loam'];
const FALLOW_SOIL = 'loam';

const SWELLS = [
  { wavelengthM: 110, amplitudeM: 2.6 },
  { wavelengthM: 41, amplitudeM: 0.55 },
  { wavelengthM: 9, amplitudeM: 0.04 },
];

export function generateFarm(seed: number): Farm {
  return { grid: shapeLand(seed), map: planFields(seed), pond: POND };
}

function shapeLand(seed: number): ElevationGrid {
  const columns = WIDTH_M / CELL_M + 1;
  const rows = DEPTH_M / CELL_M + 1;
  const streams = SWELLS.map((_, octave) => randomStream(seed, `farm.relief.${octave}`));
  const heightsM = new Float32Array(columns * rows).map((_, at) => {
    const xM = (at % columns) * CELL_M - WIDTH_M / 2;
    const yM = Math.floor(at / columns) * CELL_M - DEPTH_M / 2;
    let rollingM = 0;
    for (let i = 0; i < SWELLS.length; i++) {
      const { wavelengthM, amplitudeM } = SWELLS[i];
      rollingM += amplitudeM * valueNoise(streams[i], xM / wavelengthM, yM / wavelengthM);
    }
    // The swells die away towards the hollow, which must hold its water whatever the seed.
    const fromPondM = hypot(xM - POND.xM, yM - POND.yM);
    const bowlM = POND.bottomM * (1 - smoothstep(0, POND.radiusM, fromPondM));
    return bowlM + rollingM * smoothstep(POND.radiusM, 3 * POND.radiusM, fromPondM);
  });
  return { columns, rows, cellXM: CELL_M, cellYM: CELL_M, heightsM };
}

/** Smooth, between -1 and 1, with an independent value at each whole (u, v). */
function valueNoise(stream: number, u: number, v: number): number {
  const column = Math.floor(u);
  const row = Math.floor(v);
  const at = row * 1024 + column;
  const east = smoothstep(0, 1, u - column);
  const below = lerp(uniform(stream, at), uniform(stream, at + 1), east);
  const above = lerp(uniform(stream, at + 1024), uniform(stream, at + 1025), east);
  return 2 * lerp(below, above, smoothstep(0, 1, v - row)) - 1;
}

function planFields(seed: number): SurfaceMap {
  const columns = WIDTH_M / RASTER_M;
  const rows = DEPTH_M / RASTER_M;
  const classes = new Uint8Array(columns * rows).fill(SURFACE_NAMES.indexOf('grass'));
  const map = { columns, rows, classes, fieldNumbers: new Uint8Array(columns * rows), fields: FIELDS };
  paint(map, LANE, 'gravel', 0);

  const stream = randomStream(seed, 'farm.soils');
  const undealt = [...CROP_SOILS];
  FIELDS.forEach(({ bounds, crop }, i) => {
    const [soil] = crop ? undealt.splice(Math.floor(uniform(stream, i) * undealt.length), 1) : [FALLOW_SOIL];
    paint(map, bounds, soil, i + 1);
  });
  return map;
}

function paint(map: SurfaceMap, bounds: Bounds, surface: string, fieldNumber: number): void {
  const surfaceClass = SURFACE_NAMES.indexOf(surface);
  for (let north = bounds.southM / RASTER_M; north < bounds.northM / RASTER_M; north++) {
    for (let east = bounds.westM / RASTER_M; east < bounds.eastM / RASTER_M; east++) {
      const at = rasterIndex(map, east, north);
      map.classes[at] = surfaceClass;
      map.fieldNumbers[at] = fieldNumber;
    }
  }
}
