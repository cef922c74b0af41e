export class Vec3 {
  x = 0;
  y = 0;
  z = 0;
}

/** A unit quaternion, as a rotation. */
export class Quaternion {
  w = 1;
  x = 0;
  y = 0;
  z = 0;
}

export function vec3(x = 0, y = 0, z = 0): Vec3 {
  const vector = new Vec3();
  vector.x = x;
  vector.y = y;
  vector.z = z;
  return vector;
}
