import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stepTo } from '../../core/run/run.fixture.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { siteOf } from '../../core/scenario/site.ts';
import { originOf } from '../../core/scenario/survey.ts';
import { toDegrees } from '../../core/world/earth.ts';
import { importBundle } from '../export/bundle-reader.ts';
import { exportRun } from '../export/export.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { resourcePath } from '../installation.ts';
import { prepareRun } from '../run/prepare.ts';
import { runToEnd } from '../run/run.ts';
import { verifyRun } from '../run/verify.ts';
import { CSV, feature, geoJson, GEOJSON, LINE } from '../shapes/shapes.fixture.ts';
import { temporaryStore } from '../store/store.fixture.ts';
import { geoKeys, image, Key, Tag, tiff } from '../terrain/tiff/tiff.fixture.ts';
import { loadScenarioFile } from './load.ts';

function written(scenario, files = {}) {
  const folder = temporaryFolder();
  for (const [name, contents] of Object.entries<string>(files)) saved(name, contents, folder);
  return saved('scenario.json', JSON.stringify(scenario), folder);
}
const load = (scenario, files?) => loadScenarioFile(written(scenario, files));

describe('the origin', () => {
  const route = { file: 'r.csv' };
  const origin = { latitudeDeg: 41.9, longitudeDeg: -93.6 };

  it.each([{ world: { origin } }, { bridge: origin }])('places a route, and the run starts on it', async (keys) => {
    const { setup } = await load({ ...keys, route }, { 'r.csv': CSV });
    // At 41.9°, a degree is 82,980 m of longitude and 111,071 m of latitude.
    const { xM, yM, yawRad } = setup.scenario.vehicle.start;
    expect([xM, yM, yawRad]).toEqual([expect.closeTo(8.298, 3), expect.closeTo(22.214, 3), 0]);
    expect(toDegrees(originOf(setup), xM, yM).longitudeDeg).toBeCloseTo(LINE[0][0], 12);
  });

  it('is not moved by a world.crs that no file needs, and a warning says so', async () => {
    const { setup, warnings } = await load({ world: { crs: 'EPSG:4267' }, route }, { 'r.csv': CSV });
    expect(originOf(setup)).toEqual({ latitudeDeg: 41.9002, longitudeDeg: -93.5999 });
    expect(warnings).toMatchObject([{ key: 'world.crs', message: expect.stringMatching(/no effect/) }]);
  });

  it('is the first point of a file, or else where it always was', async () => {
    const { setup } = await load({ route }, { 'r.csv': CSV });
    expect(originOf(setup)).toEqual({ latitudeDeg: 41.9002, longitudeDeg: -93.5999 });
    expect(originOf((await load({})).setup)).toMatchObject({ latitudeDeg: 40, longitudeDeg: -87 });
  });

  /** 200 m square about 290 km east and 9,115 km north in UTM zone 25 south, which is near Recife. */
  const dem = tiff(
    image([100, 100], () => 10, {
      ...geoKeys({ [Key.model]: 1, [Key.projected]: 32725 }),
      [Tag.tiePoint]: Float64Array.of(0, 0, 0, 289_900, 9_115_100, 0),
    }),
  );

  it("is an elevation file's middle, and what is placed by it lands on the right cells", async () => {
    const files = { 'dem.tif': dem, 'r.csv': 'easting,northing\n289910,9115090\n290090,9114950' };
    const { setup, warnings } = await load({ world: { terrain: 'dem.tif', crs: 'EPSG:32725' }, route }, files);
    expect(originOf(setup)).toMatchObject({
      latitudeDeg: expect.closeTo(-8, 1),
      longitudeDeg: expect.closeTo(-34.9, 1),
    });
    // The map's north is 0.27° from true north, which would put these 0.6 m out.
    expect(siteOf(setup).route).toEqual([
      { xM: expect.closeTo(-90, 2), yM: expect.closeTo(90, 2) },
      { xM: expect.closeTo(90, 2), yM: expect.closeTo(-50, 2) },
    ]);
    expect(warnings).toEqual([]);
  });

  it.each([
    [{ [Key.model]: 1, [Key.projected]: 27700 }, [651_409.903, 313_177.27], 2, [1.716052, 52.657979]],
    [{ [Key.model]: 2, [Key.geographic]: 4277 }, [-1, 52], 1e-5, [-1.001526, 52.00044]],
  ])('of an elevation file on an old datum is shifted to WGS 84', async (keys, [x, y], cell, [longitude, latitude]) => {
    const tags = {
      ...geoKeys(keys),
      [Tag.cell]: Float64Array.of(cell, cell, 0),
      [Tag.tiePoint]: Float64Array.of(10, 10, 0, x, y, 0),
    };
    const files = { 'dem.tif': tiff(image([20, 20], () => 10, tags)) };
    const { setup, warnings } = await load({ world: { terrain: 'dem.tif' } }, files);
    expect(originOf(setup)).toMatchObject({
      latitudeDeg: expect.closeTo(latitude, 5),
      longitudeDeg: expect.closeTo(longitude, 5),
    });
    expect(warnings).toMatchObject([{ key: 'world.terrain', message: expect.stringMatching(/not WGS 84/) }]);
    const placed = { terrain: 'dem.tif', origin: { latitudeDeg: latitude, longitudeDeg: longitude } };
    expect((await load({ world: placed }, files)).warnings).toEqual([]);
  });

  it('is shifted from a datum that a .prj gives only by name', async () => {
    const files = {
      'dem.asc': `ncols 9\nnrows 9\nxllcorner -93.60009\nyllcorner 41.89991\ncellsize 0.00002\n${'1 '.repeat(81)}`,
      'dem.prj':
        'GEOGCS["GCS_North_American_1927",DATUM["D_North_American_1927",SPHEROID["Clarke_1866",6378206.4,294.9786982]],' +
        'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]',
    };
    const { setup } = await load({ world: { terrain: 'dem.asc' } }, files);
    expect(originOf(setup).longitudeDeg).toBeCloseTo(-93.60022, 5);
  });

  it.each([
    [{ terrain: 'dem.tif' }, CSV, /r.csv lies at 41.90020° N, 93.59990° W, .* km from the terrain at 8.0\d+° S/],
    [{ terrain: 'dem.tif' }, 'lat,lon\n-34.9,-8\n-34.9,-8.001', /swapped in the file\./],
    [
      { origin: { latitudeDeg: 10, longitudeDeg: 50 } },
      'lat,lon\n50,10\n50,10.001',
      /swapped in the file or in world.origin/,
    ],
    [{}, 'lat,lon\n-87,40\n-87,40.001', /among the ice, so its latitude and longitude are probably swapped/],
    [{}, `${CSV}4.19,-93.6`, /A point of r.csv is .* km from the rest/],
  ])('shows up a route in the wrong place', async (world, table, message) => {
    await expect(load({ world, route }, { 'dem.tif': dem, 'r.csv': table })).rejects.toThrow(message);
  });

  it('warns where it is made to disagree with the terrain', async () => {
    const { warnings } = await load({ world: { terrain: 'dem.tif', origin } }, { 'dem.tif': dem });
    expect(warnings).toMatchObject([{ key: 'world.origin', message: expect.stringContaining('moves the terrain') }]);
  });
});

it('takes one of several lines by its name', async () => {
  const files = {
    'a.geojson': geoJson(feature('East', 'LineString', LINE), feature('West', 'LineString', LINE.slice(1))),
  };
  await expect(load({ route: { file: 'a.geojson' } }, files)).rejects.toThrow(
    /several lines: "East", "West".*a.geojson#East/,
  );
  await expect(load({ route: { file: 'a.geojson#Wset' } }, files)).rejects.toThrow(/no shape called "Wset"/);
  expect(siteOf((await load({ route: { file: 'a.geojson#West' } }, files)).setup).route).toHaveLength(2);
});

describe('a tractor.json', () => {
  const ice = { friction: 0.1, wet_friction: 0.05, sliding_share: 1, rolling: 0.01, soaks: false };
  const withSoils = (soils, surface, rest = {}) =>
    load(
      { world: { soils: 't.json', surface }, ...rest },
      { 't.json': typeof soils === 'string' ? soils : JSON.stringify(soils) },
    );
  const summaryOf = ({ setup }) => stepTo(new Simulation(setup)).summary();

  it('adds a firm surface', async () => {
    const braking = { kind: 'script', script: [{ atS: 0, brakePercent: 100 }] };
    const rest = { durationS: 7, vehicle: { start: { speedMps: 5 } }, controller: braking };
    const { vehicle } = summaryOf(await withSoils({ templates: { ice } }, 'ice', rest));
    // A slide from 5 m/s with a friction of 0.1.
    expect(vehicle.distanceM / (25 / (2 * 0.1 * 9.81))).toBeCloseTo(1, 0.7);
  });

  it('changes a soil, and changes nothing where it is a copy of the built-in one', async () => {
    const rest = { durationS: 3 };
    const usual = summaryOf(await load({ world: { surface: 'loam' }, ...rest }));
    const copy = summaryOf(await withSoils(readFileSync(resourcePath('tractor.json'), 'utf8'), 'loam', rest));
    const soft = summaryOf(await withSoils({ soils: [{ name: 'loam', dry_limit_kpa: 150 }] }, 'loam', rest));
    expect(copy.stateHash).toBe(usual.stateHash);
    expect(soft.farm.maxRutM).toBeGreaterThan(2 * usual.farm.maxRutM);
  });

  it.each([
    [{ soils: [{ name: 'peat', wilting: 0.2 }] }, /soils\[0\]: This name is new.*Add saturation/],
    [{ soils: [{ name: 'loam', wilting: 0.4 }] }, /out of order/],
    [{ templates: { grass: { fricton: 0.4 } } }, /line 1.*Did you mean "friction"/],
    [{ templates: { constructor: { friction: 0.4 } } }, /This name is new/],
    [{ templates: { grass: { friction: 40 } } }, /at most 2/],
    [{}, /no surface "ice"/],
    ['', /empty/],
  ])('names its mistakes', async (soils, message) => {
    await expect(withSoils(soils, 'ice')).rejects.toThrow(message);
  });
});

it('keeps what it read with the run, and in its bundle', async () => {
  const world = { soils: 't.json', fields: [{ boundary: 'a.geojson', crop: 'wheat', soil: 'clay' }] };
  const files = { 'a.geojson': GEOJSON, 't.json': '{ "soils": [{ "name": "clay", "dry_limit_kpa": 300 }] }' };
  const path = written({ durationS: 3, world, route: { file: 'a.geojson' }, controller: { kind: 'path' } }, files);
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const prepared = prepareRun(mine, await loadScenarioFile(path));
  await runToEnd(prepared);
  rmSync(dirname(path), { recursive: true });

  const bundle = join(temporaryFolder(), 'run.furrow');
  await exportRun(prepared.writer.run, { format: 'bundle', path: bundle });
  const copy = theirs.run(await importBundle(bundle, () => theirs));
  expect(copy.summary().farm.crushedM2).toBeGreaterThan(5);
  expect(await verifyRun(copy)).toEqual({ verified: true, firstDivergence: null });
});
