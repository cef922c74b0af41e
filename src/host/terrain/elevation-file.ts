import { InputError, type Problem } from '../../core/errors.ts';
import type { ElevationGrid } from '../../core/world/terrain.ts';
import { readStart } from '../text.ts';
import { readAsciiGrid } from './ascii-grid.ts';
import { refuse, type Crs, type Placement, type Raster } from './raster.ts';
import { withSidecars } from './sidecars.ts';
import { cellSizeM, heightUnitM, settleCrs, type Warn } from './units.ts';

export interface ElevationFile {
  readonly grid: ElevationGrid;
  /** Where the grid lies on the earth, as the file has it. */
  readonly crs: Crs;
  readonly placement: Placement;
  /** What had to be assumed. */
  readonly warnings: readonly Problem[];
}

/** Either byte order, of TIFF and of BigTIFF. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

/** Lower than any dry land, so a mark for missing data, whether or not the file declares it. */
const LOWEST_LAND_M = -900;
const HIGHEST_LAND_M = 9000;
/** No real ground averages more than this rise per metre. Photographs and shaded reliefs do. */
const MAX_MEAN_SLOPE = 3;
/** A shore has land lower than this, and a slope has heights within a few of its usual rises of zero. */
const FILL_GAP = { leastM: 5, rises: 10 };

/** Reads an ESRI ASCII grid or a GeoTIFF, whatever it is called, into metres. Any other file is an InputError. */
export async function readElevationFile(file: string): Promise<ElevationFile> {
  const warnings: Problem[] = [];
  const warn: Warn = (message) => warnings.push({ file, message });
  const raster = withSidecars(file, await readRaster(file, warn));
  const { columns, rows, values: heightsM, placement } = raster;
  if (!placement) refuse(file, 'This TIFF does not say how large its cells are. Export it as a GeoTIFF.');

  const crs = settleCrs(raster, placement, warn);
  const [cellXM, cellYM] = await cellSizeM(raster, placement, crs, warn);
  if (!(cellXM > 0 && cellYM > 0 && Number.isFinite(cellXM + cellYM))) {
    refuse(file, `Its cells measure ${placement.cellX} by ${placement.cellY}, which is no distance on the ground.`);
  }
  convertHeights(file, raster, heightUnitM(file, raster, crs, warn));
  startFromSouthWest(raster, placement);

  const grid = { columns, rows, cellXM, cellYM, heightsM };
  if (hasFillOfZeros(grid)) {
    warn(
      'Some cells are exactly 0, far from every other height, and are read as ground. If they mark missing data, declare that: ' +
        'gdal_translate -a_nodata 0 in.tif out.tif, or "NODATA_value 0" in an ASCII grid.',
    );
  }
  if (meanRiseM(grid) > MAX_MEAN_SLOPE * cellXM) {
    const message = 'Its values jump too steeply to be ground. Check that they are heights, and check the cell size.';
    throw new InputError([{ file, message }, ...warnings]);
  }
  return { grid, crs, placement, warnings };
}

async function readRaster(file: string, warn: Warn): Promise<Raster> {
  if (!TIFF_SIGNATURES.includes(readStart(file, 4).toString('latin1'))) return readAsciiGrid(file);
  // Loading the libraries and the EPSG table takes longer than most runs do.
  const { readGeoTiff } = await import('./tiff/geotiff.ts');
  return readGeoTiff(file, warn);
}

/** In place, to metres, with holes as NaN. */
function convertHeights(file: string, { values, noData = NaN, scale = 1, offset = 0 }: Raster, unitM: number): void {
  const hole = Math.fround(noData);
  let known = 0;
  for (let i = 0; i < values.length; i++) {
    const heightM = (values[i] * scale + offset) * unitM;
    // The largest float is a common mark too.
    const missing = values[i] === hole || !(heightM > LOWEST_LAND_M && heightM < 1e30);
    if (!missing && heightM > HIGHEST_LAND_M) {
      refuse(
        file,
        `It holds ${values[i]}, which is higher than any land. Declare that as NODATA, or use heights in metres.`,
      );
    }
    values[i] = missing ? NaN : heightM;
    if (!missing) known++;
  }
  if (known === 0) refuse(file, 'Every cell is NODATA. Export an area that the survey covers.');
}

function startFromSouthWest({ columns, rows, values }: Raster, { cellX, cellY }: Placement): void {
  // Reversing the whole array turns both the rows and the columns round.
  const reversed = cellY > 0;
  if (reversed) values.reverse();
  if (reversed === cellX > 0) {
    for (let row = 0; row < rows; row++) values.subarray(row * columns, (row + 1) * columns).reverse();
  }
}

/** Clipping or warping a file that has no NODATA fills its margins with zeros. */
function hasFillOfZeros(grid: ElevationGrid): boolean {
  if (!grid.heightsM.includes(0)) return false;
  const gapM = grid.heightsM.reduce((least, m) => (m && Math.abs(m) < least ? Math.abs(m) : least), Infinity);
  return gapM < Infinity && gapM >= FILL_GAP.leastM && gapM > FILL_GAP.rises * meanRiseM(grid, 0);
}

/** From one cell to the next along the rows, but for those of the height `apart`. */
function meanRiseM({ columns, heightsM }: ElevationGrid, apart = NaN): number {
  let riseM = 0;
  let pairs = 0;
  for (let i = 1; i < heightsM.length; i++) {
    const stepM = Math.abs(heightsM[i] - heightsM[i - 1]);
    if (i % columns === 0 || Number.isNaN(stepM) || heightsM[i] === apart || heightsM[i - 1] === apart) continue;
    riseM += stepM;
    pairs++;
  }
  return riseM / Math.max(pairs, 1);
}
