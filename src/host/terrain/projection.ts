/** Between a map's coordinates and the earth. proj4 is large, so load this module only when it is needed. */
import proj4, { type Converter } from 'proj4';
import { DEGREE } from '../../core/math/scalar.ts';
import { metresPerDegree } from '../../core/world/earth.ts';

/** Projections whose standard parallel is where their scale is true, which proj4 overlooks under these names. */
const TRUE_AT_PARALLEL: Partial<Record<string, object>> = {
  merc: { projName: 'merc' },
  Mercator: { projName: 'merc' },
  Mercator_2SP: { projName: 'merc' },
  Stereographic_North_Pole: { projName: 'stere', lat0: Math.PI / 2 },
  Stereographic_South_Pole: { projName: 'stere', lat0: -Math.PI / 2 },
};

/**
 * Its `forward` gives longitude and latitude in degrees. They are on the map's own datum unless the definition says how
 * to shift it, and an old datum lies up to a few hundred metres from WGS 84. Throws if proj4 does not know the projection.
 */
export function toEarth(definition: string): Converter {
  return proj4(projectionOf(definition), 'WGS84');
}

function projectionOf(definition: string): InstanceType<typeof proj4.Proj> {
  proj4.defs('map', definition);
  const parsed = proj4.defs('map');
  const mended = parsed.lat1 === undefined ? undefined : TRUE_AT_PARALLEL[parsed.projName ?? ''];
  // An extension holds a PROJ string, which outranks the rest.
  if (!mended || 'EXTENSION' in parsed) return new proj4.Proj(definition);
  proj4.defs('map', { ...parsed, ...mended, lat_ts: parsed.lat1 });
  return new proj4.Proj('map');
}

/**
 * The metres of ground in one unit of a projected map at (x, y), along its x and along its y.
 * Undefined if proj4 does not know the projection, or the point is outside it.
 */
export function measureUnit(definition: string, x: number, y: number): [number, number] | undefined {
  try {
    const map = toEarth(definition);
    const [longitudeDeg, latitudeDeg] = map.forward([x, y]);
    // Web Mercator is drawn on a sphere, and is measured on it.
    const { sphere, a: radiusM } = projectionOf(definition) as { sphere?: boolean; a: number };
    const [eastM, northM] = sphere
      ? [radiusM * DEGREE * Math.cos(latitudeDeg * DEGREE), radiusM * DEGREE]
      : metresPerDegree(latitudeDeg);
    const distanceM = (to: number[]): number =>
      Math.hypot((to[0] - longitudeDeg) * eastM, (to[1] - latitudeDeg) * northM);
    const [alongXM, alongYM] = [distanceM(map.forward([x + 1, y])), distanceM(map.forward([x, y + 1]))];
    return Number.isFinite(alongXM + alongYM) ? [alongXM, alongYM] : undefined;
  } catch {
    return undefined;
  }
}
