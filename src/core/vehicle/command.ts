/** What the drive-by-wire system is told, with the names, units and constants of Dataspeed's ds_dbw 2.3.11. */

export const SteeringCmdType = { none: 0, torque: 1, angle: 2, curvature: 3, yawRate: 4, percent: 14 } as const;
export const BrakeCmdType = { none: 0, pressure: 1, torque: 2, pedalRaw: 13, percent: 14 } as const;
export const ThrottleCmdType = { none: 0, pedalRaw: 13, percent: 14 } as const;
export const UlcCmdType = { none: 0, velocity: 1, accel: 2 } as const;

/** The Ranger's High range is ds_dbw's DRIVE. */
export const Gear = { none: 0, park: 1, reverse: 2, neutral: 3, high: 4, low: 5 } as const;
export const GEAR_NAMES = ['-', 'P', 'R', 'N', 'H', 'L'] as const;

export const DriveMode = { none: 0, turf: 1, twoWheel: 2, allWheel: 3 } as const;
export const DRIVE_MODE_NAMES = ['-', 'turf', '2wd', 'awd'] as const;
/** A request that is no position of the switch: it takes `turf` to `2wd`, and leaves the others, which are locked already. */
export const LOCK_REAR = 4;

/** The subsystems that need a steady stream of commands. Subsystem `i` is bit `1 << i` of a mask. */
export const STREAMED_SUBSYSTEMS = ['steering', 'brake', 'throttle', 'ulc'] as const;

/** Every rate, acceleration and jerk limit reads 0 as the default, and a negative number as unlimited. */
interface StreamedCommand {
  /** A message for this subsystem arrived for this step. The other fields hold until the next one. */
  fresh: boolean;
  cmd: number;
  cmdType: number;
  enable: boolean;
  /** Releases a latched override. Read only when fresh. */
  clear: boolean;
}

export interface SteeringCommand extends StreamedCommand {
  cmdRate: number;
  cmdAccel: number;
  ignore: boolean;
}

export interface PedalCommand extends StreamedCommand {
  rateInc: number;
  rateDec: number;
  ignore: boolean;
}

export interface UlcCommand extends StreamedCommand {
  limitAccel: number;
  limitDecel: number;
  limitJerkThrottle: number;
  limitJerkBrake: number;
  enableShift: boolean;
  enableShiftPark: boolean;
  coastDecel: boolean;
}

/** The person in the seat. All zero is hands and feet off. */
export interface DriverInput {
  /** The driver's pull on the wheel, -1 (right) to 1 (left) of full lock. */
  steering: number;
  /** Pedal travel, 0 to 1. */
  throttle: number;
  brake: number;
  /** Where the driver moves the lever in this step, or `Gear.none`. */
  gear: number;
}

/** Everything that acts on the controls in one step. Requests last for that step only. */
export interface DbwCommand {
  readonly steering: SteeringCommand;
  readonly brake: PedalCommand;
  readonly throttle: PedalCommand;
  readonly ulc: UlcCommand;
  /** A ds_dbw gear, or `Gear.none`. */
  gearRequest: number;
  /** The AWD switch, `LOCK_REAR` or `DriveMode.none`. */
  driveModeRequest: number;
  enableRequest: boolean;
  disableRequest: boolean;
  readonly driver: DriverInput;
}

export function createDbwCommand(): DbwCommand {
  const stream = (): StreamedCommand => ({ fresh: false, cmd: 0, cmdType: 0, enable: false, clear: false });
  const pedal = (): PedalCommand => ({ ...stream(), rateInc: 0, rateDec: 0, ignore: false });
  return {
    steering: { ...stream(), cmdRate: 0, cmdAccel: 0, ignore: false },
    brake: pedal(),
    throttle: pedal(),
    ulc: {
      ...stream(),
      limitAccel: 0,
      limitDecel: 0,
      limitJerkThrottle: 0,
      limitJerkBrake: 0,
      enableShift: false,
      enableShiftPark: false,
      coastDecel: false,
    },
    gearRequest: Gear.none,
    driveModeRequest: DriveMode.none,
    enableRequest: false,
    disableRequest: false,
    driver: { steering: 0, throttle: 0, brake: 0, gear: Gear.none },
  };
}
