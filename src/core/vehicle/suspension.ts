/** Finds the ground under a wheel with a ray, and carries the body on a spring and a damper along it. */
import { sinkTyre } from '../world/sinkage.ts';
import type { World } from '../world/world.ts';
import { push } from './chassis.ts';
import { FULL_DROOP_M } from './parameters/resolve.ts';
import type { Corner, Rig } from './rig.ts';

const RAY_BEYOND_RADIUS_M = 0.75;
/** Ground steeper than this cosine against the body's up axis meets the tyre's side wall, and carries nothing. */
const LEAST_LEAN = 0.2;
/** A tyre settles to a new depth over about the length of its contact patch. */
const SETTLING_M = 0.25;

/** Casts the wheel's ray from its mount down the body's up axis. On a hit, points its surface sample there. */
export function findGround({ p, state, forward, left, up }: Rig, corner: Corner, world: World): boolean {
  const { ray, surface } = corner;
  const { x, y, z } = corner.p.mountFromComM;
  ray.originXM = state.comM.x + (forward.x * x + left.x * y + up.x * z);
  ray.originYM = state.comM.y + (forward.y * x + left.y * y + up.y * z);
  ray.originZM = state.comM.z + (forward.z * x + left.z * y + up.z * z);
  ray.directionX = -up.x;
  ray.directionY = -up.y;
  ray.directionZ = -up.z;
  ray.lengthM = p.tyres.radiusM + RAY_BEYOND_RADIUS_M;
  const hit = world.castRay(ray);
  if (ray.offMap) state.offMap = true;
  if (!hit) return false;

  const { normal } = corner;
  normal.x = forward.x * ray.normalX + forward.y * ray.normalY + forward.z * ray.normalZ;
  normal.y = left.x * ray.normalX + left.y * ray.normalY + left.z * ray.normalZ;
  normal.z = up.x * ray.normalX + up.y * ray.normalY + up.z * ray.normalZ;
  surface.xM = ray.xM;
  surface.yM = ray.yM;
  return normal.z > LEAST_LEAN;
}

/** Leaves in `corner.press` the depth to which the wheel's load would sink it in its surface sample. */
export function pressGround({ p }: Rig, { press, surface, state, p: wheel }: Corner): void {
  press.loadN = state.loadN;
  press.widthM = wheel.widthM;
  press.diameterM = 2 * p.tyres.radiusM;
  press.deflectionRatio = p.tyres.deflectionRatio;
  press.maxSinkageM = p.tyres.maxSinkageM;
  sinkTyre(press, surface);
}

/** Moves the sinkage towards that depth as the wheel rolls. Standing still changes nothing, so it cannot lift itself. */
export function sink(rig: Rig, corner: Corner): void {
  const { state } = corner;
  const rolledM = Math.abs(rig.startTwist.vx) * rig.dt;
  const descent = (corner.press.sinkageM - state.sinkageM) / (rolledM + SETTLING_M);
  // Without the floor, the sinkage on firm ground would decay for ever, into slow subnormal numbers.
  corner.sankM = Math.abs(descent) < 1e-9 ? corner.press.sinkageM - state.sinkageM : descent * rolledM;
  corner.rutGrade = Math.max(0, -descent);
  state.sinkageM += corner.sankM;
}

/** Places the contact at the rut's bottom. Returns false if that is past full droop. */
export function reachGround({ p }: Rig, { ray, normal, state }: Corner): boolean {
  const distanceM = ray.distanceM + (state.sinkageM * ray.normalZ) / normal.z;
  state.extensionM = distanceM - p.tyres.radiusM;
  state.contactM.x = ray.originXM + distanceM * ray.directionX;
  state.contactM.y = ray.originYM + distanceM * ray.directionY;
  state.contactM.z = ray.originZM + distanceM * ray.directionZ;
  return state.extensionM < FULL_DROOP_M;
}

/** The wheel's heading projected on the ground, its left, and the arms of those and of the normal. */
export function layContactAxes(rig: Rig, corner: Corner): void {
  const { normal, forward, left, steerCos, steerSin } = corner;
  const along = steerCos * normal.x + steerSin * normal.y;
  const scale = 1 / Math.sqrt(1 - along * along);
  forward.x = (steerCos - along * normal.x) * scale;
  forward.y = (steerSin - along * normal.y) * scale;
  forward.z = -along * normal.z * scale;
  left.x = normal.y * forward.z - normal.z * forward.y;
  left.y = normal.z * forward.x - normal.x * forward.z;
  left.z = normal.x * forward.y - normal.y * forward.x;

  const { x, y, z } = corner.p.mountFromComM;
  const dropM = z - rig.p.tyres.radiusM - corner.state.extensionM;
  const { vx, vy, vz, wx, wy, wz } = rig.startTwist;
  const { vx: perKg, wx: rollPerKgM2, wy: pitchPerKgM2, wz: yawPerKgM2 } = rig.mobility;
  for (let i = 0; i < 3; i++) {
    const axis = i === 0 ? normal : i === 1 ? forward : left;
    const armX = (axis.armX = y * axis.z - dropM * axis.y);
    const armY = (axis.armY = dropM * axis.x - x * axis.z);
    const armZ = (axis.armZ = x * axis.y - y * axis.x);
    axis.perKg = perKg + armX * armX * rollPerKgM2 + armY * armY * pitchPerKgM2 + armZ * armZ * yawPerKgM2;
    axis.speedMps = axis.x * vx + axis.y * vy + axis.z * vz + (armX * wx + armY * wy + armZ * wz);
  }
}

/**
 * Applies the load along the ground's normal. The strut lengthens at the contact's normal speed over the cosine of the
 * lean, so by virtual work the load is the strut's force over that cosine.
 */
export function carry(rig: Rig, corner: Corner): void {
  const { p: wheel, state, normal } = corner;
  const compressionM = FULL_DROOP_M - state.extensionM;
  const secant = 1 / normal.z;
  corner.springN =
    (wheel.rateNPerM * compressionM + wheel.bumpRateNPerM * Math.max(0, compressionM - wheel.travelM)) * secant;
  state.loadN = Math.max(0, corner.springN - wheel.dampingNsPerM * normal.speedMps * secant * secant);
  normal.pushNs = state.loadN * rig.dt;
  push(rig, normal);
}

/** A wheel past full droop spins freely and touches nothing. */
export function hang(corner: Corner): void {
  const { state } = corner;
  state.extensionM = FULL_DROOP_M;
  state.loadN = state.slip = state.combinedSlip = state.tractionN = state.lateralN = state.soilDragN = 0;
  state.forceN.x = state.forceN.y = state.forceN.z = 0;
  corner.gripNs = corner.rollingNms = corner.tractionNs = corner.lateralNs = corner.soilDragNs = 0;
}

/** Sets `state.springsJ` from the wheels' extensions. */
export function measureSprings({ state, corners }: Rig): void {
  let twiceJ = 0;
  for (let i = 0; i < corners.length; i++) {
    const wheel = corners[i].p;
    const compressionM = Math.max(0, FULL_DROOP_M - corners[i].state.extensionM);
    const bumpM = Math.max(0, compressionM - wheel.travelM);
    twiceJ += wheel.rateNPerM * compressionM * compressionM + wheel.bumpRateNPerM * bumpM * bumpM;
  }
  state.springsJ = twiceJ / 2;
}
