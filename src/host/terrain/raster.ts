import { InputError } from '../../core/errors.ts';
import type { ElevationGrid } from '../../core/world/terrain.ts';
import { EQUATOR_RADIUS_M, metresPerDegree } from '../earth.ts';

/** A file's heights, in its own units. */
export interface Raster {
  readonly columns: number;
  readonly rows: number;
  /** The step from one column to the next eastward, and from one row to the next southward. Either may be negative. */
  readonly cellX: number;
  readonly cellY: number;
  /** The northing or latitude of its middle. */
  readonly middleY: number;
  readonly values: Float32Array;
  readonly noData: number | null;
  readonly units: Units;
}

export interface Units {
  /** Metres per unit, unless the cells are angles or are stretched by Mercator's projection. */
  readonly across: number | 'degrees' | 'web-mercator';
  /** Metres per unit of height. */
  readonly up: number;
}

export const FOOT_M = 0.3048;
export const SURVEY_FOOT_M = 1200 / 3937;
const MAX_CELLS = 5000 * 5000;

/** Lower than any dry land, so a mark for missing data, whether or not the file declares it. */
const LOWEST_LAND_M = -900;
const HIGHEST_LAND_M = 9000;
/** No real ground averages more than this rise per metre. Photographs and shaded reliefs do. */
const MAX_MEAN_SLOPE = 3;

export function refuse(file: string, message: string, line?: number): never {
  throw new InputError([{ file, message, line }]);
}

export function checkSize(file: string, columns: number, rows: number): void {
  if (columns < 2 || rows < 2) refuse(file, `The grid has ${columns} x ${rows} cells. Ground needs at least 2 x 2.`);
  if (columns * rows > MAX_CELLS) {
    refuse(
      file,
      `The grid has ${columns} x ${rows} cells, and the limit is ${MAX_CELLS / 1e6} million (5000 x 5000). ` +
        'Crop it to the ground you will drive on, for example with gdal_translate -projwin.',
    );
  }
}

/** Converts to metres, with rows from the south and holes as NaN. It reuses the raster's array. */
export function toElevationGrid(file: string, raster: Raster): ElevationGrid {
  const { columns, rows, values: heightsM } = raster;
  const [eastM, northM] = metresPerUnit(raster);
  const cellXM = Math.abs(raster.cellX) * eastM;
  const cellYM = Math.abs(raster.cellY) * northM;
  if (!(cellXM > 0 && cellYM > 0 && Number.isFinite(cellXM + cellYM))) {
    refuse(file, `Its cells measure ${raster.cellX} by ${raster.cellY}, which is no distance on the ground.`);
  }

  convertHeights(file, raster);
  // Reversing the whole array turns both the rows and the columns round.
  const reversed = raster.cellY > 0;
  if (reversed) heightsM.reverse();
  if (reversed === raster.cellX > 0) {
    for (let row = 0; row < rows; row++) heightsM.subarray(row * columns, (row + 1) * columns).reverse();
  }

  const grid = { columns, rows, cellXM, cellYM, heightsM };
  if (meanSlope(grid) > MAX_MEAN_SLOPE) {
    refuse(file, 'Its values jump too steeply to be ground. Check that they are heights, and check the cell size.');
  }
  return grid;
}

/** To the east and to the north. Angles are measured on the WGS 84 ellipsoid at the middle of the grid. */
function metresPerUnit({ units: { across }, middleY }: Raster): [number, number] {
  if (typeof across === 'number') return [across, across];
  if (across === 'web-mercator') {
    const scale = 1 / Math.cosh(middleY / EQUATOR_RADIUS_M);
    return [scale, scale];
  }
  return metresPerDegree(middleY);
}

function convertHeights(file: string, { values, noData, units }: Raster): void {
  const hole = Math.fround(noData ?? NaN);
  let known = 0;
  for (let i = 0; i < values.length; i++) {
    const heightM = values[i] * units.up;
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

function meanSlope({ columns, cellXM, heightsM }: ElevationGrid): number {
  let riseM = 0;
  let pairs = 0;
  for (let i = 1; i < heightsM.length; i++) {
    const stepM = Math.abs(heightsM[i] - heightsM[i - 1]);
    if (i % columns === 0 || Number.isNaN(stepM)) continue;
    riseM += stepM;
    pairs++;
  }
  return riseM / (Math.max(pairs, 1) * cellXM);
}
