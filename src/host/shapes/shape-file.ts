/** Reads boundaries, AB lines and routes, whatever the file is called, into longitude and latitude. */
import { unzipSync, type UnzipFileInfo } from 'fflate';
import { InputError, messageOf, type Problem } from '../../core/errors.ts';
import { COORDINATE_ORDER } from '../../core/scenario/site-checks.ts';
import type { Coordinates, Shape } from '../../core/scenario/survey.ts';
import { plural } from '../../core/wording.ts';
import { decodeText, readBytes } from '../text.ts';
import { Collector, MAX_FILE_BYTES } from './collector.ts';
import { readCsv } from './csv.ts';
import { readGeoJson } from './geojson.ts';
import { readXml } from './xml.ts';

export interface ShapeFile {
  readonly shapes: readonly Shape[];
  readonly warnings: readonly Problem[];
  /** The file needed `world.crs` to be placed. */
  readonly tookCrs: boolean;
}

/** How a file's numbers become longitude and latitude, and why those may be out. */
interface Placing {
  readonly place: (at: Coordinates) => Coordinates;
  readonly doubt?: string | undefined;
}

const AS_GIVEN: Placing = { place: (at) => at };

/** The world's own metres stay below this, and a map's eastings and northings seldom do. */
const LOCAL_M = 100_000;
/** Bare x and y that span less than this, away from 0, are degrees: no route is that short in metres. */
const DEGREE_SPAN = 0.5;

/** `crs` is `world.crs`. Any other file is an InputError. */
export async function readShapeFile(file: string, crs?: string): Promise<ShapeFile> {
  const found = collect(readBytes(file, MAX_FILE_BYTES), new Collector(file));
  if (found.shapes.length === 0 && found.markers.length > 1) found.add('', false, [found.markers]);
  if (found.shapes.length === 0) {
    found.refuse(
      `It holds ${found.markers.length ? 'one point, and ' : ''}no line or polygon. Draw or record one, and export it again.`,
    );
  }

  const system = systemOf(found, crs);
  const { place, doubt } = typeof system === 'number' ? await placingOf(found, system) : AS_GIVEN;
  const inDegrees = system !== 'metres';
  const shapes = found.shapes.map((shape) => ({
    ...shape,
    inDegrees,
    parts: shape.parts.map((part) => part.map(place)),
  }));
  if (inDegrees) for (const { parts } of shapes) for (const at of parts.flat()) checkDegrees(found, at);
  const skipped = found.skipped > 0 && `Furrow left out ${plural(found.skipped, 'row')} with no position.`;
  const warnings = [skipped, doubt, ...found.doubts].flatMap((message) => (message ? [{ file, message }] : []));
  return { shapes, warnings, tookCrs: typeof system === 'number' && system !== found.system };
}

export function collect(bytes: Uint8Array, into: Collector): Collector {
  try {
    const zipped = bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3;
    for (const each of zipped ? unzipKml(bytes, into) : [bytes]) readText(decodeText(each), into);
    return into;
  } catch (error) {
    if (error instanceof InputError) throw error;
    return into.refuse(`The file is damaged or cut short (${messageOf(error).slice(0, 100)}). Export it again.`);
  }
}

const CONVERT = 'Convert a shapefile with: ogr2ogr -t_srs EPSG:4326 field.geojson field.shp';

function readText(text: string, into: Collector): void {
  const first = /\S/.exec(text)?.[0];
  if (first === undefined) into.refuse('The file is empty. Export the boundary or the route again.');
  if (text.includes('\0')) into.refuse(`This is not GeoJSON, KML, KMZ, GPX or CSV. ${CONVERT}`);
  (first === '<' ? readXml : '{[/'.includes(first) ? readGeoJson : readCsv)(text, into);
}

/** GDAL and QGIS give each layer a KML of its own. The library unpacks no more than the size that an entry declares. */
function unzipKml(bytes: Uint8Array, into: Collector): Uint8Array[] {
  let total = 0;
  const filter = ({ name, size, originalSize }: UnzipFileInfo): boolean => {
    if (!/\.kml$/i.test(name) || name.startsWith('__MACOSX/')) return false;
    total += Math.max(size, originalSize);
    if (total > MAX_FILE_BYTES)
      into.refuse(`It unpacks to over ${MAX_FILE_BYTES / 2 ** 20} MB, which is the limit. Export less.`);
    return true;
  };
  const layers = Object.values(unzipSync(bytes, { filter }));
  return layers.length > 0 ? layers : into.refuse(`This archive holds no KML. ${CONVERT}`);
}

function systemOf(found: Collector, crs: string | undefined): number | 'degrees' | 'metres' {
  const { system } = found;
  if (typeof system === 'number' || system === 'degrees') return system;
  const points = found.shapes.flatMap(({ parts }) => parts.flat());
  const [[x0, y0]] = points;
  const under = (limit: number): boolean => points.every(([x, y]) => Math.abs(x) <= limit && Math.abs(y) <= limit);
  const tiny = points.every(([x, y]) => Math.abs(x - x0) < DEGREE_SPAN && Math.abs(y - y0) < DEGREE_SPAN);
  if (under(360) && (system === 'unsaid' || (system === 'xy' && tiny && Math.hypot(x0, y0) > 1))) return 'degrees';
  if (under(LOCAL_M) && (system === 'metres' || (system === 'xy' && crs === undefined))) return 'metres';
  if (crs !== undefined) return Number(crs.slice('EPSG:'.length));
  return found.refuse(
    `${x0}, ${y0} is an easting and a northing, and the file does not say of which map. Set world.crs, as in "EPSG:32615", or export latitude and longitude.`,
  );
}

async function placingOf(found: Collector, code: number): Promise<Placing> {
  if (code === 4326) return AS_GIVEN;
  const [{ crsOfKeys }, { toEarth, doubtDatum }] = await Promise.all([
    import('../terrain/tiff/geo-keys.ts'),
    import('../terrain/projection.ts'),
  ]);
  // The table calls whatever it does not know longitude and latitude, so only the codes of datums are taken for that.
  const isDatum = (code >= 4000 && code < 5000) || code === 6318 || code === 7844;
  let crs = crsOfKeys({ ProjectedCSTypeGeoKey: code });
  if (crs?.definition === undefined && isDatum) crs = crsOfKeys({ GeographicTypeGeoKey: code });
  // The two kinds of foot differ by two millionths.
  if (crs?.unit && found.unitM && Math.abs(found.unitM / crs.unit - 1) > 1e-4) {
    const units = `Its headings give a unit of ${found.unitM} m, but that of EPSG:${code} is ${Number(crs.unit.toPrecision(4))} m.`;
    found.refuse(`${units} Set world.crs to the map that it was measured on.`);
  }
  try {
    const { definition, angular, unit = 1 } = crs!;
    const [map, doubt, scale] = [toEarth(definition!), doubtDatum(definition!), angular ? unit : 1];
    if (angular && !doubt) return AS_GIVEN;
    return { place: ([x, y]) => map.forward([x * scale, y * scale]) as [number, number], doubt };
  } catch {
    return found.refuse(`Furrow does not know EPSG:${code}. Check the code, or export latitude and longitude.`);
  }
}

function checkDegrees(found: Collector, [longitude, latitude]: Coordinates): void {
  if (Math.abs(latitude) <= 89 && Math.abs(longitude) <= 360) return;
  if (Math.abs(longitude) <= 89 && Math.abs(latitude) <= 180) {
    found.refuse(`Latitude and longitude are swapped: there is no latitude ${latitude}. ${COORDINATE_ORDER}`);
  }
  found.refuse(
    `Latitude ${latitude}, longitude ${longitude} is nowhere on the earth. Export decimal degrees, or check the map's code.`,
  );
}
