import { describe, expect, test } from 'vitest';
import { DriveMode } from '../command.ts';
import { CONE_INDICES_KPA, Drawbar, measureDrawbar } from '../drawbar.fixture.ts';
import { TestDrive } from '../drive.fixture.ts';
import { expectWithin } from '../within.fixture.ts';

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
    drawbar.run(20, () => void (drawbar.pullN += 10_000 * (0.2 - drawbar.rearSlip()) * drawbar.dt));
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

describe('crop and water', () => {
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
    expectWithin(energy.waterJ - waterJ, 0.5 * 1000 * 0.75 * areaM2 * drive.polaris.speed() ** 3, 0.02);
  });
});
