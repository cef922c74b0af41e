import * as THREE from 'three';
import type { Setting } from '../../../protocol/world.ts';
import type { Pose } from './poses.ts';
import { bodyModel, MODEL_SIZE, wheelModel, type Finish, type Model } from './ranger-model.ts';
import { Rod } from './rod.ts';
import { Glossy } from './sky.ts';

const FINISHES: Readonly<Record<Finish, THREE.MeshStandardMaterialParameters>> = {
  paint: { roughness: 0.28, metalness: 0.25 },
  plastic: { color: '#3b3e44', roughness: 0.62 },
  steel: { color: '#34363b', roughness: 0.35, metalness: 0.5 },
  seat: { color: '#6a6e76', roughness: 0.8 },
  rubber: { color: '#33312f', roughness: 0.92 },
  alloy: { color: '#c4c8ce', roughness: 0.35, metalness: 0.6 },
  glass: { color: '#bcd8e8', roughness: 0.05, transparent: true, opacity: 0.22, depthWrite: false },
  lamp: { color: '#ffffff', emissive: '#eef4ff', emissiveIntensity: 1.2 },
  tailLamp: { color: '#8c0f0f', emissive: '#e01818', emissiveIntensity: 0.6 },
  beacon: { color: '#d98200', emissive: '#ff9a00', emissiveIntensity: 0.7 },
};

/** How far the suspension's inner ends are from the centre line. */
const FRAME_HALF_WIDTH_M = 0.28;

interface Corner {
  readonly wheel: THREE.Group;
  readonly arm: Rod;
  readonly strut: Rod;
}

/** All that the model's shape depends on, as text to compare. A change of mass or of brakes leaves it alone. */
export function dimensionsOf({ chassis, tyres, wheels }: Setting['vehicle']): string {
  const corners = wheels.map(({ mountBodyM, widthM }) => [mountBodyM, widthM]);
  return JSON.stringify([chassis.wheelbaseM, chassis.widthM, tyres.radiusM, corners]);
}

/** One run's vehicle, in the run's colour: solid, or a ghost through which the solid one shows. */
export class Ranger extends THREE.Group {
  readonly #vehicle: Setting['vehicle'];
  /** Its painted materials all hold this very object. */
  readonly #color = new THREE.Color();
  readonly #corners: readonly Corner[];

  constructor(vehicle: Setting['vehicle'], ghostly: boolean) {
    super();
    this.#vehicle = vehicle;
    const dress = ghostly ? ghostDresser(this.#color) : solidDresser(this.#color);
    const body = dress(bodyModel());
    body.scale.set(vehicle.chassis.wheelbaseM / MODEL_SIZE.wheelbaseM, vehicle.chassis.widthM / MODEL_SIZE.widthM, 1);
    this.add(body);

    const { radiusM } = vehicle.tyres;
    const model = wheelModel();
    this.#corners = vehicle.wheels.map(({ widthM }) => {
      const wheel = dress(model);
      wheel.scale.set(radiusM, widthM, radiusM);
      const arm = new Rod(new Glossy(FINISHES.steel), 0.025);
      const strut = new Rod(new Glossy({ color: '#c42a22', roughness: 0.4 }), 0.035);
      this.add(wheel, ...(ghostly ? [] : [arm, strut]));
      return { wheel, arm, strut };
    });
  }

  paint(color: string): void {
    this.#color.set(color);
  }

  pose({ xM, yM, zM, yawRad, pitchRad, rollRad, wheels, isKnown }: Pose): void {
    this.visible = isKnown;
    this.position.set(xM, yM, zM);
    // Pitch is positive nose up, which is a negative turn about the axis to the left.
    this.rotation.set(rollRad, -pitchRad, yawRad, 'ZYX');
    this.#corners.forEach(({ wheel, arm, strut }, i) => {
      const { x, y, z } = this.#vehicle.wheels[i].mountBodyM;
      // A log does not show the suspension.
      const hub = wheel.position.set(
        x,
        y,
        wheels[i].extensionM ? z - wheels[i].extensionM : this.#vehicle.tyres.radiusM,
      );
      wheel.rotation.set(0, wheels[i].spinRad, wheels[i].steerRad, 'ZYX');
      const frameY = Math.sign(y) * FRAME_HALF_WIDTH_M;
      arm.span(new THREE.Vector3(x, frameY, 0.42), hub);
      strut.span(new THREE.Vector3(x, frameY, 0.88), new THREE.Vector3(x, 0.72 * y, hub.z));
    });
  }
}

type Dresser = (model: Model) => THREE.Group;

function solidDresser(color: THREE.Color): Dresser {
  return (model) => {
    const meshes = Object.entries(model).map(([finish, solid]) => {
      const material = new Glossy(FINISHES[finish as Finish]);
      if (finish === 'paint') material.color = color;
      const mesh = new THREE.Mesh(solid, material);
      mesh.castShadow = mesh.receiveShadow = finish !== 'glass';
      return mesh;
    });
    return new THREE.Group().add(...meshes);
  };
}

/**
 * A first pass writes only depth, so that the second tints just the nearest surface and not every one behind it. Both
 * are pushed back a little, so that a ghost which coincides with the solid vehicle is hidden and does not flicker.
 */
function ghostDresser(color: THREE.Color): Dresser {
  const shared = { transparent: true, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };
  const passes = [
    new THREE.MeshBasicMaterial({ ...shared, colorWrite: false }),
    Object.assign(new THREE.MeshLambertMaterial({ ...shared, emissiveIntensity: 0.12, opacity: 0.55 }), {
      color,
      emissive: color,
    }),
  ];
  return ({ glass: _, ...model }) => {
    const meshes = passes.flatMap((material, pass) =>
      Object.values(model).map((solid) => Object.assign(new THREE.Mesh(solid, material), { renderOrder: 1 + pass })),
    );
    return new THREE.Group().add(...meshes);
  };
}
