/**
 * The combined-slip tyre, solved for the velocity at the END of the step. An explicit tyre would be unstable at 120 Hz
 * below about 10 m/s.
 *
 * The impulse P opposes the sliding velocity u, with |P| = grip (1 - exp(-x)) and x = stiffness |u| / rolling speed. That
 * is a damper, u = -gamma P, whose compliance gamma depends on x. As the rolling speed vanishes so does gamma, and the same
 * law becomes static friction: there is no mode to switch, and a braked vehicle does not creep.
 *
 * Sideways, the carcass is a spring in series with that damper. It gives way in proportion to the change in the impulse
 * since the last step, which makes the force build over the relaxation length.
 */
import { clamp } from '../../math/scalar.ts';
import { measure, pushAlongGround } from './contacts.ts';
import type { Corner, Rig } from '../rig.ts';

const MAX_NEWTON_STEPS = 12;
/** Of the grip. What is left is corrected in the next sweep or the next step. */
const CURVE_TOLERANCE = 2e-3;
/** Below this speed the reported slip fades to zero, where its ratio would be noise. */
const SLIP_REPORT_MPS = 0.05;

/** Starts from the last step's forces, as far as the ground now allows. They are nearly right, and hold a parked vehicle. */
export function warmStartTyres({ state: { groundedWheels }, touching, dt }: Rig): void {
  for (let i = 0; i < groundedWheels; i++) {
    const corner = touching[i];
    const { state, gripNs, soilDragLimitNs } = corner;
    const squaredN = state.tractionN * state.tractionN + state.lateralN * state.lateralN;
    const durationS = squaredN * dt * dt > gripNs * gripNs ? gripNs / Math.sqrt(squaredN) : dt;
    corner.tractionNs = state.tractionN * durationS;
    corner.lateralNs = corner.heldAsideNs = state.lateralN * durationS;
    corner.soilDragNs = clamp(state.soilDragN * dt, -soilDragLimitNs, soilDragLimitNs);
    corner.forward.pushNs = corner.tractionNs + corner.soilDragNs + corner.waterForwardNs;
    corner.left.pushNs = corner.lateralNs + corner.waterLeftNs;
  }
}

/** Makes one tyre's impulses right for the present velocities, with the other three held as they are. */
export function relaxTyre(rig: Rig, corner: Corner): void {
  const { forward, left, tractionNs, lateralNs, soilDragNs, soilDragLimitNs } = corner;
  measure(forward, rig.twist);
  measure(left, rig.twist);

  // The soil's drag stops the wheel's travel if it can, and never reverses it.
  if (soilDragLimitNs > 0) {
    const stoppingNs = -forward.speedMps * (1 / forward.perKg);
    corner.soilDragNs = clamp(soilDragNs + stoppingNs, -soilDragLimitNs, soilDragLimitNs);
    forward.speedMps += (corner.soilDragNs - soilDragNs) * forward.perKg;
  }
  solveGrip(rig, corner);

  const addedNs = corner.tractionNs - tractionNs;
  rig.drive.shaftChangeRadPerS -= addedNs * rig.p.tyres.radiusM * corner.gearing * rig.drive.shaftPerKgM2;
  forward.pushNs = addedNs + (corner.soilDragNs - soilDragNs);
  left.pushNs = corner.lateralNs - lateralNs;
  pushAlongGround(rig, corner);
  rig.changeNs = Math.max(rig.changeNs, Math.abs(addedNs), Math.abs(forward.pushNs), Math.abs(left.pushNs));
}

/**
 * Without this tyre the contact would slide at `free`. With mobility w, it slides at u = free gamma / (gamma + w) along
 * each axis, which implies an x. Newton's method on (x / implied x), which is concave in x, makes the two agree.
 */
function solveGrip({ p, drive }: Rig, corner: Corner): void {
  const { forward, left, state, gripNs, gearing, slipStiffness } = corner;
  const { radiusM } = p.tyres;
  const aheadPerKg = forward.perKg + radiusM * radiusM * (corner.ownPerKgM2 + gearing * gearing * drive.shaftPerKgM2);
  const treadMps = radiusM * (corner.spinRadPerS + gearing * drive.shaftChangeRadPerS);
  const freeAheadMps = forward.speedMps - treadMps - aheadPerKg * corner.tractionNs;
  const perGrip = 1 / gripNs;
  const perStiffness = 1 / slipStiffness;
  const leastGamma = corner.rollingMps * perGrip * perStiffness;
  const carcassPerKg = corner.relaxationMps * perGrip * perStiffness;
  const asidePerKg = left.perKg + carcassPerKg;
  const freeAsideMps = left.speedMps - left.perKg * corner.lateralNs - carcassPerKg * corner.heldAsideNs;

  let x = state.combinedSlip * slipStiffness;
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    // gamma grows as x / (1 - exp(-x)) = x + x / (exp(x) - 1). Seven terms of the series keep the curve within 0.15%.
    const x2 = x * x;
    const tail = 1 / (1 + x / 2 + x2 * (1 / 6 + x * (1 / 24)) + x2 * x2 * (1 / 120 + x * (1 / 720) + x2 * (1 / 5040)));
    const growth = x + tail;
    const gamma = leastGamma * growth;
    const aheadKg = 1 / (gamma + aheadPerKg);
    const asideKg = 1 / (gamma + asidePerKg);
    const aheadNs = -freeAheadMps * aheadKg;
    const asideNs = -freeAsideMps * asideKg;
    const squaredNs = aheadNs * aheadNs + asideNs * asideNs + 1e-200;
    const usedShare = Math.sqrt(squaredNs) * perGrip;
    const error = usedShare * growth - x;
    // The part of the squared impulse that gives way as gamma grows.
    const softNs2 = gamma * (aheadNs * aheadNs * aheadKg + asideNs * asideNs * asideKg);
    x = Math.max(0, x + (error * squaredNs) / (softNs2 + (squaredNs - softNs2) * tail));

    const withinGrip = usedShare > 1 ? 1 / usedShare : 1;
    corner.tractionNs = aheadNs * withinGrip;
    corner.lateralNs = asideNs * withinGrip;
    if (Math.abs(error) < CURVE_TOLERANCE * growth) break;
  }
  state.combinedSlip = x * perStiffness;
}

/** Keeps the solved impulses as forces, for the next step's warm start and for whoever is watching. */
export function recordTyres({ p, state: { groundedWheels }, touching, dt }: Rig): void {
  const perS = 1 / dt;
  for (let i = 0; i < groundedWheels; i++) {
    const corner = touching[i];
    const { state } = corner;
    state.tractionN = corner.tractionNs * perS;
    state.lateralN = corner.lateralNs * perS;
    state.soilDragN = corner.soilDragNs * perS;

    const treadMps = corner.spinRadPerS * p.tyres.radiusM;
    const groundMps = corner.forward.speedMps;
    const slip = (treadMps - groundMps) / Math.max(Math.abs(treadMps), Math.abs(groundMps), SLIP_REPORT_MPS);
    state.slip = clamp(slip, -1, 1);
  }
}
