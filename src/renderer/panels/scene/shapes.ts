/** Solids for modelling, in the body frame: x forward, y left, z up. */
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

type Xyz = readonly [x: number, y: number, z: number];
export type Solid = THREE.BufferGeometry;

export function box(centre: Xyz, [length, width, height]: Xyz, pitchRad = 0): Solid {
  const radius = Math.min(length, width, height, 0.14) * 0.28;
  return new RoundedBoxGeometry(length, width, height, 1, radius).rotateY(pitchRad).translate(...centre);
}

/** An outline in side view, given as x and z, drawn out to a width about `y` with softened edges. */
export function profile(outline: readonly (readonly [number, number])[], width: number, y = 0): Solid {
  const bevel = Math.min(0.035, width / 4);
  const shape = new THREE.Shape(outline.map(([x, z]) => new THREE.Vector2(x, z)));
  const depth = width - 2 * bevel;
  return new THREE.ExtrudeGeometry(shape, { depth, bevelSize: bevel, bevelThickness: bevel, bevelSegments: 2 })
    .rotateX(Math.PI / 2)
    .translate(0, y + depth / 2, 0);
}

/** A bent tube. */
export function tube(points: readonly Xyz[], radius: number): Solid {
  const curve = new THREE.CatmullRomCurve3(
    points.map((point) => new THREE.Vector3(...point)),
    false,
    'catmullrom',
    0.12,
  );
  return new THREE.TubeGeometry(curve, 8 * (points.length - 1), radius, 8);
}

/** An upright cylinder. */
export function drum(centre: Xyz, radius: number, height: number): Solid {
  return new THREE.CylinderGeometry(radius, radius, height, 16).rotateX(Math.PI / 2).translate(...centre);
}

/** Makes a part for the left side and one for the right, given 1 and -1. */
export function bothSides(make: (side: number) => Solid | Solid[]): Solid[] {
  return [1, -1].flatMap(make);
}

/** One solid from many, so that they are drawn at once. Shared vertices stay shared, and are worked out once. */
export function merge(solids: readonly Solid[]): Solid {
  const inOrder = (solid: Solid): number[] => [...Array(solid.getAttribute('position').count).keys()];
  return mergeGeometries(solids.map((solid) => (solid.index ? solid : solid.setIndex(inOrder(solid)))));
}

/** Removes an object, and frees the geometry and materials in it. Textures are their owners' to free. */
export function discard(root: THREE.Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    if (object instanceof THREE.InstancedMesh) object.dispose();
    if (!(object instanceof THREE.Mesh)) return;
    (object.geometry as Solid).dispose();
    (object.material as THREE.Material).dispose();
  });
}
