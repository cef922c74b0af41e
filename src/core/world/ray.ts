import { ZERO } from '../math/scalar.ts';
import { Facet, follow, isInside, OFF_MAP, type Terrain } from './terrain.ts';

/** A suspension ray. Keep one, set its origin, direction and length, and pass it to `World.castRay`. */
export class GroundRay {
  originXM = ZERO;
  originYM = ZERO;
  originZM = ZERO;
  /** A unit vector. */
  directionX = ZERO;
  directionY = ZERO;
  directionZ = ZERO;
  lengthM = ZERO;
  /** Where along it to look first. */
  likelyM = ZERO;

  /** Along the ray to the undisturbed ground. Negative if the origin is under it. This and the rest are results. */
  distanceM = ZERO;
  xM = ZERO;
  yM = ZERO;
  normalX = ZERO;
  normalY = ZERO;
  normalZ = ZERO;
  /** The ray missed because there is no ground here: the map has ended, or has a hole. */
  offMap = false;
  /** The triangle that it last met, and will mostly meet again. */
  readonly facet = new Facet();

  constructor() {
    this.directionZ = -1;
  }
}

/** Enough halvings to place a hit within a micrometre, should following the planes fail. */
const MAX_TRIANGLES = 24;

/** Whether the ray meets the ground within its length. If so, it is given the point and the normal. */
export function castRay(terrain: Terrain, ray: GroundRay): boolean {
  if (!meetLikelyTriangle(terrain, ray) && !searchTriangles(terrain, ray)) return false;
  const { xM, yM, slopeX, slopeY, normalZ } = ray.facet;
  ray.offMap = false;
  ray.xM = xM;
  ray.yM = yM;
  ray.normalX = -slopeX * normalZ;
  ray.normalY = -slopeY * normalZ;
  ray.normalZ = normalZ;
  return true;
}

function meetLikelyTriangle(terrain: Terrain, ray: GroundRay): boolean {
  const { facet, likelyM, directionX, directionY, directionZ } = ray;
  facet.xM = ray.originXM + likelyM * directionX;
  facet.yM = ray.originYM + likelyM * directionY;
  follow(terrain, facet);
  const descent = facet.slopeX * directionX + facet.slopeY * directionY - directionZ;
  const distanceM = likelyM + (ray.originZM + likelyM * directionZ - facet.zM) / descent;
  ray.distanceM = distanceM;
  facet.xM = ray.originXM + distanceM * directionX;
  facet.yM = ray.originYM + distanceM * directionY;
  return facet.triangle !== OFF_MAP && descent > 0 && distanceM > 0 && distanceM <= ray.lengthM && isInside(facet);
}

/**
 * Meets the plane of the triangle under the origin, then that of the triangle under the result, until the two agree.
 * Two planes can send the search back and forth across a crease, so it is kept inside a shrinking bracket.
 */
function searchTriangles(terrain: Terrain, ray: GroundRay): boolean {
  const { facet } = ray;
  let aboveM = -ray.lengthM;
  let belowM = Infinity;
  let distanceM = 0;
  let aimedAt = OFF_MAP;
  for (let tried = 0; ; tried++) {
    facet.xM = ray.originXM + distanceM * ray.directionX;
    facet.yM = ray.originYM + distanceM * ray.directionY;
    follow(terrain, facet);
    ray.offMap = facet.triangle === OFF_MAP;
    if (ray.offMap) return false;
    if (facet.triangle === aimedAt || tried === MAX_TRIANGLES) break;

    const heightM = ray.originZM + distanceM * ray.directionZ - facet.zM;
    if (heightM > 0 && distanceM >= ray.lengthM) return false;
    if (heightM > 0) aboveM = distanceM;
    else belowM = distanceM;

    const descent = facet.slopeX * ray.directionX + facet.slopeY * ray.directionY - ray.directionZ;
    // From under the ground, a ray that points out of it belongs to a vehicle on its side.
    if (descent <= 0 && heightM <= 0 && tried === 0) return false;
    const planeM = distanceM + heightM / descent;
    const usable = descent > 0 && planeM >= aboveM && planeM <= belowM && planeM <= ray.lengthM;
    aimedAt = usable ? facet.triangle : OFF_MAP;
    if (usable) distanceM = planeM;
    else distanceM = belowM === Infinity ? ray.lengthM : (aboveM + belowM) / 2;
  }
  ray.distanceM = distanceM;
  return true;
}
