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

export interface Position {
  readonly latitudeDeg: number;
  readonly longitudeDeg: number;
}

/** Where the world's (0, 0) lies on the earth. */
export interface Origin extends Position {
  /**
   * The true metres east and north in one metre of x, then in one of y. Only a projected elevation file has them, since
   * its columns run along its map's north, which is up to a few degrees from true north.
   */
  readonly axes?: readonly [eastOfX: number, northOfX: number, eastOfY: number, northOfY: number] | undefined;
}

const TRUE_AXES = [1, 0, 0, 1] as const;

/** Degrees are linear in metres, at the origin's scale. `toMetres` undoes this, so files and GPS fixes always agree. */
export function toDegrees(origin: Origin, xM: number, yM: number): Position {
  const [eastOfX, northOfX, eastOfY, northOfY] = origin.axes ?? TRUE_AXES;
  const [eastM, northM] = metresPerDegree(origin.latitudeDeg);
  return {
    latitudeDeg: origin.latitudeDeg + (northOfX * xM + northOfY * yM) / northM,
    longitudeDeg: wrapped(origin.longitudeDeg + (eastOfX * xM + eastOfY * yM) / eastM),
  };
}

export function toMetres(origin: Origin, { latitudeDeg, longitudeDeg }: Position): { xM: number; yM: number } {
  const [eastOfX, northOfX, eastOfY, northOfY] = origin.axes ?? TRUE_AXES;
  const [eastPerDegreeM, northPerDegreeM] = metresPerDegree(origin.latitudeDeg);
  const eastM = wrapped(longitudeDeg - origin.longitudeDeg) * eastPerDegreeM;
  const northM = (latitudeDeg - origin.latitudeDeg) * northPerDegreeM;
  const area = eastOfX * northOfY - eastOfY * northOfX;
  return { xM: (northOfY * eastM - eastOfY * northM) / area, yM: (eastOfX * northM - northOfX * eastM) / area };
}

/** Such as "41.90000° N, 93.60000° W". */
export function describePosition({ latitudeDeg, longitudeDeg }: Position, digits = 5): string {
  const part = (degrees: number, sides: string): string =>
    `${Math.abs(degrees).toFixed(digits)}° ${sides[Number(degrees < 0)]}`;
  return `${part(latitudeDeg, 'NS')}, ${part(longitudeDeg, 'EW')}`;
}

function wrapped(longitudeDeg: number): number {
  return longitudeDeg > 180 ? longitudeDeg - 360 : longitudeDeg < -180 ? longitudeDeg + 360 : longitudeDeg;
}
