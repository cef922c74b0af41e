import { metresPerDegree, type Origin } from '../../core/world/earth.ts';
import type { ElevationFile } from './elevation-file.ts';
import type { Warn } from './units.ts';

/** Where the middle of the grid lies on the earth, and which way its columns run. Undefined if the file does not say. */
export async function originOfGrid({ grid, crs, placement }: ElevationFile, warn: Warn): Promise<Origin | undefined> {
  const { cornerX, cornerY, cellX, cellY } = placement;
  const [x, y] = [cornerX + (grid.columns * cellX) / 2, cornerY - (grid.rows * cellY) / 2];
  const degrees = [x * (crs.unit ?? 1), y * (crs.unit ?? 1)];
  const asGiven = crs.angular ? onEarth(degrees) : undefined;
  if (crs.definition === undefined) return asGiven;
  try {
    const { toEarth, doubtDatum } = await import('./projection.ts');
    const map = toEarth(crs.definition);
    const doubt = doubtDatum(crs.definition);
    if (doubt) warn(doubt);
    if (crs.angular) return doubt ? onEarth(map.forward(degrees)) : asGiven;
    const [longitudeDeg, latitudeDeg] = map.forward([x, y]);
    const [eastM, northM] = metresPerDegree(latitudeDeg);
    const oneMetre = (alongX: number, alongY: number): [number, number] => {
      const to = map.forward([x + alongX, y + alongY]);
      return [(to[0] - longitudeDeg) * eastM, (to[1] - latitudeDeg) * northM];
    };
    const axes = [
      ...oneMetre(Math.abs(cellX) / grid.cellXM, 0),
      ...oneMetre(0, Math.abs(cellY) / grid.cellYM),
    ] as const;
    const middle = onEarth([longitudeDeg, latitudeDeg]);
    return middle && axes.every((share) => Math.abs(share) < 2) ? { ...middle, axes } : undefined;
  } catch {
    // Reading a projected grid has already warned that it cannot be placed.
    return asGiven;
  }
}

function onEarth([longitudeDeg, latitudeDeg]: number[]): Origin | undefined {
  if (!(Math.abs(latitudeDeg) <= 89 && Math.abs(longitudeDeg) <= 360)) return undefined;
  return { latitudeDeg, longitudeDeg: longitudeDeg > 180 ? longitudeDeg - 360 : longitudeDeg };
}
