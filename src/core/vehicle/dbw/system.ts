/** Who has the controls: freshness, timeouts, enable and override, as in ds_dbw's `system_sync_mode` 0. */
import { Gear, type DbwCommand, type UlcCommand } from '../command.ts';
import type { PolarisParameters } from '../parameters/types.ts';
import type { Rig } from '../rig.ts';
import { BRAKE, STEERING, THROTTLE, ULC, type DbwState, type SubsystemState } from '../dbw-state.ts';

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

  const enabled = dbw.requested && !dbw.overridden;
  if (dbw.enabled && !enabled) dbw.requested = false;
  dbw.enabled = enabled;
  grant(dbw, subsystems[STEERING], steering);
  grant(dbw, subsystems[BRAKE], brake);
  grant(dbw, subsystems[THROTTLE], throttle);
  grant(dbw, subsystems[ULC], ulc);
  dbw.timeoutBraking = p.dbw.timeoutBrakePercent > 0 && hasLostControl(dbw);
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
