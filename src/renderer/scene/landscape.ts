import * as THREE from 'three';
import { uniform } from '../../core/math/random.ts';
import { clamp } from '../../core/math/scalar.ts';
import type { Pond } from '../../core/world/farm.ts';
import type { Conditions, ElevationGrid, World } from '../../core/world/world.ts';
import type { Marks } from '../ground/marks.ts';
import { groundMaterial } from './ground-material.ts';
import { MarksTexture } from './marks-texture.ts';
import { Plants } from './plants.ts';
import { discard, merge } from './shapes.ts';
import { TerrainMesh } from './terrain-mesh.ts';

const TREES = 260;
/** Where the hedge opens for the lane. */
const GATE_HALF_WIDTH_M = 9;

/** A world as it looks: its ground, crops and water. */
export class Landscape extends THREE.Group {
  readonly world: World;
  readonly #marks = new MarksTexture();
  readonly #terrain: TerrainMesh;
  readonly #plants: readonly Plants[];
  readonly #water: THREE.Mesh | null = null;

  constructor(world: World) {
    super();
    this.world = world;
    this.#terrain = new TerrainMesh(world, groundMaterial(world.map, this.#marks));
    this.#plants = world.map.fields.flatMap(({ crop, bounds }) =>
      crop ? new Plants(world, crop, bounds, this.#marks) : [],
    );
    this.add(this.#terrain, ...this.#plants);
    // Only the farm has a pond.
    if (world.pond && world.terrain.grid) this.add((this.#water = water(world.pond)), hedge(world, world.terrain.grid));
  }

  update(focus: THREE.Vector3, conditions: Conditions, marks: Marks): void {
    this.#marks.update(marks, focus);
    this.#terrain.update(focus, conditions);
    for (const plants of this.#plants) plants.update(focus);
    if (this.#water && this.world.pond) this.#water.position.z = this.world.pondLevelM(this.world.pond, conditions);
  }

  override dispose(): void {
    discard(this);
    this.#marks.dispose();
  }
}

/** Still ripples, which break up the sky's reflection. They do not move, as nothing is drawn between steps. */
const RIPPLES = /* glsl */ `
  vec2 at = 3.0 * vUv;
  at += 0.6 * sin(1.3 * at.yx) + 0.3 * sin(3.1 * at.yx + 1.0);
  vec2 ripple = vec2(sin(2.3 * at.x + at.y), sin(3.1 * at.y - 1.4 * at.x));
  normal = normalize(normal + mat3(viewMatrix) * vec3(0.035 * ripple, 0.0));
`;

function water({ xM, yM, radiusM }: Pond): THREE.Mesh {
  const look = { color: '#7690a0', roughness: 0.12, metalness: 0.7, transparent: true, opacity: 0.8 };
  const material = new THREE.MeshStandardMaterial(look);
  material.defines = { ...material.defines, USE_UV: '' };
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <normal_fragment_maps>', RIPPLES);
  };
  const sheet = new THREE.CircleGeometry(radiusM / 2, 24);
  // Texture coordinates in metres.
  sheet.setAttribute('uv', sheet.getAttribute('position'));
  const mesh = new THREE.Mesh(sheet, material);
  mesh.position.set(xM, yM, 0);
  mesh.receiveShadow = true;
  return mesh;
}

/** Trees just beyond the farm's edge, which show where the map ends. */
function hedge(world: World, { columns, rows, cellXM, cellYM }: ElevationGrid): THREE.InstancedMesh {
  const crown = merge(
    Array.from({ length: 6 }, (_, i) =>
      new THREE.IcosahedronGeometry(0.42 - 0.03 * i, 1).translate(
        0.26 * Math.cos(2.4 * i),
        0.26 * Math.sin(2.4 * i),
        0.25 + 0.13 * i,
      ),
    ),
  );
  const trees = new THREE.InstancedMesh(crown, new THREE.MeshLambertMaterial(), TREES);
  const [halfXM, halfYM] = [((columns - 1) * cellXM) / 2, ((rows - 1) * cellYM) / 2];
  const tree = new THREE.Object3D();
  for (let i = 0; i < TREES; i++) {
    const random = (trait: number): number => uniform(trait, i);
    const angleRad = (2 * Math.PI * (i + random(0))) / TREES;
    const [east, north] = [Math.cos(angleRad), Math.sin(angleRad)];
    const outM = Math.min(halfXM / Math.abs(east), halfYM / Math.abs(north)) + 6 + 14 * random(1) ** 2;
    const [xM, yM] = [east * outM, north * outM];
    tree.position.set(xM, yM, world.heightAt(clamp(xM, -halfXM, halfXM), clamp(yM, -halfYM, halfYM)));
    tree.rotation.z = 7 * random(2);
    tree.scale.setScalar(Math.abs(yM) < GATE_HALF_WIDTH_M ? 0.01 : 3.5 + 7 * random(3) ** 2);
    tree.updateMatrix();
    trees.setMatrixAt(i, tree.matrix);
    trees.setColorAt(
      i,
      new THREE.Color().setHSL(0.22 + 0.09 * random(4), 0.42, 0.2 + 0.1 * random(5), THREE.SRGBColorSpace),
    );
  }
  return trees;
}
