/** From ds_dbw command messages to the rows that the simulation reads. */
import { Message, MESSAGE_WIDTH, packMessage } from '../link/message.ts';
import {
  BrakeCmdType,
  createDbwCommand,
  DriveMode,
  LOCK_REAR,
  SteeringCmdType,
  STREAMED_SUBSYSTEMS,
  ThrottleCmdType,
  UlcCmdType,
  type DbwCommand,
  type PedalCommand,
} from '../vehicle/command.ts';

/** A ROS message as JSON or a CDR reader gives it. Any field may be missing. */
export type RosMessage = Readonly<Record<string, unknown>>;

export const NAMESPACE = '/vehicle';

/** What a controller publishes, by its path under the namespace. */
export const COMMAND_TOPICS = {
  steering: { path: '/steering/cmd', type: 'ds_dbw_msgs/msg/SteeringCmd' },
  brake: { path: '/brake/cmd', type: 'ds_dbw_msgs/msg/BrakeCmd' },
  throttle: { path: '/throttle/cmd', type: 'ds_dbw_msgs/msg/ThrottleCmd' },
  ulc: { path: '/ulc/cmd', type: 'ds_dbw_msgs/msg/UlcCmd' },
  gear: { path: '/gear/cmd', type: 'ds_dbw_msgs/msg/GearCmd' },
  driveMode: { path: '/drive_mode/cmd', type: 'ds_dbw_msgs/msg/DriveModeCmd' },
  enable: { path: '/enable', type: 'std_msgs/msg/Empty' },
  disable: { path: '/disable', type: 'std_msgs/msg/Empty' },
} as const;
export type CommandKind = keyof typeof COMMAND_TOPICS;
export const COMMAND_KINDS = Object.keys(COMMAND_TOPICS) as readonly CommandKind[];

export type StreamedKind = (typeof STREAMED_SUBSYSTEMS)[number];

/** Whether silence on this topic is a timeout. The others carry one-shot requests. */
export function isStreamed(kind: CommandKind): kind is StreamedKind {
  return (STREAMED_SUBSYSTEMS as readonly string[]).includes(kind);
}

export function topicOf(kind: CommandKind): string {
  return NAMESPACE + COMMAND_TOPICS[kind].path;
}

/** The values of `cmd_type` that the simulated Ranger obeys. It takes any other as CMD_NONE. */
export const OBEYED_TYPES: Readonly<Record<StreamedKind, readonly number[]>> = {
  steering: Object.values(SteeringCmdType),
  brake: Object.values(BrakeCmdType),
  throttle: Object.values(ThrottleCmdType),
  ulc: Object.values(UlcCmdType),
};

/** A message that must not reach the physics. */
export class BadMessage extends Error {
  override readonly name = 'BadMessage';
}

const LAST_GEAR = 7;
const AwdMode = { twoHigh: 1, fourAuto: 2, fourLow: 4 } as const;
const DiffLock = { unlocked: 1, locked: 2 } as const;

/** The row for one message, with its times left at 0. Null if it asks for nothing, as a gear of NONE does. */
export function commandRow(kind: CommandKind, message: RosMessage): Float64Array | null {
  const command = createDbwCommand();
  readCommand(kind, message, command);
  const row = new Float64Array(MESSAGE_WIDTH);
  packMessage(command, row);
  return row[Message.streams] === 0 && row[Message.edges] === 0 ? null : row;
}

/** Adds what one message asks for to a command. */
export function readCommand(kind: CommandKind, message: RosMessage, command: DbwCommand): void {
  if (isStreamed(kind)) readStreamed(kind, message, command);
  else if (kind === 'enable') command.enableRequest = true;
  else if (kind === 'disable') command.disableRequest = true;
  else if (kind === 'gear') command.gearRequest = gearOf(message);
  else command.driveModeRequest = driveModeOf(message);
}

function readStreamed(kind: StreamedKind, message: RosMessage, command: DbwCommand): void {
  const stream = command[kind];
  const type = single(message.cmd_type);
  stream.fresh = true;
  stream.cmd = single(message.cmd);
  // An idle command has no value, and ds_dbw's own reports write that as NaN.
  if (type === 0 && Number.isNaN(stream.cmd)) stream.cmd = 0;
  if (!Number.isFinite(stream.cmd)) throw new BadMessage(`cmd is ${stream.cmd}. It must be a finite number.`);
  stream.cmdType = OBEYED_TYPES[kind].includes(type) ? type : 0;
  stream.enable = Boolean(message.enable);
  stream.clear = Boolean(message.clear);
  if (kind === 'steering') {
    command.steering.cmdRate = limit(message.cmd_rate);
    command.steering.cmdAccel = limit(message.cmd_accel);
    command.steering.ignore = Boolean(message.ignore);
  } else if (kind === 'ulc') {
    const { ulc } = command;
    ulc.limitAccel = limit(message.limit_accel);
    ulc.limitDecel = limit(message.limit_decel);
    ulc.limitJerkThrottle = limit(message.limit_jerk_throttle);
    ulc.limitJerkBrake = limit(message.limit_jerk_brake);
    ulc.enableShift = Boolean(message.enable_shift);
    ulc.enableShiftPark = Boolean(message.enable_shift_park);
    ulc.coastDecel = Boolean(message.coast_decel);
  } else readPedal(message, command[kind]);
}

function readPedal(message: RosMessage, pedal: PedalCommand): void {
  pedal.rateInc = limit(message.rate_inc);
  pedal.rateDec = limit(message.rate_dec);
  pedal.ignore = Boolean(message.ignore);
}

function gearOf(message: RosMessage): number {
  const gear = enumerated(message.cmd);
  return gear >= 0 && gear <= LAST_GEAR ? gear : 0;
}

/** The Ranger's turf mode is two-wheel drive with the rear differential unlocked. */
export function driveModeOf(message: RosMessage): number {
  const awd = enumerated(message.awd_mode_cmd);
  if (awd > AwdMode.twoHigh && awd <= AwdMode.fourLow) return DriveMode.allWheel;
  if (enumerated(message.rear_diff_cmd) === DiffLock.unlocked) return DriveMode.turf;
  if (awd === AwdMode.twoHigh) return DriveMode.twoWheel;
  return enumerated(message.rear_diff_cmd) === DiffLock.locked ? LOCK_REAR : DriveMode.none;
}

/** The other way round: the position of the AWD switch, in ds_dbw's terms. */
export function driveModeParts(mode: number): Record<'awd' | 'rearDiff', { value: number }> {
  return {
    awd: { value: mode === DriveMode.allWheel ? AwdMode.fourAuto : AwdMode.twoHigh },
    rearDiff: { value: mode === DriveMode.turf ? DiffLock.unlocked : DiffLock.locked },
  };
}

/** Fields are float32 on the wire, so a command gives the same run from JSON, CSV or a bag. */
function single(value: unknown): number {
  return Math.fround(Number(value ?? 0)) + 0;
}

/** NaN asks for the default, which is 0. Infinity and negative numbers ask for no limit, which is -1. */
function limit(value: unknown): number {
  const given = single(value);
  return given < 0 || given === Infinity ? -1 : given || 0;
}

function enumerated(wrapper: unknown): number {
  return Number((wrapper as RosMessage | null | undefined)?.value ?? 0) | 0;
}
