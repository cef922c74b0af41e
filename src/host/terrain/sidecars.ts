/** The small files that GIS tools save beside a grid. */
import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { readTextFile } from '../text.ts';
import { placementOf, refuse, type Labels, type Placement, type Raster } from './raster.ts';
import { parseCrs } from './wkt.ts';

const MAX_SIDECAR_BYTES = 2 ** 20;

/** As GDAL ranks them: an `.aux.xml` corrects the file, and a `.prj` or a world file only fills what it leaves out. */
export function withSidecars(file: string, raster: Raster): Raster {
  const stem = file.slice(0, file.length - extname(file).length);
  const corrections = readSidecar(file, ['.aux.xml'], parseAuxiliary) ?? {};
  const own = raster.crs?.unit === undefined ? readSidecar(stem, ['.prj'], parseCrs) : undefined;
  const crs = corrections.crs ?? own ?? raster.crs;

  // The file's own mark for a hole holds as well.
  if (corrections.noData !== undefined && raster.noData !== undefined) {
    const hole = Math.fround(raster.noData);
    raster.values.forEach((value, i, values) => value === hole && (values[i] = NaN));
  }
  return {
    ...raster,
    placement: corrections.placement ?? raster.placement ?? readSidecar(stem, ['.tfw', '.tifw', '.wld'], parseWorld),
    crs: crs && { ...crs, heightUnitM: crs.heightUnitM ?? raster.crs?.heightUnitM },
    noData: corrections.noData ?? raster.noData,
    scale: corrections.scale ?? raster.scale,
    offset: corrections.offset ?? raster.offset,
    unitName: corrections.unitName ?? raster.unitName,
  };
}

/** The first that exists, with its ending in either case. */
export function findSidecar(stem: string, endings: readonly string[]): string | undefined {
  return endings.flatMap((ending) => [stem + ending, stem + ending.toUpperCase()]).find(existsSync);
}

function readSidecar<T>(stem: string, endings: string[], parse: (text: string, file: string) => T): T | undefined {
  const file = findSidecar(stem, endings);
  return file === undefined ? undefined : parse(readTextFile(file, { maxBytes: MAX_SIDECAR_BYTES }), file);
}

/** GDAL's notes on a file. The few that matter are plain elements, of the whole or of its first band. */
function parseAuxiliary(xml: string, file: string): Labels {
  const [whole, ...bands] = xml.split('<PAMRasterBand');
  const band = bands.find((text) => /^\s+band\s*=\s*["']1["']/.test(text)) ?? '';
  const textOf = (within: string, tag: string): string | undefined =>
    new RegExp(`<${tag}(?:\\s[^<>]*)?>([^<]+)<`).exec(within)?.[1].replaceAll('&quot;', '"').trim();
  const numberOf = (tag: string): number | undefined => {
    const text = textOf(band, tag);
    if (text === undefined || /^[+-]?(nan|inf)/i.test(text)) return undefined;
    return Number.isNaN(Number(text)) ? refuse(file, `${tag} needs a number, and has "${text.slice(0, 40)}".`) : +text;
  };
  const [system, transform] = [textOf(whole, 'SRS'), textOf(whole, 'GeoTransform')];
  return {
    crs: system === undefined ? undefined : parseCrs(system),
    placement: transform === undefined ? undefined : placementOf(file, transform.split(',').map(Number)),
    noData: numberOf('NoDataValue'),
    scale: numberOf('Scale'),
    offset: numberOf('Offset'),
    unitName: textOf(band, 'UnitType'),
  };
}

/** Six numbers, of which the last two place the middle of the first cell. */
function parseWorld(text: string, file: string): Placement {
  const numbers = text.trim().replaceAll(',', '.').split(/\s+/).map(Number);
  if (numbers.length !== 6 || !numbers.every(Number.isFinite))
    refuse(file, 'A world file has six numbers, one a line.');
  const [cellX, shearY, shearX, stepY, x, y] = numbers;
  return placementOf(file, [x - cellX / 2, cellX, shearX, y - stepY / 2, shearY, stepY]);
}
