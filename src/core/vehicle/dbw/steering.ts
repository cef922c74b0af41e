/** The steering wheel: turned by the actuator, by the driver, or by the tyres' trail, which centres it only going forward. */
import { applyAtan } from '../../math/elementary.ts';
import { clamp } from '../../math/scalar.ts';
import { SteeringCmdType, type DbwCommand, type SteeringCommand } from '../command.ts';
import { delay, drain } from '../delay-line.ts';
import type { Rig } from '../rig.ts';
import { STEERING_ACCEL, STEERING_RATE } from './limits.ts';
import { STEERING } from '../dbw-state.ts';

const MAX_CURVATURE_PER_M = 0.2;
/** A yaw rate means nothing at rest. Below this speed it is read as if at this speed. */
const YAW_RATE_LEAST_MPS = 0.5;

export function steer(rig: Rig, command: DbwCommand): void {
  const { steering, subsystems } = rig.state.dbw;
  steering.cmdType = SteeringCmdType.none;
  steering.limitingValue = steering.limitingRate = false;
  steering.driverTorqueNm = (clamp(command.driver.steering, -1, 1) || 0) * rig.p.steering.lockTorqueNm;
  if (subsystems[STEERING].enabled && !Number.isNaN(command.steering.cmd)) readCommand(rig, command.steering);
  const { angleDeg } = steering;
  awaitDeadTime(rig);
  if (steering.cmdType === SteeringCmdType.none) release(rig);
  else servo(rig, command.steering);

  const { halfBacklashDeg } = rig.p.steering;
  steering.playDeg =
    halfBacklashDeg > 0 ? clamp(steering.playDeg + steering.angleDeg - angleDeg, -halfBacklashDeg, halfBacklashDeg) : 0;
}

/** Leaves in `rig.passage` the angle that the servo aims at. One that has just taken the wheel holds it until its command is through. */
function awaitDeadTime({ p, state, dt, passage }: Rig): void {
  const { steering } = state.dbw;
  passage.value = steering.cmdDeg;
  if (p.steering.deadTimeS === 0 || steering.cmdType === SteeringCmdType.none) return drain(steering.pending);
  passage.before = steering.angleDeg;
  passage.steps = p.steering.deadTimeS / dt;
  delay(steering.pending, passage);
}

/** Turns any kind of command into a steering-wheel angle. */
function readCommand({ p, state, twist, operand }: Rig, { cmd, cmdType }: SteeringCommand): void {
  const { steering } = state.dbw;
  const { wheelLockDeg, lockTorqueNm, roadRadPerDeg } = p.steering;
  let angleDeg = cmd;
  if (cmdType === SteeringCmdType.curvature || cmdType === SteeringCmdType.yawRate) {
    const speedMps = twist.vx < -YAW_RATE_LEAST_MPS ? twist.vx : Math.max(twist.vx, YAW_RATE_LEAST_MPS);
    const curvature = cmdType === SteeringCmdType.curvature ? cmd : cmd / speedMps;
    steering.limitingValue = Math.abs(curvature) > MAX_CURVATURE_PER_M;
    operand.value = p.chassis.wheelbaseM * clamp(curvature, -MAX_CURVATURE_PER_M, MAX_CURVATURE_PER_M);
    angleDeg = applyAtan(operand).value / roadRadPerDeg;
  } else if (cmdType === SteeringCmdType.percent) {
    angleDeg = (cmd * wheelLockDeg) / 100;
  } else if (cmdType === SteeringCmdType.torque) {
    steering.cmdTorqueNm = clamp(cmd, -lockTorqueNm, lockTorqueNm);
    angleDeg = (cmd * wheelLockDeg) / lockTorqueNm;
  } else if (cmdType !== SteeringCmdType.angle) {
    return;
  }
  steering.cmdType = cmdType === SteeringCmdType.torque ? cmdType : SteeringCmdType.angle;
  steering.cmdDeg = clamp(angleDeg, -wheelLockDeg, wheelLockDeg);
  steering.limitingValue ||= steering.cmdDeg !== angleDeg;
}

/** Closes on the angle as a first-order lag, no faster than the rate limit or than it could still stop from. */
function servo({ p, state, dt, passage }: Rig, command: SteeringCommand): void {
  const { steering } = state.dbw;
  const { maxRateDegPerS, lagS, wheelLockDeg } = p.steering;
  const limited = steering.cmdType === SteeringCmdType.angle;
  STEERING_RATE.asked = limited ? command.cmdRate : -1;
  STEERING_ACCEL.asked = limited ? command.cmdAccel : -1;
  const rateLimit = Math.min(maxRateDegPerS, STEERING_RATE.decode().value || p.dbw.steeringRateDegPerS);
  const accelLimit = STEERING_ACCEL.decode().value || p.dbw.steeringAccelDegPerS2;
  const errorDeg = passage.value - steering.angleDeg;
  const freeRate = Math.min(Math.abs(errorDeg) / (lagS + dt), Math.sqrt(1.5 * accelLimit * Math.abs(errorDeg)));
  const wantedRate = errorDeg < 0 ? -Math.min(freeRate, rateLimit) : Math.min(freeRate, rateLimit);

  steering.rateLimitDegPerS = rateLimit;
  steering.limitingRate = freeRate > rateLimit;
  steering.rateDegPerS += clamp(wantedRate - steering.rateDegPerS, -accelLimit * dt, accelLimit * dt);
  steering.angleDeg = clamp(steering.angleDeg + steering.rateDegPerS * dt, -wheelLockDeg, wheelLockDeg);
  if (Math.abs(errorDeg) < 1e-9) steering.angleDeg = passage.value;
}

function release({ p, state, dt, twist }: Rig): void {
  const { steering } = state.dbw;
  const { maxRateDegPerS, lagS, wheelLockDeg, lockTorqueNm, centringDistanceM, offsetDeg } = p.steering;
  const restDeg = steering.driverTorqueNm === 0 ? offsetDeg : (steering.driverTorqueNm * wheelLockDeg) / lockTorqueNm;
  const errorDeg = restDeg - steering.angleDeg;
  const speedMps = Math.abs(twist.vx);
  const centringPerS =
    (speedMps / (centringDistanceM + speedMps * dt)) * (twist.vx < 0 ? p.steering.reverseCentringShare : 1);
  const closingPerS = steering.driverTorqueNm === 0 ? centringPerS : 1 / (lagS + dt);
  steering.rateDegPerS = clamp(errorDeg * closingPerS, -maxRateDegPerS, maxRateDegPerS);
  steering.angleDeg += Math.abs(errorDeg) < 1e-9 ? errorDeg : steering.rateDegPerS * dt;
  if (closingPerS < 0) steering.angleDeg = clamp(steering.angleDeg, -wheelLockDeg, wheelLockDeg);
}
