import * as THREE from 'three';
import { RUT_CELLS, RUT_UNIT_M, TILE_M, tileKey, type Tile } from '../../../core/world/tile.ts';
import type { Marks } from '../../ground/marks.ts';

const TILES = 32;
const TEXELS = TILES * RUT_CELLS;
/** The window moves in jumps of this many tiles. */
const JUMP = 4;
const DEEPEST_M = 0.2;

/** Declares `marksAt`: the square root of a rut's share of `DEEPEST_M`, and the share of the crop that is crushed. */
export const MARKS_GLSL = /* glsl */ `
  uniform sampler2D marks;
  uniform vec2 marksCorner;
  vec2 marksAt(vec2 place) {
    vec2 uv = (place - marksCorner) / ${(TILES * TILE_M).toFixed(1)};
    vec2 inside = smoothstep(0.0, 0.08, min(uv, 1.0 - uv));
    return texture2D(marks, uv).rg * inside.x * inside.y;
  }
`;

/** The ruts and crushed crop in a window of ground around the vehicle. */
export class MarksTexture {
  readonly #texels = new Uint8Array(2 * TEXELS * TEXELS);
  /** What each square of the window shows, so that only changed tiles are copied. */
  readonly #shown = new Array<Tile | undefined>(TILES * TILES);
  readonly uniforms = {
    marks: { value: new THREE.DataTexture(this.#texels, TEXELS, TEXELS, THREE.RGFormat) },
    marksCorner: { value: new THREE.Vector2() },
  };

  constructor() {
    const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true };
    Object.assign(this.uniforms.marks.value, filters);
  }

  update({ tiles }: Marks, focus: THREE.Vector3): void {
    const [west, south] = [focus.x, focus.y].map((m) => JUMP * Math.round(m / TILE_M / JUMP) - TILES / 2);
    this.uniforms.marksCorner.value.set(west * TILE_M, south * TILE_M);
    for (let square = 0; square < this.#shown.length; square++) {
      const [east, north] = [square % TILES, Math.floor(square / TILES)];
      const tile = tiles.get(tileKey(west + east, south + north));
      if (tile === this.#shown[square]) continue;
      this.#shown[square] = tile;
      this.#copy(tile, (north * TEXELS + east) * RUT_CELLS);
      this.uniforms.marks.value.needsUpdate = true;
    }
  }

  dispose(): void {
    this.uniforms.marks.value.dispose();
  }

  #copy(tile: Tile | undefined, corner: number): void {
    for (let row = 0; row < RUT_CELLS; row++) {
      for (let column = 0; column < RUT_CELLS; column++) {
        const at = 2 * (corner + row * TEXELS + column);
        const rutM = (tile?.ruts[row * RUT_CELLS + column] ?? 0) * RUT_UNIT_M;
        this.#texels[at] = 255 * Math.sqrt(Math.min(rutM / DEEPEST_M, 1));
        this.#texels[at + 1] = tile?.isCrushed(2 * column, 2 * row) ? 255 : 0;
      }
    }
  }
}
