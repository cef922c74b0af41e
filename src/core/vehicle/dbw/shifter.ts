/** The gear lever and the AWD switch. */
import { DriveMode, Gear, LOCK_REAR, type DbwCommand } from '../command.ts';
import type { Rig } from '../rig.ts';
import { GearReject } from '../dbw-state.ts';

export function shift(rig: Rig, { gearRequest, driveModeRequest, driver }: DbwCommand): void {
  const { p, state, dt } = rig;
  const { shifter } = state.dbw;
  if (driveModeRequest !== DriveMode.none && (state.dbw.enabled || !p.corrections.driveModeNeedsEnable)) {
    if (driveModeRequest >= DriveMode.turf && driveModeRequest <= DriveMode.allWheel)
      state.driveMode = driveModeRequest;
    else if (driveModeRequest === LOCK_REAR && state.driveMode === DriveMode.turf) state.driveMode = DriveMode.twoWheel;
  }
  if (driver.gear !== Gear.none) {
    // The driver's hand wins over a shift in progress.
    shifter.driver = driver.gear;
    shifter.target = Gear.none;
    requestGear(rig, driver.gear);
  } else if (gearRequest !== Gear.none && state.dbw.enabled) {
    shifter.cmd = gearRequest;
    requestGear(rig, gearRequest);
  }

  if (shifter.target === Gear.none || ++shifter.elapsedSteps * dt < p.driveline.shiftTimeS - 1e-9) return;
  if (isTooFastFor(rig, shifter.target)) shifter.reject = GearReject.vehicleSpeed;
  else state.gear = shifter.target;
  shifter.target = Gear.none;
}

/** Starts a shift, or says in `shifter.reject` why not. The old gear stays engaged until the shift ends. */
export function requestGear(rig: Rig, gear: number): void {
  const { shifter } = rig.state.dbw;
  shifter.reject = GearReject.none;
  if (gear === (shifter.target === Gear.none ? rig.state.gear : shifter.target)) return;
  if (!(Number.isInteger(gear) && gear >= Gear.park && gear <= Gear.low)) shifter.reject = GearReject.unsupported;
  else if (shifter.target !== Gear.none) shifter.reject = GearReject.shiftInProgress;
  else if (isTooFastFor(rig, gear)) shifter.reject = GearReject.vehicleSpeed;
  if (shifter.reject !== GearReject.none) return;
  shifter.target = gear;
  shifter.elapsedSteps = 0;
}

function isTooFastFor({ p, twist }: Rig, gear: number): boolean {
  return gear !== Gear.neutral && Math.abs(twist.vx) > p.driveline.shiftBelowMps;
}
