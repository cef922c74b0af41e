import type { GeoTIFFImage } from 'geotiff';
import { checkSize, placementOf, refuse, type Labels, type Placement, type Raster } from '../raster.ts';
import { findSidecar } from '../sidecars.ts';
import type { Warn } from '../units.ts';
import { crsOfKeys } from './geo-keys.ts';
import { withTiff, type Take } from './tiff-file.ts';

// Codes from the TIFF and GeoTIFF registers.
const PALETTE_COLOUR = 3;
const FULL_SIZE_MASK = 4;
const ALPHAS = [1, 2];
const PIXEL_IS_POINT = 2;

export function readGeoTiff(file: string, warn: Warn): Promise<Raster> {
  return withTiff(file, async (tiff) => {
    const [image, ...others] = await tiff.images();
    const [columns, rows] = [image.getWidth(), image.getHeight()];
    const tags = image.fileDirectory;
    if (image.getSamplesPerPixel() > 2 || tags.getValue('PhotometricInterpretation') === PALETTE_COLOUR) {
      refuse(file, 'This is a colour picture, not an elevation model. Use a GeoTIFF with one band of heights.');
    }
    checkSize(file, columns, rows);
    const readBand = tiff.bandReader(image);
    const labels = await labelsOf(file, image);

    const values = new Float32Array(columns * rows);
    await readBand(0, (at, cells) => values.set(cells, at));

    const cutHoles: Take = (at, cells) => {
      for (let i = 0; i < cells.length; i++) if (!(cells[i] > 0)) values[at + i] = NaN;
    };
    const fits = (mask: GeoTIFFImage): boolean => mask.getWidth() === columns && mask.getHeight() === rows;
    if (ALPHAS.includes(tags.getValue('ExtraSamples')?.[0] ?? 0)) await readBand(1, cutHoles);
    else if (image.getSamplesPerPixel() > 1)
      warn(
        'It has two bands, and the first is read as heights. To take the second: gdal_translate -b 2 in.tif out.tif',
      );
    const mask = others.find((each) => each.fileDirectory.getValue('NewSubfileType') === FULL_SIZE_MASK && fits(each));
    if (mask) await tiff.bandReader(mask)(0, cutHoles);
    const maskFile = findSidecar(file, ['.msk']);
    if (maskFile !== undefined) {
      await withTiff(maskFile, async (beside) => {
        const [outer] = await beside.images();
        if (!fits(outer))
          refuse(maskFile, 'This mask is not of the size of its grid. Export both again, or delete it.');
        await beside.bandReader(outer)(0, cutHoles);
      });
    }
    return { columns, rows, values, ...labels };
  });
}

async function labelsOf(file: string, image: GeoTIFFImage): Promise<Labels> {
  const band = bandItems((await image.fileDirectory.loadValue('GDAL_METADATA')) ?? '');
  // The library would walk as many keys as the list claims to have.
  const list = image.fileDirectory.getValue('GeoKeyDirectory');
  if (list && !(4 * list[3] < list.length)) throw new Error('its list of keys is too short');
  const keys = image.getGeoKeys() ?? {};
  return {
    placement: placementOfTags(file, image, keys.GTRasterTypeGeoKey === PIXEL_IS_POINT),
    crs: crsOfKeys(keys),
    noData: image.getGDALNoData() ?? undefined,
    scale: Number(band.SCALE ?? 1),
    offset: Number(band.OFFSET ?? 0),
    unitName: band.UNITTYPE,
  };
}

/** GDAL's notes on the first band, by name. */
function bandItems(xml: string): Partial<Record<string, string>> {
  const items = [...xml.matchAll(/<Item\s([^<>]*)>([^<]*)/g)].filter(([, attributes]) =>
    /\bsample="0"/.test(attributes),
  );
  return Object.fromEntries(items.map(([, attributes, text]) => [/\bname="(\w*)/.exec(attributes)?.[1] ?? '', text]));
}

function placementOfTags(file: string, { fileDirectory }: GeoTIFFImage, ofMiddle: boolean): Placement | undefined {
  const scale = fileDirectory.getValue('ModelPixelScale');
  const matrix = fileDirectory.getValue('ModelTransformation');
  const [column, row, , x, y] = fileDirectory.getValue('ModelTiepoint') ?? [0, 0, 0, 0, 0];
  const transform = scale
    ? [x - column * scale[0], scale[0], 0, y + row * scale[1], 0, -scale[1]]
    : matrix && [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]];
  if (!transform) return undefined;
  const { cornerX, cornerY, cellX, cellY } = placementOf(file, transform);
  const inset = ofMiddle ? 0.5 : 0;
  return { cornerX: cornerX - inset * cellX, cornerY: cornerY + inset * cellY, cellX, cellY };
}
