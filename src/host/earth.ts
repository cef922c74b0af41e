/** The WGS 84 ellipsoid. */
import { DEGREE } from '../core/math/scalar.ts';

const EQUATOR_RADIUS_M = 6_378_137;
const ECCENTRICITY_SQUARED = 0.006_694_379_99;

/** The length of a degree of longitude, and of one of latitude. */
export function metresPerDegree(latitudeDeg: number): [east: number, north: number] {
  const shrink = 1 - ECCENTRICITY_SQUARED * Math.sin(latitudeDeg * DEGREE) ** 2;
  const eastRadiusM = (EQUATOR_RADIUS_M * Math.cos(latitudeDeg * DEGREE)) / Math.sqrt(shrink);
  const northRadiusM = (EQUATOR_RADIUS_M * (1 - ECCENTRICITY_SQUARED)) / shrink ** 1.5;
  return [eastRadiusM * DEGREE, northRadiusM * DEGREE];
}
