import { clamp } from '../math/scalar.ts';
import { RASTER_M } from './surface-map.ts';
import { Facet, GridTerrain, OFF_MAP, type ElevationGrid } from './terrain.ts';

/** Keeps the map small and quick to make, however large the terrain. */
const MAX_NODES_A_SIDE = 257;
/** How far to look for the ground that drains into a place, in nodes. */
const REACH = 6;
/** Ground this far below its surroundings, per metre of reach, is as wet as a hollow gets. */
const FULL_DIP = 0.025;

/**
 * A terrain whose height is how much of a hollow each place is, from 0 to 1. Water gathers where ground lies below the
 * midpoints of opposite neighbours, which no even slope does.
 */
export function mapHollows(terrain: GridTerrain): GridTerrain {
  const { grid } = terrain;
  const widthM = (grid.columns - 1) * grid.cellXM;
  const depthM = (grid.rows - 1) * grid.cellYM;
  const columns = clamp(Math.ceil(widthM / RASTER_M) + 1, 2, MAX_NODES_A_SIDE);
  const rows = clamp(Math.ceil(depthM / RASTER_M) + 1, 2, MAX_NODES_A_SIDE);
  // A hair wider than the terrain, so that rounding never puts the terrain's edge outside it.
  const layout = { columns, rows, cellXM: (widthM + 1e-6) / (columns - 1), cellYM: (depthM + 1e-6) / (rows - 1) };
  const coarse = { ...layout, heightsM: resample(terrain, layout) };
  const fullDipM = FULL_DIP * REACH * Math.max(layout.cellXM, layout.cellYM, RASTER_M);
  const heightsM = coarse.heightsM.map((_, at) => clamp(dipM(coarse, at) / fullDipM, 0, 1));
  return new GridTerrain({ ...layout, heightsM });
}

function resample(terrain: GridTerrain, layout: Omit<ElevationGrid, 'heightsM'>): Float32Array {
  const { columns, rows, cellXM, cellYM } = layout;
  const facet = new Facet();
  return new Float32Array(columns * rows).map((_, at) => {
    facet.xM = ((at % columns) - (columns - 1) / 2) * cellXM;
    facet.yM = (Math.floor(at / columns) - (rows - 1) / 2) * cellYM;
    terrain.locate(facet);
    return facet.triangle === OFF_MAP ? NaN : facet.zM;
  });
}

function dipM({ columns, rows, heightsM }: ElevationGrid, at: number): number {
  const column = at % columns;
  const row = (at - column) / columns;
  const reachX = Math.min(REACH, column, columns - 1 - column);
  const reachY = Math.min(REACH, row, rows - 1 - row);
  let sumM = 0;
  let pairs = 0;
  for (let north = 0; north <= reachY; north += 2) {
    for (let east = -reachX; east <= reachX; east += 2) {
      const offset = north * columns + east;
      const riseM = (heightsM[at + offset] + heightsM[at - offset]) / 2 - heightsM[at];
      if (Number.isNaN(riseM)) continue;
      sumM += riseM;
      pairs++;
    }
  }
  return pairs === 0 ? 0 : sumM / pairs;
}
