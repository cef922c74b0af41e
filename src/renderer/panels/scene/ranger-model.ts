/** A likeness of the six-seat Ranger. It is only for show: the physics knows nothing of these shapes. */
import * as THREE from 'three';
import { bothSides, box, drum, merge, profile, tube, type Solid } from './shapes.ts';

export type Finish =
  'paint' | 'plastic' | 'steel' | 'seat' | 'rubber' | 'alloy' | 'glass' | 'lamp' | 'tailLamp' | 'beacon';
export type Model = Partial<Record<Finish, Solid>>;

/** What the body is drawn for. It is stretched to fit any other vehicle. */
export const MODEL_SIZE = { wheelbaseM: 2.97, widthM: 1.59 };

function modelOf(parts: Partial<Record<Finish, Solid[]>>): Model {
  return Object.fromEntries(Object.entries(parts).map(([finish, solids]) => [finish, merge(solids)]));
}

// prettier-ignore
function paintwork(): Solid[] {
  return [
    profile([[2.44, 0.66], [2.44, 1.14], [2.64, 1.16], [3.16, 1.06], [3.32, 0.97], [3.32, 0.9], [2.7, 0.92], [2.54, 0.66]], 1.42),
    profile([[2.6, 1.14], [2.66, 1.17], [3.14, 1.085], [3.26, 1.0]], 0.62),
    box([-0.42, 0, 1.08], [0.06, 1.4, 0.3]),
    ...bothSides((side) => [
      profile([[-0.43, 0.93], [-0.43, 1.22], [0.52, 1.22], [0.52, 0.76], [0.36, 0.93]], 0.09, side * 0.72),
      profile([[1.58, 0.62], [1.55, 1.06], [2.38, 0.98], [2.38, 0.72], [2.28, 0.62]], 0.05, side * 0.73),
      profile([[0.78, 0.62], [0.66, 0.8], [0.66, 1.1], [1.43, 1.04], [1.46, 0.62]], 0.05, side * 0.73),
    ]),
  ];
}

// prettier-ignore
function plastics(): Solid[] {
  return [
    box([1.5, 0, 0.48], [2.0, 1.5, 0.2]),
    box([1.47, 0, 0.64], [3.6, 0.62, 0.5]),
    box([0.05, 0, 0.92], [0.98, 1.4, 0.07]),
    box([0.55, 0, 0.92], [0.07, 1.44, 0.66]),
    box([2.38, 0, 1.04], [0.22, 1.38, 0.24]),
    box([3.33, 0, 0.84], [0.1, 0.66, 0.3]),
    profile([[0.56, 1.95], [0.62, 1.99], [2.05, 2.0], [2.36, 1.94]], 1.44),
    new THREE.TorusGeometry(0.16, 0.018, 6, 20).rotateY(2).translate(2.16, 0.38, 1.2),
    drum([1.95, 0, 2.14], 0.065, 0.06),
    ...bothSides((side) => [
      profile([[2.5, 0.56], [2.69, 0.9], [3.3, 0.88], [3.35, 0.8], [3.26, 0.85], [2.72, 0.87], [2.54, 0.56]], 0.12, side * 0.735),
      profile([[0.52, 0.56], [0.32, 0.9], [-0.38, 0.9], [-0.45, 0.78], [-0.35, 0.87], [0.29, 0.87], [0.48, 0.56]], 0.12, side * 0.735),
      box([0.05, side * 0.72, 1.25], [1.02, 0.12, 0.035]),
      box([2.4, side * 0.77, 1.42], [0.04, 0.18, 0.11]),
    ]),
  ];
}

// prettier-ignore
function tubework(): Solid[] {
  return [
    tube([[3.34, 0.5, 0.62], [3.44, 0.3, 0.6], [3.44, -0.3, 0.6], [3.34, -0.5, 0.62]], 0.03),
    tube([[3.3, 0.27, 0.4], [3.44, 0.29, 0.6], [3.42, 0.25, 0.9], [3.42, -0.25, 0.9], [3.44, -0.29, 0.6], [3.3, -0.27, 0.4]], 0.024),
    tube([[-0.42, 0.55, 0.62], [-0.42, -0.55, 0.62]], 0.028),
    ...[0.61, 1.49].map((x) => tube([[x, 0.69, 1.44], [x, -0.69, 1.44]], 0.02)),
    ...bothSides((side) => [
      tube([[2.52, side * 0.69, 1.12], [2.2, side * 0.65, 1.91], [0.7, side * 0.65, 1.92], [0.6, side * 0.7, 1.3], [0.6, side * 0.7, 0.6]], 0.03),
      tube([[1.51, side * 0.71, 0.56], [1.5, side * 0.7, 1.3], [1.48, side * 0.65, 1.92]], 0.028),
      tube([[0.6, side * 0.72, 0.42], [0.72, side * 0.79, 0.42], [2.3, side * 0.79, 0.42], [2.42, side * 0.72, 0.42]], 0.024),
    ]),
  ];
}

function benches(): Solid[] {
  return [0.98, 1.84].flatMap((x) => [
    box([x, 0, 0.8], [0.5, 1.32, 0.16]),
    box([x - 0.27, 0, 1.12], [0.11, 1.32, 0.52], -0.14),
    ...[-0.44, 0, 0.44].map((y) => box([x - 0.315, y, 1.46], [0.08, 0.24, 0.2], -0.14)),
  ]);
}

/** With its origin at the middle of the rear axle, on the ground. */
export function bodyModel(): Model {
  return modelOf({
    paint: paintwork(),
    plastic: plastics(),
    steel: tubework(),
    seat: benches(),
    alloy: [
      drum([1.95, 0, 2.07], 0.07, 0.08),
      drum([1.95, 0, 2.18], 0.07, 0.02),
      ...bothSides((side) => drum([1.3, side * 0.45, 2.05], 0.08, 0.04)),
    ],
    glass: [box([2.36, 0, 1.53], [0.012, 1.3, 0.8], -0.385)],
    lamp: bothSides((side) => box([3.335, side * 0.52, 0.945], [0.06, 0.28, 0.07])),
    tailLamp: bothSides((side) => box([-0.45, side * 0.68, 1.08], [0.04, 0.1, 0.2])),
    beacon: [drum([0.75, 0.5, 2.08], 0.05, 0.12)],
  });
}

const LUGS = 18;
const SPOKES = 6;

/** One metre in radius and in width, about the y axis. */
export function wheelModel(): Model {
  // prettier-ignore
  const section = [[0.54, -0.4], [0.72, -0.5], [0.88, -0.47], [0.945, -0.32], [0.955, 0], [0.945, 0.32], [0.88, 0.47], [0.72, 0.5], [0.54, 0.4]];
  const carcass = new THREE.LatheGeometry(
    section.map(([radius, y]) => new THREE.Vector2(radius, y)),
    28,
  );
  const around = (count: number, make: () => Solid[]): Solid[] =>
    Array.from({ length: count }, (_, i) => make().map((solid) => solid.rotateY((2 * Math.PI * i) / count))).flat();
  const lug = (side: number): Solid =>
    new THREE.BoxGeometry(0.13, 0.5, 0.14)
      .rotateZ(side * 0.3)
      .translate(0, side * 0.26, 0.925)
      .rotateY((side * Math.PI) / LUGS / 2);
  return modelOf({
    rubber: [carcass, ...around(LUGS, () => bothSides(lug)), new THREE.CylinderGeometry(0.55, 0.55, 0.4, 16)],
    alloy: [
      new THREE.CylinderGeometry(0.16, 0.16, 0.82, 12),
      ...around(SPOKES, () => [new THREE.BoxGeometry(0.11, 0.72, 0.44).translate(0, 0, 0.32)]),
      ...bothSides((side) =>
        new THREE.TorusGeometry(0.54, 0.04, 6, 24).rotateX(Math.PI / 2).translate(0, side * 0.4, 0),
      ),
    ],
  });
}
