import { describe, expect, it } from 'vitest';
import { TestDrive } from '../vehicle/drive.fixture.ts';

const CRUISE = { speedMps: 3, steeringDeg: 0 };
const HALF_TRACK_M = 0.66;

describe('the Ranger on soil', () => {
  it.each(['sand', 'loam', 'clay'])('cuts deeper ruts and spends more on each metre in wetter %s', (surface) => {
    const drives = [0.1, 0.5, 0.8].map((soilWater) =>
      new TestDrive({ surface, soilWater, speedMps: 3 }).run(8, CRUISE),
    );
    const ruts = drives.map(({ farm }) => farm!.rutAt(12, HALF_TRACK_M));
    const costs = drives.map(({ state }) => state.energy.groundJ / state.distanceM);
    for (const [dry, damp, wet] of [ruts, costs]) {
      expect(dry).toBeGreaterThan(0);
      expect(damp).toBeGreaterThan(dry);
      expect(wet).toBeGreaterThan(damp);
    }
  });

  it('deepens a rut by less on each pass, as the multi-pass law says', () => {
    const drive = new TestDrive({ surface: 'loam', soilWater: 0.85, speedMps: 3 });
    const [first, second, third] = [1, 2, 3].map(() => {
      drive.reset();
      return drive.run(8, CRUISE).farm!.rutAt(15, HALF_TRACK_M);
    });
    expect(second - first).toBeLessThan(first);
    expect(third - second).toBeLessThan(second - first);
    expect(second / first).toBeCloseTo(Math.cbrt(2), 1);
  });

  it('leaves the same rut at any step', () => {
    const [coarse, fine] = [120, 480].map((hz) =>
      new TestDrive({ surface: 'loam', soilWater: 0.85, speedMps: 3, dt: 1 / hz }).run(8, CRUISE),
    );
    expect(fine.farm!.rutAt(15, HALF_TRACK_M) / coarse.farm!.rutAt(15, HALF_TRACK_M)).toBeCloseTo(1, 2);
  });

  it("has its rear wheels feel the front wheels' ruts, unless marks are off", () => {
    const [marked, unmarked] = [true, false].map(
      (marks) => new TestDrive({ surface: 'loam', soilWater: 0.85, speedMps: 3, marks }).run(8, CRUISE).state.wheels,
    );
    const [frontM, aloneM] = [unmarked[0].sinkageM, unmarked[2].sinkageM];
    expect(marked[0].sinkageM / frontM).toBeCloseTo(1, 1);
    expect(marked[2].sinkageM / Math.cbrt(frontM * frontM * frontM + aloneM * aloneM * aloneM)).toBeCloseTo(1, 1);
  });

  it("loses energy to the water in the farm's hollow", () => {
    const wade = (soilWater: number): number =>
      new TestDrive({ terrain: 'farm', soilWater, xM: 62, yM: -58 }).run(8, CRUISE).state.energy.waterJ;
    expect(wade(0.2)).toBe(0);
    expect(wade(1)).toBeGreaterThan(1000);
  });
});

describe('the Ranger in a crop', () => {
  it.each([0, 0.6, Math.PI / 2])(
    'crushes what its body sweeps, and no more the second time, heading %f rad',
    (yawRad) => {
      const drive = new TestDrive({ surface: 'grass', crop: true, yawRad }).run(15, CRUISE);
      const { lengthM, widthM } = drive.polaris.parameters().chassis;
      const { crushedM2 } = drive.farm!.state;
      expect(Math.abs(crushedM2 / ((drive.state.distanceM + lengthM) * widthM) - 1)).toBeLessThan(0.05);

      drive.reset();
      drive.run(14, CRUISE);
      expect(drive.farm!.state.crushedM2).toBe(crushedM2);
    },
  );

  it('adds only a sliver on soil, where the first ruts nudge the second drive', () => {
    const drive = new TestDrive({ surface: 'loam', crop: true, yawRad: 0.6 }).run(15, CRUISE);
    const { crushedM2 } = drive.farm!.state;
    drive.reset();
    expect(drive.run(14, CRUISE).farm!.state.crushedM2 / crushedM2).toBeCloseTo(1, 3);
  });

  it('crushes a low crop with its tyres alone, and reports each step', () => {
    // The right-hand tyres run along a row of lettuce.
    const drive = new TestDrive({ terrain: 'farm', xM: 20, yM: 25 + HALF_TRACK_M });
    let reportedM2 = 0;
    for (let step = 0; step < 600; step++) {
      drive.step(CRUISE);
      reportedM2 += drive.info.crushedByWheelsM2;
      expect(drive.info.crushedByBodyM2).toBe(0);
    }
    expect(reportedM2).toBeGreaterThan(0.229 * drive.state.distanceM);
    expect(reportedM2).toBe(drive.farm!.state.crushedM2);
  });
});
