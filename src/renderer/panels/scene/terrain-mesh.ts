import * as THREE from 'three';
import { clamp } from '../../../core/math/scalar.ts';
import { SurfaceSample, type Conditions, type World } from '../../../core/world/world.ts';

/** This many nodes each side of the vehicle are all drawn, so that it stands on the very triangles that it felt. */
const EXACT_NODES = 64;
/** Beyond them, each gap is this much wider than the last. */
const THINNING = 1.08;
/** The mesh is rebuilt when the vehicle has crossed this many nodes. */
const JUMP_NODES = 32;
const PLANE_CELL_M = 8;
const HORIZON_M = 3000;
/** How far the farm's edge is carried on as countryside, in steps. */
const SKIRT_M = [12, 60, 300, HORIZON_M];

/** The positions, along one axis, of the nodes to draw around node `centre`. A plane has no `count` of them. */
function axisNodes(centre: number, cellM: number, count: number | undefined): number[] {
  const offsets = [0];
  for (let gap = 1; offsets.at(-1)! * cellM < HORIZON_M; gap *= offsets.length > EXACT_NODES ? THINNING : 1) {
    offsets.push(offsets.at(-1)! + Math.round(gap));
  }
  const nodes = [...offsets.map((offset) => -offset).reverse(), ...offsets].map((offset) => centre + offset);
  if (count === undefined) return [nodes[0] * cellM, nodes.at(-1)! * cellM];
  // Just inside the edge, which rounding could otherwise put off the map.
  return [...new Set(nodes.map((node) => clamp(node, 1e-6, count - 1 - 1e-6)))].map(
    (node) => (node - (count - 1) / 2) * cellM,
  );
}

function withSkirt(nodesM: number[]): number[] {
  return [...SKIRT_M.map((m) => nodesM[0] - m).reverse(), ...nodesM, ...SKIRT_M.map((m) => nodesM.at(-1)! + m)];
}

/** The terrain around a point, out to the horizon. */
export class TerrainMesh extends THREE.Mesh {
  readonly #world: World;
  #built = '';

  constructor(world: World, material: THREE.Material) {
    super(undefined, material);
    this.#world = world;
    this.receiveShadow = true;
  }

  update(focus: THREE.Vector3, conditions: Conditions): void {
    const { grid } = this.#world.terrain;
    const axes = [
      { atM: focus.x, cellM: grid?.cellXM ?? PLANE_CELL_M, count: grid?.columns },
      { atM: focus.y, cellM: grid?.cellYM ?? PLANE_CELL_M, count: grid?.rows },
    ];
    const centres = axes.map(
      ({ atM, cellM, count = 0 }) => JUMP_NODES * Math.round((atM / cellM + count / 2) / JUMP_NODES),
    );
    const wanted = `${centres.join()} ${conditions.soilWater}`;
    if (wanted === this.#built) return;
    this.#built = wanted;

    const [xs, ys] = axes.map(({ cellM, count }, i) => axisNodes(centres[i], cellM, count));
    this.position.copy(focus);
    this.geometry.dispose();
    // Only the farm has a pond. A survey ends where its data does.
    this.geometry = this.#world.pond
      ? this.#build(withSkirt(xs), withSkirt(ys), SKIRT_M.length, conditions)
      : this.#build(xs, ys, 0, conditions);
  }

  /** The outermost `skirt` nodes take the height of the edge. */
  #build(xs: number[], ys: number[], skirt: number, conditions: Conditions): THREE.BufferGeometry {
    const [positions, water, solid, triangles]: number[][] = [[], [], [], []];
    const sample = new SurfaceSample();
    ys.forEach((yM, row) =>
      xs.forEach((xM, column) => {
        sample.xM = xs[clamp(column, skirt, xs.length - 1 - skirt)];
        sample.yM = ys[clamp(row, skirt, ys.length - 1 - skirt)];
        this.#world.surfaceAt(sample, conditions);
        const zM = this.#world.heightAt(sample.xM, sample.yM);
        positions.push(xM - this.position.x, yM - this.position.y, zM - this.position.z);
        water.push(sample.soilWater);
        const at = solid.push(Number(this.#world.contains(sample.xM, sample.yM))) - 1;
        if (row === 0 || column === 0) return;
        const [west, south, southWest] = [at - 1, at - xs.length, at - xs.length - 1];
        if (solid[southWest] && solid[south] && solid[at]) triangles.push(southWest, south, at);
        if (solid[southWest] && solid[west] && solid[at]) triangles.push(southWest, at, west);
      }),
    );
    const geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.Float32BufferAttribute(positions, 3))
      .setAttribute('water', new THREE.Float32BufferAttribute(water, 1))
      .setIndex(triangles);
    geometry.computeVertexNormals();
    return geometry;
  }
}
