import { ZERO } from '../math/scalar.ts';
import { Facet, OFF_MAP, type Terrain } from './terrain.ts';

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

  /** Along the ray to the undisturbed ground. Negative if the origin is under it. This and the rest are results. */
  distanceM = ZERO;
  xM = ZERO;
  yM = ZERO;
  zM = ZERO;
  normalX = ZERO;
  normalY = ZERO;
  normalZ = ZERO;
  /** The ray missed because there is no ground here: the map has ended, or has a hole. */
  offMap = false;

  constructor() {
    this.directionZ = -1;
  }
}

/** Enough halvings to place a hit within a micrometre, should following the planes fail. */
const MAX_TRIANGLES = 24;

const facet = new Facet();

/**
 * Meets the plane of the triangle under the origin, then that of the triangle under the result, until the two agree.
 * Two planes can send the search back and forth across a crease, so it is kept inside a shrinking bracket.
 */
export function castRay(terrain: Terrain, ray: GroundRay): boolean {
  let aboveM = -ray.lengthM;
  let belowM = Infinity;
  let distanceM = 0;
  let aimedAt = OFF_MAP;
  for (let tried = 0; ; tried++) {
    facet.xM = ray.originXM + distanceM * ray.directionX;
    facet.yM = ray.originYM + distanceM * ray.directionY;
    terrain.locate(facet);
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

  const normalZ = 1 / Math.sqrt(1 + facet.slopeX * facet.slopeX + facet.slopeY * facet.slopeY);
  ray.distanceM = distanceM;
  ray.xM = facet.xM;
  ray.yM = facet.yM;
  ray.zM = facet.zM;
  ray.normalX = -facet.slopeX * normalZ;
  ray.normalY = -facet.slopeY * normalZ;
  ray.normalZ = normalZ;
  return true;
}
