/** The rigid body. A step works in the body frame, where the inertia is diagonal, and ends back in the world's. */
import { applyAtan2, Operand } from '../math/elementary.ts';
import { GRAVITY_MPS2 } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import type { ContactAxis, Corner, Rig, Twist } from './rig.ts';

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
const attitude = { yawRad: 0, pitchRad: 0, rollRad: 0 };

export function measureYaw({ forward, operand }: Rig): Operand {
  operand.value = forward.y;
  run.value = forward.x;
  return applyAtan2(operand, run);
}

/** Heading from east, pitch with the nose up and roll with the left side up. The result lasts until the next call. */
export function measureAttitude(rig: Rig): Readonly<typeof attitude> {
  const { forward, left, up, operand } = rig;
  attitude.yawRad = measureYaw(rig).value;
  operand.value = forward.z;
  run.value = Math.sqrt(forward.x * forward.x + forward.y * forward.y);
  attitude.pitchRad = applyAtan2(operand, run).value;
  operand.value = left.z;
  run.value = up.z;
  attitude.rollRad = applyAtan2(operand, run).value;
  return attitude;
}

export function measure(axis: ContactAxis, { vx, vy, vz, wx, wy, wz }: Twist): void {
  axis.speedMps = axis.x * vx + axis.y * vy + axis.z * vz + (axis.armX * wx + axis.armY * wy + axis.armZ * wz);
}

/** Applies every contact's three impulses. */
export function pushContacts({ state, touching, twist, mobility }: Rig): void {
  let x = 0;
  let y = 0;
  let z = 0;
  let roll = 0;
  let pitch = 0;
  let yaw = 0;
  for (let i = 0; i < state.groundedWheels; i++) {
    const { normal, forward, left } = touching[i];
    const upNs = normal.pushNs;
    const aheadNs = forward.pushNs;
    const asideNs = left.pushNs;
    x += upNs * normal.x + aheadNs * forward.x + asideNs * left.x;
    y += upNs * normal.y + aheadNs * forward.y + asideNs * left.y;
    z += upNs * normal.z + aheadNs * forward.z + asideNs * left.z;
    roll += upNs * normal.armX + aheadNs * forward.armX + asideNs * left.armX;
    pitch += upNs * normal.armY + aheadNs * forward.armY + asideNs * left.armY;
    yaw += upNs * normal.armZ + aheadNs * forward.armZ + asideNs * left.armZ;
  }
  twist.vx += mobility.vx * x;
  twist.vy += mobility.vy * y;
  twist.vz += mobility.vz * z;
  twist.wx += mobility.wx * roll;
  twist.wy += mobility.wy * pitch;
  twist.wz += mobility.wz * yaw;
}

/** Measures every contact along its three axes. */
export function measureContacts({ p, state, touching, twist }: Rig): void {
  const { vx, vy, vz, wx, wy, wz } = twist;
  for (let i = 0; i < state.groundedWheels; i++) {
    const {
      normal,
      forward,
      left,
      p: wheel,
      state: { extensionM },
    } = touching[i];
    const { x, y } = wheel.mountFromComM;
    const z = wheel.mountFromComM.z - p.tyres.radiusM - extensionM;
    const pointX = vx + (wy * z - wz * y);
    const pointY = vy + (wz * x - wx * z);
    const pointZ = vz + (wx * y - wy * x);
    normal.speedMps = normal.x * pointX + normal.y * pointY + normal.z * pointZ;
    forward.speedMps = forward.x * pointX + forward.y * pointY + forward.z * pointZ;
    left.speedMps = left.x * pointX + left.y * pointY + left.z * pointZ;
  }
}

/** Applies one contact's two impulses in the ground's plane. */
export function pushAlongGround({ twist, mobility }: Rig, { forward, left }: Corner): void {
  const aheadNs = forward.pushNs;
  const asideNs = left.pushNs;
  const perKg = mobility.vx;
  twist.vx += perKg * (aheadNs * forward.x + asideNs * left.x);
  twist.vy += perKg * (aheadNs * forward.y + asideNs * left.y);
  twist.vz += perKg * (aheadNs * forward.z + asideNs * left.z);
  twist.wx += mobility.wx * (aheadNs * forward.armX + asideNs * left.armX);
  twist.wy += mobility.wy * (aheadNs * forward.armY + asideNs * left.armY);
  twist.wz += mobility.wz * (aheadNs * forward.armZ + asideNs * left.armZ);
}

/** Notes the velocity that the step starts with, and applies gravity and the air's drag. */
export function beginChassisStep(rig: Rig): void {
  const { p, dt, twist, startTwist, mobility } = rig;
  const { massKg, inertiaKgM2, aeroKgPerM } = p.chassis;
  mobility.vx = mobility.vy = mobility.vz = 1 / massKg;
  mobility.wx = 1 / inertiaKgM2.x;
  mobility.wy = 1 / inertiaKgM2.y;
  mobility.wz = 1 / inertiaKgM2.z;

  const vx = (startTwist.vx = twist.vx);
  const vy = (startTwist.vy = twist.vy);
  const vz = (startTwist.vz = twist.vz);
  startTwist.wx = twist.wx;
  startTwist.wy = twist.wy;
  startTwist.wz = twist.wz;

  rig.aeroKg = aeroKgPerM * Math.sqrt(vx * vx + vy * vy + vz * vz) * dt;
  const kept = 1 - rig.aeroKg * mobility.vx;
  const fallMps = GRAVITY_MPS2 * dt;
  twist.vx = vx * kept - fallMps * rig.forward.z;
  twist.vy = vy * kept - fallMps * rig.left.z;
  twist.vz = vz * kept - fallMps * rig.up.z;
}

/** With every impulse applied: damps the rotation, and moves the body at its new velocity (semi-implicit Euler). */
export function integrateChassis(rig: Rig): void {
  const { state, dt, twist, startTwist } = rig;
  const { comM, velocityMps: velocity, angularVelocityRadPerS: spin, accelerationBodyMps2: acceleration } = state;
  const perS = 1 / dt;
  acceleration.x = (twist.vx - startTwist.vx) * perS;
  acceleration.y = (twist.vy - startTwist.vy) * perS;
  acceleration.z = (twist.vz - startTwist.vz) * perS;

  velocity.x = twist.vx;
  velocity.y = twist.vy;
  velocity.z = twist.vz;
  rotateToWorld(rig, velocity);
  const kept = 1 - rig.p.chassis.angularDampingPerS * dt;
  spin.x = twist.wx * kept;
  spin.y = twist.wy * kept;
  spin.z = twist.wz * kept;
  rotateToWorld(rig, spin);

  comM.x += velocity.x * dt;
  comM.y += velocity.y * dt;
  comM.z += velocity.z * dt;
  turn(rig);
  readPose(rig);
}

/** q += dt/2 (0, w) q, made a unit again. */
function turn({ state, dt }: Rig): void {
  const { orientation: q, angularVelocityRadPerS: spin } = state;
  const half = dt / 2;
  const w = q.w - half * (spin.x * q.x + spin.y * q.y + spin.z * q.z);
  const x = q.x + half * (spin.x * q.w + spin.y * q.z - spin.z * q.y);
  const y = q.y + half * (spin.y * q.w + spin.z * q.x - spin.x * q.z);
  const z = q.z + half * (spin.z * q.w + spin.x * q.y - spin.y * q.x);
  const scale = 1 / Math.sqrt(w * w + x * x + y * y + z * z);
  q.w = w * scale;
  q.x = x * scale;
  q.y = y * scale;
  q.z = z * scale;
}

/** Adds the step to the length of base_footprint's path, leaving out the bounce of the suspension. */
export function trackTravel({ p, state, dt, twist }: Rig): void {
  const { x, y, z } = p.chassis.comBodyM;
  const aheadMps = twist.vx - twist.wy * z + twist.wz * y;
  const asideMps = twist.vy - twist.wz * x + twist.wx * z;
  state.distanceM += Math.sqrt(aheadMps * aheadMps + asideMps * asideMps) * dt;
  state.maxSpeedMps = Math.max(state.maxSpeedMps, Math.abs(twist.vx));
}
