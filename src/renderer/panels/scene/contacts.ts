import * as THREE from 'three';
import { GroundRay, type World } from '../../../core/world/world.ts';
import type { Setting } from '../../../protocol/world.ts';
import type { Pose } from './poses.ts';
import { Rod } from './rod.ts';

export const FORCE_COLORS = { load: '#35c8ff', along: '#ffc21f', across: '#ff5ccf' };
export const RAY_COLORS = { touching: '#ffffff', airborne: '#ff4a3d' };
/** An arrow one metre long. */
export const NEWTONS_PER_M = 2500;

const HEAD_M = 0.14;
const SHORTEST_M = 0.03;
const RAY_BEYOND_TYRE_M = 0.75;

/** Drawn over everything, since most of each lies inside a wheel. */
function overlay(color: string, radiusM: number, endRadiusM?: number): Rod {
  const material = new THREE.MeshBasicMaterial({
    color,
    depthTest: false,
    transparent: true,
    toneMapped: false,
    fog: false,
  });
  return Object.assign(new Rod(material, radiusM, endRadiusM), { renderOrder: 10 });
}

class Arrow extends THREE.Group {
  readonly #shaft: Rod;
  readonly #head: Rod;

  constructor(color: string) {
    super();
    // A load's arrow lies along its ray, and must show over it.
    this.renderOrder = 1;
    this.add((this.#shaft = overlay(color, 0.014)), (this.#head = overlay(color, 0.048, 0)));
  }

  point(from: THREE.Vector3, direction: THREE.Vector3, forceN: number): void {
    const lengthM = forceN / NEWTONS_PER_M;
    this.visible = Math.abs(lengthM) > SHORTEST_M;
    const at = (distanceM: number): THREE.Vector3 => from.clone().addScaledVector(direction, distanceM);
    const headM = Math.min(HEAD_M, Math.abs(lengthM));
    const neck = at(lengthM - Math.sign(lengthM) * headM);
    this.#head.scale.setScalar(headM / HEAD_M);
    this.#shaft.span(from, neck);
    this.#head.span(neck, at(lengthM));
  }
}

/** Each wheel's suspension ray, and the ground's force on it: along the normal, along the wheel and across it. */
export class Contacts extends THREE.Group {
  readonly rays = new THREE.Group();
  readonly forces = new THREE.Group();
  readonly #wheels = Array.from({ length: 4 }, () => ({
    touching: overlay(RAY_COLORS.touching, 0.02),
    airborne: overlay(RAY_COLORS.airborne, 0.02),
    load: new Arrow(FORCE_COLORS.load),
    along: new Arrow(FORCE_COLORS.along),
    across: new Arrow(FORCE_COLORS.across),
  }));

  constructor() {
    super();
    this.add(this.rays, this.forces);
    for (const { touching, airborne, load, along, across } of this.#wheels) {
      this.rays.add(touching, airborne);
      this.forces.add(load, along, across);
    }
  }

  update(world: World, vehicle: Setting['vehicle'], body: THREE.Object3D, pose: Pose): void {
    const down = new THREE.Vector3(0, 0, -1).applyQuaternion(body.quaternion);
    const lengthM = vehicle.tyres.radiusM + RAY_BEYOND_TYRE_M;
    this.#wheels.forEach((parts, i) => {
      const { steerRad, loadN, forceN, lateralN } = pose.wheels[i];
      const mount = body.localToWorld(new THREE.Vector3().copy(vehicle.wheels[i].mountBodyM));
      const ray = Object.assign(new GroundRay(), { originXM: mount.x, originYM: mount.y, originZM: mount.z, lengthM });
      Object.assign(ray, { directionX: down.x, directionY: down.y, directionZ: down.z });
      const end = mount.clone().addScaledVector(down, world.castRay(ray) ? ray.distanceM : lengthM);
      parts.touching.span(mount, loadN > 0 ? end : mount);
      parts.airborne.span(mount, loadN > 0 ? mount : end);

      const normal = new THREE.Vector3(ray.normalX, ray.normalY, ray.normalZ);
      const heading = new THREE.Vector3(Math.cos(steerRad), Math.sin(steerRad), 0).applyQuaternion(body.quaternion);
      const forward = heading.projectOnPlane(normal).normalize();
      parts.load.point(end, normal, loadN);
      parts.along.point(end, forward, forceN);
      parts.across.point(end, normal.clone().cross(forward), lateralN);
    });
  }
}
