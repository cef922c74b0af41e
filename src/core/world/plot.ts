/** One of the user's own fields. Unlike the farm's, it has any shape, and its rows run any way. */
import { cos, sin } from '../math/elementary.ts';
import { DEGREE, hypot } from '../math/scalar.ts';
import { boundsOf, edgesOf, Outline, type Point, type Ring, type Span } from './outline.ts';
import type { Crop } from './surface-map.ts';
import { CROP_CELLS, TILE_M, tileKey } from './tile.ts';

/** A point on one row, and a unit vector along it. */
export interface RowLine extends Point {
  readonly dx: number;
  readonly dy: number;
}

/** The rows of the farm, and of `world.crop`. */
export const EASTWARD: RowLine = { xM: 0, yM: 0, dx: 1, dy: 0 };

export interface PlotPlan {
  readonly name: string;
  /** The boundary, then any holes. */
  readonly rings: readonly Ring[];
  readonly surface: string;
  readonly crop: Crop | null;
  /** Unplanted, inside the boundary and round each hole. */
  readonly headlandM: number;
  readonly rows: RowLine;
}

const CELL_M = TILE_M / CROP_CELLS;
/** About 2 MB. A tile that was forgotten is worked out again. */
const MAX_KEPT_TILES = 4096;

export class Plot {
  readonly plan: PlotPlan;
  readonly outline: Outline;
  /** The same, in the frame of the rows: x along them, and y to their left. */
  readonly inRows: Outline;
  readonly #planted = new Map<number, Int32Array>();

  constructor(plan: PlotPlan) {
    this.plan = plan;
    this.outline = new Outline(plan.rings);
    this.inRows = new Outline(plan.rings.map((ring) => ring.map((point) => toRows(plan.rows, point))));
  }

  /** Where crop stands on a tile, laid out as a tile's `crushed` is. Null where the tile is clear of the field. */
  planted(east: number, north: number): Int32Array | null {
    const { westM, eastM, southM, northM } = this.outline.bounds;
    if ((east + 1) * TILE_M < westM || east * TILE_M > eastM) return null;
    if ((north + 1) * TILE_M < southM || north * TILE_M > northM) return null;
    const key = tileKey(east, north);
    let bits = this.#planted.get(key);
    if (bits) return bits;
    if (this.#planted.size === MAX_KEPT_TILES) this.#planted.clear();
    this.#planted.set(key, (bits = this.#sow(east * TILE_M, north * TILE_M)));
    return bits;
  }

  #sow(westM: number, southM: number): Int32Array {
    const { crop, headlandM, rows } = this.plan;
    const { rowSpacingM, rowWidthM } = crop!;
    const bits = new Int32Array(2 * CROP_CELLS);
    // Most tiles are well clear of the headland, and one look at the boundary shows it.
    const [midXM, midYM] = [westM + TILE_M / 2, southM + TILE_M / 2];
    const clear = this.outline.spans(midYM, headlandM + TILE_M).find(([fromM, toM]) => fromM < midXM && midXM < toM);
    const whole: Span[] | undefined = clear && [[westM, westM + TILE_M]];
    for (let row = 0; row < CROP_CELLS; row++) {
      const yM = southM + (row + 0.5) * CELL_M;
      for (const [fromM, toM] of whole ?? this.outline.spans(yM, headlandM)) {
        const last = Math.min((toM - westM) / CELL_M - 0.5, CROP_CELLS - 1);
        for (let column = Math.max(Math.ceil((fromM - westM) / CELL_M - 0.5), 0); column <= last; column++) {
          const leftM = (yM - rows.yM) * rows.dx - (westM + (column + 0.5) * CELL_M - rows.xM) * rows.dy;
          const offM = Math.abs(leftM - rowSpacingM * Math.round(leftM / rowSpacingM));
          if (2 * offM <= rowWidthM) bits[2 * row + (column >> 5)] |= 1 << column;
        }
      }
    }
    return bits;
  }
}

export function toRows({ xM, yM, dx, dy }: RowLine, point: Point): Point {
  const [eastM, northM] = [point.xM - xM, point.yM - yM];
  return { xM: eastM * dx + northM * dy, yM: northM * dx - eastM * dy };
}

export function fromRows({ xM, yM, dx, dy }: RowLine, point: Point): Point {
  return { xM: xM + point.xM * dx - point.yM * dy, yM: yM + point.xM * dy + point.yM * dx };
}

export function lineThrough(a: Point, b: Point): RowLine {
  const lengthM = hypot(b.xM - a.xM, b.yM - a.yM);
  return { xM: a.xM, yM: a.yM, dx: (b.xM - a.xM) / lengthM, dy: (b.yM - a.yM) / lengthM };
}

/** The way to plant with the fewest rows: along one of the longest sides, unless some whole degree does clearly better. */
export function longWayOf(ring: Ring): RowLine {
  const lengthOf = ([a, b]: readonly [Point, Point]): number => hypot(b.xM - a.xM, b.yM - a.yM);
  const sides = edgesOf(ring).filter((edge) => lengthOf(edge) > 0);
  const longest = sides.sort((a, b) => lengthOf(b) - lengthOf(a)).slice(0, 8);
  const sample = ring.filter((_, i) => i % Math.ceil(ring.length / 500) === 0);
  const degrees = Array.from({ length: 180 }, (_, i) => ({ ...ring[0], dx: cos(i * DEGREE), dy: sin(i * DEGREE) }));

  let best = { line: degrees[0], widthM: Infinity };
  for (const line of [...longest.map(([a, b]) => lineThrough(a, b)), ...degrees]) {
    const { southM, northM } = boundsOf(sample.map((point) => toRows(line, point)));
    if (northM - southM < 0.995 * best.widthM) best = { line, widthM: northM - southM };
  }
  return best.line;
}
