/** The reports that sensors have a say in. */
import { cos, sin } from '../math/elementary.ts';
import { square } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import { toDegrees, type Origin } from '../world/earth.ts';
import { NAMESPACE, type RosMessage } from './commands.ts';

export const FIX_KINDS = ['none', 'standalone', 'float', 'rtk'] as const;
export const FixKind = { none: 0, standalone: 1, float: 2, rtk: 3 } as const;

/** NavSatStatus by kind. It has no value for float, which is told from standalone by its covariance. */
const NAV_SAT_STATUS = [-1, 0, 0, 2];
const GPS_SERVICE = 1;
const COVARIANCE_DIAGONAL_KNOWN = 2;
/** A receiver's error in height, over that along each horizontal axis. An estimate. */
export const HEIGHT_ERROR_RATIO = 2;

export interface Fix {
  readonly kind: number;
  /** When it was measured, in solver time. */
  readonly timeS: number;
  readonly antennaM: Vec3;
  /** base_footprint, worked back from the antenna by the heading alone. */
  readonly footprintM: Vec3;
  readonly yawRad: number;
  readonly sigmaM: number;
  readonly yawSigmaRad: number;
}

export interface ImuSample {
  readonly rateRadPerS: Vec3;
  readonly forceMps2: Vec3;
}

/** What a run's sensors say, as of its latest step. */
export interface Measurements {
  readonly fix: Fix;
  /** Whether `fix` came out in that step. */
  readonly fixIsNew: boolean;
  readonly imu: ImuSample;
  readonly imuSigma: { readonly rateRadPerS: number; readonly forceMps2: number };
  /** From the front wheels. */
  readonly speedMps: number;
  readonly rounds: boolean;
}

const PERCENT = 0.025;
const family = (name: string, step: number): Record<string, number> =>
  Object.fromEntries(['input', 'cmd', 'output'].map((part) => [`${name}_${part}`, step]));

export const STEERING_STEP_DEG = 0.1;
export const SPEED_STEP_MPS = 0.01 / 3.6;

/** The least step of each field in ds_dbw's CAN frames, by topic. */
const RESOLUTIONS: Readonly<Record<string, Record<string, number>>> = {
  [`${NAMESPACE}/steering/report`]: { steering_wheel_angle: STEERING_STEP_DEG, steering_column_torque: 0.0625 },
  [`${NAMESPACE}/brake/report`]: { ...family('percent', PERCENT), ...family('pressure', 0.05), ...family('torque', 4) },
  [`${NAMESPACE}/throttle/report`]: family('percent', PERCENT),
  [`${NAMESPACE}/ulc/report`]: { vel_ref: 0.02, vel_meas: 0.02, accel_ref: 0.05, accel_meas: 0.05 },
  [`${NAMESPACE}/vehicle_velocity`]: {
    vehicle_velocity_brake: SPEED_STEP_MPS,
    vehicle_velocity_propulsion: SPEED_STEP_MPS,
  },
  [`${NAMESPACE}/wheel_speeds`]: { front_left: 0.01, front_right: 0.01, rear_left: 0.01, rear_right: 0.01 },
};

export function roundTo(value: number, step: number): number {
  return Math.round(value / step) * step;
}

export function rounded(topic: string, fields: RosMessage): RosMessage {
  const steps = Object.entries(RESOLUTIONS[topic] ?? {});
  return { ...fields, ...Object.fromEntries(steps.map(([name, step]) => [name, roundTo(Number(fields[name]), step)])) };
}

/** A row-major covariance matrix from standard deviations. */
function diagonal(...sigmas: number[]): number[] {
  return sigmas.flatMap((sigma, row) => sigmas.map((_, column) => (row === column ? square(sigma) : 0)));
}

export function measuredFix({ kind, antennaM, sigmaM }: Fix, origin: Origin): RosMessage {
  const status = { status: NAV_SAT_STATUS[kind], service: GPS_SERVICE };
  if (kind === FixKind.none) return { status, latitude: NaN, longitude: NaN, altitude: NaN };
  const { latitudeDeg, longitudeDeg } = toDegrees(origin, antennaM.x, antennaM.y);
  return {
    status,
    latitude: latitudeDeg,
    longitude: longitudeDeg,
    altitude: antennaM.z,
    position_covariance: diagonal(sigmaM, sigmaM, HEIGHT_ERROR_RATIO * sigmaM),
    position_covariance_type: COVARIANCE_DIAGONAL_KNOWN,
  };
}

export function measuredImu({ imu, imuSigma: { rateRadPerS, forceMps2 } }: Measurements): RosMessage {
  return {
    angular_velocity: { ...imu.rateRadPerS },
    angular_velocity_covariance: diagonal(rateRadPerS, rateRadPerS, rateRadPerS),
    linear_acceleration: { ...imu.forceMps2 },
    linear_acceleration_covariance: diagonal(forceMps2, forceMps2, forceMps2),
  };
}

/** The pose of the latest fix, level, with the speed of the wheels and the rates of the gyros. Nothing is filtered. */
export function measuredOdometry({ fix, imu, imuSigma: { rateRadPerS }, speedMps }: Measurements): RosMessage {
  const { footprintM, yawRad, sigmaM, yawSigmaRad } = fix;
  return {
    pose: {
      pose: { position: { ...footprintM }, orientation: { x: 0, y: 0, z: sin(yawRad / 2), w: cos(yawRad / 2) } },
      covariance: diagonal(sigmaM, sigmaM, HEIGHT_ERROR_RATIO * sigmaM, 0, 0, yawSigmaRad),
    },
    twist: {
      twist: { linear: { x: speedMps, y: 0, z: 0 }, angular: { ...imu.rateRadPerS } },
      covariance: diagonal(0, 0, 0, rateRadPerS, rateRadPerS, rateRadPerS),
    },
  };
}
