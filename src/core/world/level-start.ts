/** Where to start on the user's own ground, whose middle may be a steep bank or a hole. */
import { cos, sin, tan } from '../math/elementary.ts';
import { DEGREE, hypot } from '../math/scalar.ts';
import { Facet, GridTerrain, OFF_MAP, type ElevationGrid, type Terrain } from './terrain.ts';

export interface Point {
  readonly xM: number;
  readonly yM: number;
}

/** The middle is kept up to the first of these slopes, and any other place must be under the second. */
const STEEP = tan(22 * DEGREE);
const LEVEL = tan(12 * DEGREE);
const WHEELBASE_M = 3;
const HALF_TRACK_M = 0.7;
/** Ground to spare all round the wheels. At the very edge, the least roll or sway would end the run. */
const MARGIN_M = 1.5;
/** How much level ground to have ahead, best first. The default scenario drives a little under 60 m. */
const RUNS_M = [60, 30, 15, WHEELBASE_M];
/** Places tried each way from the middle, which keeps the search quick on any grid. */
const REACH = 100;

const facet = new Facet();

/** The nearest level place with room ahead. Null if the middle will do, or if nothing near it is better. */
export function findLevelStart(grid: ElevationGrid, yawRad: number): Point | null {
  const terrain = new GridTerrain(grid);
  const heading = { xM: cos(yawRad), yM: sin(yawRad) };
  if (isGentle(terrain, { xM: 0, yM: 0 }, heading, WHEELBASE_M, STEEP)) return null;

  // The wide search may step over a narrow shelf, which the fine one then finds.
  for (const spacingM of [Math.ceil(Math.max(grid.cellXM, grid.cellYM, 2)), 1]) {
    const places = placesByDistance(spacingM);
    for (const runM of RUNS_M) {
      const place = places.find((each) => isGentle(terrain, each, heading, runM, LEVEL));
      if (place) return place;
    }
  }
  return null;
}

function placesByDistance(spacingM: number): Point[] {
  const side = 2 * REACH + 1;
  const places = Array.from({ length: side * side }, (_, at) => ({
    xM: ((at % side) - REACH) * spacingM,
    yM: (Math.floor(at / side) - REACH) * spacingM,
  }));
  return places.sort((a, b) => hypot(a.xM, a.yM) - hypot(b.xM, b.yM));
}

/** Whether both wheel tracks are no steeper than `slope` for `runM`, with ground to spare around them. */
function isGentle(terrain: Terrain, from: Point, heading: Point, runM: number, slope: number): boolean {
  const hasGround = (aheadM: number, leftM: number, steepest: number): boolean => {
    facet.xM = from.xM + aheadM * heading.xM - leftM * heading.yM;
    facet.yM = from.yM + aheadM * heading.yM + leftM * heading.xM;
    terrain.locate(facet);
    return facet.triangle !== OFF_MAP && hypot(facet.slopeX, facet.slopeY) <= steepest;
  };
  const isClear = (marginM: number, steepest: number): boolean => {
    for (let aheadM = -marginM; aheadM <= runM + marginM; aheadM++) {
      const leftM = HALF_TRACK_M + marginM;
      if (!hasGround(aheadM, leftM, steepest) || !hasGround(aheadM, -leftM, steepest)) return false;
    }
    return hasGround(-marginM, HALF_TRACK_M, steepest) && hasGround(-marginM, -HALF_TRACK_M, steepest);
  };
  return isClear(0, slope) && isClear(MARGIN_M, Infinity);
}
