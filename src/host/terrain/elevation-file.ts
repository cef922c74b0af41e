import { open } from 'node:fs/promises';
import type { ElevationGrid } from '../../core/world/terrain.ts';
import { statInput, unreadable } from '../text.ts';
import { readAsciiGrid } from './ascii-grid.ts';
import { refuse, toElevationGrid } from './raster.ts';

/** Either byte order, of TIFF and of BigTIFF. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

/** Reads an ESRI ASCII grid or a GeoTIFF, whatever it is called, into metres. Any other file is an InputError. */
export async function readElevationFile(path: string): Promise<ElevationGrid> {
  if (!statInput(path).isFile()) refuse(path, 'This is not a file. Name an ESRI ASCII grid or a GeoTIFF.');
  if (!TIFF_SIGNATURES.includes(await readSignature(path))) return toElevationGrid(path, await readAsciiGrid(path));
  // Loading the library takes longer than most runs do.
  const { readGeoTiff } = await import('./geotiff.ts');
  return toElevationGrid(path, await readGeoTiff(path));
}

async function readSignature(path: string): Promise<string> {
  const handle = await open(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  try {
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    return buffer.toString('latin1');
  } finally {
    await handle.close();
  }
}
