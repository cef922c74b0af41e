/** Between a map's coordinates and the earth. proj4 is large, so load this module only when it is needed. */
import proj4, { type Converter } from 'proj4';
import { DEGREE } from '../../core/math/scalar.ts';
import { metresPerDegree } from '../../core/world/earth.ts';

/** What proj4 works out from a definition, and its types leave out. */
type Ellipsoid = InstanceType<typeof proj4.Proj> & {
  readonly a: number;
  readonly sphere?: boolean;
  readonly datum: { readonly datum_params?: number[] };
};

/** Projections whose standard parallel is where their scale is true, which proj4 overlooks under these names. */
const TRUE_AT_PARALLEL: Partial<Record<string, object>> = {
  merc: { projName: 'merc' },
  Mercator: { projName: 'merc' },
  Mercator_2SP: { projName: 'merc' },
  Stereographic_North_Pole: { projName: 'stere', lat0: Math.PI / 2 },
  Stereographic_South_Pole: { projName: 'stere', lat0: -Math.PI / 2 },
};

/** Datums whose shift proj4 has, and does not find under the names that well-known text gives them. */
const DATUM_OF_NAME: readonly (readonly [RegExp, string])[] = [
  [/^north.american.(datum.)?1927$/, 'EPSG_4267'],
  [/^(ggrs|greek.geodetic.reference.system).1987$/, 'EPSG_4121'],
  [/^isr93$/, 'EPSG_4141'],
  [/^vietnam.2000$/, 'EPSG_4756'],
];

/**
 * Its `forward` gives longitude and latitude in degrees: on WGS 84 if the definition or proj4 has a shift for the
 * map's datum, and otherwise on that datum. Throws if proj4 does not know the projection.
 */
export function toEarth(definition: string): Converter {
  return proj4(projectionOf(definition), 'WGS84');
}

/** A datum that lies within this of WGS 84, as NAD83, ETRS89 and SIRGAS do, is taken for it. */
const SAME_DATUM_M = 5;
const WGS84_RADIUS_M = 6378137;
const TO_WGS84 = 'To place it better, convert it to WGS 84 with gdalwarp or ogr2ogr.';

/** Says how far out a map on an older datum may lie. Undefined for WGS 84 and its kin. Throws as `toEarth` does. */
export function doubtDatum(definition: string): string | undefined {
  const { a: radiusM, sphere, datum } = projectionOf(definition) as Ellipsoid;
  const [x = 0, y = 0, z = 0] = datum.datum_params ?? [];
  if (Math.hypot(x, y, z) > SAME_DATUM_M) {
    return `Its datum is not WGS 84. Furrow applies one shift for the whole datum, which may leave it 1 to 20 m out. ${TO_WGS84}`;
  }
  // A sphere is only ever a way to draw WGS 84.
  if (sphere || Math.abs(radiusM - WGS84_RADIUS_M) < 1) return undefined;
  return `Its datum is not WGS 84, and Furrow has no shift for it, so it may lie hundreds of metres out. ${TO_WGS84}`;
}

function projectionOf(definition: string): InstanceType<typeof proj4.Proj> {
  proj4.defs('map', definition);
  const parsed = proj4.defs('map');
  const parallel = parsed.lat1 === undefined ? undefined : TRUE_AT_PARALLEL[parsed.projName ?? ''];
  const datumCode = DATUM_OF_NAME.find(([name]) => name.test(parsed.datumCode ?? ''))?.[1];
  // An extension holds a PROJ string, which outranks the rest.
  if (!(parallel || datumCode) || 'EXTENSION' in parsed) return new proj4.Proj(definition);
  proj4.defs('map', {
    ...parsed,
    ...(parallel && { ...parallel, lat_ts: parsed.lat1 }),
    ...(datumCode && { datumCode }),
  });
  return new proj4.Proj('map');
}

/**
 * The metres of ground in one unit of a projected map at (x, y), along its x and along its y, and how far from square
 * those two are on the ground.
 * Undefined if proj4 does not know the projection, or the point is outside it.
 */
export function measureUnit(
  definition: string,
  x: number,
  y: number,
): { unitM: number[]; skewDeg: number } | undefined {
  try {
    const map = toEarth(definition);
    const [longitudeDeg, latitudeDeg] = map.forward([x, y]);
    // Web Mercator is drawn on a sphere, and is measured on it.
    const { sphere, a: radiusM } = projectionOf(definition) as Ellipsoid;
    const [eastM, northM] = sphere
      ? [radiusM * DEGREE * Math.cos(latitudeDeg * DEGREE), radiusM * DEGREE]
      : metresPerDegree(latitudeDeg);
    const [across, up] = [map.forward([x + 1, y]), map.forward([x, y + 1])].map((to) => [
      (to[0] - longitudeDeg) * eastM,
      (to[1] - latitudeDeg) * northM,
    ]);
    const unitM = [Math.hypot(...across), Math.hypot(...up)];
    const skewDeg = Math.asin(Math.abs(across[0] * up[0] + across[1] * up[1]) / (unitM[0] * unitM[1])) / DEGREE;
    return Number.isFinite(unitM[0] + unitM[1]) ? { unitM, skewDeg } : undefined;
  } catch {
    return undefined;
  }
}
