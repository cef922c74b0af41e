import { describe, expect, test } from 'vitest';
import { DEGREE } from '../math/scalar.ts';
import { DriveMode, Gear } from './command.ts';
import { TestDrive, type DriveOptions } from './drive.fixture.ts';
import { figuresOf, stepSteer } from './step-steer.fixture.ts';
import { expectWithin } from './within.fixture.ts';

test("with an MRZR's mass and geometry, a step steer is close to Project Chrono's", () => {
  const { yawRateRadPerS, riseS, rollDeg } = figuresOf(stepSteer());
  expectWithin(yawRateRadPerS, 0.235, 0.05);
  expectWithin(riseS, 0.21, 0.25);
  expectWithin(rollDeg, 1.45, 0.15);
});

/** In a steady turn at 8 m/s, with the road wheels at 5 degrees. */
function perG(options: DriveOptions): { rollDeg: number; understeerDeg: number } {
  const { polaris } = new TestDrive({ speedMps: 8, ...options }).run(6, { speedMps: 8, steeringDeg: 85 });
  const [yawRate, speedMps] = [polaris.angularVelocityBody().z, polaris.speed()];
  const g = (yawRate * speedMps) / 9.81;
  return { rollDeg: polaris.roll() / DEGREE / g, understeerDeg: (5 - (2.97 * yawRate) / speedMps / DEGREE) / g };
}

describe('cornering', () => {
  test.each([0, 720, 2000])(
    'with bars of %i N m a degree, it rolls as its stiffness and its weight say',
    (nmPerDeg) => {
      const overrides = { 'suspension.front_roll_nm_deg': nmPerDeg / 2, 'suspension.rear_roll_nm_deg': nmPerDeg / 2 };
      const stiffnessNm = (16_000 * 1.34 ** 2 + 22_000 * 1.31 ** 2) / 2 + nmPerDeg / DEGREE;
      const tippingNm = 1150 * 9.81 * 0.676;
      expectWithin(perG({ overrides }).rollDeg, tippingNm / (stiffnessNm - tippingNm) / DEGREE, 0.05);
    },
  );

  test.each([DriveMode.turf, DriveMode.allWheel])(
    'in drive mode %i, understeer falls as weight moves back',
    (driveMode) => {
      const [ahead, middle, behind] = [0.48, 0.58, 0.68].map(
        (share) => perG({ driveMode, overrides: { 'chassis.com_behind_front_axle_share': share } }).understeerDeg,
      );
      expect(ahead).toBeGreaterThan(middle);
      expect(middle).toBeGreaterThan(behind);
    },
  );

  describe.each(['asphalt', 'loam'])('on %s', (surface) => {
    const SHARES = [0.48, 0.68];

    /** The steer beyond Ackermann's that holds a circle of 40 m. */
    function circling(share: number, driveMode: number, speedMps: number): { extraDeg: number; g: number } {
      const overrides = { 'chassis.com_behind_front_axle_share': share };
      const drive = new TestDrive({ surface, driveMode, speedMps, overrides, occupants: 0, marks: false });
      const curvature = (): number => drive.polaris.angularVelocityBody().z / drive.polaris.speed();
      let steeringDeg = 75;
      drive.run(8, () => ({ speedMps, steeringDeg: (steeringDeg += 36 * (1 / 40 - curvature())) }));
      const extraDeg = steeringDeg / 17 - Math.atan(2.97 * curvature()) / DEGREE;
      return { extraDeg, g: (curvature() * drive.polaris.speed() ** 2) / 9.81 };
    }

    test.each([DriveMode.turf, DriveMode.allWheel])(
      'in drive mode %i, the steer that each further g takes falls as weight moves back',
      (driveMode) => {
        const [ahead, behind] = SHARES.map((share) => {
          const [slow, fast] = [2, 5].map((speedMps) => circling(share, driveMode, speedMps));
          return (fast.extraDeg - slow.extraDeg) / (fast.g - slow.g);
        });
        expect(ahead).toBeGreaterThan(behind);
      },
    );

    // Each rear tyre slips by track / 2R. The axles bear that couple as side forces, each over its own stiffness.
    test.each(SHARES)(
      'with %d of the weight behind, a locked axle takes the steer that its scrub calls for',
      (share) => {
        const stiffness = (axleShare: number, tyreShare: number): number =>
          axleShare * (surface === 'loam' ? 1 : tyreShare * (1.45 - (0.45 * axleShare * 990 * 9.81) / 2 / 2800));
        const scrubRad = (1.31 ** 2 / (4 * 40 * 2.97)) * (1 + stiffness(share, 1.1) / stiffness(1 - share, 0.9));
        const [open, locked] = [DriveMode.turf, DriveMode.allWheel].map((mode) => circling(share, mode, 2).extraDeg);
        expectWithin(locked - open, scrubRad / DEGREE, 0.1);
      },
    );
  });

  test("softer front tyres add understeer, by the change in the front axle's slip angle", () => {
    const [soft, firm] = [0.6, 1].map((share) => {
      const overrides = { 'tyres.front_stiffness_share': share, 'tyres.load_sensitivity': 0 };
      return perG({ driveMode: DriveMode.turf, overrides }).understeerDeg;
    });
    // At 0.18 g, the curve 1 - exp(-m slip) needs 12% more slip than its first slope would.
    expectWithin(soft - firm, (1.12 * (1 / 0.6 - 1)) / (0.85 * 15) / DEGREE, 0.1);
  });

  test('a side force builds over the relaxation length', () => {
    const forceAfter = (lengthM: number): number => {
      const overrides = { 'tyres.relaxation_length_m': lengthM, 'steering.offset_deg': -5 };
      const drive = new TestDrive({ speedMps: 24, gear: Gear.neutral, dt: 1 / 4800, overrides });
      return drive.run(0.1 / 24, { steeringDeg: 0 }).state.wheels[0].lateralN;
    };
    expectWithin(forceAfter(0.1) / forceAfter(0), 1 - Math.exp(-1), 0.05);
  });

  test.each([
    [120, true],
    [280, false],
  ])('with %i of the 720 N m a degree in front, six aboard roll over in a hard turn: %s', (frontNm, rolls) => {
    const overrides = { 'suspension.front_roll_nm_deg': frontNm, 'suspension.rear_roll_nm_deg': 720 - frontNm };
    const drive = new TestDrive({ speedMps: 10, gear: Gear.high, occupants: 6, overrides });
    const tipped = (): boolean => drive.polaris.roll() > 45 * DEGREE;
    while (!tipped() && drive.polaris.timeS < 10) drive.step({ speedMps: 10, steeringDeg: 300 });
    expect(tipped()).toBe(rolls);
  });

  test('a bar lifts the inner wheel before full droop, and no wheel pulls on the ground', () => {
    const drive = new TestDrive({ speedMps: 9, occupants: 6 });
    const { wheels, energy } = drive.state;
    while (wheels[2].grounded && drive.polaris.timeS < 3) drive.step({ speedMps: 9, steeringDeg: 300 });
    expect(wheels[2]).toMatchObject({ grounded: false, loadN: 0 });
    expect(wheels[2].extensionM).toBeLessThan(0.69);
    expect(Math.abs(energy.integratorJ)).toBeLessThan(10);
  });
});

describe('sliding on soil', () => {
  function skidM(options: DriveOptions): number {
    const overrides = { 'brakes.max_torque_nm': 10_000, 'brakes.lag_s': 0 };
    const drive = new TestDrive({ gear: Gear.neutral, overrides, ...options });
    drive.command.driver.brake = 1;
    return drive.run(3).state.distanceM;
  }

  test('locked wheels go further on loam than on asphalt, by its sliding friction', () => {
    const loamM = skidM({ surface: 'loam', speedMps: 10 });
    // Pressing the soil adds about 0.02 to the 0.68 x 0.9.
    expectWithin(loamM, 100 / (2 * 9.81 * (0.612 + 0.02)), 0.03);
    expect(loamM).toBeGreaterThan(1.15 * skidM({ speedMps: 10 }));
  });

  test('they go as far backwards as forwards', () => {
    const wet = { surface: 'loam', soilWater: 0.9 };
    expectWithin(skidM({ ...wet, speedMps: -5 }), skidM({ ...wet, speedMps: 5 }), 0.03);
  });

  test('saturated clay holds a parked Ranger on 15 degrees, and not on 28', () => {
    const slid = (slopeDeg: number): number => skidM({ surface: 'clay', soilWater: 1, terrain: { slopeDeg } });
    expect(slid(15)).toBeLessThan(0.001);
    expect(slid(28)).toBeGreaterThan(2);
  });
});

test('a released wheel centres going forward, and runs away to the lock in reverse', () => {
  const releasedDeg = (speedMps: number, gear: number): number =>
    new TestDrive({ speedMps, gear }).run(1, { speedMps, steeringDeg: 60 }).run(8, { speedMps }).state.dbw.steering
      .angleDeg;
  expect(releasedDeg(2, Gear.low)).toBeLessThan(2);
  expect(releasedDeg(-2, Gear.reverse)).toBe(544);
});

describe('a drawbar load', () => {
  const overrides = { 'drawbar.pull_n': 2000 };

  test('takes its force times the distance, and moves load to the rear', () => {
    const { state } = new TestDrive({ surface: 'loam', speedMps: 2, overrides }).run(10, { speedMps: 2 });
    expectWithin(state.energy.drawbarJ, 2000 * state.distanceM, 0.002);
    expect(Math.abs(state.energy.residualJ)).toBeLessThan(1e-9 * state.energy.fuelJ);
    const free = new TestDrive({ surface: 'loam', speedMps: 2 }).run(10, { speedMps: 2 }).state;
    expectWithin(state.wheels[2].loadN - free.wheels[2].loadN, (2000 * 0.4) / 2.97 / 2, 0.1);
  });

  test('stops a coasting Ranger, and never drags it back', () => {
    const drive = new TestDrive({ speedMps: 2, gear: Gear.neutral, overrides }).run(6);
    expectWithin(drive.polaris.baseFootprint().x, (1198 * 4) / (2 * (2000 + 0.03 * 1150 * 9.81)), 0.05);
    expect(Math.abs(drive.polaris.speed())).toBeLessThan(1e-3);
  });
});
