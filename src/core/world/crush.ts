/** Crushing the crop on one tile. A row of its cells is two words of bits, so the work goes 32 cells at a time. */
import type { Footprint } from './footprint.ts';
import type { Crop } from './surface-map.ts';
import { CROP_CELLS, TILE_M, type Tile } from './tile.ts';

export const CROP_CELLS_PER_M = CROP_CELLS / TILE_M;

/** Whether all within the footprint's bounds is crushed already, which is much quicker to ask than its spans. */
export function isFlattened({ crushed, east, north }: Tile, footprint: Footprint): boolean {
  const first = footprint.firstColumn - (east << 6);
  const last = footprint.lastColumn - (east << 6);
  const westBits = bitsBetween(first, last);
  const eastBits = bitsBetween(first - 32, last - 32);
  const end = 2 * Math.min(footprint.lastRow - (north << 6), 63);
  for (let at = 2 * Math.max(footprint.firstRow - (north << 6), 0); at <= end; at += 2) {
    if (((westBits & ~crushed[at]) | (eastBits & ~crushed[at + 1])) !== 0) return false;
  }
  return true;
}

/** Those of bits `first` to `last` that a word has. */
function bitsBetween(first: number, last: number): number {
  if (first > 31 || last < 0) return 0;
  return (first > 0 ? -1 << first : -1) & (last < 31 ? ~(-2 << last) : -1);
}

/** Crushes what stands under the footprint's spans, and returns how many cells that was. A plot says what is `planted`. */
export function crushTile(tile: Tile, crop: Crop, planted: Int32Array | null, footprint: Footprint): number {
  const { firstRow, spans } = footprint;
  const { crushed } = tile;
  const westColumn = tile.east << 6;
  const lastRow = Math.min(footprint.lastRow, (tile.north << 6) + 63);
  let cells = 0;
  for (let row = Math.max(firstRow, tile.north << 6); row <= lastRow; row++) {
    const first = Math.max(spans[2 * (row - firstRow)] - westColumn, 0);
    const last = Math.min(spans[2 * (row - firstRow) + 1] - westColumn, 63);
    for (let word = first >> 5; word <= last >> 5; word++) {
      const at = ((row & 63) << 1) | word;
      const sown = planted === null ? -1 : planted[at];
      const standing = bitsBetween(first - (word << 5), last - (word << 5)) & sown & ~crushed[at];
      if (standing === 0 || (planted === null && !isPlanted(crop, row))) continue;
      crushed[at] |= standing;
      tile.changed = true;
      cells += countBits(standing);
    }
  }
  return cells;
}

function isPlanted({ rowSpacingM, rowWidthM }: Crop, row: number): boolean {
  if (rowWidthM === rowSpacingM) return true;
  const spacing = (rowSpacingM * CROP_CELLS_PER_M) | 0;
  // Rows are symmetric about y = 0, and the mirror image of cell row n is ~n.
  const fromCentre = (row < 0 ? ~row : row) % spacing;
  return Math.min(fromCentre, spacing - 1 - fromCentre) < (rowWidthM * CROP_CELLS_PER_M) / 2;
}

function countBits(word: number): number {
  let count = 0;
  for (; word !== 0; word &= (word - 1) | 0) count++;
  return count;
}
