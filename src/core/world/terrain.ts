import { ZERO } from '../math/scalar.ts';

/** Heights on a regular grid that is centred on (0, 0). Plain data: a run stores it. */
export interface ElevationGrid {
  readonly columns: number;
  readonly rows: number;
  /** The spacing of columns, eastward, and of rows, northward. */
  readonly cellXM: number;
  readonly cellYM: number;
  /** Row by row from the south-west corner. NaN is a hole. */
  readonly heightsM: Float32Array;
}

/** Asks a terrain for the plane of the triangle at (xM, yM), and receives it. */
export class Facet {
  xM = ZERO;
  yM = ZERO;
  zM = ZERO;
  /** Rise per metre to the east and to the north. */
  slopeX = ZERO;
  slopeY = ZERO;
  /** Equal for two points of one triangle. `OFF_MAP` beyond the edge or over a hole. */
  triangle = 0;
}

export const OFF_MAP = -1;

export interface Terrain {
  /** Null where the ground is an unbounded plane. */
  readonly grid: ElevationGrid | null;
  locate(facet: Facet): void;
}

/** Unbounded ground through the origin, rising to the east. */
export class PlaneTerrain implements Terrain {
  readonly grid = null;
  readonly #slope: number;

  constructor(slope: number) {
    this.#slope = slope;
  }

  locate(facet: Facet): void {
    facet.zM = this.#slope * facet.xM;
    facet.slopeX = this.#slope;
    facet.slopeY = 0;
    facet.triangle = 0;
  }
}

/** A grid with each cell cut in two, from its south-west to its north-east corner. */
export class GridTerrain implements Terrain {
  readonly grid: ElevationGrid;
  readonly #lowestM: number;

  constructor(grid: ElevationGrid) {
    this.grid = grid;
    this.#lowestM = heightRange(grid).lowestM;
  }

  locate(facet: Facet): void {
    const { columns, rows, cellXM, cellYM, heightsM } = this.grid;
    const u = facet.xM / cellXM + (columns - 1) / 2;
    const v = facet.yM / cellYM + (rows - 1) / 2;
    if (!(u >= 0 && v >= 0 && u <= columns - 1 && v <= rows - 1)) return this.#missing(facet);

    const column = Math.min(u | 0, columns - 2);
    const row = Math.min(v | 0, rows - 2);
    const at = row * columns + column;
    const east = u - column;
    const north = v - row;
    const southWest = heightsM[at];
    const northEast = heightsM[at + columns + 1];
    const lower = east >= north;
    const riseX = lower ? heightsM[at + 1] - southWest : northEast - heightsM[at + columns];
    const riseY = northEast - southWest - riseX;
    if (Number.isNaN(riseY)) return this.#missing(facet);

    facet.zM = southWest + riseX * east + riseY * north;
    facet.slopeX = riseX / cellXM;
    facet.slopeY = riseY / cellYM;
    facet.triangle = lower ? 2 * at : 2 * at + 1;
  }

  /** Level with the lowest ground, so that no caller ever meets a NaN. */
  #missing(facet: Facet): void {
    facet.zM = this.#lowestM;
    facet.slopeX = 0;
    facet.slopeY = 0;
    facet.triangle = OFF_MAP;
  }
}

export function heightRange({ heightsM }: ElevationGrid): { lowestM: number; highestM: number } {
  let lowestM = Infinity;
  let highestM = -Infinity;
  for (let i = 0; i < heightsM.length; i++) {
    if (heightsM[i] < lowestM) lowestM = heightsM[i];
    if (heightsM[i] > highestM) highestM = heightsM[i];
  }
  return { lowestM, highestM };
}
