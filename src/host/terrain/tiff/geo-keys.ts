/** A GeoTIFF's coordinate system, from its EPSG codes and its keys. A citation is prose, and is never searched for units. */
import { toProj4, type GeoKeys } from 'geotiff-geokeys-to-proj4';
import type { Crs } from '../raster.ts';
import { parseCrs } from '../wkt.ts';

const GEOGRAPHIC_MODEL = 2;
const USER_DEFINED = 32767;
/** What ArcGIS and GDAL put before the well-known text of a system that keys cannot describe. */
const ESRI_TEXT = /ESRI PE String = ([^|]*)/;

/**
 * The table keeps no datum for a projected code. Here are runs of such codes, with the code of their datum: the national
 * grids that surveys still come in, and those whose modern ellipsoid hides that they are far from WGS 84.
 */
// prettier-ignore
const DATUM_OF_GRID: readonly (readonly [first: number, last: number, datum: number])[] = [
  [2056, 2056, 4150], [3003, 3004, 4265], [21781, 21781, 4149], [26710, 26719, 4267], [27700, 27700, 4277],
  [28992, 28992, 4289], [31370, 31370, 4313], [31466, 31469, 4314],
  [2039, 2039, 4141], [2100, 2100, 4121], [3164, 3164, 4750], [3405, 3406, 4756], [5896, 5899, 4756],
  [6312, 6312, 6311], [6956, 6959, 4756], [9205, 9218, 4756], [31838, 31839, 4318], [31900, 31901, 4319],
];

type Keys = GeoKeys & { GTModelTypeGeoKey?: number } & Partial<
    Record<`${'GT' | 'PCS' | 'Geog'}CitationGeoKey`, string>
  >;

export function crsOfKeys(keys: Keys): Crs | undefined {
  const text = ESRI_TEXT.exec([keys.PCSCitationGeoKey, keys.GTCitationGeoKey, keys.GeogCitationGeoKey].join('|'));
  const written = text ? parseCrs(text[1]) : undefined;
  const horizontal = written?.unit === undefined ? horizontalOf(keys) : written;
  const heightUnitM = heightUnitOf(keys) ?? written?.heightUnitM;
  return horizontal || heightUnitM ? { angular: false, ...horizontal, heightUnitM } : undefined;
}

function horizontalOf(keys: Keys): Crs | undefined {
  const { GTModelTypeGeoKey: model, ProjectedCSTypeGeoKey: code, ProjLinearUnitsGeoKey: unitCode } = keys;
  const projected = code !== undefined || unitCode !== undefined;
  if (model === GEOGRAPHIC_MODEL || (!model && !projected && keys.GeographicTypeGeoKey)) {
    const { proj4, conversionParameters } = toProj4({ ...keys, ProjectedCSTypeGeoKey: undefined });
    return { angular: true, unit: conversionParameters.x, definition: onDatum(proj4, keys) };
  }
  if (!projected) return undefined;

  // Given both codes, the library would take that of the datum.
  const coded = code !== undefined && code !== USER_DEFINED;
  if (coded) keys = { ...keys, GeographicTypeGeoKey: undefined };
  const { proj4, isGCS } = toProj4(keys);
  const keyedM = unitCode === USER_DEFINED ? keys.ProjLinearUnitSizeGeoKey : lengthUnitM(unitCode);
  // It calls whatever it does not know longitude and latitude.
  if (isGCS) return { angular: false, unit: keyedM };
  const unit = keyedM ?? Number(/\+to_meter=(\S+)/.exec(proj4)?.[1] ?? 1);
  const definition = `${onDatum(proj4, keys).replace(/ \+(to_meter|axis)=\S+/g, '')} +to_meter=${unit}`;
  return { angular: false, unit, definition };
}

/** Names the datum, for proj4 to look up its shift. One that the definition spells out comes first. */
function onDatum(
  definition: string,
  { ProjectedCSTypeGeoKey: code = 0, GeographicTypeGeoKey: datumCode }: Keys,
): string {
  const datum = DATUM_OF_GRID.find(([first, last]) => code >= first && code <= last)?.[2] ?? datumCode;
  return datum ? `${definition} +datum=EPSG_${datum}` : definition;
}

/** A key for the unit outranks the code: many files pair the code for metres with a key for feet. */
function heightUnitOf({ VerticalCSTypeGeoKey: code, VerticalUnitsGeoKey: unitCode }: Keys): number | undefined {
  const { conversionParameters, errors } = toProj4({ VerticalCSTypeGeoKey: code });
  const codedM = code && code !== USER_DEFINED && !errors.verticalCsNotSupported ? conversionParameters.z : undefined;
  const keyedM = lengthUnitM(unitCode);
  return keyedM === undefined ? codedM : keyedM * Math.sign(codedM ?? 1);
}

function lengthUnitM(code: number | undefined): number | undefined {
  const { conversionParameters, errors } = toProj4({ VerticalUnitsGeoKey: code });
  return code === undefined || 'verticalCsUnitsNotSupported' in errors ? undefined : conversionParameters.z;
}
