/** The ground as a grid of surfaces and fields, centred on (0, 0), for the terrain's shader. */
import { RASTER_M } from '../../../core/world/surface-map.ts';
import type { World } from '../../../core/world/world.ts';

export interface Cells {
  readonly columns: number;
  readonly rows: number;
  readonly cellM: number;
  /** For each cell, its surface class, and the number of the field whose crop stands on it. */
  readonly texels: Uint8Array;
}

const MAX_SIDE = 1024;
const FINEST_M = 0.5;

export function cellsOf({ map, plots, surfaces }: World): Cells {
  if (plots.length === 0) {
    const texels = new Uint8Array(2 * map.classes.length).map(
      (_, i) => (i % 2 === 0 ? map.classes : map.fieldNumbers)[i >> 1],
    );
    return { columns: map.columns, rows: map.rows, cellM: RASTER_M, texels };
  }

  // The edge cells continue for ever, so they must be clear of every field.
  const reachM = Math.max(...plots.flatMap(({ outline }) => Object.values(outline.bounds) as number[]).map(Math.abs));
  const cellM = Math.max(FINEST_M, (2 * reachM) / (MAX_SIDE - 4));
  const side = 2 * Math.ceil(reachM / cellM) + 4;
  const texels = new Uint8Array(2 * side * side).map((_, i) => (i % 2 === 0 ? map.classes[0] : 0));
  for (const [index, { outline, plan }] of [...plots.entries()].toReversed()) {
    const surfaceClass = surfaces.findIndex(({ name }) => name === plan.surface);
    const paint = (row: number, insetM: number, channel: number, value: number): void => {
      for (const [fromM, toM] of outline.spans((row + 0.5 - side / 2) * cellM, insetM)) {
        const [first, end] = [fromM, toM].map((xM) => Math.round(xM / cellM + side / 2));
        for (let column = first; column < end; column++) texels[2 * (row * side + column) + channel] = value;
      }
    };
    const { southM, northM } = outline.bounds;
    for (let row = Math.floor(southM / cellM + side / 2); row <= northM / cellM + side / 2; row++) {
      paint(row, 0, 0, surfaceClass);
      paint(row, plan.headlandM, 1, index + 1);
    }
  }
  return { columns: side, rows: side, cellM, texels };
}
