/**
 * The Universal Lat/Lon Controller's speed loop. Its gains are not published, so this is a plain design with the documented
 * inputs: a ramp limited in acceleration and jerk, a PI loop on it, and an inverse model that turns force into pedals.
 * It knows the rear wheels' speed, the slope and its own calibration. The load and the ground it has to learn.
 */
import { clamp, GRAVITY_MPS2 } from '../../math/scalar.ts';
import { Gear, UlcCmdType, type UlcCommand } from '../command.ts';
import type { Rig } from '../rig.ts';
import { ULC_ACCEL, ULC_DECEL, ULC_JERK } from './limits.ts';
import { requestGear } from './shifter.ts';
import { ULC } from '../dbw-state.ts';

const MIN_VELOCITY_MPS = -7;
const MAX_VELOCITY_MPS = 45;
const MIN_ACCEL_MPS2 = -6;
const MAX_ACCEL_MPS2 = 3;
const MAX_INTEGRAL_MPS2 = 8;
/** Rolling against the gear faster than this applies the brake, as on a hill start. */
const ROLLBACK_MPS = 0.05;
const HOLD_BELOW_MPS = 0.3;
/** When it may shift, it chooses High for speeds above this. */
const HIGH_RANGE_MPS = 9;

/** Where the ramp is heading and how fast it may go there, all measured along the gear's direction. */
const goal = { direction: 1, speedMps: 0, accelMps2: 0, decelMps2: 0, riseMps3: 0, fallMps3: 0 };
const demand = { accelMps2: 0, forceN: 0 };

export function controlSpeed(rig: Rig, command: UlcCommand): void {
  const { dbw } = rig.state;
  const { ulc } = dbw;
  const known =
    (command.cmdType === UlcCmdType.velocity || command.cmdType === UlcCmdType.accel) && !Number.isNaN(command.cmd);
  ulc.cmdType = dbw.subsystems[ULC].enabled && known ? command.cmdType : UlcCmdType.none;
  ulc.preempted = dbw.brake.cmdType !== 0 || dbw.throttle.cmdType !== 0;
  ulc.driving = ulc.cmdType !== UlcCmdType.none && !ulc.preempted && !dbw.timeoutBraking;
  ulc.coastDecel = command.coastDecel;
  ulc.throttlePercent = ulc.brakePercent = 0;
  senseSpeed(rig);
  if (!ulc.driving) {
    ulc.referenceMps = rig.sensedMps;
    ulc.referenceMps2 = 0;
    ulc.holding = false;
    // The load that it has learnt outlasts a timeout, so that a late controller does not start afresh each time.
    if (!dbw.subsystems[ULC].claimed) ulc.integralMps2 = ulc.loadMps2;
    return;
  }

  goal.direction = rig.gearRatio < 0 ? -1 : 1;
  if (command.cmdType === UlcCmdType.velocity) aimAtVelocity(rig, command);
  else aimAtAcceleration(rig, command);
  if (rig.gearRatio === 0 || dbw.shifter.target !== Gear.none) goal.speedMps = 0;
  readJerkLimits(rig, command);
  ramp(rig);
  ulc.holding = goal.speedMps === 0 && ulc.referenceMps === 0 && goal.direction * rig.sensedMps < HOLD_BELOW_MPS;
  if (ulc.holding) ulc.integralMps2 = ulc.loadMps2;
  else track(rig);
  if (ulc.holding && command.enableShift && command.cmdType === UlcCmdType.velocity) chooseGear(rig, command);
}

/** Sets `rig.sensedMps`. The rear axle is the one to read, since the front wheels run wide in a turn. */
export function senseSpeed(rig: Rig): void {
  const { p, state, twist } = rig;
  const axleRadPerS = (state.wheels[2].spinRadPerS + state.wheels[3].spinRadPerS) / 2;
  rig.sensedMps = p.corrections.ulcReadsWheels ? axleRadPerS * p.tyres.radiusM : twist.vx;
}

/** Teaches it the force that steady driving takes, as a run-up to the start would have. */
export function presetLoad({ p, state, forward }: Rig, resistanceN: number): void {
  const climb = state.gear === Gear.reverse ? -forward.z : forward.z;
  const trueN = resistanceN + p.chassis.massKg * GRAVITY_MPS2 * climb;
  const loadMps2 = trueN / p.ulc.massKg - GRAVITY_MPS2 * (climb + p.ulc.rollingCoefficient);
  state.dbw.ulc.integralMps2 = state.dbw.ulc.loadMps2 = clamp(loadMps2, -MAX_INTEGRAL_MPS2, MAX_INTEGRAL_MPS2);
}

/** A velocity against the gear's direction means stop first. */
function aimAtVelocity({ p, state }: Rig, command: UlcCommand): void {
  const { ulc } = state.dbw;
  ulc.cmdMps = clamp(command.cmd, MIN_VELOCITY_MPS, MAX_VELOCITY_MPS);
  goal.speedMps = Math.max(0, goal.direction * ulc.cmdMps);
  ULC_ACCEL.asked = command.limitAccel;
  ULC_DECEL.asked = command.limitDecel;
  goal.accelMps2 = ULC_ACCEL.decode().value || p.ulc.accelMps2;
  goal.decelMps2 = ULC_DECEL.decode().value || p.ulc.decelMps2;
}

/** An acceleration is a ramp towards top speed or towards rest. */
function aimAtAcceleration({ state }: Rig, { cmd }: UlcCommand): void {
  const { ulc } = state.dbw;
  const accelMps2 = clamp(cmd, MIN_ACCEL_MPS2, MAX_ACCEL_MPS2);
  ulc.cmdMps = ulc.referenceMps;
  goal.speedMps = accelMps2 > 0 || (accelMps2 === 0 && ulc.referenceMps !== 0) ? MAX_VELOCITY_MPS : 0;
  goal.accelMps2 = goal.decelMps2 = Math.abs(accelMps2);
}

function readJerkLimits({ p }: Rig, command: UlcCommand): void {
  ULC_JERK.asked = command.limitJerkThrottle;
  goal.riseMps3 = ULC_JERK.decode().value || p.ulc.jerkMps3;
  ULC_JERK.asked = command.limitJerkBrake;
  goal.fallMps3 = ULC_JERK.decode().value || p.ulc.jerkMps3;
}

/** Moves the reference towards the goal, easing off in time to arrive with no acceleration left. */
function ramp({ state, dt }: Rig): void {
  const { ulc } = state.dbw;
  const { direction, riseMps3, fallMps3 } = goal;
  const speedMps = Math.max(0, direction * ulc.referenceMps);
  const gapMps = goal.speedMps - speedMps;
  const wantedMps2 =
    gapMps > 0
      ? Math.min(goal.accelMps2, Math.sqrt(2 * fallMps3 * gapMps))
      : -Math.min(goal.decelMps2, Math.sqrt(-2 * riseMps3 * gapMps));
  const lastMps2 = direction * ulc.referenceMps2;
  const accelMps2 = lastMps2 + clamp(wantedMps2 - lastMps2, -fallMps3 * dt, riseMps3 * dt);
  const arrives = gapMps * (gapMps - accelMps2 * dt) <= 0;
  ulc.referenceMps = direction * (arrives ? goal.speedMps : Math.max(0, speedMps + accelMps2 * dt));
  ulc.referenceMps2 = arrives ? 0 : direction * accelMps2;
}

/** Finds the force that follows the ramp against the slope, the ground and the air, and sets the pedals for it. */
function track(rig: Rig): void {
  const { p, state, dt, sensedMps, forward } = rig;
  const { ulc } = state.dbw;
  const { direction } = goal;
  const errorMps = direction * (ulc.referenceMps - sensedMps);
  const resistedMps2 = GRAVITY_MPS2 * (direction * forward.z + p.ulc.rollingCoefficient) + ulc.integralMps2;
  demand.accelMps2 = direction * ulc.referenceMps2 + p.ulc.proportionalPerS * errorMps;
  demand.forceN = p.ulc.massKg * (demand.accelMps2 + resistedMps2) + p.chassis.aeroKgPerM * sensedMps * sensedMps;
  findPedals(rig);
  ulc.holding = direction * sensedMps < -ROLLBACK_MPS;

  const coasting = ulc.coastDecel && ulc.throttlePercent === 0;
  const spent = errorMps > 0 ? ulc.throttlePercent === 100 : ulc.brakePercent === 100 || coasting;
  const integralMps2 = ulc.integralMps2 + (spent ? 0 : p.ulc.integralPerS2 * errorMps * dt);
  ulc.integralMps2 = clamp(integralMps2, -MAX_INTEGRAL_MPS2, MAX_INTEGRAL_MPS2);
  // What it learns while slowing down is the brakes' error, and no help in setting off again.
  const pulling = ulc.throttlePercent > 0 && goal.speedMps > 0 && direction * ulc.referenceMps2 >= 0;
  if (pulling && p.corrections.ulcKeepsLoad) ulc.loadMps2 = ulc.integralMps2;
}

/** The powertrain's model, run backwards. What a closed throttle cannot take away is left to the brakes. */
function findPedals({ p, state, gearRatio }: Rig): void {
  const { engine, cvt } = state;
  const { ulc } = state.dbw;
  const radPerM = (Math.abs(gearRatio) * cvt.ratio) / p.tyres.radiusM;
  const newtonsPerNm = radPerM * p.cvt.efficiency * p.driveline.efficiency;

  // Geared down, the engine's inertia outweighs the vehicle. It follows the wheels until the ratio starts to move.
  const gripping = Math.abs(cvt.torqueNm) < 0.99 * cvt.capacityNm;
  const shifting = cvt.ratio < 0.99 * p.cvt.lowRatio && cvt.ratio > 1.01 * p.cvt.highRatio;
  const spinUpNm = gripping
    ? p.engine.inertiaKgM2 * (shifting ? cvt.shiftRiseRadPerS2 : demand.accelMps2 * radPerM)
    : 0;
  // The throttle must first bring the engine up to where the clutch bites.
  const closedNm =
    p.engine.frictionNm * (p.engine.idleRadPerS / Math.max(engine.speedRadPerS, p.cvt.engageRadPerS) - 1);

  const spareN = demand.forceN - Math.max(closedNm - spinUpNm, -cvt.capacityNm) * newtonsPerNm;
  if (spareN > 0 && gearRatio !== 0) {
    const openNm = demand.forceN / newtonsPerNm + spinUpNm - closedNm;
    ulc.throttlePercent = Math.min(100, (100 * openNm) / (engine.fullTorqueNm - closedNm));
  } else if (spareN < 0 && !ulc.coastDecel) {
    ulc.brakePercent = Math.min(100, (-spareN * p.ulc.brakePercentPerG) / (p.ulc.massKg * GRAVITY_MPS2));
  }
}

function chooseGear(rig: Rig, command: UlcCommand): void {
  const { gear, dbw } = rig.state;
  const { cmdMps } = dbw.ulc;
  if (cmdMps * rig.gearRatio > 0 || cmdMps === 0 || dbw.shifter.target !== Gear.none) return;
  if (gear === Gear.park && !command.enableShiftPark) return;
  requestGear(rig, cmdMps < 0 ? Gear.reverse : cmdMps > HIGH_RANGE_MPS ? Gear.high : Gear.low);
}
