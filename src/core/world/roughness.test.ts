import { expect, test } from 'vitest';
import { TestDrive } from '../vehicle/drive.fixture.ts';
import { expectWithin } from '../vehicle/within.fixture.ts';
import { createWorld, GroundRay, type World } from './world.ts';

function hit(world: World, xM: number, yM: number): GroundRay {
  const ray = Object.assign(new GroundRay(), { originXM: xM, originYM: yM, originZM: 1, lengthM: 2, likelyM: 1 });
  world.castRay(ray);
  return ray;
}

/** The variance of the waves from `low` to twice that many cycles a metre, over lines of 64 m in many directions. */
function octaveM2(world: World, low: number): number {
  const [lines, count] = [24, 512];
  let sumM2 = 0;
  for (let line = 0; line < lines; line++) {
    const [east, north] = [Math.cos((Math.PI * line) / lines), Math.sin((Math.PI * line) / lines)];
    const tapered = Array.from({ length: count }, (_, i) => {
      const heightM = 1 - hit(world, 7 * line + (east * i) / 8, (north * i) / 8).distanceM;
      return heightM * (1 - Math.cos((2 * Math.PI * i) / count));
    });
    for (let waves = 64 * low; waves < 128 * low; waves++) {
      const part = (wave): number =>
        tapered.reduce((sum, h, i) => sum + h * wave((2 * Math.PI * waves * i) / count), 0);
      // The taper's mean square is 1.5.
      sumM2 += (2 * (part(Math.cos) ** 2 + part(Math.sin) ** 2)) / count ** 2 / 1.5;
    }
  }
  return sumM2 / lines;
}

test.each([
  [0.002, 'A', 16e-6, 0.125],
  [0.016, 'D', 1024e-6, 0.25],
  [0.063, 'F', 16_384e-6, 0.5],
])(
  "%d m is ISO 8608's class %s, with a density of %d m³, in the octave above %d cycles a metre",
  (roughnessM, _, densityM3, low) => {
    expectWithin(octaveM2(createWorld({ roughnessM }), low), (densityM3 * 0.01) / (2 * low), 0.2);
  },
);

test.each([1, 2, 3])('the heights have the standard deviation that was asked for, with seed %i', (seed) => {
  const world = createWorld({ roughnessM: 0.02, seed });
  const heightsM = Array.from({ length: 10_000 }, (_, at) => 1 - hit(world, 1.37 * (at % 100), 0.0137 * at).distanceM);
  expectWithin(Math.sqrt(heightsM.reduce((sum, heightM) => sum + heightM ** 2, 0) / heightsM.length), 0.02, 0.05);
});

test('the normal is that of the heights, on a slope too', () => {
  const world = createWorld({ roughnessM: 0.03, terrain: { slopeDeg: 10 } });
  const { distanceM, normalX, normalY, normalZ } = hit(world, 1.03, -2.41);
  expect((distanceM - hit(world, 1.030001, -2.41).distanceM) / 1e-6).toBeCloseTo(-normalX / normalZ, 4);
  expect((distanceM - hit(world, 1.03, -2.409999).distanceM) / 1e-6).toBeCloseTo(-normalY / normalZ, 4);
});

test('the seed decides the bumps', () => {
  const [first, other, again] = [1, 2, 1].map((seed) => hit(createWorld({ roughnessM: 0.01, seed }), 3, 4).distanceM);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test('a Ranger starts settled on them; driving works its dampers, and the ledger still closes', () => {
  expect(new TestDrive({ roughnessM: 0.03 }).run(1, { speedMps: 0 }).state.maxSpeedMps).toBeLessThan(0.01);
  const [d, e] = [0.016, 0.032].map(
    (roughnessM) => new TestDrive({ roughnessM, speedMps: 3 }).run(20, { speedMps: 3 }).state.energy,
  );
  // Twice the height takes four times the energy.
  expectWithin(e.suspensionJ, 4 * d.suspensionJ, 0.1);
  expect(Math.abs(e.integratorJ)).toBeLessThan(0.05 * e.suspensionJ);
  expect(Math.abs(e.residualJ)).toBeLessThan(1e-9 * e.fuelJ);
});
