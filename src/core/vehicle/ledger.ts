/**
 * The energy ledger. An impulse P that takes a body from v0 to v1 changes its kinetic energy by exactly P (v0 + v1) / 2, so
 * each impulse is booked against the mean speed of its own point or shaft. Stored energy is measured from the state.
 * No line is a remainder, so the residual is a real check: it shows any impulse that was applied but not booked.
 */
import { GRAVITY_MPS2 } from '../math/scalar.ts';
import { measure } from './chassis.ts';
import type { Corner, Rig } from './rig.ts';
import { measureSprings } from './suspension.ts';

/** Books the solved step. Call it before the new velocities become the state's. */
export function bookStep(rig: Rig): void {
  bookChassis(rig);
  bookPowertrain(rig);
  const { corners, state } = rig;
  for (let i = 0; i < corners.length; i++) bookSpin(rig, corners[i]);
  for (let i = 0; i < state.groundedWheels; i++) bookContact(rig, rig.touching[i]);
  // The springs' work went to the integrator line, and their stored energy comes off it. It keeps their disagreement.
  const { springsJ } = state;
  measureSprings(rig);
  state.energy.integratorJ -= state.springsJ - springsJ;
}

function bookChassis({
  p,
  state,
  dt,
  twist,
  startTwist: start,
  meanTwist: mean,
  aeroKg,
  forward,
  left,
  up,
}: Rig): void {
  const { energy } = state;
  const { massKg, inertiaKgM2: inertia, angularDampingPerS } = p.chassis;
  const { vx, vy, vz, wx, wy, wz } = twist;
  mean.vx = (start.vx + vx) / 2;
  mean.vy = (start.vy + vy) / 2;
  mean.vz = (start.vz + vz) / 2;
  mean.wx = (start.wx + wx) / 2;
  mean.wy = (start.wy + wy) / 2;
  mean.wz = (start.wz + wz) / 2;
  energy.aeroJ += aeroKg * (start.vx * mean.vx + start.vy * mean.vy + start.vz * mean.vz);

  const kept = 1 - angularDampingPerS * dt;
  energy.angularDampingJ += ((1 - kept * kept) * (inertia.x * wx * wx + inertia.y * wy * wy + inertia.z * wz * wz)) / 2;

  // Gravity works at the mean velocity, but the body moves at the final one.
  const extraClimbMps = forward.z * (vx - mean.vx) + left.z * (vy - mean.vy) + up.z * (vz - mean.vz);
  energy.integratorJ -= massKg * GRAVITY_MPS2 * extraClimbMps * dt;
}

function bookPowertrain({ p, state, dt, drive, corners }: Rig): void {
  const { energy } = state;
  const { inertiaKgM2, frictionNm, indicatedEfficiency } = p.engine;
  const engineRadPerS = (state.engine.speedRadPerS + (drive.engineNms - drive.beltNms) / inertiaKgM2) / 2;
  const fuelJ = (drive.indicatedNms * engineRadPerS) / indicatedEfficiency;
  energy.fuelJ += fuelJ;
  energy.engineJ += fuelJ * (1 - indicatedEfficiency) + frictionNm * dt * engineRadPerS;

  const leftRadPerS = (corners[2].state.spinRadPerS + corners[2].spinRadPerS) / 2;
  const rightRadPerS = (corners[3].state.spinRadPerS + corners[3].spinRadPerS) / 2;
  const axleRadPerS = (leftRadPerS + rightRadPerS) / 2;
  energy.beltJ += drive.beltNms * (engineRadPerS - drive.ratio * axleRadPerS);

  // The lock and the clutches lose energy only in the step in which they snap shut.
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const drivenNms =
      p.tyres.spinInertiaKgM2 * corner.spinRadPerS - corner.momentumNms + corner.frictionShare * corner.frictionNms;
    const shaftRadPerS = i < 2 ? p.driveline.frontGearing * axleRadPerS : axleRadPerS;
    energy.gearsJ += drivenNms * (shaftRadPerS - (corner.state.spinRadPerS + corner.spinRadPerS) / 2);
  }
}

function bookSpin({ p, state }: Rig, corner: Corner): void {
  const { energy } = state;
  const resistedRadPerS = (corner.frictionShare * (corner.state.spinRadPerS + corner.spinRadPerS)) / 2;
  energy.brakesJ += corner.brakeNms * resistedRadPerS;
  energy.soilJ += corner.rollingNms * resistedRadPerS;
  if (corner.gearLossNms === 0) return;
  const lossJ = corner.gearLossNms * resistedRadPerS;
  const beltShare = (1 - p.cvt.efficiency) / (1 - p.cvt.efficiency * p.driveline.efficiency);
  energy.beltJ += lossJ * beltShare;
  energy.gearsJ += lossJ * (1 - beltShare);
}

function bookContact({ p, state, dt, meanTwist }: Rig, corner: Corner): void {
  const { energy } = state;
  const { normal, forward, left, springN } = corner;
  measure(normal, meanTwist);
  measure(forward, meanTwist);
  measure(left, meanTwist);
  const treadMps = (p.tyres.radiusM * (corner.state.spinRadPerS + corner.spinRadPerS)) / 2;
  energy.slipJ += corner.tractionNs * (treadMps - forward.speedMps);
  energy.lateralJ -= corner.lateralNs * left.speedMps;
  energy.waterJ -= corner.waterForwardNs * forward.speedMps + corner.waterLeftNs * left.speedMps;

  // Ground that sinks under the spring takes its energy too.
  const pressedJ = springN * corner.sankM * corner.ray.normalZ;
  energy.soilJ += pressedJ - corner.soilDragNs * forward.speedMps;
  const liftM = normal.speedMps * dt;
  energy.suspensionJ += (springN - corner.state.loadN) * liftM;
  energy.integratorJ -= springN * liftM + pressedJ;
}

/** Sets the kinetic and potential lines from the state. */
function measureStoredEnergy({ p, state, twist }: Rig): void {
  const { energy, datum, wheels, engine } = state;
  const { massKg, inertiaKgM2: inertia } = p.chassis;
  const { vx, vy, vz, wx, wy, wz } = twist;
  let twiceJ =
    massKg * (vx * vx + vy * vy + vz * vz) + (inertia.x * wx * wx + inertia.y * wy * wy + inertia.z * wz * wz);
  twiceJ += p.engine.inertiaKgM2 * engine.speedRadPerS * engine.speedRadPerS;
  for (let i = 0; i < wheels.length; i++)
    twiceJ += p.tyres.spinInertiaKgM2 * wheels[i].spinRadPerS * wheels[i].spinRadPerS;
  energy.kineticJ = twiceJ / 2 - datum.kineticJ;
  energy.potentialJ = massKg * GRAVITY_MPS2 * (state.comM.z - datum.heightM) + (state.springsJ - datum.springsJ);
}

/** Makes the present state the one that the ledger counts from. */
export function openLedger(rig: Rig): void {
  const { state } = rig;
  measureSprings(rig);
  state.datum.springsJ = state.springsJ;
  state.datum.heightM = state.comM.z;
  measureStoredEnergy(rig);
  state.datum.kineticJ = state.energy.kineticJ;
  state.energy.kineticJ = 0;
}

/** Measures the same state with new parameters, and books the difference. Unchanged parameters book exactly nothing. */
export function bookParameterChange(rig: Rig): void {
  const { p, state, corners } = rig;
  const { energy } = state;
  const { kineticJ, potentialJ } = energy;
  for (const { state: wheel, p: spring } of corners) {
    const droopReachM = p.chassis.comBodyM.z + spring.sagM;
    wheel.extensionM -= droopReachM - wheel.droopReachM;
    wheel.droopReachM = droopReachM;
  }
  measureSprings(rig);
  measureStoredEnergy(rig);
  energy.parameterJ += energy.kineticJ - kineticJ + (energy.potentialJ - potentialJ);
}

export function closeLedger(rig: Rig): void {
  const { energy } = rig.state;
  measureStoredEnergy(rig);
  energy.groundJ = energy.slipJ + energy.lateralJ + energy.soilJ;
  const powertrainJ = energy.engineJ + energy.beltJ + energy.gearsJ + energy.brakesJ;
  const bodyJ = energy.waterJ + energy.aeroJ + energy.suspensionJ + energy.angularDampingJ;
  const storedJ = energy.kineticJ + energy.potentialJ;
  energy.residualJ =
    energy.fuelJ + energy.parameterJ - (powertrainJ + energy.groundJ + bodyJ + storedJ + energy.integratorJ);
}
