import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { kindOfFile } from '../file-kind.ts';
import { saved } from '../files.fixture.ts';
import { dice, fuzzCases } from '../store/damage.fixture.ts';
import { collect, readShapeFile } from './shape-file.ts';
import { Collector, MAX_FILE_BYTES, MAX_POINTS } from './collector.ts';
import { CORNERS, CSV, feature, geoJson, GEOJSON, GPX, KML, LINE } from './shapes.fixture.ts';

const kmz = (text) => zipSync({ 'images/a.png': new Uint8Array(9), 'doc.kml': Buffer.from(text) });
const shapesOf = async (contents, crs?) => (await readShapeFile(saved('shape', contents), crs)).shapes;

it.each([
  ['GeoJSON', GEOJSON],
  ['KML', KML],
  ['KML in UTF-16', Buffer.from(`\ufeff${KML.replace('UTF-8', 'UTF-16')}`, 'utf16le')],
  ['KML with spaces after its commas', KML.replaceAll(',', ', ')],
  ['KMZ', kmz(KML)],
  ['KMZ with a file for each layer', zipSync({ 'doc.kml': Buffer.from('<kml/>'), 'layers/a.kml': Buffer.from(KML) })],
])('reads a boundary and a line from %s', async (_, contents) => {
  expect(await shapesOf(contents)).toEqual([
    { name: 'North', isArea: true, inDegrees: true, parts: [CORNERS] },
    { name: 'Scout', isArea: false, inDegrees: true, parts: [LINE] },
  ]);
});

it.each([
  ['a GPX track in segments', GPX],
  ['GPX waypoints', `<gpx>${LINE.map(([lon, lat]) => `<wpt lat="${lat}" lon="${lon}"/>`).join('')}</gpx>`],
  [
    'a KML track',
    `<kml><Placemark><gx:Track>${LINE.map((at) => `<gx:coord>${at.join(' ')} 0</gx:coord>`).join('')}</gx:Track></Placemark></kml>`,
  ],
  ['GeoJSON points', geoJson(...LINE.map((at) => feature('', 'Point', at)))],
  ['CSV', CSV],
  ['CSV with no headings', CSV.replace(/.*\n/, '')],
  [
    'CSV from a German spreadsheet',
    `\ufeffFahrspur\r\n\r\n${CSV.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')}`,
  ],
  ['CSV with compass letters', `Lon (deg),Lat (deg)\n${LINE.map(([lon, lat]) => `${-lon}° W,${lat}° N\n`).join('')}`],
  [
    'CSV with columns of compass letters',
    `lat,N/S,lon,E/W\n${LINE.map(([lon, lat]) => `${lat},N,${-lon},W\n`).join('')}`,
  ],
  [
    'CSV with compass letters in its headings',
    `Lon (°W),Lat (°N)\n${LINE.map(([lon, lat]) => `${-lon},${lat}\n`).join('')}`,
  ],
  [
    'CSV with a base station first',
    `base_lat,base_lon,Lon (deg),Lat (deg)\n${LINE.map((at) => `41,-93,${at}\n`).join('')}`,
  ],
  [
    'CSV with compass letters apart',
    `lon_dir,NS,lon,lat\n${LINE.map(([lon, lat]) => `W,N,${-lon},${lat}\n`).join('')}`,
  ],
  ['CSV whose headings name both hemispheres', `Longitude (E/W),Latitude (N/S)\n${LINE.join('\n')}`],
  [
    'CSV with a target before the GPS',
    `target_lat,target_lon,gps_lon,gps_lat\n${LINE.map((at) => `41,-93,${at}\n`).join('')}`,
  ],
  [
    "CSV with ROS's status",
    `field.status.status,field.longitude,field.latitude\n-1,-93,41\n${LINE.map((at) => `0,${at}\n`).join('')}`,
  ],
  ['CSV that says when it had a fix', `lon,lat,fix\n-93,41,0\n${LINE.map((at) => `${at},4\n`).join('')}`],
  ['CSV as QGIS heads it', `X,Y\n${LINE.join('\n')}`],
  [
    'CSV with rows that have no fix',
    `t,gps.latitude,gps.longitude\n0,0,0\n1,,\n${LINE.map(([lon, lat]) => `2,${lat},${lon}\n`).join('')}`,
  ],
])('reads a line from %s', async (_, contents) => {
  expect(await shapesOf(contents)).toMatchObject([{ isArea: false, inDegrees: true, parts: [LINE] }]);
});

it('says why no row has a fix', async () => {
  await expect(shapesOf('lat,lon,fix\n41,-93,0\n41,-93.1,0')).rejects.toThrow('No row has a fix');
});

it('converts radians', async () => {
  const [{ parts }] = await shapesOf('lat (rad),lon (rad)\n0.5,-1\n0.5,-1.001');
  expect(parts[0][0]).toEqual([expect.closeTo(-57.29578, 5), expect.closeTo(28.64789, 5)]);
});

it('says which of two positions it took', async () => {
  const { warnings } = await readShapeFile(saved('a.csv', 'rtk_lat,rtk_lon,ref_lat,ref_lon\n41,-93,4,9\n41,-93.1,4,9'));
  expect(warnings).toMatchObject([{ message: expect.stringContaining('took "rtk_lat" and "rtk_lon"') }]);
});

it('refuses rows that two stray quotation marks would swallow', async () => {
  const reading = shapesOf('lat,lon,note\n41,-93,\n41,-93.1,"gate\n41,-93.2,6"\n41,-93.3,');
  await expect(reading).rejects.toThrow('line 3: A quotation mark');
});

it("refuses eastings in another unit than their map's, but takes either foot for the other", async () => {
  const table = 'Easting (ft),Northing (ft)\n1500000,100000\n1500100,100000';
  await expect(shapesOf(table, 'EPSG:32615')).rejects.toThrow('0.3048 m, but that of EPSG:32615 is 1 m');
  expect(await shapesOf(table, 'EPSG:3417')).toHaveLength(1);
});

it('takes xM and yM for the metres of the world', async () => {
  expect(await shapesOf('xM,yM\n0,0\n80,1')).toMatchObject([{ inDegrees: false, parts: [[[0, 0], [80, 1]]] }]); // prettier-ignore
});

describe('eastings and northings', () => {
  // UTM zone 15 has its meridian, 93° W, at 500 km east, and the equator at 0 north.
  const coordinates = [[500_000, 0], [500_000, 1000]]; // prettier-ignore
  const crs = { type: 'name', properties: { name: 'urn:ogc:def:crs:EPSG::32615' } };
  const table = `easting,northing\n${coordinates.join('\n')}`;
  const readOn = (code, [x, y]: number[]) => {
    const line = { type: 'LineString', crs: { name: `EPSG:${code}` }, coordinates: [[x, y], [x + 0.001, y]] }; // prettier-ignore
    return readShapeFile(saved('shape', JSON.stringify(line)));
  };

  it.each([
    [JSON.stringify({ type: 'LineString', crs, coordinates }), undefined],
    [table, 'EPSG:32615'],
  ])('are placed by their EPSG code', async (contents, code) => {
    const [{ parts }] = await shapesOf(contents, code);
    expect(parts[0][1][0]).toBeCloseTo(-93, 8);
    expect(parts[0][1][1]).toBeCloseTo(1000 / 0.9996 / 110_574.3, 7);
  });

  // The places are those that PROJ gives.
  it.each([
    [27700, [651_409.903, 313_177.27], [1.716052, 52.657979], 0.2],
    [28992, [155_000, 463_000], [5.387204, 52.155172], 0.2],
    [2056, [2_600_000, 1_200_000], [7.438632, 46.951083], 0.2],
    [2100, [400_000, 4_200_000], [22.863594, 37.944697], 0.2],
    [31467, [3_500_000, 5_500_000], [8.998959, 49.636708], 1],
    [26715, [450_000, 4_640_000], [-93.603108, 41.912283], 2],
    [4277, [-1, 52], [-1.001526, 52.00044], 0.2],
    [4807, [1, 50], [3.23659, 44.99998], 0.2],
  ])('on the old datum of EPSG:%i are shifted to WGS 84, with a warning', async (code, at, right, withinM) => {
    const { shapes, warnings } = await readOn(code, at);
    const [longitude, latitude] = shapes[0].parts[0][0];
    expect(111_000 * Math.hypot(longitude - right[0], latitude - right[1])).toBeLessThan(withinM);
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/one shift for the whole datum/) }]);
  });

  it('on a datum with no known shift get a warning, and on one close to WGS 84 none', async () => {
    expect((await readOn(5514, [-700_000, -1_100_000])).warnings[0].message).toMatch(/hundreds of metres out/);
    for (const code of [26915, 25832, 3857]) expect((await readOn(code, [450_000, 4_640_000])).warnings).toEqual([]);
    expect(await readOn(7844, [147, -35])).toMatchObject({ warnings: [] });
  });

  it('are refused without one', async () => {
    await expect(shapesOf(table)).rejects.toThrow(/does not say of which map. Set world.crs/);
    await expect(shapesOf(table, 'EPSG:99999')).rejects.toThrow(/does not know EPSG:99999/);
  });
});

it.each([
  ['', /is empty/],
  ['\ufeff \r\n', /is empty/],
  [geoJson(), /holds no line or polygon/],
  ['latitude,longitude\n', /no positions|no line/],
  ['<gpx/>', /holds no line or polygon/],
  [
    geoJson(
      feature(
        '',
        'LineString',
        LINE.map((at) => at.toReversed()),
      ),
    ),
    /Latitude and longitude are swapped/,
  ],
  [geoJson(feature('', 'Polygon', CORNERS)), /line \d+.*how deeply the brackets nest/],
  [CSV.replace('41.9003', 'north'), /line 4.*two numbers/],
  [KML.slice(0, -30), /damaged or cut short/],
  ['<svg/>', /neither KML nor GPX/],
  [zipSync({ 'field.shp': new Uint8Array(9) }), /holds no KML. Convert a shapefile/],
  [
    '<!DOCTYPE kml [<!ENTITY a "1,2">]><kml><LineString><coordinates>&a;</coordinates></LineString></kml>',
    /undefined entity/,
  ],
])('names what is wrong with file %#', async (contents, message) => {
  await expect(shapesOf(contents)).rejects.toThrow(message);
});

it('has limits', async () => {
  await expect(shapesOf(Buffer.alloc(MAX_FILE_BYTES + 1, ' '))).rejects.toThrow(/the limit is 16 MB/);
  const swollen = kmz(' '.repeat(MAX_FILE_BYTES + 1));
  await expect(shapesOf(swollen)).rejects.toThrow(/unpacks to over 16 MB/);
  await expect(shapesOf(`<kml><coordinates>${'1,2 '.repeat(MAX_POINTS + 1)}</coordinates></kml>`)).rejects.toThrow(
    /over 100,000 points/,
  );
  await expect(shapesOf(`<kml>${'<a>'.repeat(100)}`)).rejects.toThrow(/nest more than 64/);
});

it('gives finite points or a message, however a file is damaged', () => {
  const roll = dice(16);
  const samples = [GEOJSON, KML, GPX, CSV, kmz(KML)].map((sample) => Buffer.from(sample));
  const outcomes = { read: 0, refused: 0 };
  for (let i = 0; i < fuzzCases(500); i++) {
    const sample = samples[i % samples.length];
    const [at, from] = [roll(sample.length), roll(sample.length)];
    const patch = roll(2) ? sample.subarray(from, from + roll(12)) : Buffer.from([roll(256)]);
    const damaged = Buffer.concat([sample.subarray(0, at), patch, sample.subarray(at + roll(12))]);
    try {
      const { shapes } = collect(damaged, new Collector('f'));
      expect(shapes.flatMap(({ parts }) => parts.flat(2)).every(Number.isFinite)).toBe(true);
      outcomes.read++;
    } catch (error) {
      expect(error, damaged.toString()).toBeInstanceOf(InputError);
      expect((error as Error).message).not.toMatch(/undefined\b(?! entity)|is not a function|not iterable/);
      outcomes.refused++;
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(50);
});

it.each([
  ['north.json', GEOJSON, 'field'],
  ['track.xml', GPX, 'field'],
  ['route.csv', CSV, 'field'],
  ['drive.csv', `time,${CSV}`, 'log'],
  ['tractor.json', '{ "soils": [] }', 'soils'],
  ['a.json', '{ "world": { "soils": "tractor.json" } }', 'scenario'],
])('knows a dropped %s', (name, contents, kind) => {
  expect(kindOfFile(saved(name, contents))).toBe(kind);
});
