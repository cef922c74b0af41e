import { describe, expect, test } from 'vitest';
import { loadTree, saveTree } from '../kernel/tree.ts';
import { sampleVehicle, VEHICLE_CHANNELS } from './channels.ts';
import { DriveMode, Gear } from './command.ts';
import { TestDrive, type Controls } from './drive.fixture.ts';
import { expectWithin } from './within.fixture.ts';

// The default Ranger with two aboard.
const MASS_KG = 1150;
const WEIGHT_N = MASS_KG * 9.81;
const slalom = (timeS: number): Controls => ({ speedMps: 5, steeringDeg: 200 * Math.sin(timeS) });

describe('reset', () => {
  test.each([
    ['asphalt', 2],
    ['loam', 2],
    ['asphalt', 1],
    ['asphalt', 6],
  ])('settled on %s with %i aboard, it has no transient', (surface, occupants) => {
    const drive = new TestDrive({ surface, occupants, soilWater: 0.8, xM: 3, yM: -4, yawRad: 2 });
    const { z } = drive.polaris.baseFootprint();
    drive.run(2, () => {
      expect(Math.hypot(...Object.values(drive.state.velocityMps))).toBeLessThan(surface === 'loam' ? 2e-3 : 1e-9);
      return { speedMps: 0 };
    });
    const footprint = drive.polaris.baseFootprint();
    expect([footprint.x, footprint.y, footprint.z, drive.polaris.yaw()]).toEqual(
      [3, -4, z, 2].map((v) => expect.closeTo(v, 3)),
    );
    expectWithin(
      drive.state.wheels.reduce((sum, wheel) => sum + wheel.loadN, 0),
      (990 + 80 * occupants) * 9.81,
      1e-4,
    );
  });

  test('unsettled, it drops 0.2 m and comes to rest', () => {
    const drive = new TestDrive({ settled: false });
    expect(drive.polaris.baseFootprint().z).toBeCloseTo(0.2, 12);
    drive.step();
    expect(drive.info).toMatchObject({ grounded: 0, wheelClass: [-1, -1, -1, -1], wheelField: [0, 0, 0, 0] });
    expect(drive.state.accelerationBodyMps2.z).toBeCloseTo(-9.81, 9);
    drive.run(5);
    expect(drive.polaris.baseFootprint().z).toBeCloseTo(0, 4);
    expect(drive.polaris.kineticEnergy()).toBeLessThan(1e-4);
    expect(drive.info).toMatchObject({ grounded: 4, wheelClass: [0, 0, 0, 0] });
  });

  test.each([
    [{ terrain: { slopeDeg: 20 }, yawRad: 0 }],
    [{ terrain: { slopeDeg: 20 }, yawRad: 4, occupants: 6 }],
    [{ terrain: { slopeDeg: 15 }, yawRad: 1.5, surface: 'loam' }],
    [{ terrain: 'farm', xM: 60, yM: -50 }],
  ] as const)('settled on the slope of %j, it has no transient', (options) => {
    const drive = new TestDrive(options).run(2, { speedMps: 0 });
    expect(drive.state.maxSpeedMps).toBeLessThan(1e-3);
    // One centimetre of bounce would put 4 J into the dampers.
    expect(drive.state.energy.suspensionJ).toBeLessThan(0.01);
  });

  test('on a slope it leans downhill as far as the load that moves presses the springs', () => {
    const slopeRad = (20 * Math.PI) / 180;
    const uphill = new TestDrive({ terrain: { slopeDeg: 20 }, xM: 10 }).polaris;
    const across = new TestDrive({ terrain: { slopeDeg: 20 }, yawRad: -Math.PI / 2, occupants: 0 }).polaris;
    // The springs' moment meets that of the weight, 0.68 m up with two aboard and 0.64 m with none, which leans too.
    const pitchNmPerRad = 2.97 ** 2 / (1 / 32_000 + 1 / 44_000);
    const rollNmPerRad = (16_000 * 1.34 ** 2 + 22_000 * 1.31 ** 2) / 2 + (720 * 180) / Math.PI;
    expectWithin(pitchNmPerRad * (uphill.pitch() - slopeRad), WEIGHT_N * 0.68 * Math.sin(uphill.pitch()), 0.05);
    expectWithin(rollNmPerRad * (across.roll() - slopeRad), 990 * 9.81 * 0.64 * Math.sin(across.roll()), 0.05);
    expect(uphill.baseFootprint()).toMatchObject({ x: expect.closeTo(10, 9), z: expect.closeTo(10 * 0.364, 1) });
  });

  test.each([
    [Gear.low, 3],
    [Gear.high, 15],
    [Gear.reverse, -2],
  ])('rolling in gear %i, it carries on at %i m/s with the belt gripping', (gear, speedMps) => {
    const drive = new TestDrive({ gear, speedMps });
    expect(drive.state.engine.speedRadPerS).toBeGreaterThan((2999 * Math.PI) / 30);
    drive.run(3, () => {
      expect(Math.abs(drive.polaris.speed() - speedMps)).toBeLessThan(0.1);
      return { speedMps };
    });
  });

  test('it forgets the drive before it', () => {
    const drive = new TestDrive().run(3, slalom);
    drive.reset();
    expect(drive.state).toEqual(new TestDrive().state);
  });
});

describe('hand calculations', () => {
  test.each([0, 45, 90, 135, 180, 250])(
    'braked on 20 degrees at heading %i, it moves under 1 cm in 60 s',
    (headingDeg) => {
      const drive = new TestDrive({ terrain: { slopeDeg: 20 }, yawRad: (headingDeg * Math.PI) / 180 }).run(3, {
        speedMps: 0,
      });
      const before = drive.polaris.baseFootprint();
      const after = drive.run(60, { speedMps: 0 }).polaris.baseFootprint();
      expect(Math.hypot(after.x - before.x, after.y - before.y, after.z - before.z)).toBeLessThan(0.001);
    },
  );

  test('it holds on wet grass below the friction angle, atan 0.3 = 16.7 degrees, and slides above it', () => {
    const [below, above] = [14, 19].map((slopeDeg) =>
      new TestDrive({ terrain: { slopeDeg }, surface: 'grass', soilWater: 1 }).run(5, { speedMps: 0 }).polaris.speed(),
    );
    expect(Math.abs(below)).toBeLessThan(1e-3);
    expect(above).toBeLessThan(-1);
  });

  test('Park holds on 20 degrees with no brake, and Neutral rolls at g (sin - 0.03 cos)', () => {
    const terrain = { slopeDeg: 20 };
    expect(new TestDrive({ terrain, gear: Gear.park }).run(5).polaris.speed()).toBeCloseTo(0, 4);
    const withWheels = MASS_KG / (MASS_KG + (4 * 1.3) / 0.33 ** 2);
    expectWithin(
      new TestDrive({ terrain, gear: Gear.neutral }).run(1).polaris.speed(),
      -9.81 * (0.342 - 0.03 * 0.9397) * withWheels,
      0.02,
    );
  });

  test.each([1 / 30, 1 / 120, 1 / 1000])('cruise holds 3 m/s within 0.1 at a step of %f s', (dt) => {
    const drive = new TestDrive({ dt }).run(3.3, { speedMps: 3 });
    drive.run(4, () => {
      expect(Math.abs(drive.polaris.speed() - 3)).toBeLessThan(0.1);
      return { speedMps: 3 };
    });
  });

  test('top speed is set by the rev limiter in Low, and by the speed limiters in High and Reverse', () => {
    const top = (gear: number, seconds: number): number =>
      new TestDrive({ gear }).run(seconds, { throttle: 100 }).polaris.speed();
    const wheelMps = ((7500 * Math.PI) / 30 / 0.85) * 0.33;
    expectWithin(top(Gear.low, 8), wheelMps / 25, 0.01);
    // The limiter fades the throttle out over 0.2 m/s either side.
    expect(Math.abs(top(Gear.reverse, 8) + 4.5)).toBeLessThan(0.2);
    expectWithin(top(Gear.high, 25), 26.8, 0.01);
  });

  test('with more drag, top speed is where the power runs out', () => {
    const drive = new TestDrive({ gear: Gear.high, speedMps: 20, overrides: { 'chassis.drag_area_m2': 6 } });
    const speedMps = drive.run(25, { throttle: 100 }).polaris.speed();
    const neededW = (0.5 * 1.225 * 6 * speedMps ** 2 + 0.03 * WEIGHT_N) * speedMps;
    // 60.1 kW at the 7,000 rpm that the belt holds, less the belt, the gears and about 3% of slip.
    expectWithin(neededW, 60_100 * 0.85 * 0.94 * 0.97, 0.02);
  });

  test.each([
    // Half brake: torque over radius, rolling and mean air drag, against the mass and the wheels' inertia.
    [50, {}, (1650 / 0.33 + 0.03 * WEIGHT_N + 67) / (MASS_KG + 48)],
    // Locked wheels slide at 0.88 of the peak friction of 0.85.
    [100, { 'brakes.max_torque_nm': 10_000 }, 0.85 * 0.88 * 9.81 + 67 / MASS_KG],
  ])('it stops from 10 m/s at %i percent in v^2 / 2a', (brake, stronger, decelMps2) => {
    const drive = new TestDrive({ gear: Gear.neutral, speedMps: 10, overrides: { 'brakes.lag_s': 0, ...stronger } });
    drive.command.brake.rateInc = -1;
    expectWithin(drive.run(4, { brake }).polaris.baseFootprint().x, 100 / (2 * decelMps2), 0.03);
  });

  test('a slower brake adds speed times lag to the stop', () => {
    const [quick, slow] = [0.05, 0.25].map((lagS) => {
      const drive = new TestDrive({ gear: Gear.neutral, speedMps: 10, overrides: { 'brakes.lag_s': lagS } });
      return drive.run(5, { brake: 30 }).polaris.baseFootprint().x;
    });
    expectWithin(slow - quick, 10 * 0.2, 0.2);
  });

  test('at full lock it turns about wheelbase / tan 32 degrees, and wider with the rear axle locked', () => {
    const radiusM = (driveMode: number): number => {
      const { polaris } = new TestDrive({ driveMode }).run(8, { speedMps: 1, steeringDeg: 600 });
      return polaris.speed() / polaris.angularVelocityBody().z;
    };
    expectWithin(radiusM(DriveMode.turf), 2.97 / Math.tan((32 * Math.PI) / 180), 0.02);
    expect(radiusM(DriveMode.twoWheel)).toBeGreaterThan(1.03 * radiusM(DriveMode.turf));
  });

  test('the front wheels point about one centre: their cotangents differ by track / wheelbase', () => {
    const [inner, outer] = new TestDrive().run(3, { steeringDeg: 400 }).state.wheels;
    expect(1 / outer.steerTan - 1 / inner.steerTan).toBeCloseTo(1.34 / 2.97, 9);
  });

  test('it idles at 1,250 rpm without creeping, on 0.86 L/h', () => {
    const { state } = new TestDrive().run(10);
    expect(state.engine.speedRadPerS).toBeCloseTo((1250 * Math.PI) / 30, 9);
    expect(state.distanceM).toBeLessThan(1e-9);
    expectWithin((state.energy.fuelJ * 360) / 32e6, 0.86, 0.01);
  });
});

describe('drive modes', () => {
  const climb = (driveMode: number): TestDrive =>
    new TestDrive({ terrain: { slopeDeg: 12 }, surface: 'grass', soilWater: 0.9, driveMode }).run(6, { speedMps: 2 });

  test('the front wheels freewheel while the rear grip', () => {
    const [front, , rear] = new TestDrive().run(5, { speedMps: 3 }).state.wheels;
    expect(front.tractionN).toBeLessThan(0);
    expect(rear.tractionN).toBeGreaterThan(0);
  });

  test('AWD climbs wet grass that stops 2WD, with the rear turning 1.2 times as fast as the front', () => {
    expect(climb(DriveMode.twoWheel).polaris.baseFootprint().x).toBeLessThan(0.5);
    const { polaris, state } = climb(DriveMode.allWheel);
    expect(polaris.speed()).toBeGreaterThan(1.5);
    expect(state.wheels[2].spinRadPerS / state.wheels[0].spinRadPerS).toBeCloseTo(1.2, 9);
  });

  test('AWD arms only once the engine is below 3,100 rpm', () => {
    const drive = new TestDrive({ driveMode: DriveMode.twoWheel }).run(2, { throttle: 60 });
    drive.command.driveModeRequest = DriveMode.allWheel;
    expect(drive.run(1, { throttle: 60 }).state).toMatchObject({ driveMode: DriveMode.allWheel, awdArmed: false });
    expect(drive.run(8, { throttle: 0 }).state.awdArmed).toBe(true);
    expect(drive.run(2, { throttle: 100 }).state.awdArmed).toBe(true);
  });

  test('in a turn the open axle shares torque equally, and the locked axle shares speed', () => {
    const rear = (driveMode: number) =>
      new TestDrive({ driveMode }).run(6, { speedMps: 1.5, steeringDeg: 500 }).state.wheels.slice(2);
    const [inner, outer] = rear(DriveMode.turf);
    expectWithin(inner.tractionN + 0.03 * inner.loadN, outer.tractionN + 0.03 * outer.loadN, 0.01);
    expect(outer.spinRadPerS).toBeGreaterThan(1.2 * inner.spinRadPerS);
    const [left, right] = rear(DriveMode.twoWheel);
    expect(left.spinRadPerS).toBe(right.spinRadPerS);
  });
});

describe('stepping', () => {
  test('the members describe the chassis, and a bad step or start is refused', () => {
    const drive = new TestDrive({ yawRad: Math.PI / 2, speedMps: 3 }).run(2, { speedMps: 3 });
    const { polaris, world, info } = drive;
    expect([polaris.steps, polaris.timeS, info.stampCount]).toEqual([240, 2, 5]);
    expect(polaris.velocity.y).toBeCloseTo(polaris.velocityBody().x, 4);
    expect(polaris.com.y - polaris.baseFootprint().y).toBeCloseTo(polaris.comBody.x - polaris.footprintBody.x, 2);
    expect(polaris.mountBody.map(({ x }) => x)).toEqual([2.97, 2.97, 0, 0]);
    expectWithin(polaris.kineticEnergy(), 0.5 * MASS_KG * 9, 0.01);
    for (const dt of [0, -1, NaN])
      expect(() => polaris.step(dt, drive.command, world, drive.conditions)).toThrow(RangeError);
    expect(() => polaris.reset(world, NaN, 0, 0)).toThrow(/finite/);
    expect(() => polaris.reset(world, 0, 0, 0, 0, true, 9)).toThrow(/not a gear/);
  });
  test.each(['asphalt', 'loam'])("halving the step moves a 30 s slalom's end on %s by under 1 percent", (surface) => {
    const [coarse, fine] = [1 / 120, 1 / 240].map((dt) => new TestDrive({ dt, surface }).run(30, slalom));
    const [a, b] = [coarse, fine].map(({ polaris }) => polaris.baseFootprint());
    expect(Math.hypot(a.x - b.x, a.y - b.y)).toBeLessThan(0.01 * fine.state.distanceM);
  });

  test('the state is all there is: another Ranger given it goes on to the same bits', () => {
    const options = { terrain: 'farm', marks: false } as const;
    const first = new TestDrive(options).run(4, slalom);
    const second = new TestDrive({ ...options, xM: 50, gear: Gear.high }).run(1, { speedMps: 1 });
    const words = [];
    saveTree(first.state, words);
    loadTree(second.state, Float64Array.from(words));
    second.polaris.refresh();
    expect(second.run(2, slalom).state).toEqual(first.run(2, slalom).state);
  });

  test('a tall load rolls it over in a fast turn, and the edge of the map is noticed', () => {
    const overrides = { 'chassis.com_height_m': 1.1 };
    const tall = new TestDrive({ overrides, gear: Gear.high, speedMps: 14 });
    while (!tall.polaris.rolledOver() && tall.state.steps < 1000) tall.step({ speedMps: 14, steeringDeg: 300 });
    expect(tall.polaris.rolledOver()).toBe(true);

    const terrain = { columns: 21, rows: 21, cellXM: 1, cellYM: 1, heightsM: new Float32Array(441) };
    const leaving = new TestDrive({ terrain, speedMps: 3 });
    while (!leaving.state.offMap && leaving.state.steps < 1000) leaving.step({ speedMps: 3 });
    expect(leaving.polaris.baseFootprint().x).toBeCloseTo(10 - 2.97, 1);
  });

  test('every channel holds the value that its key names', () => {
    const { polaris, state } = new TestDrive({ terrain: 'farm', yM: 30, xM: 30 }).run(4, slalom);
    const row = new Float64Array(VEHICLE_CHANNELS.length + 2).fill(NaN);
    sampleVehicle(polaris, row, 1);
    const read = Object.fromEntries(VEHICLE_CHANNELS.map(({ key }, i) => [key, row[i + 1]]));
    expect([row[0], row.at(-1), row.subarray(1, -1).every(Number.isFinite)]).toEqual([NaN, NaN, true]);
    const { drawbarJ, ...lines } = state.energy;
    for (const [line, joules] of Object.entries(lines)) expect(read[`energy.${line}`]).toBe(joules);
    ['fl', 'fr', 'rl', 'rr'].forEach((name, i) => {
      for (const field of ['loadN', 'slip', 'sinkageM', 'lateralN', 'spinRadPerS', 'extensionM']) {
        expect(read[`wheel.${name}.${field}`]).toBe(state.wheels[i][field]);
      }
    });
    expect(read).toMatchObject({
      'vehicle.yM': polaris.baseFootprint().y,
      'vehicle.rollRad': polaris.roll(),
      'vehicle.speedMps': polaris.speed(),
      'vehicle.massKg': MASS_KG,
      'dbw.speedCmdMps': 5,
      'driveline.gear': Gear.low,
      'cvt.ratio': state.cvt.ratio,
      'wheel.fr.steerRad': expect.closeTo(Math.atan(state.wheels[1].steerTan), 12),
    });
  });
});
