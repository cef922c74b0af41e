/** A bag of ds_dbw's traffic at its usual rates, from a kinematic bicycle that weaves north-east at a steady speed. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { McapWriter } from '@mcap/core';
import type { RosMessage } from '../../core/ros/commands.ts';
import { fullText } from '../../core/ros/definitions.ts';
import { stampOf } from '../../core/ros/reports.ts';
import { toDegrees } from '../../core/world/earth.ts';
import { serialize } from '../ros/cdr.ts';

export const TRUTH = { ratio: 19, lagS: 0.11, speedMps: 2, wheelbaseM: 2.97, yawRad: 0.7, torqueNm: 6.5 };
const ORIGIN = { latitudeDeg: 41.9, longitudeDeg: -93.6 };
const EPOCH_S = 1_790_000_000;
const TICK_MS = 10;

export interface Drive {
  readonly durationS: number;
  /** The driver takes the wheel, and holds it straight. */
  readonly overrideS?: number;
  /** Steering commands stop, and 0.1 s later the vehicle disengages. */
  readonly silentS?: number;
  /** A second without the IMU begins. */
  readonly imuGapS?: number;
}

type Sent = readonly [path: string, type: string, periodMs: number, fields: RosMessage | false];

function* ticks({
  durationS,
  overrideS = Infinity,
  silentS = Infinity,
  imuGapS = Infinity,
}: Drive): Generator<[number, Sent[]]> {
  const { ratio, lagS, speedMps, wheelbaseM } = TRUTH;
  let [wheelDeg, yawRad, xM, yM] = [0, TRUTH.yawRad, 0, 0];
  for (let ms = 0; ms <= 1000 * durationS; ms += TICK_MS) {
    const timeS = ms / 1000;
    const [isTaken, isSilent] = [timeS >= overrideS, timeS > silentS];
    const enabled = !isTaken && timeS < silentS + 0.105;
    const cmd = 60 * Math.sin(1.3 * timeS) + 30 * Math.sin(3.1 * timeS);
    const yawRate = (speedMps * Math.tan((wheelDeg * Math.PI) / 180 / ratio)) / wheelbaseM;
    const { latitudeDeg: latitude, longitudeDeg: longitude } = toDegrees(ORIGIN, xM, yM);
    const reason_disengage_str = enabled ? '' : isTaken ? 'SteerRptOverride' : 'SteerCmdTimeout';
    const steering = { steering_wheel_angle: wheelDeg, steering_column_torque: isTaken ? TRUTH.torqueNm : 0.2 };
    const hasImu = !(timeS > imuGapS && timeS < imuGapS + 1);
    // prettier-ignore
    yield [ms, [
      ['steering/cmd', 'SteeringCmd', 20, !isSilent && { cmd, cmd_type: 2, enable: true }],
      ['ulc/cmd', 'UlcCmd', 20, { cmd: speedMps, cmd_type: 1, enable: true }],
      ['dbw_enabled', 'std_msgs/msg/Bool', 10, { data: enabled }],
      ['steering/report', 'SteeringReport', 10, { ...steering, enabled, override_active: isTaken, actuator_temp: 41 }],
      ['brake/report', 'BrakeReport', 20, { percent_output: NaN, pressure_output: NaN, torque_output: NaN }],
      ['throttle/report', 'ThrottleReport', 20, { percent_output: 12 }],
      ['ulc/report', 'UlcReport', 20, { vel_meas: speedMps }],
      ['gear/report', 'GearReport', 100, { gear: { value: 5 } }],
      ['system/report', 'SystemReport', 100, { system_sync_mode: { value: 2 }, state: { value: enabled ? 2 : 0 }, reason_disengage_str }],
      ['vehicle_velocity', 'VehicleVelocity', 20, { vehicle_velocity_propulsion: speedMps }],
      ['wheel_speeds', 'WheelSpeeds', 10, { front_left: 6 + yawRate, front_right: 6 - yawRate, rear_left: 6, rear_right: 6 }],
      ['imu/data_raw', 'sensor_msgs/msg/Imu', 10, hasImu && { angular_velocity: { x: 0, y: 0, z: yawRate } }],
      ['gps/fix', 'sensor_msgs/msg/NavSatFix', 200, { latitude, longitude }],
    ]];
    wheelDeg += ((enabled ? cmd : 0) - wheelDeg) * (1 - Math.exp(-TICK_MS / 1000 / lagS));
    yawRad += (yawRate * TICK_MS) / 1000;
    xM += (speedMps * Math.cos(yawRad) * TICK_MS) / 1000;
    yM += (speedMps * Math.sin(yawRad) * TICK_MS) / 1000;
  }
}

/** Gives `path`. */
export async function writeDrive(path: string, drive: Drive): Promise<string> {
  const file = openSync(path, 'w');
  let position = 0n;
  const write = async (bytes: Uint8Array): Promise<void> => void (position += BigInt(writeSync(file, bytes)));
  const writer = new McapWriter({ writable: { position: () => position, write } });
  await writer.start({ profile: 'ros2', library: 'test' });
  const channels = new Map<string, number>();
  for (const [ms, messages] of ticks(drive)) {
    const [header, logTime] = [
      { stamp: stampOf(EPOCH_S + ms / 1000), frame_id: '' },
      BigInt(1000 * EPOCH_S + ms) * 1_000_000n,
    ];
    for (const [name, short, periodMs, fields] of messages) {
      if (!fields || ms % periodMs !== 0) continue;
      const type = short.includes('/') ? short : `ds_dbw_msgs/msg/${short}`;
      if (!channels.has(name)) {
        const schemaId = await writer.registerSchema({
          name: type,
          encoding: 'ros2msg',
          data: Buffer.from(fullText(type)),
        });
        const channel = { topic: `/vehicle/${name}`, schemaId, messageEncoding: 'cdr', metadata: new Map() };
        channels.set(name, await writer.registerChannel(channel));
      }
      const data = serialize(type, { header, ...fields });
      await writer.addMessage({ channelId: channels.get(name)!, sequence: 0, logTime, publishTime: logTime, data });
    }
  }
  await writer.end();
  closeSync(file);
  return path;
}
