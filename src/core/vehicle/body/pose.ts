/** Where the body is and which way it faces, derived from the state. */
import { applyAtan2, Operand } from '../../math/elementary.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { Rig } from '../rig.ts';

/** Derives the body's axes, and its velocities along them, from the state. */
export function readPose({ state, forward, left, up, twist }: Rig): void {
  const { w, x, y, z } = state.orientation;
  forward.x = 1 - 2 * (y * y + z * z);
  forward.y = 2 * (x * y + w * z);
  forward.z = 2 * (x * z - w * y);
  left.x = 2 * (x * y - w * z);
  left.y = 1 - 2 * (x * x + z * z);
  left.z = 2 * (y * z + w * x);
  up.x = 2 * (x * z + w * y);
  up.y = 2 * (y * z - w * x);
  up.z = 1 - 2 * (x * x + y * y);

  const { velocityMps: velocity, angularVelocityRadPerS: spin } = state;
  twist.vx = forward.x * velocity.x + forward.y * velocity.y + forward.z * velocity.z;
  twist.vy = left.x * velocity.x + left.y * velocity.y + left.z * velocity.z;
  twist.vz = up.x * velocity.x + up.y * velocity.y + up.z * velocity.z;
  twist.wx = forward.x * spin.x + forward.y * spin.y + forward.z * spin.z;
  twist.wy = left.x * spin.x + left.y * spin.y + left.z * spin.z;
  twist.wz = up.x * spin.x + up.y * spin.y + up.z * spin.z;
}

/** Turns a vector from the body's frame into the world's, in place. */
export function rotateToWorld({ forward, left, up }: Rig, vector: Vec3): void {
  const { x, y, z } = vector;
  vector.x = forward.x * x + left.x * y + up.x * z;
  vector.y = forward.y * x + left.y * y + up.y * z;
  vector.z = forward.z * x + left.z * y + up.z * z;
}

/** Where base_footprint is in the world. */
export function locateFootprint(rig: Rig, out: Vec3): void {
  const { comBodyM } = rig.p.chassis;
  const { comM } = rig.state;
  out.x = comBodyM.x;
  out.y = comBodyM.y;
  out.z = comBodyM.z;
  rotateToWorld(rig, out);
  out.x = comM.x - out.x;
  out.y = comM.y - out.y;
  out.z = comM.z - out.z;
}

const run = new Operand();

export function measureYaw({ forward, operand }: Rig): Operand {
  operand.value = forward.y;
  run.value = forward.x;
  return applyAtan2(operand, run);
}

/** Nose up. */
export function measurePitch({ forward, operand }: Rig): Operand {
  operand.value = forward.z;
  run.value = Math.sqrt(forward.x * forward.x + forward.y * forward.y);
  return applyAtan2(operand, run);
}

/** Left side up. */
export function measureRoll({ left, up, operand }: Rig): Operand {
  operand.value = left.z;
  run.value = up.z;
  return applyAtan2(operand, run);
}
