import { STREAMED_SUBSYSTEMS } from '../command.ts';

/** Places in `DbwState.subsystems`. */
export const STEERING = 0;
export const BRAKE = 1;
export const THROTTLE = 2;
export const ULC = 3;

/** ds_dbw's CmdSrc: who is working an actuator. */
export const CommandSource = { user: 0, ulc: 1, commsLoss: 4 } as const;

/** ds_dbw's GearReject. */
export const GearReject = { none: 0, unsupported: 2, shiftInProgress: 3, vehicleSpeed: 6 } as const;

export interface SubsystemState {
  /** A command has arrived since the reset. */
  commanded: boolean;
  /** Steps since the last command, counting the one in which it came. */
  ageSteps: number;
  /** Also true before the first command. */
  timedOut: boolean;
  /** The last command had its enable bit set, and the system has been enabled since it came. */
  claimed: boolean;
  /** Claimed and not timed out: the subsystem has the actuator. */
  enabled: boolean;
  overrideActive: boolean;
  overrideLatched: boolean;
}

export interface SteeringState {
  /** Of the steering wheel. Left is positive. */
  angleDeg: number;
  rateDegPerS: number;
  /** The angle that the last command asked for. */
  cmdDeg: number;
  /** As ds_dbw reports it: none, torque or angle. */
  cmdType: number;
  cmdTorqueNm: number;
  driverTorqueNm: number;
  rateLimitDegPerS: number;
  limitingValue: boolean;
  limitingRate: boolean;
}

export interface PedalState {
  /** The driver's foot, the by-wire request, that request after its rate limit, and what is applied. */
  inputPercent: number;
  cmdPercent: number;
  limitedPercent: number;
  outputPercent: number;
  /** Of the command in force. */
  cmdType: number;
  source: number;
  limitingValue: boolean;
  limitingRate: boolean;
}

export interface UlcState {
  cmdType: number;
  /** The last velocity asked for, and the ramp towards it that the controller follows. */
  cmdMps: number;
  referenceMps: number;
  referenceMps2: number;
  integralMps2: number;
  throttlePercent: number;
  brakePercent: number;
  /** It is working the pedals. */
  driving: boolean;
  /** It wants the brake held: at rest, or rolling against the gear. */
  holding: boolean;
  /** A direct brake or throttle command has priority. */
  preempted: boolean;
  coastDecel: boolean;
}

export interface ShifterState {
  /** The last gear asked for by wire, and the last that the driver chose. */
  cmd: number;
  driver: number;
  reject: number;
  /** The gear being moved to, or none. */
  target: number;
  elapsedSteps: number;
  overrideActive: boolean;
}

export interface DbwState {
  /** An enable request stands. It waits for the driver to let go, and falls when `enabled` does. */
  requested: boolean;
  /** ds_dbw's dbw_enabled. A timeout does not lower it. */
  enabled: boolean;
  overridden: boolean;
  /** `dbw.timeout_brake_percent` is being applied. */
  timeoutBraking: boolean;
  /** In the order of `STREAMED_SUBSYSTEMS`. */
  readonly subsystems: readonly SubsystemState[];
  readonly steering: SteeringState;
  readonly brake: PedalState;
  readonly throttle: PedalState;
  readonly ulc: UlcState;
  readonly shifter: ShifterState;
}

function createPedalState(): PedalState {
  return {
    inputPercent: 0,
    cmdPercent: 0,
    limitedPercent: 0,
    outputPercent: 0,
    cmdType: 0,
    source: 0,
    limitingValue: false,
    limitingRate: false,
  };
}

export function createDbwState(): DbwState {
  return {
    requested: false,
    enabled: false,
    overridden: false,
    timeoutBraking: false,
    subsystems: STREAMED_SUBSYSTEMS.map(() => ({
      commanded: false,
      ageSteps: 0,
      timedOut: true,
      claimed: false,
      enabled: false,
      overrideActive: false,
      overrideLatched: false,
    })),
    steering: {
      angleDeg: 0,
      rateDegPerS: 0,
      cmdDeg: 0,
      cmdType: 0,
      cmdTorqueNm: 0,
      driverTorqueNm: 0,
      rateLimitDegPerS: 0,
      limitingValue: false,
      limitingRate: false,
    },
    brake: createPedalState(),
    throttle: createPedalState(),
    ulc: {
      cmdType: 0,
      cmdMps: 0,
      referenceMps: 0,
      referenceMps2: 0,
      integralMps2: 0,
      throttlePercent: 0,
      brakePercent: 0,
      driving: false,
      holding: false,
      preempted: false,
      coastDecel: false,
    },
    shifter: { cmd: 0, driver: 0, reject: 0, target: 0, elapsedSteps: 0, overrideActive: false },
  };
}
