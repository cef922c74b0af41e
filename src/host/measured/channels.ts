/** Which fields of which messages are which of Furrow's channels. */
import type { Channel } from '../../core/kernel/channel.ts';
import type { RosMessage } from '../../core/ros/commands.ts';
import { longType } from '../../core/ros/definitions.ts';
import { driveModeOf } from '../../core/ros/commands.ts';
import { CHANNELS } from '../../core/run/channels.ts';
import { BrakeCmdType, LOCK_REAR, SteeringCmdType, ThrottleCmdType, UlcCmdType } from '../../core/vehicle/command.ts';
import type { LogStream } from '../logs/log.ts';
import { commandOf, reportOf } from '../logs/streams.ts';

export const level = (key: string, unit: string, meaning: string): Channel => ({
  key,
  unit,
  meaning,
  aggregate: 'level',
});
const flag = (key: string, meaning: string): Channel => ({
  ...level(key, '', meaning),
  aggregate: 'state',
  states: ['no', 'yes'],
});

export const LATITUDE = 'gps.latitudeDeg';
export const LONGITUDE = 'gps.longitudeDeg';
export const SYNC_MODE = 'dbw.syncMode';

/** By key: those of a simulated run, and then those that only a log has. */
export const KNOWN_CHANNELS: ReadonlyMap<string, Channel> = new Map(
  [
    ...CHANNELS,
    level('dbw.throttleCmdPercent', '%', 'Throttle last commanded'),
    level('dbw.brakeCmdPercent', '%', 'Brake last commanded'),
    level('dbw.brakeCmdBar', 'bar', 'Brake pressure last commanded'),
    level('dbw.brakeCmdNm', 'N·m', 'Brake torque last commanded'),
    level('dbw.steeringCmdPercent', '%', 'Steering last commanded, as a share of full lock'),
    level('dbw.steeringTorqueNm', 'N·m', 'Torque on the steering column'),
    level('dbw.throttleInputPercent', '%', "The driver's throttle pedal"),
    level('dbw.brakeInputPercent', '%', "The driver's brake pedal"),
    level('dbw.brakeInputBar', 'bar', "Pressure from the driver's brake pedal"),
    level('dbw.brakeBar', 'bar', 'Brake pressure applied'),
    level('dbw.brakeInputNm', 'N·m', "Torque from the driver's brake pedal"),
    level('dbw.brakeNm', 'N·m', 'Brake torque applied'),
    flag('dbw.steeringOverride', 'The driver overrides the steering'),
    flag('dbw.brakeOverride', 'The driver overrides the brake'),
    flag('dbw.throttleOverride', 'The driver overrides the throttle'),
    flag('dbw.gearOverride', 'The driver overrides the gear'),
    { ...level(SYNC_MODE, '', "The system report's system_sync_mode"), aggregate: 'state' } as const,
    level(LATITUDE, 'deg', 'Latitude. It is stored to half a metre, and vehicle.yM more finely'),
    level(LONGITUDE, 'deg', 'Longitude. It is stored to a metre, and vehicle.xM more finely'),
  ].map((channel) => [channel.key, channel]),
);

/** Undefined where the message does not have it, and NaN where it says that it does not know. */
export type Read = (message: RosMessage) => number | undefined;

/** The number at a path such as `angular_velocity.z`. An enumeration gives its value. */
export function field(path: string): Read {
  const names = path.split('.');
  return (message) => {
    let node: unknown = message;
    for (let i = 0; i < names.length; i++) node = (node as RosMessage | undefined)?.[names[i]];
    if (typeof node === 'number') return node;
    if (typeof node === 'object') node = (node as RosMessage | null)?.value;
    return node === undefined || typeof node === 'string' || typeof node === 'object' ? undefined : Number(node);
  };
}

function when(holds: (message: RosMessage) => boolean, read: Read): Read {
  return (message) => (holds(message) ? read(message) : NaN);
}

const isOfType = (type: number) => (message: RosMessage) => message.cmd_type === type;
const commanded = (type: number): Read =>
  when((message) => message.cmd_type === type && Boolean(message.enable), field('cmd'));
const hasFix = (message: RosMessage): boolean =>
  !(Number((message.status as RosMessage | undefined)?.status) < 0) &&
  (message.latitude !== 0 || message.longitude !== 0);

type Quaternion = Record<'x' | 'y' | 'z' | 'w', number>;
type Reads = Readonly<Record<string, Read>>;

/** A sensor with no orientation sends zeros, or a first covariance of -1. */
function angles(quaternionOf: (message: RosMessage) => unknown): Record<'yaw' | 'pitch' | 'roll', Read> {
  const angle =
    (of: (q: Quaternion) => number): Read =>
    (message) => {
      const q = quaternionOf(message) as Quaternion | undefined;
      const isDisowned = (message.orientation_covariance as number[] | undefined)?.[0] === -1;
      return q && !isDisowned && Math.abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.1 ? of(q) : undefined;
    };
  return {
    yaw: angle(({ x, y, z, w }) => Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))),
    pitch: angle(({ x, y, z, w }) => Math.asin(2 * (z * x - w * y))),
    roll: angle(({ x, y, z, w }) => Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))),
  };
}
const ofImu = angles((message) => message.orientation);
const ofOdometry = angles(
  ({ pose }) => ((pose as RosMessage | undefined)?.pose as RosMessage | undefined)?.orientation,
);

/** By the topic's path under the vehicle's namespace, or by type. Of two that give a channel, the earlier is used. */
const SOURCES: Readonly<Record<string, Reads>> = {
  steering: {
    'dbw.steeringCmdDeg': commanded(SteeringCmdType.angle),
    'dbw.steeringCmdPercent': commanded(SteeringCmdType.percent),
  },
  throttle: { 'dbw.throttleCmdPercent': commanded(ThrottleCmdType.percent) },
  brake: {
    'dbw.brakeCmdPercent': commanded(BrakeCmdType.percent),
    'dbw.brakeCmdBar': commanded(BrakeCmdType.pressure),
    'dbw.brakeCmdNm': commanded(BrakeCmdType.torque),
  },
  ulc: { 'dbw.speedCmdMps': commanded(UlcCmdType.velocity) },
  'sensor_msgs/msg/Imu': {
    'vehicle.yawRateRadPerS': field('angular_velocity.z'),
    'vehicle.accelMps2': field('linear_acceleration.x'),
    'vehicle.lateralAccelMps2': field('linear_acceleration.y'),
    'vehicle.pitchRad': ofImu.pitch,
    'vehicle.rollRad': ofImu.roll,
  },
  'nav_msgs/msg/Odometry': {
    'vehicle.xM': field('pose.pose.position.x'),
    'vehicle.yM': field('pose.pose.position.y'),
    'vehicle.zM': field('pose.pose.position.z'),
    'vehicle.yawRad': ofOdometry.yaw,
    'vehicle.pitchRad': ofOdometry.pitch,
    'vehicle.rollRad': ofOdometry.roll,
    'vehicle.speedMps': field('twist.twist.linear.x'),
    'vehicle.yawRateRadPerS': field('twist.twist.angular.z'),
  },
  'sensor_msgs/msg/NavSatFix': {
    [LATITUDE]: when(hasFix, field('latitude')),
    [LONGITUDE]: when(hasFix, field('longitude')),
  },
  '/vehicle_velocity': {
    'vehicle.speedMps': ({ vehicle_velocity_propulsion: driven, vehicle_velocity_brake: braked }) =>
      (Number.isFinite(driven) ? driven : (braked ?? driven)) as number | undefined,
  },
  '/ulc/report': { 'vehicle.speedMps': field('vel_meas'), 'vehicle.accelMps2': field('accel_meas') },
  '/steering/report': {
    'dbw.steeringDeg': field('steering_wheel_angle'),
    'dbw.steeringCmdDeg': when(isOfType(SteeringCmdType.angle), field('cmd')),
    'dbw.steeringTorqueNm': field('steering_column_torque'),
    'dbw.steeringOverride': field('override_active'),
  },
  '/throttle/report': {
    'dbw.throttlePercent': field('percent_output'),
    'dbw.throttleInputPercent': field('percent_input'),
    'dbw.throttleOverride': field('override_active'),
  },
  '/brake/report': {
    'dbw.brakePercent': field('percent_output'),
    'dbw.brakeInputPercent': field('percent_input'),
    'dbw.brakeBar': field('pressure_output'),
    'dbw.brakeInputBar': field('pressure_input'),
    'dbw.brakeNm': field('torque_output'),
    'dbw.brakeInputNm': field('torque_input'),
    'dbw.brakeOverride': field('override_active'),
  },
  '/gear/report': { 'driveline.gear': field('gear'), 'dbw.gearOverride': field('override_active') },
  '/drive_mode/report': {
    'driveline.mode': ({ awd_mode, rear_diff }) =>
      driveModeOf({ awd_mode_cmd: awd_mode, rear_diff_cmd: rear_diff }) % LOCK_REAR || NaN,
  },
  '/system/report': { [SYNC_MODE]: field('system_sync_mode') },
  '/throttle/info': { 'engine.speedRpm': field('engine_rpm') },
  '/wheel_speeds': {
    'wheel.fl.spinRadPerS': field('front_left'),
    'wheel.fr.spinRadPerS': field('front_right'),
    'wheel.rl.spinRadPerS': field('rear_left'),
    'wheel.rr.spinRadPerS': field('rear_right'),
  },
};

/** The channels that a stream gives, and its place in the order of preference. */
export function readsOf(stream: LogStream): { reads: Reads; rank: number } | undefined {
  const name = commandOf(stream)?.kind ?? reportOf(stream)?.path ?? '';
  const source = [name, longType(stream.type ?? typeByName(stream.name))].find((each) => Object.hasOwn(SOURCES, each));
  return source === undefined ? undefined : { reads: SOURCES[source], rank: Object.keys(SOURCES).indexOf(source) };
}

/** A CSV file does not give its topics' types. */
function typeByName(name: string): string {
  if (/imu/i.test(name)) return 'sensor_msgs/Imu';
  return /odom/i.test(name) ? 'nav_msgs/Odometry' : /fix$/i.test(name) ? 'sensor_msgs/NavSatFix' : '';
}

/** In a bag that Furrow exported, the field `load_n` of /furrow/wheel/fl is `wheel.fl.loadN`. */
export function exportedKey({ name, type }: LogStream, path: string): string | undefined {
  if (!type?.startsWith('furrow_msgs/') || !name.startsWith('/furrow/')) return undefined;
  const key = `${name.slice('/furrow/'.length).replaceAll('/', '.')}.${path}`;
  return key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The paths of a message's numbers, without its header and its long arrays. */
export function numericPaths(message: object, prefix = ''): string[] {
  return Object.entries(message).flatMap(([name, value]: [string, unknown]) => {
    if (['number', 'boolean', 'bigint'].includes(typeof value)) return [prefix + name];
    const isOpened = typeof value === 'object' && value && name !== 'header' && !((value as unknown[]).length > 8);
    return isOpened && prefix.length < 100 ? numericPaths(value, `${prefix}${name}.`) : [];
  });
}
