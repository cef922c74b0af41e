import type { Page } from '../kernel/page.ts';
import { decodeTile, encodeTile, Tile, tileKey } from './tile.ts';

/**
 * Every tile that has been marked. Those in use are open, and the rest are kept only as pages, so memory stays small
 * and loading a snapshot costs the same however far the vehicle has driven.
 */
export class TileStore {
  #pages: readonly Page[] = [];
  readonly #open = new Map<number, Tile>();
  /** The last tile used at each place in a repeating 4 by 4 pattern, which holds all those under one vehicle. */
  readonly #recent: (Tile | null)[] = new Array<Tile | null>(16).fill(null);

  at(east: number, north: number): Tile {
    const slot = ((north & 3) << 2) | (east & 3);
    const tile = this.#recent[slot];
    if (tile !== null && tile.east === east && tile.north === north) return tile;
    return (this.#recent[slot] = this.#openTile(east, north));
  }

  /** Sorted by key. The array, and each page in it, is the same object until it changes. */
  save(): readonly Page[] {
    let pages: Page[] | undefined;
    for (const [key, tile] of this.#open) {
      if (!this.#recent.includes(tile)) this.#open.delete(key);
      if (!tile.changed) continue;
      tile.changed = false;
      pages ??= [...this.#pages];
      const at = firstAtOrAfter(pages, key);
      pages.splice(at, pages[at]?.key === key ? 1 : 0, encodeTile(tile));
    }
    return (this.#pages = pages ?? this.#pages);
  }

  load(pages: readonly Page[]): void {
    this.#pages = pages;
    this.#open.clear();
    this.#recent.fill(null);
  }

  #openTile(east: number, north: number): Tile {
    const key = tileKey(east, north);
    let tile = this.#open.get(key);
    if (tile === undefined) {
      const page = this.#pages.at(firstAtOrAfter(this.#pages, key));
      tile = page?.key === key ? decodeTile(page) : new Tile(east, north);
      this.#open.set(key, tile);
    }
    return tile;
  }
}

function firstAtOrAfter(pages: readonly Page[], key: number): number {
  let low = 0;
  let high = pages.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (pages[middle].key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}
