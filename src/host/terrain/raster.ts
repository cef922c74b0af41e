/** What a reader finds in an elevation file, before any of it is turned into metres. */
import { InputError } from '../../core/errors.ts';

/** Where a grid lies, in the units of its coordinate system. */
export interface Placement {
  /** The outer corner of the file's first cell, which is nearly always the north-west one. */
  readonly cornerX: number;
  readonly cornerY: number;
  /** The step from one column to the next eastward, and from one row to the next southward. Either may be negative. */
  readonly cellX: number;
  readonly cellY: number;
}

/** A coordinate reference system. What the file does not say is left out. */
export interface Crs {
  /** Whether x and y are longitude and latitude. */
  readonly angular: boolean;
  /** Metres, or if angular degrees, in one unit of x and y. */
  readonly unit?: number;
  /** Negative for depths. */
  readonly heightUnitM?: number;
  /** Of x and y, for proj4: a PROJ string or well-known text. */
  readonly definition?: string;
}

/** What a file, or another one beside it, says of its values. */
export interface Labels {
  readonly placement?: Placement;
  readonly crs?: Crs;
  readonly noData?: number;
  /** A height is `value * scale + offset`, in the unit named. */
  readonly scale?: number;
  readonly offset?: number;
  readonly unitName?: string;
}

export interface Raster extends Labels {
  readonly columns: number;
  readonly rows: number;
  /** In the file's order. NaN is a hole. */
  readonly values: Float32Array;
}

export const FOOT_M = 0.3048;
export const MAX_CELLS = 5000 * 5000;

export function refuse(file: string, message: string, line?: number): never {
  throw new InputError([{ file, message, line }]);
}

export function checkSize(file: string, columns: number, rows: number): void {
  if (!(columns >= 2 && rows >= 2)) {
    refuse(file, `The grid has ${columns} x ${rows} cells. Ground needs at least 2 x 2.`);
  }
  if (columns * rows > MAX_CELLS) {
    refuse(
      file,
      `The grid has ${columns} x ${rows} cells, and the limit is ${MAX_CELLS / 1e6} million (5000 x 5000). ` +
        'Crop it to the ground you will drive on, for example with gdal_translate -projwin.',
    );
  }
}

/** From an affine transform, in the order that GDAL lists it. */
export function placementOf(file: string, [cornerX, cellX, shearX, cornerY, shearY, stepY]: number[]): Placement {
  if (shearX !== 0 || shearY !== 0) refuse(file, 'The grid is rotated. Turn it north-up, for example with gdalwarp.');
  return { cornerX, cornerY, cellX, cellY: -stepY };
}
