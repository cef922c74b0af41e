/** A command as it travels and is stored: one row of numbers. */
import type { DbwCommand, PedalCommand } from '../vehicle/command.ts';

/** Column positions. */
export const Message = {
  /** On the controller's clock: the run's wall clock, less any time that lockstep has spent waiting. */
  madeS: 0,
  /** On the run's wall clock. The simulation works it out, so a tape need not give it. */
  sentS: 1,
  /** The streamed subsystems that it speaks to, as a mask. */
  streams: 2,
  /** Its one-shot requests, as a mask of `Edge`. */
  edges: 3,
  gear: 4,
  driveMode: 5,
  steeringCmd: 6,
  steeringType: 7,
  steeringFlags: 8,
  steeringRate: 9,
  steeringAccel: 10,
  brakeCmd: 11,
  brakeType: 12,
  brakeFlags: 13,
  brakeRateInc: 14,
  brakeRateDec: 15,
  throttleCmd: 16,
  throttleType: 17,
  throttleFlags: 18,
  throttleRateInc: 19,
  throttleRateDec: 20,
  ulcCmd: 21,
  ulcType: 22,
  ulcFlags: 23,
  ulcLimitAccel: 24,
  ulcLimitDecel: 25,
  ulcLimitJerkThrottle: 26,
  ulcLimitJerkBrake: 27,
} as const;
export const MESSAGE_WIDTH = Object.keys(Message).length;

export const Stream = { steering: 1, brake: 2, throttle: 4, ulc: 8 } as const;

/** Requests that fire once. A subsystem's clear is its stream bit. */
export const Edge = { clearAll: 15, gear: 16, driveMode: 32, enable: 64, disable: 128 } as const;

/** The held booleans of a subsystem. */
export const Flag = { enable: 1, ignore: 2, enableShift: 4, enableShiftPark: 8, coastDecel: 16 } as const;

/** Writes the fresh subsystems and the requests of `command` as a message. The times are the caller's to fill. */
export function packMessage(command: DbwCommand, row: Float64Array): void {
  const { steering, brake, throttle, ulc } = command;
  for (let column: number = Message.streams; column < MESSAGE_WIDTH; column++) row[column] = 0;
  row[Message.streams] = mask(steering.fresh, brake.fresh, throttle.fresh, ulc.fresh);
  row[Message.edges] =
    (row[Message.streams] & mask(steering.clear, brake.clear, throttle.clear, ulc.clear)) |
    (command.gearRequest === 0 ? 0 : Edge.gear) |
    (command.driveModeRequest === 0 ? 0 : Edge.driveMode) |
    (command.enableRequest ? Edge.enable : 0) |
    (command.disableRequest ? Edge.disable : 0);
  row[Message.gear] = command.gearRequest;
  row[Message.driveMode] = command.driveModeRequest;
  if (steering.fresh) {
    row[Message.steeringCmd] = steering.cmd;
    row[Message.steeringType] = steering.cmdType;
    row[Message.steeringFlags] = mask(steering.enable, steering.ignore, false, false);
    row[Message.steeringRate] = steering.cmdRate;
    row[Message.steeringAccel] = steering.cmdAccel;
  }
  if (brake.fresh) packPedal(brake, row, Message.brakeCmd);
  if (throttle.fresh) packPedal(throttle, row, Message.throttleCmd);
  if (ulc.fresh) {
    row[Message.ulcCmd] = ulc.cmd;
    row[Message.ulcType] = ulc.cmdType;
    row[Message.ulcFlags] =
      mask(ulc.enable, false, ulc.enableShift, ulc.enableShiftPark) | (ulc.coastDecel ? Flag.coastDecel : 0);
    row[Message.ulcLimitAccel] = ulc.limitAccel;
    row[Message.ulcLimitDecel] = ulc.limitDecel;
    row[Message.ulcLimitJerkThrottle] = ulc.limitJerkThrottle;
    row[Message.ulcLimitJerkBrake] = ulc.limitJerkBrake;
  }
}

/** Copies the held values of the given `streams` from a message, and marks them fresh. */
export function unpackStreams(row: Float64Array, streams: number, into: DbwCommand): void {
  const { steering, brake, throttle, ulc } = into;
  if (streams & Stream.steering) {
    const flags = row[Message.steeringFlags];
    steering.fresh = true;
    steering.cmd = row[Message.steeringCmd];
    steering.cmdType = row[Message.steeringType] | 0;
    steering.enable = (flags & Flag.enable) !== 0;
    steering.ignore = (flags & Flag.ignore) !== 0;
    steering.cmdRate = row[Message.steeringRate];
    steering.cmdAccel = row[Message.steeringAccel];
  }
  if (streams & Stream.brake) unpackPedal(row, Message.brakeCmd, brake);
  if (streams & Stream.throttle) unpackPedal(row, Message.throttleCmd, throttle);
  if (streams & Stream.ulc) {
    const flags = row[Message.ulcFlags];
    ulc.fresh = true;
    ulc.cmd = row[Message.ulcCmd];
    ulc.cmdType = row[Message.ulcType] | 0;
    ulc.enable = (flags & Flag.enable) !== 0;
    ulc.enableShift = (flags & Flag.enableShift) !== 0;
    ulc.enableShiftPark = (flags & Flag.enableShiftPark) !== 0;
    ulc.coastDecel = (flags & Flag.coastDecel) !== 0;
    ulc.limitAccel = row[Message.ulcLimitAccel];
    ulc.limitDecel = row[Message.ulcLimitDecel];
    ulc.limitJerkThrottle = row[Message.ulcLimitJerkThrottle];
    ulc.limitJerkBrake = row[Message.ulcLimitJerkBrake];
  }
}

/** Four booleans as bits 0 to 3. */
function mask(a: boolean, b: boolean, c: boolean, d: boolean): number {
  return (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0);
}

function packPedal(pedal: PedalCommand, row: Float64Array, at: number): void {
  row[at] = pedal.cmd;
  row[at + 1] = pedal.cmdType;
  row[at + 2] = mask(pedal.enable, pedal.ignore, false, false);
  row[at + 3] = pedal.rateInc;
  row[at + 4] = pedal.rateDec;
}

function unpackPedal(row: Float64Array, at: number, pedal: PedalCommand): void {
  pedal.fresh = true;
  pedal.cmd = row[at];
  pedal.cmdType = row[at + 1] | 0;
  pedal.enable = (row[at + 2] & Flag.enable) !== 0;
  pedal.ignore = (row[at + 2] & Flag.ignore) !== 0;
  pedal.rateInc = row[at + 3];
  pedal.rateDec = row[at + 4];
}
