import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { leaves } from '../kernel/tree.ts';
import { DriveMode, Gear } from './command.ts';
import { TestDrive, type Controls } from './drive.fixture.ts';
import { PARAMETERS, resolvePolarisParameters } from './parameters.ts';
import { expectWithin } from './within.fixture.ts';

const LOSSES = [
  'engineJ',
  'beltJ',
  'gearsJ',
  'brakesJ',
  'slipJ',
  'lateralJ',
  'soilJ',
  'waterJ',
  'aeroJ',
  'suspensionJ',
  'angularDampingJ',
];
const weave = (timeS: number): Controls => ({ speedMps: timeS < 8 ? 5 : 0, steeringDeg: 150 * Math.sin(timeS) });

test('the ledger closes in every step of a drive through the pond, and every loss is used', () => {
  const { pond } = new TestDrive({ terrain: 'farm' }).world;
  const drive = new TestDrive({ terrain: 'farm', soilWater: 0.7, xM: pond.xM - 10, yM: pond.yM, settled: false });
  const { energy } = drive.state;
  drive.run(12, (timeS) => {
    expect(Math.abs(energy.residualJ)).toBeLessThanOrEqual(1e-9 * energy.fuelJ);
    return timeS < 8 ? weave(timeS) : { brake: 100 };
  });
  for (const line of LOSSES) expect(energy[line], line).toBeGreaterThan(0);
  expect(energy.groundJ).toBe(energy.slipJ + energy.lateralJ + energy.soilJ);
});

test('at a steady 10 m/s the lines rise as calculated by hand', () => {
  const drive = new TestDrive({ gear: Gear.high, speedMps: 10 }).run(10, { speedMps: 10 });
  const before = { ...drive.state.energy };
  const { energy } = drive.run(1, { speedMps: 10 }).state;
  const watts = (line: string): number => energy[line] - before[line];
  // It is the wheels that are held at that speed.
  expectWithin(watts('aeroJ'), 0.5 * 1.225 * 2.2 * drive.polaris.speed() ** 3, 0.005);
  expectWithin(watts('soilJ'), 0.03 * 1150 * 9.81 * 10, 0.005);
  const shaftW = watts('fuelJ') - watts('engineJ');
  expectWithin(watts('aeroJ') + watts('groundJ'), shaftW * 0.85 * 0.94, 0.005);
  expectWithin(watts('beltJ'), shaftW * 0.15, 0.005);
});

test('a stop puts the kinetic energy into the brakes', () => {
  const { energy } = new TestDrive({ gear: Gear.neutral, speedMps: 5 }).run(5, { brake: 30 }).state;
  expectWithin(-energy.kineticJ, 0.5 * (1150 + 48) * 25, 0.001);
  expect(energy.brakesJ).toBeGreaterThan(-0.8 * energy.kineticJ);
});

test('the integrator line is small, and shrinks with the step', () => {
  const peaks = [1 / 60, 1 / 120, 1 / 240, 1 / 480].map((dt) => {
    const drive = new TestDrive({ terrain: 'farm', xM: 20, yM: 40, settled: false, dt });
    let peakJ = 0;
    drive.run(10, (timeS) => {
      peakJ = Math.max(peakJ, Math.abs(drive.state.energy.integratorJ));
      return weave(timeS);
    });
    expect(peakJ).toBeLessThan(1e-3 * drive.state.energy.fuelJ);
    return peakJ;
  });
  for (let i = 1; i < peaks.length; i++) expect(peaks[i]).toBeLessThan(0.7 * peaks[i - 1]);
});

test('a change of mass in mid-run is booked on its own line', () => {
  const drive = new TestDrive({ speedMps: 5 }).run(3, { speedMps: 5 });
  const { polaris, state } = drive;
  polaris.setParameters(resolvePolarisParameters(undefined, drive.world, { 'brakes.lag_s': 0.5 }));
  drive.step({ speedMps: 5 });
  expect(state.energy.parameterJ).toBe(0);

  const before = structuredClone(state);
  polaris.setParameters(resolvePolarisParameters(undefined, drive.world, { 'chassis.dry_mass_kg': 990 }));
  expect(state).toEqual(before);
  drive.run(3, { speedMps: 5 });
  // The new 100 kg arrives moving. The springs' preload changes too, which is the rest.
  expectWithin(state.energy.parameterJ, 0.5 * 100 * 25, 0.15);
  expect(Math.abs(state.energy.integratorJ)).toBeLessThan(5);
  expect(Math.abs(state.energy.residualJ)).toBeLessThan(1e-6);
});

test('the tyres create no energy where light wheels hold a heavy vehicle in a long step', () => {
  const overrides = { 'chassis.dry_mass_kg': 2500, 'tyres.spin_inertia_kg_m2': 0.5, 'tyres.radius_m': 0.45 };
  const drive = new TestDrive({ overrides, dt: 1 / 30, terrain: { slopeDeg: 10 }, speedMps: 0.5 });
  const { energy } = drive.state;
  let mostJ = 0;
  drive.run(2, () => {
    mostJ = Math.max(mostJ, energy.slipJ);
    expect(energy.slipJ).toBeGreaterThan(mostJ - 1);
    return { speedMps: 2 };
  });
});

const between = (min: number, max: number): fc.Arbitrary<number> =>
  fc.integer({ min: 0, max: 100 }).map((at) => Math.min(max, min + ((max - min) * at) / 100));

const anyOverrides = fc.record(
  Object.fromEntries(
    PARAMETERS.filter(({ key, whole }) => !whole && !key.startsWith('engine.curve_rpm')).map(({ key, min, max }) => [
      key,
      between(min, max),
    ]),
  ),
  { requiredKeys: [] },
);

const anyTerrain = fc.oneof(
  between(-25, 25).map((slopeDeg) => ({ slopeDeg })),
  fc.array(between(-0.4, 0.4), { minLength: 37, maxLength: 37 }).map((bumps) => ({
    columns: 60,
    rows: 60,
    cellXM: 3,
    cellYM: 3,
    heightsM: Float32Array.from({ length: 3600 }, (_, at) => bumps[at % 37]),
  })),
);

const anyDrive = fc.record({
  overrides: fc.oneof(fc.constant({}), anyOverrides),
  occupants: fc.integer({ min: 0, max: 6 }),
  terrain: anyTerrain,
  surface: fc.constantFrom('asphalt', 'grass', 'sand', 'loam', 'clay'),
  roughnessM: fc.constantFrom(0, 0, 0.016),
  soilWater: between(0, 1),
  dt: fc.constantFrom(1 / 30, 1 / 60, 1 / 120, 1 / 240),
  yawRad: between(-3, 3),
  speedMps: between(-3, 12),
  settled: fc.boolean(),
  gear: fc.integer({ min: Gear.park, max: Gear.low }),
  driveMode: fc.integer({ min: DriveMode.turf, max: DriveMode.allWheel }),
});

const anyControls = fc.record(
  {
    speedMps: between(-10, 30),
    steeringDeg: between(-700, 700),
    throttle: between(-10, 110),
    brake: between(-10, 110),
  },
  { requiredKeys: [] },
);

test('no commands, terrain or parameters in range make the state non-finite or create energy', async () => {
  const property = fc.property(anyDrive, fc.array(anyControls, { minLength: 8, maxLength: 8 }), (options, script) => {
    const drive = new TestDrive(options);
    const { energy, datum } = drive.state;
    drive.command.ulc.enableShift = true;
    for (const controls of script) {
      for (let timeS = 0; timeS < 0.5 && !drive.polaris.rolledOver(); timeS += drive.dt) drive.step(controls);
      const shaftJ = energy.fuelJ - energy.engineJ;
      const scaleJ = datum.kineticJ + datum.springsJ + Math.abs(shaftJ) + Math.abs(energy.potentialJ);
      // Semi-implicit Euler counts a spring's energy half a step out of time, and that much may show as a gain.
      const slackJ = scaleJ * drive.dt;
      expect(energy.kineticJ + energy.potentialJ).toBeLessThan(shaftJ + slackJ);
      for (const line of LOSSES) expect(energy[line], line).toBeGreaterThan(-slackJ);
      expect(Math.abs(energy.residualJ)).toBeLessThan(1e-9 * scaleJ);
    }
    expect([...leaves(drive.state, 'state')].filter(([, value]) => !Number.isFinite(Number(value)))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 150, endOnFailure: true });
});
