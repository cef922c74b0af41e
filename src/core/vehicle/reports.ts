/** What ds_dbw would report of a Ranger, with its field names. A value that ds_dbw leaves unknown is NaN here too. */
import { GRAVITY_MPS2, RPM } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import { BrakeCmdType, SteeringCmdType, ThrottleCmdType, UlcCmdType } from './command.ts';
import {
  BRAKE,
  FIRMWARE_SYNC_MODE,
  nameOfReason,
  STEERING,
  THROTTLE,
  ULC,
  type PedalState,
  type SubsystemState,
} from './dbw-state.ts';
import { senseSpeed } from './dbw/ulc.ts';
import type { Polaris } from './polaris.ts';

/** A report's fields. ds_dbw wraps each enumeration as `{ value }`. */
export type Report = Record<string, number | boolean | string | { value: number } | Vec3>;

const SystemState = { manual: 0, ready: 1, active: 2 } as const;
const DIRECTION_FROM_SENSOR = 2;

function status({ enabled, overrideActive, overrideLatched, timedOut }: SubsystemState): Report {
  const ready = !overrideActive && !overrideLatched;
  return { ready, enabled, override_active: overrideActive, override_latched: overrideLatched, timeout: timedOut };
}

function pedalStatus(pedal: PedalState, direct: SubsystemState, ulc: SubsystemState): Report {
  // The ULC's own stream of pedal commands keeps the pedals from timing out.
  const viaUlc = { enabled: direct.enabled || ulc.enabled, timedOut: direct.timedOut && ulc.timedOut };
  return {
    ...status({ ...direct, ...viaUlc }),
    cmd_type: pedal.cmdType,
    limiting_value: pedal.limitingValue,
    limiting_rate: pedal.limitingRate,
    limit_value: Infinity,
    cmd_src: { value: pedal.source },
  };
}

/** The input, command and output of a pedal in one unit, or NaN when that unit is not the one in use. */
function family(name: string, pedal: PedalState, fullScale: number, inUse: boolean): Report {
  const scale = inUse ? fullScale / 100 : NaN;
  return {
    [`${name}_input`]: pedal.inputPercent * scale,
    [`${name}_cmd`]: pedal.cmdPercent * scale,
    [`${name}_output`]: pedal.outputPercent * scale,
  };
}

export function steeringReport(polaris: Polaris): Report {
  const { steering, subsystems } = polaris.state.dbw;
  const byAngle = steering.cmdType === SteeringCmdType.angle;
  const byTorque = steering.cmdType === SteeringCmdType.torque;
  return {
    ...status(subsystems[STEERING]),
    steering_wheel_angle: steering.angleDeg,
    steering_column_torque: steering.driverTorqueNm,
    cmd: byAngle ? steering.cmdDeg : byTorque ? steering.cmdTorqueNm : NaN,
    cmd_type: steering.cmdType,
    limiting_value: steering.limitingValue,
    limiting_rate: steering.limitingRate,
    actuator_temp: NaN,
    limit_rate: byAngle ? steering.rateLimitDegPerS : Infinity,
    limit_value: polaris.parameters().steering.wheelLockDeg,
  };
}

export function brakeReport(polaris: Polaris): Report {
  const { brake, subsystems, shifter } = polaris.state.dbw;
  const { maxPressureBar, maxTorqueNm } = polaris.parameters().brakes;
  const { cmdType } = brake;
  return {
    ...pedalStatus(brake, subsystems[BRAKE], subsystems[ULC]),
    ...family('pressure', brake, maxPressureBar, cmdType === BrakeCmdType.pressure),
    ...family('torque', brake, maxTorqueNm, cmdType === BrakeCmdType.torque),
    ...family('percent', brake, 100, cmdType === BrakeCmdType.percent || cmdType === BrakeCmdType.pedalRaw),
    accel_cmd: NaN,
    accel_output: NaN,
    btsi_cmd: shifter.target !== 0,
    brake_available_duration: Infinity,
    brake_available_full: true,
    comms_loss_armed: polaris.parameters().dbw.timeoutBrakePercent > 0,
  };
}

export function throttleReport({ state }: Polaris): Report {
  const { throttle, subsystems } = state.dbw;
  return {
    ...pedalStatus(throttle, subsystems[THROTTLE], subsystems[ULC]),
    ...family('percent', throttle, 100, throttle.cmdType !== ThrottleCmdType.none),
  };
}

export function gearReport({ state }: Polaris): Report {
  const { shifter } = state.dbw;
  return {
    gear: { value: state.gear },
    cmd: { value: shifter.cmd },
    driver: { value: shifter.driver },
    reject: { value: shifter.reject },
    ready: !shifter.overrideActive,
    override_active: shifter.overrideActive,
    actuator_temp: NaN,
  };
}

export function ulcReport(polaris: Polaris): Report {
  const { ulc, subsystems } = polaris.state.dbw;
  senseSpeed(polaris.rig);
  return {
    ...status(subsystems[ULC]),
    cmd_type: ulc.cmdType,
    vel_ref: ulc.cmdType === UlcCmdType.velocity ? ulc.referenceMps : NaN,
    vel_meas: polaris.rig.sensedMps,
    accel_ref: ulc.cmdType === UlcCmdType.none ? NaN : ulc.referenceMps2,
    accel_meas: polaris.state.accelerationBodyMps2.x,
    coast_decel: ulc.coastDecel,
    preempted: ulc.preempted,
  };
}

export function systemReport(polaris: Polaris): Report {
  const actuators = [steeringReport(polaris), brakeReport(polaris), throttleReport(polaris)];
  const ready = actuators.every((report) => report.ready);
  const { dbw } = polaris.state;
  const { syncMode } = polaris.parameters().dbw;
  const enabled = syncMode === FIRMWARE_SYNC_MODE ? dbw.enabled : actuators.every((report) => report.enabled);
  return {
    system_sync_mode: { value: syncMode },
    reason_disengage: dbw.reasonDisengage,
    reason_disengage_str: nameOfReason(dbw.reasonDisengage),
    state: { value: enabled ? SystemState.active : ready ? SystemState.ready : SystemState.manual },
    override: !ready || dbw.shifter.overrideActive,
    ready,
    enabled,
  };
}

/** Both come from wheels, as on the vehicle, so both are wrong when those wheels slip. */
export function velocityReport(polaris: Polaris): Report {
  const [fl, fr, rl, rr] = polaris.state.wheels.map((wheel) => wheel.spinRadPerS * polaris.parameters().tyres.radiusM);
  return {
    vehicle_velocity_brake: (fl + fr) / 2,
    vehicle_velocity_propulsion: (rl + rr) / 2,
    dir_src: DIRECTION_FROM_SENSOR,
  };
}

export function wheelSpeedsReport({ state }: Polaris): Report {
  const [front_left, front_right, rear_left, rear_right] = state.wheels.map((wheel) => wheel.spinRadPerS);
  return { front_left, front_right, rear_left, rear_right };
}

export function throttleInfoReport({ state }: Polaris): Report {
  return {
    accel_pedal_pc: state.dbw.throttle.outputPercent,
    engine_rpm: state.engine.speedRadPerS / RPM,
    engine_throttle_valve_pc: NaN,
  };
}

/** At the centre of mass, in the body frame. An accelerometer at rest reads +g upward. */
export function imuReport(polaris: Polaris): Report {
  const { x, y, z } = polaris.state.accelerationBodyMps2;
  const { forward, left, up } = polaris.rig;
  return {
    angular_velocity: polaris.angularVelocityBody(),
    linear_acceleration: { x: x + GRAVITY_MPS2 * forward.z, y: y + GRAVITY_MPS2 * left.z, z: z + GRAVITY_MPS2 * up.z },
  };
}
