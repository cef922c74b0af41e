/**
 * The energy ledger. An impulse P that takes a body from v0 to v1 changes its kinetic energy by exactly P (v0 + v1) / 2, so
 * each impulse is booked against the mean speed of its own point or shaft. Stored energy is measured from the state.
 * No line is a remainder, so the residual is a real check: it shows any impulse that was applied but not booked.
 */
import { GRAVITY_MPS2 } from '../math/scalar.ts';
import type { Rig } from './rig.ts';
import { measureSprings, twistBars } from './body/suspension.ts';

/** Books the solved step. Call it with the contacts measured, before the new velocities become the state's. */
export function bookStep(rig: Rig): void {
  bookChassis(rig);
  bookPowertrain(rig);
  bookSpins(rig);
  bookContacts(rig);
  const { state } = rig;
  // The springs' work went to the integrator line, and their stored energy comes off it. It keeps their disagreement.
  const { springsJ } = state;
  measureSprings(rig);
  state.energy.integratorJ -= state.springsJ - springsJ;
}

function bookChassis({ p, state, dt, twist, startTwist: start, aeroKg, forward, left, up }: Rig): void {
  const { energy } = state;
  const { massKg, inertiaKgM2: inertia, angularDampingPerS } = p.chassis;
  const { vx, vy, vz, wx, wy, wz } = twist;
  energy.aeroJ += (aeroKg * (start.vx * (start.vx + vx) + start.vy * (start.vy + vy) + start.vz * (start.vz + vz))) / 2;

  const kept = 1 - angularDampingPerS * dt;
  energy.angularDampingJ += ((1 - kept * kept) * (inertia.x * wx * wx + inertia.y * wy * wy + inertia.z * wz * wz)) / 2;

  // Gravity works at the mean velocity, but the body moves at the final one.
  const extraClimbMps = (forward.z * (vx - start.vx) + left.z * (vy - start.vy) + up.z * (vz - start.vz)) / 2;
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
}

function bookSpins({ p, state: { energy }, corners }: Rig): void {
  const { spinInertiaKgM2 } = p.tyres;
  const axleRadPerS =
    (corners[2].state.spinRadPerS + corners[2].spinRadPerS + corners[3].state.spinRadPerS + corners[3].spinRadPerS) / 4;
  let lossJ = 0;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const { spinRadPerS, frictionShare } = corner;
    const meanRadPerS = (corner.state.spinRadPerS + spinRadPerS) / 2;
    energy.brakesJ += corner.brakeNms * frictionShare * meanRadPerS;
    energy.soilJ += corner.rollingNms * frictionShare * meanRadPerS;
    lossJ += corner.gearLossNms * frictionShare * meanRadPerS;
    // The lock and the clutches lose energy only in the step in which they snap shut.
    const drivenNms = spinInertiaKgM2 * spinRadPerS - corner.momentumNms + frictionShare * corner.frictionNms;
    energy.gearsJ += drivenNms * ((i < 2 ? p.driveline.frontGearing * axleRadPerS : axleRadPerS) - meanRadPerS);
  }
  if (lossJ === 0) return;
  const beltShare = (1 - p.cvt.efficiency) / (1 - p.cvt.efficiency * p.driveline.efficiency);
  energy.beltJ += lossJ * beltShare;
  energy.gearsJ += lossJ * (1 - beltShare);
}

function bookContacts({ p, state: { energy, groundedWheels }, touching, dt }: Rig): void {
  const { radiusM } = p.tyres;
  for (let i = 0; i < groundedWheels; i++) {
    const corner = touching[i];
    const { state, normal, forward, left, springN } = corner;
    const aheadMps = (forward.startMps + forward.speedMps) / 2;
    const asideMps = (left.startMps + left.speedMps) / 2;
    const treadMps = (radiusM * (state.spinRadPerS + corner.spinRadPerS)) / 2;
    energy.slipJ += corner.tractionNs * (treadMps - aheadMps);
    energy.lateralJ -= corner.lateralNs * asideMps;
    energy.waterJ -= corner.waterForwardNs * aheadMps + corner.waterLeftNs * asideMps;

    // Ground that sinks under the spring takes its energy too.
    const pressedJ = springN * corner.sankM * corner.ray.normalZ;
    energy.soilJ += pressedJ - corner.soilDragNs * aheadMps;
    const liftM = ((normal.startMps + normal.speedMps) / 2) * dt;
    energy.suspensionJ += (springN - state.loadN) * liftM;
    energy.integratorJ -= springN * liftM + pressedJ;
  }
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
  state.datum.kineticJ = 0;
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
  twistBars(corners);
  measureSprings(rig);
  measureStoredEnergy(rig);
  energy.parameterJ += energy.kineticJ - kineticJ + (energy.potentialJ - potentialJ);
}

export function closeLedger(rig: Rig): void {
  const { energy } = rig.state;
  measureStoredEnergy(rig);
  energy.groundJ = energy.slipJ + energy.lateralJ + energy.soilJ;
  const powertrainJ = energy.engineJ + energy.beltJ + energy.gearsJ + energy.brakesJ;
  const bodyJ = energy.waterJ + energy.aeroJ + energy.suspensionJ + energy.angularDampingJ + energy.drawbarJ;
  const storedJ = energy.kineticJ + energy.potentialJ;
  energy.residualJ =
    energy.fuelJ + energy.parameterJ - (powertrainJ + energy.groundJ + bodyJ + storedJ + energy.integratorJ);
}
