/** The side of one cell of the surface map. */
export const RASTER_M = 4;

/** In a Field, rows run east and west, one is centred on y = 0, and both measures are even multiples of 1/16 m. */
export interface Crop {
  readonly name: string;
  /** The body crushes it only if it is taller than the vehicle's clearance. */
  readonly heightM: number;
  readonly rowSpacingM: number;
  /** Equal to the spacing where the crop covers all the ground. */
  readonly rowWidthM: number;
}

export interface Bounds {
  readonly westM: number;
  readonly eastM: number;
  readonly southM: number;
  readonly northM: number;
}

export interface Field {
  readonly name: string;
  /** Null where the field is the whole world. */
  readonly bounds: Bounds | null;
  readonly crop: Crop | null;
}

/**
 * The surface class and field of each cell, row by row from the south-west, centred on (0, 0). Its edge cells continue
 * for ever, so a map of one cell describes uniform ground.
 */
export interface SurfaceMap {
  readonly columns: number;
  readonly rows: number;
  readonly classes: Uint8Array;
  /** Field n is `fields[n - 1]`, and 0 is ground outside any field. */
  readonly fieldNumbers: Uint8Array;
  readonly fields: readonly Field[];
}

export const WHEAT: Crop = { name: 'wheat', heightM: 0.8, rowSpacingM: 0.25, rowWidthM: 0.25 };

export function uniformMap(surfaceClass: number, crop: boolean): SurfaceMap {
  return {
    columns: 1,
    rows: 1,
    classes: Uint8Array.of(surfaceClass),
    fieldNumbers: Uint8Array.of(crop ? 1 : 0),
    fields: crop ? [{ name: 'Field', bounds: null, crop: WHEAT }] : [],
  };
}

/** The index of the cell whose south-west corner is `RASTER_M` times (east, north). */
export function rasterIndex({ columns, rows }: SurfaceMap, east: number, north: number): number {
  const column = Math.min(Math.max(east + (columns >> 1), 0), columns - 1);
  const row = Math.min(Math.max(north + (rows >> 1), 0), rows - 1);
  return row * columns + column;
}

export function cellAt(map: SurfaceMap, point: { readonly xM: number; readonly yM: number }): number {
  if (map.columns === 1 && map.rows === 1) return 0;
  return rasterIndex(map, Math.floor(point.xM / RASTER_M) | 0, Math.floor(point.yM / RASTER_M) | 0);
}

export function cropOfCell(map: SurfaceMap, east: number, north: number): Crop | null {
  const field = map.fieldNumbers[rasterIndex(map, east, north)];
  return field === 0 ? null : map.fields[field - 1].crop;
}
