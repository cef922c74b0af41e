import { describe, expect, test } from 'vitest';
import { InputError } from '../errors.ts';
import { createWorld } from '../world/world.ts';
import { TestDrive } from './drive.fixture.ts';
import {
  checkOverrides,
  DEFAULT_PARAMETER_VALUES,
  defaultPolarisFile,
  loadPolarisParameters,
  PARAMETERS,
  readPolarisFile,
} from './parameters.ts';

const load = (overrides = {}, occupants = -1, text = '{}') => loadPolarisParameters(text, null, overrides, occupants);

describe('the table', () => {
  test('resources/polaris.json is written from it (vitest -u rewrites it), and reads back the same', async () => {
    await expect(defaultPolarisFile()).toMatchFileSnapshot('../../../resources/polaris.json');
    expect(readPolarisFile(defaultPolarisFile())).toEqual({
      values: DEFAULT_PARAMETER_VALUES,
      given: new Set(Object.keys(DEFAULT_PARAMETER_VALUES)),
      warnings: [],
    });
  });

  test('each default is in range and says how far to trust it', () => {
    expect(checkOverrides(DEFAULT_PARAMETER_VALUES)).toEqual([]);
    for (const { source } of PARAMETERS) expect(source).toMatch(/^(Published|Recalled|Estimate|Choice)/);
  });

  test('every parameter reaches the model', () => {
    const loaded = { 'cargo.mass_kg': 100, 'occupants.count': 4 };
    const resolved = (overrides: object): string =>
      JSON.stringify({ ...load({ ...loaded, ...overrides }), values: null });
    for (const { key, default: base, max, whole } of PARAMETERS) {
      const nudged = whole ? base + 1 : base + (base === max ? -1e-3 : 1e-3);
      expect(resolved({ [key]: nudged }), key).not.toBe(resolved({}));
    }
  });
});

describe('a file', () => {
  test('gives values, array items and booleans; a missing key takes its default', () => {
    const text = `{ // mine
      "chassis": { "dry_mass_kg": { "value": 950, "unit": "kg" }, "kit_mass_kg": 10 },
      "occupants": { "count": { "value": true }, "row_ahead_of_rear_axle_m": { "value": [1.5] } },
    }`;
    expect(readPolarisFile(text)).toMatchObject({
      warnings: [],
      values: {
        'chassis.dry_mass_kg': 950,
        'chassis.kit_mass_kg': 10,
        'occupants.count': 1,
        'occupants.row_ahead_of_rear_axle_m[0]': 1.5,
        'occupants.row_ahead_of_rear_axle_m[1]': 0.85,
      },
    });
  });

  test('made for another simulator loads, with a warning for each unknown key', () => {
    const text = '{ "name": "Ranger",\n "chassis": { "dry_mas_kg": { "value": 900 } }, "paint": { "value": "red" } }';
    expect(readPolarisFile(text, 'other.json').warnings).toMatchObject([
      {
        file: 'other.json',
        line: 2,
        key: 'chassis.dry_mas_kg',
        message: expect.stringContaining('"chassis.dry_mass_kg"'),
      },
      { key: 'paint' },
    ]);
  });

  test.each([
    [
      '{\n"chassis": { "dry_mass_kg": { "value": -1 } } }',
      /line 2, chassis.dry_mass_kg: -1 is out of range. Use a number from 500 to 2500 kg/,
    ],
    ['{ "chassis": { "dry_mass_kg": { "value": "950" } } }', /dry_mass_kg: This is not a number/],
    ['{ "chassis": { "dry_mass_kg": { "value": [950] } } }', /dry_mass_kg: This is not a number/],
    ['{ "chassis": { "dry_mass_kg": { "unit": "kg" } } }', /dry_mass_kg: This has no "value"/],
    ['{ "engine": { "curve_rpm": { "value": 3000 } } }', /curve_rpm: This must be a list/],
    ['{ "chassis": { "dry_mass_kg": 900 }, "chassis.dry_mass_kg": 950 }', /appears twice/],
    ['{ "chassis": ', /Broken JSON/],
    ['[]', /is an object/],
  ])('%s is refused', (text, message) => {
    expect(() => readPolarisFile(text, 'polaris.json')).toThrow(message);
  });
});

describe('loading', () => {
  test('an override beats the file, and the result is frozen', () => {
    const p = load({ 'chassis.dry_mass_kg': 1000 }, -1, '{ "chassis": { "dry_mass_kg": { "value": 950 } } }');
    expect(p.chassis.massKg).toBe(1000 + 100 + 160);
    expect([p, p.chassis.comBodyM, p.wheels[0]].every(Object.isFrozen)).toBe(true);
  });

  test.each([
    [{ dry_mass_kg: 1 }, -1, /dry_mass_kg: .*Did you mean "chassis.dry_mass_kg"/],
    [{ 'brakes.lag_s': NaN }, -1, /NaN is out of range/],
    [{ 'engine.curve_rpm[3]': 2500 }, -1, /curve_rpm\[3\]: .*must rise/],
    [{}, 7, /occupants.count: 7 is out of range. Use a whole number from 0 to 6/],
    [{}, 1.5, /not whole/],
  ])('overrides %j with %d occupants are refused', (overrides, occupants, message) => {
    expect(() => load(overrides, occupants)).toThrow(InputError);
    expect(() => load(overrides, occupants)).toThrow(message);
  });

  test("occupants shift mass, centre of mass and inertia, and a negative count keeps the file's", () => {
    const [empty, driver, full] = [0, 1, 6].map((occupants) => load({}, occupants).chassis);
    expect([empty.massKg, driver.massKg, full.massKg]).toEqual([990, 1070, 1470]);
    expect(driver.comBodyM.x).toBeCloseTo((990 * 0.42 * 2.97 + 80 * 1.75) / 1070, 9);
    expect(driver.comBodyM.y).toBeCloseTo((80 * 0.42) / 1070, 9);
    expect(full.comBodyM.z).toBeGreaterThan(empty.comBodyM.z);
    for (const axis of ['x', 'y', 'z']) expect(full.inertiaKgM2[axis]).toBeGreaterThan(empty.inertiaKgM2[axis]);
    expect(load({}, -1, '{ "occupants": { "count": { "value": 5 } } }').chassis.massKg).toBe(1390);
  });

  test("the world's ground and water drag replace the built-in ones, and the sinkage cap stays", () => {
    const world = Object.assign(createWorld(), {
      ground: { peakTraction: 0.8, a: 0.08, m: 7, r0: 0.03, q: 1.2 },
      waterDrag: { densityKgM3: 1025, tyreCd: 1, bodyCd: 1 },
    });
    expect(loadPolarisParameters('{}', world)).toMatchObject({
      ground: world.ground,
      waterDrag: world.waterDrag,
      tyres: { maxSinkageM: 0.2 },
    });
    const overrides = { 'chassis.dry_mass_kg': 2500, 'tyres.rear_width_m': 0.15 };
    expect(new TestDrive({ surface: 'clay', soilWater: 1, overrides }).state.wheels[2].sinkageM).toBe(0.2);
  });
});
