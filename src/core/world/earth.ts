/** The WGS 84 ellipsoid. */
import { cos, sin } from '../math/elementary.ts';
import { DEGREE } from '../math/scalar.ts';

const EQUATOR_RADIUS_M = 6_378_137;
const ECCENTRICITY_SQUARED = 0.006_694_379_99;

/** The length of a degree of longitude, and of one of latitude. */
export function metresPerDegree(latitudeDeg: number): [east: number, north: number] {
  const sine = sin(latitudeDeg * DEGREE);
  const shrink = 1 - ECCENTRICITY_SQUARED * sine * sine;
  const eastRadiusM = (EQUATOR_RADIUS_M * cos(latitudeDeg * DEGREE)) / Math.sqrt(shrink);
  const northRadiusM = (EQUATOR_RADIUS_M * (1 - ECCENTRICITY_SQUARED)) / (shrink * Math.sqrt(shrink));
  return [eastRadiusM * DEGREE, northRadiusM * DEGREE];
}
