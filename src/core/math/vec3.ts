import { ZERO } from './scalar.ts';

export class Vec3 {
  x = ZERO;
  y = ZERO;
  z = ZERO;
}

/** A unit quaternion, as a rotation. */
export class Quaternion {
  w = ZERO;
  x = ZERO;
  y = ZERO;
  z = ZERO;

  constructor() {
    this.w = 1;
  }
}

export function vec3(x = 0, y = 0, z = 0): Vec3 {
  const vector = new Vec3();
  vector.x = x;
  vector.y = y;
  vector.z = z;
  return vector;
}
