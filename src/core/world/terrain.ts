import { InputError } from '../errors.ts';
import { ZERO } from '../math/scalar.ts';
import { Vec3 } from '../math/vec3.ts';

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

/** Asks a terrain for the triangle at (xM, yM), and receives it. */
export class Facet {
  xM = ZERO;
  yM = ZERO;
  zM = ZERO;
  /** Equal for two points of one triangle. `OFF_MAP` beyond the edge or over a hole. */
  triangle = 0;
  /** Rise per metre to the east and to the north. */
  slopeX = ZERO;
  slopeY = ZERO;
  /** The upward part of its unit normal. */
  normalZ = ZERO;

  /** The terrain that gave this triangle, if one did. */
  terrain: Terrain | null = null;
  readonly centroidM = new Vec3();
  /** The inverses of its two short sides, measured from the right angle. Zero where it is unbounded. */
  perEastM = ZERO;
  perNorthM = ZERO;
}

export const OFF_MAP = -1;

export interface Terrain {
  /** Null where the ground is an unbounded plane. */
  readonly grid: ElevationGrid | null;
  locate(facet: Facet): void;
}

/** Each side of a right triangle is a third of the way out from its centroid. Stopping short leaves rounding no say. */
const INSIDE = 0.333333;

/** Whether the facet's point lies well inside the triangle that it holds. */
export function isInside({ xM, yM, centroidM, perEastM, perNorthM }: Facet): boolean {
  const east = (xM - centroidM.x) * perEastM;
  const north = (yM - centroidM.y) * perNorthM;
  return east > -INSIDE && north > -INSIDE && east + north < INSIDE;
}

/** Does what `terrain.locate` does, to the same bits. It is quicker for a point that moves a little at a time. */
export function follow(terrain: Terrain, facet: Facet): void {
  if (facet.terrain === terrain && isInside(facet)) readHeight(facet);
  else terrain.locate(facet);
}

function readNormal(facet: Facet): void {
  facet.normalZ = 1 / Math.sqrt(1 + facet.slopeX * facet.slopeX + facet.slopeY * facet.slopeY);
}

function readHeight(facet: Facet): void {
  const { centroidM } = facet;
  facet.zM = centroidM.z + facet.slopeX * (facet.xM - centroidM.x) + facet.slopeY * (facet.yM - centroidM.y);
}

/** Unbounded ground through the origin, rising to the east. */
export class PlaneTerrain implements Terrain {
  readonly grid = null;
  readonly #slope: number;

  constructor(slope: number) {
    this.#slope = slope;
  }

  locate(facet: Facet): void {
    const { centroidM } = facet;
    facet.terrain = this;
    facet.triangle = 0;
    facet.slopeX = this.#slope;
    facet.slopeY = facet.perEastM = facet.perNorthM = centroidM.x = centroidM.y = centroidM.z = 0;
    readNormal(facet);
    readHeight(facet);
  }
}

/** A grid with each cell cut in two, from its south-west to its north-east corner. */
export class GridTerrain implements Terrain {
  readonly grid: ElevationGrid;
  readonly #lowestM: number;

  constructor(grid: ElevationGrid) {
    const { columns, rows, cellXM, cellYM, heightsM } = grid;
    if (!(columns >= 2 && rows >= 2 && cellXM > 0 && cellYM > 0 && heightsM.length === columns * rows)) {
      throw new InputError(
        'A grid needs at least 2 columns and 2 rows, cells wider than 0 m, and a height for each node.',
      );
    }
    this.grid = grid;
    this.#lowestM = lowestOf(heightsM);
  }

  locate(facet: Facet): void {
    const { columns, rows, cellXM, cellYM, heightsM } = this.grid;
    const middleColumn = (columns - 1) / 2;
    const middleRow = (rows - 1) / 2;
    const u = facet.xM / cellXM + middleColumn;
    const v = facet.yM / cellYM + middleRow;
    if (!(u >= 0 && v >= 0 && u <= columns - 1 && v <= rows - 1)) return this.#missing(facet);

    const column = Math.min(u | 0, columns - 2);
    const row = Math.min(v | 0, rows - 2);
    const at = (row * columns + column) | 0;
    const lower = u - column >= v - row;
    const southWest = heightsM[at];
    const northEast = heightsM[(at + columns + 1) | 0];
    const rightAngle = heightsM[(lower ? at + 1 : at + columns) | 0];
    const sumM = southWest + northEast + rightAngle;
    if (Number.isNaN(sumM)) return this.#missing(facet);

    facet.terrain = this;
    facet.triangle = lower ? 2 * at : 2 * at + 1;
    facet.slopeX = (lower ? rightAngle - southWest : northEast - rightAngle) / cellXM;
    facet.slopeY = (lower ? northEast - rightAngle : rightAngle - southWest) / cellYM;
    facet.centroidM.x = (column - middleColumn + (lower ? 2 / 3 : 1 / 3)) * cellXM;
    facet.centroidM.y = (row - middleRow + (lower ? 1 / 3 : 2 / 3)) * cellYM;
    facet.centroidM.z = sumM / 3;
    facet.perEastM = (lower ? -1 : 1) / cellXM;
    facet.perNorthM = (lower ? 1 : -1) / cellYM;
    readNormal(facet);
    readHeight(facet);
  }

  /** Level with the lowest ground, so that no caller ever meets a NaN. */
  #missing(facet: Facet): void {
    facet.terrain = null;
    facet.zM = this.#lowestM;
    facet.slopeX = 0;
    facet.slopeY = 0;
    facet.normalZ = 1;
    facet.triangle = OFF_MAP;
  }
}

function lowestOf(heightsM: Float32Array): number {
  let lowestM = Infinity;
  for (let i = 0; i < heightsM.length; i++) if (heightsM[i] < lowestM) lowestM = heightsM[i];
  return lowestM;
}
