import { describe, expect, test } from 'vitest';
import { BrakeCmdType, Gear, SteeringCmdType, UlcCmdType } from '../command.ts';
import { send, TestDrive } from '../drive.fixture.ts';
import { resolvePolarisParameters } from '../parameters.ts';
import {
  brakeReport,
  gearReport,
  imuReport,
  steeringReport,
  systemReport,
  throttleReport,
  ulcReport,
  velocityReport,
} from '../reports.ts';
import { expectWithin } from '../within.fixture.ts';
import { BRAKE, CommandSource, GearReject, STEERING, THROTTLE, ULC } from '../dbw-state.ts';
import { timeoutSteps } from './system.ts';

const CRUISE = { speedMps: 3, steeringDeg: 90 };
const cruising = (overrides = {}): TestDrive => new TestDrive({ speedMps: 3, overrides }).run(1, CRUISE);

describe('the timeout', () => {
  test('is a whole number of steps, whatever rounding makes of it', () => {
    const p = resolvePolarisParameters();
    expect([30, 70, 120, 125, 1000].map((hz) => timeoutSteps(p, 1 / hz))).toEqual([3, 7, 12, 13, 100]);
  });

  test.each([
    [11, 0],
    [12, 1],
    [15, 4],
  ])('with commands %i steps apart, %i steps are timed out', (gap, expected) => {
    const drive = cruising();
    let timedOut = 0;
    for (let step = 0; step <= gap; step++) {
      drive.step(step % gap === 0 ? CRUISE : {});
      timedOut += Number(drive.state.dbw.subsystems[STEERING].timedOut);
    }
    expect(timedOut).toBe(expected);
  });

  test('releases only the silent subsystem, leaves the system enabled, and ends with the next command', () => {
    const drive = cruising().run(1, { steeringDeg: 90 });
    const { dbw } = drive.state;
    expect(dbw).toMatchObject({ enabled: true, throttle: { outputPercent: 0 }, brake: { outputPercent: 0 } });
    expect(dbw.subsystems[ULC]).toMatchObject({ commanded: true, timedOut: true, enabled: false, ageSteps: 121 });
    expect(dbw.subsystems[STEERING].enabled).toBe(true);
    expect(dbw.subsystems[BRAKE]).toMatchObject({ commanded: false, timedOut: true });
    expect(drive.run(3, CRUISE).polaris.speed()).toBeCloseTo(3, 1);
  });

  test('a released steering wheel centres itself with distance', () => {
    const drive = cruising().run(11 / 120, { speedMps: 3 });
    expectWithin(drive.run(4 / 3, { speedMps: 3 }).state.dbw.steering.angleDeg, 90 / Math.E, 0.02);
  });

  test('brakes instead if asked to, but not for a subsystem that handed over', () => {
    const drive = cruising({ 'dbw.timeout_brake_percent': 50 });
    expect(drive.run(0.5, { throttle: 20, steeringDeg: 0 }).state.dbw.timeoutBraking).toBe(false);
    drive.run(3);
    expect(drive.state.dbw.brake).toMatchObject({ outputPercent: 50, source: CommandSource.commsLoss });
    expect(drive.polaris.speed()).toBeCloseTo(0, 2);
    expect(drive.run(5, CRUISE).polaris.speed()).toBeCloseTo(3, 1);
  });
});

describe('enable and override', () => {
  test('commands do nothing until enabled, nor after a disable, nor without their own enable bit', () => {
    const drive = new TestDrive();
    const { command, state } = drive;
    command.enableRequest = false;
    command.gearRequest = Gear.high;
    expect(drive.run(2, CRUISE).state).toMatchObject({
      gear: Gear.low,
      dbw: { enabled: false, steering: { angleDeg: 0 } },
    });
    command.enableRequest = true;
    drive.step();
    expect(state.dbw.subsystems[ULC].enabled).toBe(false);
    drive.step(CRUISE);
    expect(state.dbw.subsystems[ULC].enabled).toBe(true);
    Object.assign(command.ulc, { fresh: true, enable: false });
    drive.step();
    expect(state.dbw.subsystems.map(({ enabled }) => enabled)).toEqual([true, false, false, false]);
    command.disableRequest = true;
    expect(drive.run(0.1, CRUISE).state.dbw.enabled).toBe(false);
  });

  test('with no controller, the driver drives', () => {
    const drive = new TestDrive();
    drive.command.enableRequest = false;
    Object.assign(drive.command.driver, { throttle: 0.4, steering: 0.5 });
    expect(drive.run(3).polaris.speed()).toBeGreaterThan(2);
    expect(drive.state.dbw.steering.angleDeg).toBeCloseTo(272, 6);
    Object.assign(drive.command.driver, { throttle: 0, brake: 1 });
    drive.run(2).command.driver.gear = Gear.reverse;
    expect(drive.run(1).state.gear).toBe(Gear.reverse);
  });

  test('an override disables the system and latches; clearing it does not enable, and enabling clears it', () => {
    const drive = cruising();
    const { command, state } = drive;
    const override = (): void => {
      command.driver.steering = 0.5;
      drive.step(CRUISE);
      command.driver.steering = 0;
      drive.run(0.5, CRUISE);
    };
    override();
    expect(state.dbw).toMatchObject({ enabled: false, overridden: true });
    expect(steeringReport(drive.polaris)).toMatchObject({
      override_active: false,
      override_latched: true,
      ready: false,
    });
    command.steering.clear = true;
    expect(drive.run(0.1, CRUISE).state.dbw).toMatchObject({ enabled: false, overridden: false });

    command.steering.clear = false;
    command.enableRequest = true;
    drive.step(CRUISE);
    override();
    command.enableRequest = true;
    expect(drive.run(0.1, CRUISE).state.dbw).toMatchObject({ enabled: true, overridden: false });
  });

  test('the driver does not override a control that is ignored or not commanded', () => {
    const drive = new TestDrive();
    Object.assign(drive.command.driver, { throttle: 0.5, steering: 0.5 });
    drive.command.steering.ignore = true;
    expect(drive.run(1, { steeringDeg: -30 }).state.dbw).toMatchObject({
      enabled: true,
      throttle: { outputPercent: 50 },
      steering: { angleDeg: expect.closeTo(-30, 3) },
    });
    expect(drive.run(0.1, { steeringDeg: -30, speedMps: 1 }).state.dbw.enabled).toBe(false);
  });
});

describe('actuators', () => {
  test.each([
    [0, 300],
    [NaN, 300],
    [201, 200],
    [5, 100],
    [-1, 700],
    [Infinity, 700],
  ])('a steering rate limit of %d gives %d deg/s', (asked, rate) => {
    const drive = new TestDrive();
    drive.command.steering.cmdRate = asked;
    expect(drive.run(0.1, { steeringDeg: 500 }).state.dbw.steering.rateDegPerS).toBeCloseTo(Math.min(200, rate), 6);
    expect(drive.run(0.3, { steeringDeg: 500 }).state.dbw.steering).toMatchObject({
      rateDegPerS: rate,
      limitingRate: true,
    });
    drive.run(6, () => {
      expect(drive.state.dbw.steering.angleDeg).toBeLessThan(500.5);
      return { steeringDeg: 500 };
    });
    expect(drive.state.dbw.steering.angleDeg).toBeCloseTo(500, 6);
  });

  const tenMetreRadiusDeg = (Math.atan(0.297) * 17 * 180) / Math.PI;
  test.each([
    [SteeringCmdType.angle, Infinity, 544],
    [SteeringCmdType.percent, -50, -272],
    [SteeringCmdType.torque, 2, 136],
    [SteeringCmdType.curvature, 0.1, tenMetreRadiusDeg],
    [SteeringCmdType.yawRate, 0.3, tenMetreRadiusDeg],
  ])('steering type %i with %d turns the wheel to %d degrees', (cmdType, cmd, angleDeg) => {
    const drive = new TestDrive({ speedMps: 3 });
    // The rear wheels slip in a turn, so they are asked for what keeps the body at 3 m/s.
    const speedMps = () => 3 / (1 - (drive.state.wheels[2].slip + drive.state.wheels[3].slip) / 2);
    drive.run(6, () => (send(drive.command.steering, cmdType, cmd), { speedMps: speedMps() }));
    expectWithin(drive.state.dbw.steering.angleDeg, angleDeg, 0.01);
  });

  test.each([
    [BrakeCmdType.percent, 25, 'percent'],
    [BrakeCmdType.pressure, 20, 'pressure'],
    [BrakeCmdType.torque, 825, 'torque'],
  ])('brake type %i with %d is a quarter brake, reported as %s alone', (cmdType, cmd, family) => {
    const drive = new TestDrive();
    drive.run(2, () => send(drive.command.brake, cmdType, cmd));
    expect(drive.state.dbw.brake.outputPercent).toBeCloseTo(25, 6);
    const report = brakeReport(drive.polaris);
    for (const name of ['percent', 'pressure', 'torque'])
      expect(report[`${name}_output`]).toEqual(name === family ? expect.closeTo(cmd, 6) : NaN);
  });

  test('the pedals rise and fall at their own rates', () => {
    const drive = new TestDrive({ gear: Gear.neutral });
    Object.assign(drive.command.throttle, { rateInc: 20, rateDec: 300 });
    const { throttle, brake } = drive.run(0.4, { throttle: 100, brake: 100 }).state.dbw;
    expect([throttle.outputPercent, brake.limitedPercent]).toEqual([expect.closeTo(40), expect.closeTo(80)]);
    expect(drive.run(0.1, { throttle: 0 }).state.dbw.throttle.outputPercent).toBeCloseTo(10);
  });

  test('a NaN command counts as none', () => {
    const { polaris, state } = cruising().run(1, { speedMps: NaN, steeringDeg: NaN, throttle: NaN, brake: NaN });
    expect(state.dbw.subsystems[THROTTLE].timedOut).toBe(false);
    expect([steeringReport, throttleReport, brakeReport, ulcReport].map((report) => report(polaris).cmd_type)).toEqual([
      0, 0, 0, 0,
    ]);
    expect(polaris.speed()).toBeGreaterThan(1);
  });

  test('a shift takes a second, and is refused when moving, busy or unsupported', () => {
    const drive = cruising();
    const request = (gear: number): unknown => {
      drive.command.gearRequest = gear;
      drive.step({ speedMps: 0 });
      return gearReport(drive.polaris).reject;
    };
    expect(request(Gear.high)).toEqual({ value: GearReject.vehicleSpeed });
    drive.run(3, { speedMps: 0 });
    expect(request(7)).toEqual({ value: GearReject.unsupported });
    expect(request(Gear.high)).toEqual({ value: GearReject.none });
    expect(request(Gear.park)).toEqual({ value: GearReject.shiftInProgress });
    expect(drive.run(117 / 120).state.gear).toBe(Gear.low);
    expect(drive.run(1 / 120).state.gear).toBe(Gear.high);
  });
});

describe('the ULC', () => {
  test.each([
    [0, 1],
    [2, 2],
    [-1, 3],
  ])('an acceleration limit of %d gives %d m/s2', (asked, accelMps2) => {
    const drive = new TestDrive({ speedMps: 2 });
    drive.command.ulc.limitAccel = asked;
    const before = drive.run(1, { speedMps: 11 }).polaris.speed();
    expectWithin(drive.run(1, { speedMps: 11 }).polaris.speed() - before, accelMps2, 0.1);
  });

  test('an acceleration command is followed, down to a hold at rest', () => {
    const drive = new TestDrive({ speedMps: 8, gear: Gear.high });
    const follow = (seconds: number): number =>
      drive.run(seconds, () => send(drive.command.ulc, UlcCmdType.accel, -2)).polaris.speed();
    expectWithin(follow(1) - follow(1), 2, 0.1);
    expect(follow(5)).toBeCloseTo(0, 3);
    expect(drive.state.dbw.brake.outputPercent).toBeGreaterThan(39);
  });

  test('a negative velocity stops it, and reverses only if it may shift', () => {
    const drive = cruising().run(5, { speedMps: -2 });
    expect([drive.state.gear, drive.polaris.speed()]).toEqual([Gear.low, expect.closeTo(0, 3)]);
    drive.command.ulc.enableShift = true;
    drive.run(6, { speedMps: -2 });
    expect([drive.state.gear, ulcReport(drive.polaris).vel_meas]).toEqual([Gear.reverse, expect.closeTo(-2, 1)]);
  });

  test('it leaves Park only with that permission too', () => {
    const drive = new TestDrive({ gear: Gear.park });
    drive.command.ulc.enableShift = true;
    expect(drive.run(2, CRUISE).state.gear).toBe(Gear.park);
    drive.command.ulc.enableShiftPark = true;
    expect(drive.run(2, CRUISE).state.gear).toBe(Gear.low);
  });

  test('coasting uses no brake, and a direct pedal command preempts it', () => {
    const drive = new TestDrive({ speedMps: 10, gear: Gear.high });
    drive.command.ulc.coastDecel = true;
    expect(drive.run(8, { speedMps: 0 }).state.energy.brakesJ).toBe(0);
    drive.run(1, { speedMps: 2, throttle: 30 });
    expect([ulcReport(drive.polaris).preempted, drive.state.dbw.throttle.outputPercent]).toEqual([true, 30]);
  });

  test('a hill start on 20 degrees rolls back less than 5 cm', () => {
    const drive = new TestDrive({ terrain: { slopeDeg: 20 } }).run(2, { speedMps: 0 });
    const startM = drive.polaris.baseFootprint().x;
    drive.run(5, () => {
      expect(drive.polaris.baseFootprint().x).toBeGreaterThan(startM - 0.05);
      return { speedMps: 2 };
    });
    expect(Math.abs(ulcReport(drive.polaris).vel_meas - 2)).toBeLessThan(0.1);
  });
});

test('the reports describe a steady turn', () => {
  const { polaris } = cruising().run(5, CRUISE);
  expect(systemReport(polaris)).toMatchObject({ ready: true, enabled: true, override: false });
  expect(throttleReport(polaris)).toMatchObject({ timeout: false, cmd_src: { value: CommandSource.ulc } });
  expect(steeringReport(polaris)).toMatchObject({ cmd: 90, cmd_type: SteeringCmdType.angle, limit_rate: 300 });
  expect(velocityReport(polaris).vehicle_velocity_brake).toBeCloseTo(3, 1);
  const { angular_velocity: rates, linear_acceleration: accel } = imuReport(polaris);
  expect(accel.z).toBeCloseTo(9.81, 2);
  expectWithin(accel.y, 3 * rates.z + 9.81 * polaris.roll(), 0.01);
});
