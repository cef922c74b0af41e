/** Who has the controls: freshness, timeouts, enable and override, as in ds_dbw's `system_sync_mode` 0 and 2. */
import { Gear, type DbwCommand, type UlcCommand } from '../command.ts';
import type { PolarisParameters } from '../parameters/types.ts';
import type { Rig } from '../rig.ts';
import {
  BRAKE,
  DisengageReason,
  FIRMWARE_SYNC_MODE,
  STEERING,
  THROTTLE,
  ULC,
  type DbwState,
  type SubsystemState,
} from '../dbw-state.ts';

type Stream = Pick<UlcCommand, 'fresh' | 'enable' | 'clear'>;

/**
 * The command age, in whole steps counting the present one, at which a subsystem times out. Counting steps keeps rounding
 * from deciding: 1/120 added twelve times is less than 0.1. A command always has the step in which it arrives.
 */
export function timeoutSteps(parameters: PolarisParameters, dt: number): number {
  return countTimeoutSteps({ p: parameters, dt });
}

function countTimeoutSteps({ p, dt }: Pick<Rig, 'p' | 'dt'>): number {
  return Math.max(2, Math.ceil(p.dbw.commandTimeoutS / dt - 1e-6)) | 0;
}

export function arbitrate(rig: Rig, command: DbwCommand): void {
  const { p } = rig;
  const { dbw } = rig.state;
  const { subsystems } = dbw;
  const { steering, brake, throttle, ulc, driver } = command;
  if (command.enableRequest) dbw.requested = true;
  if (command.disableRequest) dbw.requested = false;

  const limit = countTimeoutSteps(rig);
  const { overrideShare } = p.dbw;
  const onWheel = Math.abs(driver.steering) > overrideShare;
  const onBrake = driver.brake > overrideShare;
  const onThrottle = driver.throttle > overrideShare;
  dbw.overridden = dbw.shifter.overrideActive = driver.gear !== Gear.none;
  listen(dbw, subsystems[STEERING], steering, limit, onWheel && !steering.ignore);
  listen(dbw, subsystems[BRAKE], brake, limit, onBrake && !brake.ignore);
  listen(dbw, subsystems[THROTTLE], throttle, limit, onThrottle && !throttle.ignore);
  listen(dbw, subsystems[ULC], ulc, limit, onBrake || onThrottle);

  let enabled = dbw.requested && !dbw.overridden;
  if (p.dbw.syncMode === FIRMWARE_SYNC_MODE) enabled = superviseEngagement(dbw, command, enabled);
  else dbw.tripped = false;
  if (dbw.enabled && !enabled) dbw.requested = false;
  dbw.enabled = enabled;
  grant(dbw, subsystems[STEERING], steering);
  grant(dbw, subsystems[BRAKE], brake);
  grant(dbw, subsystems[THROTTLE], throttle);
  grant(dbw, subsystems[ULC], ulc);
  dbw.timeoutBraking = p.dbw.timeoutBrakePercent > 0 && (dbw.tripped || hasLostControl(dbw));
}

/** The firmware engages only once commands are streaming, and disengages when they time out. */
function superviseEngagement(dbw: DbwState, command: DbwCommand, wanted: boolean): boolean {
  const { steering, brake, throttle, ulc, driver } = command;
  if (!dbw.enabled) {
    const engages = wanted && (offers(steering) || offers(brake) || offers(throttle) || offers(ulc));
    const takenOver = command.disableRequest || driver.brake > 0 || driver.throttle > 0;
    if (engages || takenOver) dbw.tripped = false;
    return engages;
  }
  const reason = wanted ? reasonOfTimeout(dbw) : reasonOfRelease(dbw);
  if (reason === 0) return true;
  dbw.reasonDisengage = reason;
  dbw.tripped = wanted;
  return false;
}

function offers({ fresh, enable }: Stream): boolean {
  return fresh && enable;
}

function hasJustTimedOut({ enabled, timedOut }: SubsystemState): boolean {
  return enabled && timedOut;
}

/** Or 0. The ULC works the pedals by commands of its own, so either may take over from the other, and its silence is the brake's. */
function reasonOfTimeout({ subsystems }: DbwState): number {
  if (hasJustTimedOut(subsystems[STEERING])) return DisengageReason.SteerCmdTimeout;
  if (!subsystems[ULC].timedOut) return 0;
  if (hasJustTimedOut(subsystems[BRAKE])) return DisengageReason.BrakeCmdTimeout;
  if (hasJustTimedOut(subsystems[THROTTLE])) return DisengageReason.ThrtlCmdTimeout;
  const unattended = subsystems[BRAKE].timedOut && subsystems[THROTTLE].timedOut;
  return unattended && hasJustTimedOut(subsystems[ULC]) ? DisengageReason.BrakeCmdTimeout : 0;
}

function reasonOfRelease({ requested, subsystems, shifter }: DbwState): number {
  if (!requested) return DisengageReason.SystemDisableCmd;
  if (shifter.overrideActive) return DisengageReason.GearRptOverride;
  if (subsystems[STEERING].overrideLatched) return DisengageReason.SteerRptOverride;
  return subsystems[BRAKE].overrideActive ? DisengageReason.BrakeRptOverride : DisengageReason.ThrtlRptOverride;
}

function listen(dbw: DbwState, subsystem: SubsystemState, stream: Stream, limit: number, touched: boolean): void {
  subsystem.overrideActive = touched;
  if (stream.fresh) {
    subsystem.commanded = true;
    subsystem.ageSteps = 0;
  } else if (subsystem.ageSteps === 0) {
    return;
  }
  subsystem.timedOut = ++subsystem.ageSteps >= limit;

  if (touched) subsystem.overrideLatched ||= subsystem.enabled;
  else if (dbw.requested || (stream.fresh && stream.clear)) subsystem.overrideLatched = false;
  // The driver may work a control that no controller is streaming to.
  if ((touched || subsystem.overrideLatched) && !subsystem.timedOut) dbw.overridden = true;
}

/** A command's enable bit counts only if the system was enabled when it came. */
function grant(dbw: DbwState, subsystem: SubsystemState, stream: Stream): void {
  if (subsystem.ageSteps === 0) return;
  subsystem.claimed = dbw.enabled && (stream.fresh ? stream.enable : subsystem.claimed);
  subsystem.enabled = subsystem.claimed && !subsystem.timedOut;
}

/** Steering has timed out, or the speed has with nothing taking over: a controller may move from the ULC to the pedals. */
function hasLostControl({ subsystems }: DbwState): boolean {
  const brake = subsystems[BRAKE];
  const throttle = subsystems[THROTTLE];
  const ulc = subsystems[ULC];
  const speedLost =
    (brake.claimed || throttle.claimed || ulc.claimed) && !(brake.enabled || throttle.enabled || ulc.enabled);
  return speedLost || (subsystems[STEERING].claimed && subsystems[STEERING].timedOut);
}
