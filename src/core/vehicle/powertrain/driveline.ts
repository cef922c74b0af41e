/**
 * The engine, belt, axles, clutches and brakes, solved exactly for given tyre impulses.
 *
 * A wheel is a hundred times lighter than the engine geared to it or the body it carries, and relaxing one constraint at a
 * time converges badly across such ratios. But parts that grip each other turn as one shaft, whose speed is its momentum,
 * less friction, over its inertia. So the solve only has to find which parts grip.
 */
import { clamp } from '../../math/scalar.ts';
import { DriveMode, Gear } from '../command.ts';
import type { Corner, Rig } from '../rig.ts';

/** The parking pawl, as a brake on each rear wheel that no tyre can overcome. */
const PARK_TORQUE_NM = 20_000;

/** Sets what can resist each wheel's spin in this step, and arms the front clutches. */
export function prepareDriveline({ p, state, corners, drive, dt, brakeShare }: Rig): void {
  const brakeS = brakeShare * dt;
  const parkNms = state.gear === Gear.park ? PARK_TORQUE_NM * dt : 0;
  // Losses oppose the rotation, whichever way the power flows. Each rear wheel bears half.
  const lossNms =
    0.5 * Math.abs(state.cvt.torqueNm * drive.ratio) * (1 - p.cvt.efficiency * p.driveline.efficiency) * dt;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    corner.brakeNms = corner.p.brakeTorqueNm * brakeS + (i < 2 ? 0 : parkNms);
    corner.gearLossNms = i < 2 ? 0 : lossNms;
    corner.frictionNms = corner.brakeNms + corner.gearLossNms + corner.rollingNms;
  }

  const slowEnough = state.engine.speedRadPerS < p.driveline.awdArmBelowRadPerS;
  state.awdArmed = state.driveMode === DriveMode.allWheel && (state.awdArmed || slowEnough);
  const turningWithGear = drive.ratio * state.wheels[2].spinRadPerS > 0;
  drive.frontDirection = state.awdArmed && turningWithGear ? (drive.ratio > 0 ? 1 : -1) : 0;
}

/** Finds every wheel's spin and the belt's impulse, and how the wheels would answer a little more from the tyres. */
export function solveDriveline(rig: Rig): void {
  const { corners, drive } = rig;
  const { radiusM, spinInertiaKgM2 } = rig.p.tyres;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    corner.momentumNms = spinInertiaKgM2 * corner.state.spinRadPerS - radiusM * corner.tractionNs;
  }
  drive.shaftChangeRadPerS = 0;

  const open = rig.state.driveMode === DriveMode.turf;
  let beltGrips = drive.overrunNms > 0;
  drive.beltNms = 0;
  if (open) solveOpenAxle(rig, beltGrips);
  else solveLockedAxle(rig, beltGrips);
  if (drive.beltNms > drive.capacityNms || drive.beltNms < -drive.overrunNms) {
    beltGrips = false;
    drive.beltNms = drive.beltNms > 0 ? drive.capacityNms : -drive.overrunNms;
    if (open) solveOpenAxle(rig, beltGrips);
    else solveLockedAxle(rig, beltGrips);
  }

  let regime = beltGrips ? 1 : 0;
  for (let i = 0; i < corners.length; i++) {
    const { spinRadPerS, gearing } = corners[i];
    regime = regime * 8 + (spinRadPerS > 0 ? 2 : spinRadPerS < 0 ? 4 : 0) + (gearing === 0 ? 0 : 1);
  }
  drive.regime = regime;
}

/**
 * Has the tyres assume that no brake or clutch holds. A tyre that counts on one can push it past its limit and fling the
 * light wheel. Assuming the least inertia converges more slowly, but cannot overshoot.
 */
export function loosenDriveline({ p, state, corners, drive }: Rig): void {
  const perKgM2 = 1 / p.tyres.spinInertiaKgM2;
  drive.shaftPerKgM2 = perKgM2 / 2;
  for (let i = 0; i < corners.length; i++) {
    const locked = i >= 2 && state.driveMode !== DriveMode.turf;
    corners[i].gearing = locked ? 1 : 0;
    corners[i].ownPerKgM2 = locked ? 0 : perKgM2;
  }
}

/** A wheel that nothing drives. Friction takes its momentum towards zero, and no further. */
function spinFreely({ p }: Rig, corner: Corner): void {
  const { momentumNms, frictionNms } = corner;
  const held = Math.abs(momentumNms) < frictionNms;
  corner.frictionShare = held ? momentumNms / frictionNms : momentumNms > 0 ? 1 : -1;
  corner.ownPerKgM2 = held ? 0 : 1 / p.tyres.spinInertiaKgM2;
  corner.spinRadPerS = (momentumNms - corner.frictionShare * frictionNms) * corner.ownPerKgM2;
  corner.gearing = 0;
}

/** Both rear wheels, with the engine if the belt grips, and with each front wheel that would fall behind its clutch. */
function solveLockedAxle(rig: Rig, beltGrips: boolean): void {
  const { p, corners, drive } = rig;
  const { ratio, frontDirection } = drive;
  const { frontGearing } = p.driveline;
  spinFreely(rig, corners[0]);
  spinFreely(rig, corners[1]);
  corners[2].gearing = corners[3].gearing = 1;

  let momentumNms =
    corners[2].momentumNms + corners[3].momentumNms + ratio * (beltGrips ? drive.engineNms : drive.beltNms);
  let frictionNms = corners[2].frictionNms + corners[3].frictionNms;
  let inertiaKgM2 = 2 * p.tyres.spinInertiaKgM2 + (beltGrips ? ratio * ratio * p.engine.inertiaKgM2 : 0);
  // The slower front wheel goes first, since taking it on may slow the shaft enough to leave the other free.
  const slower = frontDirection * (corners[0].spinRadPerS - corners[1].spinRadPerS) > 0 ? 1 : 0;
  for (let turn = 0; turn < 2 && frontDirection !== 0; turn++) {
    const front = corners[slower ^ turn];
    const leftNms = momentumNms - clamp(momentumNms, -frictionNms, frictionNms);
    if (frontDirection * (front.spinRadPerS * inertiaKgM2 - frontGearing * leftNms) >= 0) break;
    front.gearing = frontGearing;
    momentumNms += frontGearing * front.momentumNms;
    frictionNms += frontGearing * front.frictionNms;
    inertiaKgM2 += frontGearing * frontGearing * p.tyres.spinInertiaKgM2;
  }

  const held = Math.abs(momentumNms) < frictionNms;
  const frictionShare = held ? momentumNms / frictionNms : momentumNms > 0 ? 1 : -1;
  drive.shaftPerKgM2 = held ? 0 : 1 / inertiaKgM2;
  const shaftRadPerS = (momentumNms - frictionShare * frictionNms) * drive.shaftPerKgM2;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    if (corner.gearing === 0) continue;
    corner.spinRadPerS = corner.gearing * shaftRadPerS;
    corner.frictionShare = frictionShare;
    corner.ownPerKgM2 = 0;
  }
  if (beltGrips) drive.beltNms = drive.engineNms - p.engine.inertiaKgM2 * ratio * shaftRadPerS;
}

/** An open differential gives each rear wheel the same impulse, and turns at the mean of their speeds. */
function solveOpenAxle(rig: Rig, beltGrips: boolean): void {
  const { p, corners, drive } = rig;
  if (beltGrips) gripOpenAxle(rig);
  const sharedNms = (drive.ratio * drive.beltNms) / 2;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    const { momentumNms } = corner;
    if (i >= 2) corner.momentumNms += sharedNms;
    spinFreely(rig, corner);
    corner.momentumNms = momentumNms;
  }
  drive.shaftPerKgM2 = 0;
  if (!beltGrips) return;

  // The engine resists the two speeding up together. That takes a rank-one term from their mobility (Sherman-Morrison).
  const left = (corners[2].gearing = corners[2].ownPerKgM2);
  const right = (corners[3].gearing = corners[3].ownPerKgM2);
  drive.shaftPerKgM2 = -1 / (left + right + 4 / (drive.ratio * drive.ratio * p.engine.inertiaKgM2));
}

/**
 * Finds the belt impulse that leaves no slip. With t for each wheel's share, the wheels' momenta must sum to
 * target - slope t. Their sum rises with t, so a wheel rolls forward if the sum is still short where its brake lets go.
 */
function gripOpenAxle({ p, corners, drive }: Rig): void {
  const scale = (2 * p.tyres.spinInertiaKgM2) / (drive.ratio * p.engine.inertiaKgM2);
  const targetNms = scale * drive.engineNms;
  const slope = (2 * scale) / drive.ratio;
  let remainingNms = targetNms;
  let totalSlope = slope;
  for (let i = 2; i < 4; i++) {
    const wheel = corners[i];
    const other = corners[5 - i];
    for (let direction = -1; direction <= 1; direction += 2) {
      const breakawayNms = direction * wheel.frictionNms - wheel.momentumNms;
      const otherNms = other.momentumNms + breakawayNms;
      const sumNms = otherNms - clamp(otherNms, -other.frictionNms, other.frictionNms);
      if (direction * (targetNms - slope * breakawayNms - sumNms) <= 0) continue;
      remainingNms += breakawayNms;
      totalSlope++;
    }
  }
  drive.beltNms = (2 * remainingNms) / (totalSlope * drive.ratio);
}

/** Makes the solved speeds the state's. */
export function commitDriveline({ p, state, corners, drive, dt }: Rig): void {
  state.engine.speedRadPerS = (drive.engineNms - drive.beltNms) / p.engine.inertiaKgM2;
  state.cvt.torqueNm = drive.beltNms / dt;
  for (let i = 0; i < corners.length; i++) {
    const { state: wheel, spinRadPerS } = corners[i];
    const spinRad = wheel.spinRad + spinRadPerS * dt;
    wheel.spinRadPerS = spinRadPerS;
    wheel.spinRad = Math.abs(spinRad) > Math.PI ? spinRad - 2 * Math.PI * Math.round(spinRad / (2 * Math.PI)) : spinRad;
  }
}
