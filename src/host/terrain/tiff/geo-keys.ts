/** A GeoTIFF's coordinate system, from its EPSG codes and its keys. A citation is prose, and is never searched for units. */
import { toProj4, type GeoKeys } from 'geotiff-geokeys-to-proj4';
import type { Crs } from '../raster.ts';
import { parseCrs } from '../wkt.ts';

const GEOGRAPHIC_MODEL = 2;
const USER_DEFINED = 32767;
/** What ArcGIS and GDAL put before the well-known text of a system that keys cannot describe. */
const ESRI_TEXT = /ESRI PE String = ([^|]*)/;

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
    return { angular: true, unit: conversionParameters.x, definition: proj4 };
  }
  if (!projected) return undefined;

  // Given both codes, the library would take that of the datum.
  const coded = code !== undefined && code !== USER_DEFINED;
  const { proj4, isGCS } = toProj4(coded ? { ...keys, GeographicTypeGeoKey: undefined } : keys);
  const keyedM = unitCode === USER_DEFINED ? keys.ProjLinearUnitSizeGeoKey : lengthUnitM(unitCode);
  // It calls whatever it does not know longitude and latitude.
  if (isGCS) return { angular: false, unit: keyedM };
  const unit = keyedM ?? Number(/\+to_meter=(\S+)/.exec(proj4)?.[1] ?? 1);
  return { angular: false, unit, definition: `${proj4.replace(/ \+(to_meter|axis)=\S+/g, '')} +to_meter=${unit}` };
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
