/** Finds the ground under each wheel with a ray, and carries the body on a spring and a damper along it. */
import { joinRut, pressFreshGround } from '../../world/sinkage.ts';
import type { Conditions, RutReader, World } from '../../world/world.ts';
import { FULL_DROOP_M } from '../parameters/resolve.ts';
import type { Corner, Rig } from '../rig.ts';

const RAY_BEYOND_RADIUS_M = 0.75;
/** Ground steeper than this cosine against the body's up axis meets the tyre's side wall, and carries nothing. */
const LEAST_LEAN = 0.2;
/** A tyre settles to a new depth over about the length of its contact patch. */
const SETTLING_M = 0.25;

/** Casts each wheel's ray from its mount down the body's up axis, and points its surface sample at the hit. */
export function findGround({ p, state, corners, forward, left, up }: Rig, world: World): void {
  const { x: fx, y: fy, z: fz } = forward;
  const { x: lx, y: ly, z: lz } = left;
  const { x: ux, y: uy, z: uz } = up;
  const { x: eastM, y: northM, z: upM } = state.comM;
  const lengthM = p.tyres.radiusM + RAY_BEYOND_RADIUS_M;
  state.offMap = false;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const { ray, surface, normal } = corner;
    const { x, y, z } = corner.p.mountFromComM;
    ray.originXM = eastM + (fx * x + lx * y + ux * z);
    ray.originYM = northM + (fy * x + ly * y + uy * z);
    ray.originZM = upM + (fz * x + lz * y + uz * z);
    ray.directionX = -ux;
    ray.directionY = -uy;
    ray.directionZ = -uz;
    ray.lengthM = lengthM;
    ray.likelyM = corner.p.mountBodyM.z;
    if (!world.castRay(ray)) {
      state.offMap ||= ray.offMap;
      normal.z = 0;
      continue;
    }
    const { normalX, normalY, normalZ } = ray;
    normal.x = fx * normalX + fy * normalY + fz * normalZ;
    normal.y = lx * normalX + ly * normalY + lz * normalZ;
    normal.z = ux * normalX + uy * normalY + uz * normalZ;
    surface.xM = ray.xM;
    surface.yM = ray.yM;
  }
}

/** Its ray found ground that could carry the wheel, though that may be past full droop. */
function isNearGround({ normal }: Corner): boolean {
  return normal.z > LEAST_LEAN;
}

export function sampleSurfaces({ corners }: Rig, world: World, conditions: Conditions, farm: RutReader | null): void {
  for (let i = 0; i < corners.length; i++) {
    if (isNearGround(corners[i])) world.surfaceAt(corners[i].surface, conditions, farm, i);
  }
}

/**
 * Leaves in each `corner.press` the depth to which the wheel's load would sink it. Roots and divisions are slow to
 * finish, and in loops this short the processor works on all four wheels' at once.
 */
export function pressGround({ corners }: Rig): void {
  for (let i = 0; i < corners.length; i++) {
    const { press, surface, state } = corners[i];
    press.loadN = state.loadN;
    pressFreshGround(press, surface);
  }
  for (let i = 0; i < corners.length; i++) joinRut(corners[i].press, corners[i].surface);
}

/** Moves the sinkage towards that depth as the wheel rolls. Standing still changes nothing, so it cannot lift itself. */
export function sink({ corners, startTwist, dt }: Rig): void {
  const rolledM = Math.abs(startTwist.vx) * dt;
  const perM = 1 / (rolledM + SETTLING_M);
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    if (!isNearGround(corner)) continue;
    const gapM = corner.press.sinkageM - corner.state.sinkageM;
    // Without the floor, the sinkage on firm ground would decay for ever, into slow subnormal numbers.
    corner.sankM = Math.abs(gapM) < 1e-10 ? gapM : gapM * perM * rolledM;
    corner.rutGrade = gapM < 0 ? -gapM * perM : 0;
    corner.state.sinkageM += corner.sankM;
  }
}

/** Places each contact at the bottom of its rut, and lists the wheels that reach that far. */
export function reachGround({ p, state, corners, touching }: Rig): void {
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const { ray, normal } = corner;
    const sunkM = (corner.state.sinkageM * ray.normalZ) / normal.z;
    corner.reachM = isNearGround(corner) ? ray.distanceM + sunkM : RAY_BEYOND_RADIUS_M + p.tyres.radiusM;
  }
  let count = 0;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const { ray, across, reachM: distanceM, state: wheel } = corner;
    const extensionM = distanceM - p.tyres.radiusM;
    // The anti-roll bar lifts a free wheel part of the way to the other.
    const acrossM = FULL_DROOP_M + p.tyres.radiusM - across.reachM - across.p.sagM + corner.p.sagM;
    const droopM = FULL_DROOP_M - (acrossM > 0 ? corner.p.barShare * acrossM : 0);
    if (!(extensionM < droopM)) {
      wheel.extensionM = droopM;
      hang(corner);
      continue;
    }
    // Storing an object costs a call to the garbage collector, and the list seldom changes.
    if (touching[count] !== corner) touching[count] = corner;
    count++;
    wheel.grounded = true;
    wheel.extensionM = extensionM;
    wheel.contactM.x = ray.originXM + distanceM * ray.directionX;
    wheel.contactM.y = ray.originYM + distanceM * ray.directionY;
    wheel.contactM.z = ray.originZM + distanceM * ray.directionZ;
  }
  state.groundedWheels = count;
  twistBars(corners);
}

/** Sets each `corner.twistM` from the wheels' extensions. */
export function twistBars(corners: readonly Corner[]): void {
  for (let i = 0; i < corners.length; i += 2) {
    const left = corners[i];
    const right = left.across;
    left.twistM = right.state.extensionM + right.p.sagM - (left.state.extensionM + left.p.sagM);
    right.twistM = -left.twistM;
  }
}

/** A wheel that cannot reach the ground spins freely and touches nothing. */
function hang(corner: Corner): void {
  const { state } = corner;
  state.grounded = false;
  state.loadN = state.slip = state.combinedSlip = state.tractionN = state.lateralN = state.soilDragN = 0;
  corner.gripNs = corner.rollingNms = corner.tractionNs = corner.lateralNs = corner.soilDragNs = 0;
}

/**
 * Sets `corner.springN`, along the ground's normal. The strut lengthens at the contact's normal speed over the cosine
 * of the lean, so by virtual work the load is the strut's force over that cosine.
 */
export function loadSpring(corner: Corner): void {
  const { p: wheel, state, normal } = corner;
  const compressionM = FULL_DROOP_M - state.extensionM;
  const bumpN = compressionM > wheel.travelM ? wheel.bumpRateNPerM * (compressionM - wheel.travelM) : 0;
  corner.springN = (wheel.rateNPerM * compressionM + bumpN + wheel.barRateNPerM * corner.twistM) * (1 / normal.z);
}

/** Finds each wheel's load, from its spring, its damper and its axle's bar. */
export function carry({ state: { groundedWheels }, touching, dt }: Rig): void {
  for (let i = 0; i < groundedWheels; i++) {
    const corner = touching[i];
    const { p: wheel, state, normal, across } = corner;
    const secant = 1 / normal.z;
    loadSpring(corner);
    const twistMps = across.state.grounded ? normal.startMps - across.normal.startMps : 0;
    const loadN =
      corner.springN - wheel.dampingNsPerM * normal.startMps * secant * secant - wheel.barDampingNsPerM * twistMps;
    state.loadN = loadN > 0 ? loadN : 0;
    normal.pushNs = state.loadN * dt;
  }
}

/** Sets `state.springsJ` from the wheels' extensions and the bars' twists. */
export function measureSprings({ state, corners }: Rig): void {
  let twiceJ = 0;
  for (let i = 0; i < corners.length; i++) {
    const wheel = corners[i].p;
    const compressionM = Math.max(0, FULL_DROOP_M - corners[i].state.extensionM);
    const bumpM = Math.max(0, compressionM - wheel.travelM);
    twiceJ += wheel.rateNPerM * compressionM * compressionM + wheel.bumpRateNPerM * bumpM * bumpM;
  }
  for (let i = 0; i < corners.length; i += 2)
    twiceJ += corners[i].p.barRateNPerM * corners[i].twistM * corners[i].twistM;
  state.springsJ = twiceJ / 2;
}
