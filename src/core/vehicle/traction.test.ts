import { describe, expect, test } from 'vitest';
import { DriveMode } from './command.ts';
import { CONE_INDICES_KPA, Drawbar, measureDrawbar } from './drawbar.fixture.ts';
import { TestDrive } from './drive.fixture.ts';
import { expectWithin } from './within.fixture.ts';

describe('Brixius', () => {
  // 2.5 kN on each of four tyres 0.23 m wide.
  const overrides = {
    'chassis.dry_mass_kg': 10_000 / 9.81 - 100,
    'chassis.com_behind_front_axle_share': 0.5,
    'tyres.front_width_m': 0.23,
    'tyres.rear_width_m': 0.23,
  };

  test.each([
    [1800, 0.724, 0.061, 0.663, 0.733],
    [900, 0.717, 0.076, 0.641, 0.715],
    [450, 0.658, 0.103, 0.554, 0.674],
    [200, 0.482, 0.167, 0.314, 0.522],
  ])('a driven wheel at %i kPa and a slip of 0.2 matches the table', (coneIndexKpa, gtr, mrr, ntr, efficiency) => {
    const drawbar = new Drawbar(coneIndexKpa, { overrides, occupants: 0, driveMode: DriveMode.twoWheel });
    drawbar.run(12, () => void (drawbar.pullN += 10_000 * (0.2 - drawbar.rearSlip()) * drawbar.dt));
    const { wheels, cvt } = drawbar.state;
    const { loadN, tractionN, soilDragN, slip } = wheels[2];
    // Gross traction is taken from the torque that goes in, and net traction from the force that comes out.
    const gross = (cvt.torqueNm * cvt.ratio * 25 * 0.85 * 0.94) / (2 * 0.33 * loadN);
    const net = (tractionN + soilDragN) / loadN;
    expectWithin(slip, 0.2, 0.005);
    expectWithin(gross, gtr, 0.01);
    expectWithin(gross - net, mrr, 0.01);
    expectWithin(net, ntr, 0.01);
    expectWithin(((1 - slip) * net) / gross, efficiency, 0.01);
  });

  test.each(CONE_INDICES_KPA)("the whole vehicle's drawbar pull follows the curve at %i kPa", (coneIndexKpa) => {
    const points = measureDrawbar(coneIndexKpa, 12);
    for (const { pullN, predictedN } of points) expectWithin(pullN, predictedN, 0.05);
    expect(points.at(-1).slip).toBeGreaterThan(0.3);
  });
});

describe('soil', () => {
  const cross = (soilWater: number): TestDrive =>
    new TestDrive({ surface: 'loam', soilWater, speedMps: 3 }).run(5, { speedMps: 3 });

  test('wetter soil gives deeper ruts and takes more energy a metre', () => {
    const drives = [0, 0.25, 0.5, 0.75, 1].map(cross);
    const ruts = drives.map(({ farm }) => farm.state.maxRutM);
    const costs = drives.map(({ state }) => state.energy.groundJ / state.distanceM);
    for (let i = 1; i < drives.length; i++) {
      expect(ruts[i]).toBeGreaterThan(ruts[i - 1]);
      expect(costs[i]).toBeGreaterThan(costs[i - 1]);
    }
  });

  test("the rear wheels run deeper in the front wheels' ruts", () => {
    const alone = new TestDrive({ surface: 'loam', soilWater: 0.9, speedMps: 3, marks: false }).run(5, { speedMps: 3 });
    const [front, , rear] = cross(0.9).state.wheels;
    expectWithin(front.sinkageM, alone.state.wheels[0].sinkageM, 0.01);
    expect(rear.sinkageM).toBeGreaterThan(1.1 * alone.state.wheels[2].sinkageM);
  });

  test('each pass deepens a rut by less than the one before', () => {
    const drive = new TestDrive({ surface: 'loam', soilWater: 0.9, speedMps: 3 });
    const [first, second, third] = [1, 2, 3].map(() => {
      drive.reset();
      return drive.run(5, { speedMps: 3 }).farm.rutAt(10, 0.66);
    });
    expect(second - first).toBeLessThan(first);
    expect(third - second).toBeLessThan(second - first);
    expect(third - second).toBeGreaterThan(0);
  });

  test('the depth of a rut does not depend on the step', () => {
    const [coarse, fine] = [1 / 60, 1 / 480].map((dt) =>
      new TestDrive({ surface: 'loam', soilWater: 0.9, speedMps: 3, dt }).run(4, { speedMps: 3 }).farm.rutAt(8, 0.66),
    );
    expectWithin(coarse, fine, 0.02);
  });

  // In its own ruts the second drive strays by micrometres, which on a diagonal can reach one more cell of 1/256 m2.
  test.each([
    [0, 0],
    [0.4, 2 / 256],
  ])("at heading %d it crushes the body's width, and a second drive adds nothing", (yawRad, strayM2) => {
    const drive = new TestDrive({ surface: 'loam', crop: true, speedMps: 3, yawRad });
    let reportedM2 = 0;
    for (let step = 0; step < 1200; step++) {
      drive.step({ speedMps: 3 });
      reportedM2 += drive.info.crushedByBodyM2 + drive.info.crushedByWheelsM2;
    }
    const { crushedM2 } = drive.farm.state;
    expectWithin(crushedM2, 1.59 * (drive.state.distanceM + 3.86), 0.05);
    expect(reportedM2).toBeCloseTo(crushedM2, 9);
    drive.reset();
    expect(drive.run(9.9, { speedMps: 3 }).farm.state.crushedM2 - crushedM2).toBeLessThanOrEqual(strayM2);
  });

  test('with the floor above the crop, only the tyres crush it', () => {
    const overrides = { 'chassis.ground_clearance_m': 1.5 };
    const { farm, state } = new TestDrive({ crop: true, speedMps: 3, yawRad: 0.4, overrides }).run(20, { speedMps: 3 });
    expect(farm.state.crushedByBodyM2).toBe(0);
    expectWithin(farm.state.crushedM2, 2 * 0.279 * state.distanceM + 2 * 0.229 * 2.97, 0.05);
  });

  test("water drags on each tyre as half rho Cd b depth v squared, with depth from the rut's bottom", () => {
    const drive = new TestDrive({ surface: 'loam', soilWater: 0.9, speedMps: 3, marks: false });
    const surfaceAt = drive.world.surfaceAt.bind(drive.world);
    drive.world.surfaceAt = (sample, conditions) => {
      surfaceAt(sample, conditions);
      sample.waterDepthM = 0.2;
    };
    const { waterJ } = drive.run(8, { speedMps: 3 }).state.energy;
    const { energy, wheels } = drive.run(1, { speedMps: 3 }).state;
    const areaM2 = 2 * (0.229 * (0.2 + wheels[0].sinkageM) + 0.279 * (0.2 + wheels[2].sinkageM));
    expectWithin(energy.waterJ - waterJ, 0.5 * 1000 * 0.75 * areaM2 * 3 ** 3, 0.02);
  });
});
