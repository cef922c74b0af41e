/** The brake and the throttle. Each takes the greater of the driver's foot and the by-wire request. */
import { clamp } from '../../math/scalar.ts';
import { BrakeCmdType, Gear, ThrottleCmdType, type DbwCommand, type PedalCommand } from '../command.ts';
import { delay, drain } from '../delay-line.ts';
import type { PedalParameters } from '../parameters/types.ts';
import type { Rig } from '../rig.ts';
import { BRAKE_PERCENT_RATE, BRAKE_PRESSURE_RATE, BRAKE_TORQUE_RATE, THROTTLE_RATE, type Limit } from './limits.ts';
import { BRAKE, CommandSource, THROTTLE, type PedalState } from '../dbw-state.ts';

/** How to read the command in hand: percent per unit of its value, its kind of rate limit, and the default rate. */
const reading = { percentPerUnit: 1, limit: THROTTLE_RATE as Limit, percentPerS: 0 };

/** Follows the direct commands. A pedal with none in force is let go at once. */
export function readPedalCommands(rig: Rig, { brake, throttle }: DbwCommand): void {
  const { p } = rig;
  const { dbw } = rig.state;
  const byPercent = throttle.cmdType === ThrottleCmdType.percent || throttle.cmdType === ThrottleCmdType.pedalRaw;
  if (dbw.subsystems[THROTTLE].enabled && byPercent && !Number.isNaN(throttle.cmd)) {
    reading.percentPerUnit = 1;
    reading.limit = THROTTLE_RATE;
    reading.percentPerS = p.dbw.throttleRatePercentPerS;
    follow(rig, dbw.throttle, throttle);
  } else {
    letGo(dbw.throttle);
  }
  if (dbw.subsystems[BRAKE].enabled && readBrakeUnit(rig, brake.cmdType) && !Number.isNaN(brake.cmd)) {
    follow(rig, dbw.brake, brake);
  } else {
    letGo(dbw.brake);
  }
}

/** Returns false for a type that the Ranger does not take, such as those that need a car's adaptive cruise. */
function readBrakeUnit({ p }: Rig, cmdType: number): boolean {
  reading.percentPerS = p.dbw.brakeRatePercentPerS;
  if (cmdType === BrakeCmdType.pressure) {
    reading.percentPerUnit = 100 / p.brakes.maxPressureBar;
    reading.limit = BRAKE_PRESSURE_RATE;
  } else if (cmdType === BrakeCmdType.torque) {
    reading.percentPerUnit = 100 / p.brakes.maxTorqueNm;
    reading.limit = BRAKE_TORQUE_RATE;
  } else {
    reading.percentPerUnit = 1;
    reading.limit = BRAKE_PERCENT_RATE;
    return cmdType === BrakeCmdType.percent || cmdType === BrakeCmdType.pedalRaw;
  }
  return true;
}

function follow({ dt }: Rig, pedal: PedalState, command: PedalCommand): void {
  const { percentPerUnit, limit, percentPerS } = reading;
  const askedPercent = command.cmd * percentPerUnit;
  pedal.cmdType = command.cmdType;
  pedal.source = CommandSource.user;
  pedal.cmdPercent = clamp(askedPercent, 0, 100);
  pedal.limitingValue = askedPercent > 100;

  const gapPercent = pedal.cmdPercent - pedal.limitedPercent;
  limit.asked = gapPercent > 0 ? command.rateInc : command.rateDec;
  const mostPercent = (limit.decode().value * percentPerUnit || percentPerS) * dt;
  pedal.limitingRate = Math.abs(gapPercent) > mostPercent;
  if (pedal.limitingRate) pedal.limitedPercent += gapPercent > 0 ? mostPercent : -mostPercent;
  else pedal.limitedPercent = pedal.cmdPercent;
}

function letGo(pedal: PedalState): void {
  pedal.cmdType = BrakeCmdType.none;
  pedal.source = CommandSource.user;
  pedal.cmdPercent = pedal.limitedPercent = 0;
  pedal.limitingRate = pedal.limitingValue = false;
}

/** Joins the direct commands, the speed controller, a shift in progress, the timeout's brake and the driver. */
export function workPedals(rig: Rig, { driver }: DbwCommand): void {
  const { p, state, dt, forward, passage } = rig;
  const { brake, throttle, ulc, shifter, timeoutBraking } = state.dbw;
  if (ulc.driving) {
    brake.cmdType = throttle.cmdType = BrakeCmdType.percent;
    brake.source = throttle.source = CommandSource.ulc;
    brake.cmdPercent = brake.limitedPercent = ulc.brakePercent;
    throttle.cmdPercent = throttle.limitedPercent = ulc.throttlePercent;
  }
  if (timeoutBraking && brake.limitedPercent < p.dbw.timeoutBrakePercent) {
    brake.cmdType = BrakeCmdType.percent;
    brake.source = CommandSource.commsLoss;
    brake.cmdPercent = brake.limitedPercent = p.dbw.timeoutBrakePercent;
  }
  brake.inputPercent = driver.brake > 0 ? Math.min(100, 100 * driver.brake) : 0;
  throttle.inputPercent = driver.throttle > 0 ? Math.min(100, 100 * driver.throttle) : 0;

  const shifting = shifter.target !== Gear.none && shifter.target !== Gear.neutral;
  passage.value = timeoutBraking ? 0 : throttle.limitedPercent;
  awaitDeadTime(rig, throttle, p.throttle);
  throttle.outputPercent = shifting ? 0 : Math.max(throttle.inputPercent, passage.value);
  rig.throttleShare = Math.max(0, throttle.outputPercent - p.throttle.deadBandPercent) * p.throttle.sharePerPercent;

  const holding = shifting || (ulc.driving && ulc.holding);
  const holdPercent = holding ? p.ulc.holdBrakePercent + Math.abs(forward.z) * p.ulc.brakePercentPerG : 0;
  const { pedal } = p.brakes;
  passage.value = Math.max(brake.limitedPercent, holdPercent);
  awaitDeadTime(rig, brake, pedal);
  const wantedPercent = Math.min(100, Math.max(brake.inputPercent, passage.value));
  const gapPercent = wantedPercent - brake.outputPercent;
  brake.outputPercent += Math.abs(gapPercent) < 1e-6 ? gapPercent : (gapPercent * dt) / (p.brakes.lagS + dt);
  rig.brakeShare = Math.max(0, brake.outputPercent - pedal.deadBandPercent) * pedal.sharePerPercent;
}

/** Holds back the by-wire request in `rig.passage`. The driver's foot has no dead time. */
function awaitDeadTime({ dt, passage }: Rig, pedal: PedalState, { deadTimeS }: PedalParameters): void {
  if (deadTimeS === 0) return drain(pedal.pending);
  passage.before = pedal.outputPercent;
  passage.steps = deadTimeS / dt;
  delay(pedal.pending, passage);
}
