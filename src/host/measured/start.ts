/** The scenario in which a log's commands are simulated. */
import { parseScenario } from '../../core/scenario/parse.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { DRIVE_MODE_NAMES, GEAR_NAMES } from '../../core/vehicle/command.ts';
import { FIRMWARE_SYNC_MODE } from '../../core/vehicle/dbw-state.ts';
import { SYNC_MODE } from './channels.ts';

/** By their keys under `vehicle.start`, the channels that give its figures. */
export const START_FIGURES = {
  xM: 'vehicle.xM',
  yM: 'vehicle.yM',
  yawRad: 'vehicle.yawRad',
  speedMps: 'vehicle.speedMps',
  yawRateRadPerS: 'vehicle.yawRateRadPerS',
  steeringDeg: 'dbw.steeringDeg',
  throttlePercent: 'dbw.throttlePercent',
  brakePercent: 'dbw.brakePercent',
};

/** The `--set` keys that put the vehicle in the logged state. What is not logged, or is not a Ranger's, is left out. */
export function startSettings(valueOf: (key: string) => number): Settings {
  const figures = Object.entries(START_FIGURES).map(([name, key]) => [
    `vehicle.start.${name}`,
    Number(valueOf(key).toFixed(4)),
  ]);
  const mode = valueOf(SYNC_MODE);
  return Object.fromEntries(
    [
      ...figures,
      ['vehicle.start.gear', GEAR_NAMES[valueOf('driveline.gear')]],
      ['vehicle.start.driveMode', DRIVE_MODE_NAMES[valueOf('driveline.mode')]],
      // The higher modes differ from it only in how the button and partial control work.
      ['polaris.dbw.system_sync_mode', Math.min(mode, FIRMWARE_SYNC_MODE)],
    ].filter(([key, value]) => value !== undefined && !Number.isNaN(value) && isAllowed({ [key]: value })),
  );
}

function isAllowed(settings: Settings): boolean {
  try {
    return Boolean(parseScenario('{}', { settings }));
  } catch {
    return false;
  }
}
