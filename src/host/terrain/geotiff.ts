import { fromFile, type GeoTIFFImage } from 'geotiff';
import { InputError, messageOf } from '../../core/errors.ts';
import { statInput } from '../text.ts';
import { readSidecarUnits } from './projection.ts';
import { checkSize, FOOT_M, refuse, SURVEY_FOOT_M, type Raster, type Units } from './raster.ts';

// Codes from the GeoTIFF and EPSG registers.
const GEOGRAPHIC_MODEL = 2;
const WEB_MERCATOR = 3857;
const PALETTE_COLOUR = 3;
const LENGTH_UNITS_M: Partial<Record<number, number>> = { 9001: 1, 9002: FOOT_M, 9003: SURVEY_FOOT_M };
/** NAVD 88, in metres, feet and US survey feet. */
const HEIGHT_SYSTEMS_M: Partial<Record<number, number>> = { 5703: 1, 8228: FOOT_M, 6360: SURVEY_FOOT_M };

export async function readGeoTiff(file: string): Promise<Raster> {
  try {
    const tiff = await fromFile(file);
    try {
      return await readImage(file, await tiff.getImage());
    } finally {
      await tiff.close();
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    refuse(file, `The GeoTIFF is damaged or cut short (${messageOf(error)}). Copy or export it again.`);
  }
}

async function readImage(file: string, image: GeoTIFFImage): Promise<Raster> {
  const [columns, rows] = [image.getWidth(), image.getHeight()];
  const tags = image.fileDirectory;
  // A second band is allowed for, as the mask that some tools add.
  if (image.getSamplesPerPixel() > 2 || tags.getValue('PhotometricInterpretation') === PALETTE_COLOUR) {
    refuse(file, 'This is a colour picture, not an elevation model. Use a GeoTIFF with one band of heights.');
  }
  await checkComplete(file, image);
  checkSize(file, columns, rows);

  const { cellX, cellY } = cellSize(file, image);
  const metadata = await image.getGDALMetadata(0);
  const [band] = await image.readRasters({ samples: [0] });
  const values = band instanceof Float32Array ? band : Float32Array.from(band);
  const scale = Number(metadata?.SCALE ?? 1);
  const offset = Number(metadata?.OFFSET ?? 0);
  const noData = image.getGDALNoData();
  if (scale !== 1 || offset !== 0)
    values.forEach((value, i) => (values[i] = value === noData ? NaN : value * scale + offset));

  const [, southY, , northY] = image.getBoundingBox();
  const units = readUnits(file, image, metadata?.UNITTYPE);
  return { columns, rows, cellX, cellY, middleY: (southY + northY) / 2, values, noData, units };
}

/** The library reads zeros past the end of a file, which would pass for flat ground. */
async function checkComplete(file: string, { fileDirectory, isTiled }: GeoTIFFImage): Promise<void> {
  const offsets = await fileDirectory.loadValue(isTiled ? 'TileOffsets' : 'StripOffsets');
  const lengths = await fileDirectory.loadValue(isTiled ? 'TileByteCounts' : 'StripByteCounts');
  const { size } = statInput(file);
  const ends = Array.from(offsets ?? [], (offset, i) => Number(offset) + Number(lengths?.[i]));
  if (ends.length === 0 || ends.some((end) => end > size) || ends.every((end) => end === 0)) {
    refuse(file, `The GeoTIFF is cut short at ${size} bytes. Copy or export it again.`);
  }
}

function cellSize(file: string, { fileDirectory }: GeoTIFFImage): { cellX: number; cellY: number } {
  const scale = fileDirectory.getValue('ModelPixelScale');
  if (scale) return { cellX: scale[0], cellY: scale[1] };
  const matrix = fileDirectory.getValue('ModelTransformation');
  if (!matrix) refuse(file, 'This TIFF does not say how large its cells are. Export it as a GeoTIFF.');
  if (matrix[1] !== 0 || matrix[4] !== 0)
    refuse(file, 'The grid is rotated. Turn it north-up, for example with gdalwarp.');
  return { cellX: matrix[0], cellY: -matrix[5] };
}

function readUnits(file: string, image: GeoTIFFImage, bandUnit: unknown): Units {
  const keys = image.getGeoKeys();
  if (!keys) return readSidecarUnits(file) ?? { across: 1, up: 1 };

  const named = typeof bandUnit === 'string' ? namedUnitM(bandUnit) : undefined;
  const up =
    LENGTH_UNITS_M[Number(keys.VerticalUnitsGeoKey)] ?? HEIGHT_SYSTEMS_M[Number(keys.VerticalCSTypeGeoKey)] ?? named;
  if (keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL) return { across: 'degrees', up: up ?? 1 };
  if (keys.ProjectedCSTypeGeoKey === WEB_MERCATOR) return { across: 'web-mercator', up: up ?? 1 };
  // GeoTIFF 1.1 leaves the unit to the system's code, whose name then ends in (ftUS) or (ft).
  const citation = `${String(keys.GTCitationGeoKey)} ${String(keys.PCSCitationGeoKey)}`;
  const across =
    LENGTH_UNITS_M[Number(keys.ProjLinearUnitsGeoKey)] ??
    (keys.ProjLinearUnitSizeGeoKey as number | undefined) ??
    namedUnitM(citation) ??
    1;
  return { across, up: up ?? across };
}

function namedUnitM(text: string): number | undefined {
  if (/ftUS|us.survey.f|foot.us/i.test(text)) return SURVEY_FOOT_M;
  if (/\b(ft|foot|feet)\b/i.test(text)) return FOOT_M;
  return /^(m|met(er|re)s?)$/i.test(text) ? 1 : undefined;
}
