/** Between the body and its contact points: velocities out, and impulses back. All is in the body frame. */
import type { ContactAxis, Corner, Rig, Twist } from '../rig.ts';

/** Each wheel's heading projected on the ground, its left, and the arms of those and of the normal. */
export function layContactAxes({ p, state, touching, startTwist, mobility }: Rig): void {
  const { vx: perKg, wx: rollPerKgM2, wy: pitchPerKgM2, wz: yawPerKgM2 } = mobility;
  for (let i = 0; i < state.groundedWheels; i++) {
    const corner = touching[i];
    const { normal, forward, left, steerCos, steerSin } = corner;
    const { x, y, z: mountM } = corner.p.mountFromComM;
    const z = mountM - p.tyres.radiusM - corner.state.extensionM;

    const { x: nx, y: ny, z: nz } = normal;
    normal.armX = y * nz - z * ny;
    normal.armY = z * nx - x * nz;
    normal.armZ = x * ny - y * nx;

    const along = steerCos * nx + steerSin * ny;
    const scale = 1 / Math.sqrt(1 - along * along);
    const fx = (forward.x = (steerCos - along * nx) * scale);
    const fy = (forward.y = (steerSin - along * ny) * scale);
    const fz = (forward.z = -along * nz * scale);
    let armX = (forward.armX = y * fz - z * fy);
    let armY = (forward.armY = z * fx - x * fz);
    let armZ = (forward.armZ = x * fy - y * fx);
    forward.perKg = perKg + armX * armX * rollPerKgM2 + armY * armY * pitchPerKgM2 + armZ * armZ * yawPerKgM2;

    const lx = (left.x = ny * fz - nz * fy);
    const ly = (left.y = nz * fx - nx * fz);
    const lz = (left.z = nx * fy - ny * fx);
    armX = left.armX = y * lz - z * ly;
    armY = left.armY = z * lx - x * lz;
    armZ = left.armZ = x * ly - y * lx;
    left.perKg = perKg + armX * armX * rollPerKgM2 + armY * armY * pitchPerKgM2 + armZ * armZ * yawPerKgM2;

    measureContact(corner, p.tyres, startTwist);
    normal.startMps = normal.speedMps;
    forward.startMps = forward.speedMps;
    left.startMps = left.speedMps;
  }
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

export function measureContacts({ p, state, touching, twist }: Rig): void {
  for (let i = 0; i < state.groundedWheels; i++) measureContact(touching[i], p.tyres, twist);
}

/** Measures a contact along its three axes. */
function measureContact({ normal, forward, left, p, state }: Corner, tyres: Rig['p']['tyres'], twist: Twist): void {
  const { vx, vy, vz, wx, wy, wz } = twist;
  const { x, y } = p.mountFromComM;
  const z = p.mountFromComM.z - tyres.radiusM - state.extensionM;
  const pointX = vx + (wy * z - wz * y);
  const pointY = vy + (wz * x - wx * z);
  const pointZ = vz + (wx * y - wy * x);
  normal.speedMps = normal.x * pointX + normal.y * pointY + normal.z * pointZ;
  forward.speedMps = forward.x * pointX + forward.y * pointY + forward.z * pointZ;
  left.speedMps = left.x * pointX + left.y * pointY + left.z * pointZ;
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
