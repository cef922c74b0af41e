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
  // What `locate` needs of the grid, to hand: a step calls it twelve times.
  readonly #heightsM: Float32Array;
  readonly #columns: number = 0;
  readonly #lastColumn: number = ZERO;
  readonly #lastRow: number = ZERO;
  readonly #columnsPerM: number = ZERO;
  readonly #rowsPerM: number = ZERO;

  constructor(grid: ElevationGrid) {
    this.grid = grid;
    this.#lowestM = lowestOf(grid.heightsM);
    this.#heightsM = grid.heightsM;
    this.#columns = grid.columns | 0;
    this.#lastColumn = grid.columns - 1;
    this.#lastRow = grid.rows - 1;
    this.#columnsPerM = 1 / grid.cellXM;
    this.#rowsPerM = 1 / grid.cellYM;
  }

  locate(facet: Facet): void {
    const heightsM = this.#heightsM;
    const columns = this.#columns;
    const lastColumn = this.#lastColumn;
    const lastRow = this.#lastRow;
    const columnsPerM = this.#columnsPerM;
    const rowsPerM = this.#rowsPerM;
    const u = facet.xM * columnsPerM + lastColumn * 0.5;
    const v = facet.yM * rowsPerM + lastRow * 0.5;
    if (!(u >= 0 && v >= 0 && u <= lastColumn && v <= lastRow)) return this.#missing(facet);

    const column = (u < lastColumn ? u : u - 1) | 0;
    const row = (v < lastRow ? v : v - 1) | 0;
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
    facet.slopeX = riseX * columnsPerM;
    facet.slopeY = riseY * rowsPerM;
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

function lowestOf(heightsM: Float32Array): number {
  let lowestM = Infinity;
  for (let i = 0; i < heightsM.length; i++) if (heightsM[i] < lowestM) lowestM = heightsM[i];
  return lowestM;
}
