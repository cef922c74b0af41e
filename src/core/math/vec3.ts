export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A unit quaternion, as a rotation. */
export interface Quaternion extends Vec3 {
  w: number;
}

export function vec3(x = 0, y = 0, z = 0): Vec3 {
  return { x, y, z };
}
