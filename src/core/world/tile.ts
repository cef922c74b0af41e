import type { Page } from '../kernel/page.ts';
import { RASTER_M } from './surface-map.ts';

/** A tile is one cell of the surface map, so it has one soil and one crop. */
export const TILE_M = RASTER_M;
/** Cells along a tile's side: 1/8 m for ruts and 1/16 m for crop. */
export const RUT_CELLS = 32;
export const CROP_CELLS = 64;
export const RUT_UNIT_M = 1e-5;

const CROP_WORDS = (CROP_CELLS * CROP_CELLS) / 32;
const TILE_WORDS = (RUT_CELLS * RUT_CELLS) / 2 + CROP_WORDS;
/** Tiles from the origin to the edge of what a key can name: 134,000 km. */
const KEY_REACH = 1 << 25;

/** The marks on one square of ground, row by row from its south-west corner, `TILE_M` times (east, north). */
export class Tile {
  readonly east: number;
  readonly north: number;
  /** Depths in `RUT_UNIT_M`. */
  readonly ruts = new Uint16Array(RUT_CELLS * RUT_CELLS);
  /** A bit for each cell of crushed crop, the lowest bit to the west. */
  readonly crushed = new Int32Array(CROP_WORDS);
  /** Since it was last made into a page. */
  changed = false;

  constructor(east: number, north: number) {
    this.east = east;
    this.north = north;
  }

  isCrushed(column: number, row: number): boolean {
    return (this.crushed[(row << 1) | (column >> 5)] & (1 << column)) !== 0;
  }
}

export function tileKey(east: number, north: number): number {
  return (north + KEY_REACH) * (2 * KEY_REACH) + east + KEY_REACH;
}

function tilePlace(key: number): { east: number; north: number } {
  const row = Math.floor(key / (2 * KEY_REACH));
  return { east: (key - row * 2 * KEY_REACH - KEY_REACH) | 0, north: (row - KEY_REACH) | 0 };
}

const packing = new Int32Array(TILE_WORDS / 32 + TILE_WORDS);

/** Most of a tile is untouched, so a page is a bit for each 32-bit word of it, then the words that are not zero. */
export function encodeTile(tile: Tile): Page {
  const rutWords = new Int32Array(tile.ruts.buffer);
  let next = TILE_WORDS / 32;
  packing.fill(0, 0, next);
  for (let at = 0; at < TILE_WORDS; at++) {
    const word = at < rutWords.length ? rutWords[at] : tile.crushed[at - rutWords.length];
    if (word === 0) continue;
    packing[at >> 5] |= 1 << at;
    packing[next++] = word;
  }
  return { key: tileKey(tile.east, tile.north), bytes: new Uint8Array(packing.slice(0, next).buffer) };
}

export function decodeTile({ key, bytes }: Page): Tile {
  const { east, north } = tilePlace(key);
  const tile = new Tile(east, north);
  const rutWords = new Int32Array(tile.ruts.buffer);
  // A copy, since bytes that came through a message or a database may start at any offset.
  const packed = new Int32Array(new Uint8Array(bytes).buffer);
  let next = TILE_WORDS / 32;
  for (let at = 0; at < TILE_WORDS; at++) {
    if ((packed[at >> 5] & (1 << at)) === 0) continue;
    if (at < rutWords.length) rutWords[at] = packed[next++];
    else tile.crushed[at - rutWords.length] = packed[next++];
  }
  return tile;
}
