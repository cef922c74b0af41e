import type { ElevationGrid } from '../../core/world/terrain.ts';
import { readStart } from '../text.ts';
import { readAsciiGrid } from './ascii-grid.ts';
import { toElevationGrid } from './raster.ts';

/** Either byte order, of TIFF and of BigTIFF. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

/** Reads an ESRI ASCII grid or a GeoTIFF, whatever it is called, into metres. Any other file is an InputError. */
export async function readElevationFile(path: string): Promise<ElevationGrid> {
  const signature = readStart(path, 4).toString('latin1');
  if (!TIFF_SIGNATURES.includes(signature)) return toElevationGrid(path, await readAsciiGrid(path));
  // Loading the library takes longer than most runs do.
  const { readGeoTiff } = await import('./geotiff.ts');
  return toElevationGrid(path, await readGeoTiff(path));
}
