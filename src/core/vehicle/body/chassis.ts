/** The rigid body. A step works in the body frame, where the inertia is diagonal, and ends back in the world's. */
import { GRAVITY_MPS2 } from '../../math/scalar.ts';
import { readPose, rotateToWorld } from './pose.ts';
import type { Rig } from '../rig.ts';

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
