import { ZERO } from '../math/scalar.ts';
import { STREAMED_SUBSYSTEMS } from './command.ts';
import { createDelayLine } from './delay-line.ts';

/** Places in `DbwState.subsystems`. */
export const STEERING = 0;
export const BRAKE = 1;
export const THROTTLE = 2;
export const ULC = 3;

/** ds_dbw's CmdSrc: who is working an actuator. */
export const CommandSource = { user: 0, ulc: 1, commsLoss: 4 } as const;

/** ds_dbw's GearReject. */
export const GearReject = { none: 0, unsupported: 2, shiftInProgress: 3, vehicleSpeed: 6 } as const;

/** ds_dbw's `reason_disengage`, by the names that its reports give. */
export const DisengageReason = {
  SteerCmdTimeout: 0x24,
  SteerRptOverride: 0x26,
  BrakeCmdTimeout: 0x44,
  BrakeRptOverride: 0x46,
  ThrtlCmdTimeout: 0x64,
  ThrtlRptOverride: 0x66,
  GearRptOverride: 0x86,
  SystemDisableCmd: 0xc0,
} as const;

/** Empty for 0. */
export function nameOfReason(code: number): string {
  return Object.entries(DisengageReason).find(([, value]) => value === code)?.[0] ?? '';
}

/** The `system_sync_mode` from which the firmware, and not the ROS node, decides whether the system is enabled. */
export const FIRMWARE_SYNC_MODE = 2;

export class SubsystemState {
  /** A command has arrived since the reset. */
  commanded = false;
  /** Steps since the last command, counting the one in which it came. 0 before the first. */
  ageSteps = 0;
  /** Also true before the first command. */
  timedOut = true;
  /** The last command had its enable bit set, and the system has been enabled since it came. */
  claimed = false;
  /** Claimed and not timed out: the subsystem has the actuator. */
  enabled = false;
  overrideActive = false;
  overrideLatched = false;
}

export class SteeringState {
  /** Of the steering wheel. Left is positive. */
  angleDeg = ZERO;
  rateDegPerS = ZERO;
  /** How far it has turned within its backlash, ahead of the road wheels. */
  playDeg = ZERO;
  /** The angle that the last command asked for. */
  cmdDeg = ZERO;
  /** As ds_dbw reports it: none, torque or angle. */
  cmdType = 0;
  cmdTorqueNm = ZERO;
  driverTorqueNm = ZERO;
  rateLimitDegPerS = ZERO;
  limitingValue = false;
  limitingRate = false;
  readonly pending = createDelayLine();
}

export class PedalState {
  /** The driver's foot, the by-wire request, that request after its rate limit, and what is applied. */
  inputPercent = ZERO;
  cmdPercent = ZERO;
  limitedPercent = ZERO;
  outputPercent = ZERO;
  /** Of the command in force. */
  cmdType = 0;
  source = 0;
  limitingValue = false;
  limitingRate = false;
  readonly pending = createDelayLine();
}

export class UlcState {
  cmdType = 0;
  /** The last velocity asked for, and the ramp towards it that the controller follows. */
  cmdMps = ZERO;
  referenceMps = ZERO;
  referenceMps2 = ZERO;
  integralMps2 = ZERO;
  /** The integral when it last pulled, which it starts from after a stop. */
  loadMps2 = ZERO;
  throttlePercent = ZERO;
  brakePercent = ZERO;
  /** It is working the pedals. */
  driving = false;
  /** It wants the brake held: at rest, or rolling against the gear. */
  holding = false;
  /** A direct brake or throttle command has priority. */
  preempted = false;
  coastDecel = false;
}

export class ShifterState {
  /** The last gear asked for by wire, and the last that the driver chose. */
  cmd = 0;
  driver = 0;
  reject = 0;
  /** The gear being moved to, or none. */
  target = 0;
  elapsedSteps = 0;
  overrideActive = false;
}

export class DbwState {
  /** An enable request stands. It waits for the driver to let go, and falls when `enabled` does. */
  requested = false;
  /** ds_dbw's dbw_enabled. A timeout lowers it only in sync mode 2. */
  enabled = false;
  /** In that mode: why it last fell, and whether a timeout is what keeps it down. */
  reasonDisengage = 0;
  tripped = false;
  overridden = false;
  /** `dbw.timeout_brake_percent` is being applied. */
  timeoutBraking = false;
  /** In the order of `STREAMED_SUBSYSTEMS`. */
  readonly subsystems: readonly SubsystemState[] = STREAMED_SUBSYSTEMS.map(() => new SubsystemState());
  readonly steering = new SteeringState();
  readonly brake = new PedalState();
  readonly throttle = new PedalState();
  readonly ulc = new UlcState();
  readonly shifter = new ShifterState();
}
