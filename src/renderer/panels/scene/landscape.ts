import * as THREE from 'three';
import type { Conditions, World } from '../../../core/world/world.ts';
import type { Marks } from '../../ground/marks.ts';
import { groundMaterial } from './ground-material.ts';
import { hedge } from './hedge.ts';
import { MarksTexture } from './marks-texture.ts';
import { bedsOf, Plants } from './plants.ts';
import { discard } from './shapes.ts';
import { TerrainMesh } from './terrain-mesh.ts';
import { Water } from './water.ts';

/** A world as it looks: its ground, crops and water. */
export class Landscape extends THREE.Group {
  readonly world: World;
  readonly #marks = new MarksTexture();
  readonly #terrain: TerrainMesh;
  readonly #plants: readonly Plants[];
  readonly #water: Water | null = null;

  constructor(world: World) {
    super();
    this.world = world;
    this.#terrain = new TerrainMesh(world, groundMaterial(world, this.#marks));
    this.#plants = bedsOf(world).map((beds) => new Plants(world, beds, this.#marks));
    this.add(this.#terrain, ...this.#plants);
    // Only the farm has a pond.
    if (world.pond && world.terrain.grid)
      this.add((this.#water = new Water(world, world.pond)), ...hedge(world, world.terrain.grid));
  }

  update(focus: THREE.Vector3, conditions: Conditions, marks: Marks): void {
    this.#marks.update(marks, focus);
    this.#terrain.update(focus, conditions);
    for (const plants of this.#plants) plants.update(focus);
    this.#water?.update(conditions);
  }

  override dispose(): void {
    discard(this);
    this.#marks.dispose();
  }
}
