/** Trees just beyond the farm's edge, which show where the map ends. */
import * as THREE from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { uniform } from '../../../core/math/random.ts';
import { clamp } from '../../../core/math/scalar.ts';
import type { ElevationGrid, World } from '../../../core/world/world.ts';
import { merge, type Solid } from './shapes.ts';

/** Each stand is a mesh of its own, so that those out of view are not drawn. */
const STANDS = 20;
const TREES_IN_STAND = 13;
/** Where the hedge opens for the lane. */
const GATE_HALF_WIDTH_M = 9;

export function hedge(world: World, grid: ElevationGrid): THREE.InstancedMesh[] {
  const [crown, material] = [crownShape(), new THREE.MeshLambertMaterial()];
  return Array.from({ length: STANDS }, (_, stand) => {
    const trees = new THREE.InstancedMesh(crown, material, TREES_IN_STAND);
    for (let i = 0; i < TREES_IN_STAND; i++) {
      const { matrix, color } = treeAt(world, grid, stand * TREES_IN_STAND + i);
      trees.setMatrixAt(i, matrix);
      trees.setColorAt(i, color);
    }
    return trees;
  });
}

function crownShape(): Solid {
  const ball = mergeVertices(new THREE.IcosahedronGeometry(1, 1).deleteAttribute('uv'));
  return merge(
    Array.from({ length: 6 }, (_, i) => {
      const radius = 0.42 - 0.03 * i;
      return ball
        .clone()
        .scale(radius, radius, radius)
        .translate(0.26 * Math.cos(2.4 * i), 0.26 * Math.sin(2.4 * i), 0.25 + 0.13 * i);
    }),
  );
}

/** The trees are numbered counter-clockwise from the east. */
function treeAt(world: World, grid: ElevationGrid, index: number): { matrix: THREE.Matrix4; color: THREE.Color } {
  const random = (trait: number): number => uniform(trait, index);
  const [halfXM, halfYM] = [((grid.columns - 1) * grid.cellXM) / 2, ((grid.rows - 1) * grid.cellYM) / 2];
  const angleRad = (2 * Math.PI * (index + random(0))) / (STANDS * TREES_IN_STAND);
  const [east, north] = [Math.cos(angleRad), Math.sin(angleRad)];
  const outM = Math.min(halfXM / Math.abs(east), halfYM / Math.abs(north)) + 6 + 14 * random(1) ** 2;
  const [xM, yM] = [east * outM, north * outM];
  const heightM = Math.abs(yM) < GATE_HALF_WIDTH_M ? 0.01 : 3.5 + 7 * random(3) ** 2;
  return {
    matrix: new THREE.Matrix4()
      .makeRotationZ(7 * random(2))
      .scale(new THREE.Vector3().setScalar(heightM))
      .setPosition(xM, yM, world.heightAt(clamp(xM, -halfXM, halfXM), clamp(yM, -halfYM, halfYM))),
    color: new THREE.Color().setHSL(0.22 + 0.09 * random(4), 0.42, 0.2 + 0.1 * random(5), THREE.SRGBColorSpace),
  };
}
