import { describe, expect, test } from 'vitest';
import { DriveMode, Gear, LOCK_REAR } from '../command.ts';
import { TestDrive } from '../drive.fixture.ts';
import { systemReport } from '../reports.ts';

describe('sync mode 2', () => {
  const drive = () => new TestDrive({ overrides: { 'dbw.system_sync_mode': 2 } });
  const ALL = { steeringDeg: 0, brake: 0, throttle: 0 };

  test('engages only once commands are streaming', () => {
    const waiting = drive().run(0.5);
    expect(waiting.state.dbw.enabled).toBe(false);
    expect(systemReport(waiting.run(0.1, ALL).polaris)).toMatchObject({
      enabled: true,
      system_sync_mode: { value: 2 },
    });
  });

  test.each([
    [ALL, { brake: 0, throttle: 0 }, 0x24, 'SteerCmdTimeout'],
    [ALL, { steeringDeg: 0, throttle: 0 }, 0x44, 'BrakeCmdTimeout'],
    [ALL, { steeringDeg: 0, brake: 0 }, 0x64, 'ThrtlCmdTimeout'],
    [{ speedMps: 1 }, {}, 0x44, 'BrakeCmdTimeout'],
    [ALL, { steeringDeg: 0, speedMps: 1 }, 0, ''],
    [{ speedMps: 1 }, { brake: 10 }, 0, ''],
  ])('%j and then only %j gives the reason %i, %s', (first, later, code, name) => {
    const { polaris } = drive()
      .run(0.2, first)
      .run(0.2, later)
      .run(0.2, code === 0 ? later : first);
    expect(systemReport(polaris)).toMatchObject({
      enabled: code === 0,
      reason_disengage: code,
      reason_disengage_str: name,
    });
  });

  test.each([
    ['SystemDisableCmd', { disableRequest: true }, {}],
    ['SteerRptOverride', {}, { steering: 1 }],
    ['BrakeRptOverride', {}, { brake: 1 }],
    ['ThrtlRptOverride', {}, { throttle: 1 }],
    ['GearRptOverride', {}, { gear: Gear.neutral }],
  ])('names %s', (name, request, driver) => {
    const engaged = drive().run(0.2, ALL);
    Object.assign(engaged.command, request);
    Object.assign(engaged.command.driver, driver);
    expect(systemReport(engaged.run(0.1, ALL).polaris)).toMatchObject({ enabled: false, reason_disengage_str: name });
  });
});

describe('a drive-mode command', () => {
  function modeAfter(driveMode: number, driveModeRequest: number, enableRequest = true): number {
    const drive = new TestDrive({ driveMode });
    Object.assign(drive.command, { driveModeRequest, enableRequest });
    drive.step();
    return drive.state.driveMode;
  }

  test('is ignored while drive-by-wire is disabled', () => {
    expect(modeAfter(DriveMode.turf, DriveMode.allWheel, false)).toBe(DriveMode.turf);
    expect(modeAfter(DriveMode.turf, DriveMode.allWheel)).toBe(DriveMode.allWheel);
  });

  test('can lock the rear axle alone', () => {
    expect(modeAfter(DriveMode.turf, LOCK_REAR)).toBe(DriveMode.twoWheel);
    expect(modeAfter(DriveMode.allWheel, LOCK_REAR)).toBe(DriveMode.allWheel);
  });
});
