import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeArrayBuffer } from 'geotiff';
import { afterAll, describe, expect, it } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { readElevationFile } from './elevation-file.ts';
import { originOfGrid } from './origin.ts';

const gridOf = async (file: string) => (await readElevationFile(file)).grid;

const folder = mkdtempSync(join(tmpdir(), 'furrow-terrain-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, content: string | Uint8Array): string {
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

const HEADER = 'ncols 3\nnrows 2\nxllcorner 556440\nyllcorner 5394932\ncellsize 2\nNODATA_value -9999\n';
const ASC = `${HEADER}1.5 2 3\n4 -9999 6\n`;
const GRID = { columns: 3, rows: 2, cellXM: 2, cellYM: 2, heightsM: Float32Array.of(4, NaN, 6, 1.5, 2, 3) };

function tiff(tags: object = {}, values: ArrayLike<number> = Float32Array.of(1.5, 2, 3, 4, -9999, 6)): Uint8Array {
  const place = { ModelPixelScale: [2, 2, 0], ModelTiepoint: [0, 0, 0, 556440, 5394932, 0] };
  const keys = { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: 32611 };
  const all = { width: 3, height: 2, GDAL_NODATA: '-9999', ...place, ...keys, ...tags };
  return new Uint8Array(writeArrayBuffer(values as number[], all));
}

describe('an ESRI ASCII grid', () => {
  it.each([
    ['as specified', ASC],
    ['with upper-case keys', ASC.toUpperCase()],
    ['with CRLF and a byte order mark', `\ufeff${ASC.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${ASC}`, 'utf16le')],
    ['with decimal commas', ASC.replace('1.5', '1,5')],
    ['with commas between values', `${HEADER}1.5,2,3\n4,-9999,6`],
    ['with wrapped rows and tabs', `${HEADER}1.5\t2\n3 4\n\n-9999 6`],
    ['under a title', `North paddock\n\n${ASC}`],
    ['with centres and no NODATA line', ASC.replaceAll('corner', 'center').replace(/NODATA.*\n/, '')],
    ['with nan for holes', ASC.replaceAll('-9999', 'nan')],
  ])('is read %s', async (_, content) => {
    expect(await gridOf(save('ground.asc', content))).toEqual(GRID);
  });

  it('is read from one line of megabytes, with its decimal commas', async () => {
    const grid = await gridOf(save('line.asc', `ncols 600\nnrows 600\ncellsize 1\n${'100,25 '.repeat(360_000)}`));
    expect(new Set(grid.heightsM)).toEqual(new Set([100.25]));
  });

  it('measures cells in degrees at their latitude', async () => {
    const text = 'ncols 2\nnrows 2\nxllcorner 10\nyllcorner 60\ncellsize 0.0001\n1 1\n1 1';
    const grid = await gridOf(save('degrees.asc', text));
    // At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    expect(grid.cellXM).toBeCloseTo(5.58, 3);
    expect(grid.cellYM).toBeCloseTo(11.1412, 3);
  });

  it.each([
    ['PROJCS["x",GEOGCS["y",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]', 0.3048, 0.3048],
    ['PROJCS["x",UNIT["Foot",0.3048]],VERTCS["z",UNIT["Meter",1.0]]', 0.3048, 1],
    ['PROJCS["Foot hills, Web Mercator copy",UNIT["Meter",1]]', 1, 1],
    ['COMPD_CS["x",PROJCS["x",UNIT["metre",1]],VERT_CS["z",UNIT["foot",0.3048],AXIS["Up",UP]]]', 1, 0.3048],
    ['PROJCRS["x",AXIS["E",east,LENGTHUNIT["foot",0.3048]],AXIS["N",north],AXIS["h",up,LENGTHUNIT["m",1]]]', 0.3048, 1],
    ['Projection UTM\nUnits METERS\nZunits FEET', 1, 0.3048],
  ])('takes its units from a .prj file: %s', async (projection, across, up) => {
    save('feet.prj', projection);
    const grid = await gridOf(save('feet.asc', ASC));
    expect(grid.cellXM).toBeCloseTo(2 * across, 9);
    expect(grid.heightsM[0]).toBeCloseTo(4 * up, 5);
  });
});

it("is placed by Arc/Info's lines for UTM", async () => {
  // Zone 15 has its meridian, 93° W, at 500 km east, and the equator at 0 north.
  save('utm.prj', 'Projection UTM\nZone 15\nDatum NAD83\nUnits METERS\nXshift 0.0\nYshift 0.0');
  const file = await readElevationFile(
    save('utm.asc', 'ncols 2\nnrows 2\nxllcorner 499999\nyllcorner -1\ncellsize 1\n1 1 1 1'),
  );
  expect(await originOfGrid(file, () => {})).toMatchObject({
    latitudeDeg: expect.closeTo(0, 6),
    longitudeDeg: expect.closeTo(-93, 6),
  });
});

it('warns of a projection that shears the ground', async () => {
  // A sinusoidal map's meridians lean by atan(longitude × sin latitude), which at 1 rad and 30° is 26.6°.
  const datum =
    'GEOGCS["x",DATUM["x",SPHEROID["x",6371000,0]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]';
  save(
    'lean.prj',
    `PROJCS["x",${datum},PROJECTION["Sinusoidal"],PARAMETER["Central_Meridian",0],PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],UNIT["Meter",1]]`,
  );
  const { warnings } = await readElevationFile(
    save('lean.asc', 'ncols 2\nnrows 2\nxllcorner 5517448\nyllcorner 3335848\ncellsize 1\n1 1 1 1'),
  );
  expect(warnings).toMatchObject([{ message: expect.stringContaining('27° from square') }]);
});

it.each([
  ['a margin around high ground', '0 0 0\n0 200.1 200.2', '', true],
  ['a margin around a depression', '0 0 0\n0 -60 -60.1', '', true],
  ['a margin that is declared', '0 0 0\n0 200.1 200.2', 'NODATA_value 0\n', false],
  ['a shore', '0 0 1\n0 1 1', '', false],
  ['the foot of a slope', '0 10 20\n0 10 20', '', false],
  ['level ground', '0 0 0\n0 0 0', '', false],
])('zeros as %s', async (_, heights, noData, isDoubted) => {
  const { warnings } = await readElevationFile(save('zeros.asc', `ncols 3\nnrows 2\ncellsize 30\n${noData}${heights}`));
  expect(warnings.some(({ message }) => message.includes('-a_nodata 0'))).toBe(isDoubted);
});

describe('a GeoTIFF', () => {
  it('is known by its content', async () => {
    expect(await gridOf(save('ground.dem', tiff()))).toEqual(GRID);
  });

  it('converts feet', async () => {
    const grid = await gridOf(save('feet.tif', tiff({ ProjLinearUnitsGeoKey: 9002 })));
    expect(grid.cellYM).toBeCloseTo(0.6096, 9);
    expect(grid.heightsM[2]).toBeCloseTo(1.8288, 5);
  });

  it('converts degrees', async () => {
    const tags = { GTModelTypeGeoKey: 2, ModelPixelScale: [1e-4, 1e-4, 0], ModelTiepoint: [0, 0, 0, 10, 60, 0] };
    expect((await gridOf(save('degrees.tif', tiff(tags)))).cellXM).toBeCloseTo(5.58, 3);
  });
});

it.each([
  ['an empty file', '', /not an elevation file/],
  ['a table', 'time,speed\n0,1\n', /not an elevation file/],
  ['a short grid', `${HEADER}1 2 3\n4`, /promises 3 x 2 heights, and the file has 4/],
  ['a long grid', `${ASC}7`, /line 9: There are more heights/],
  ['a word among the heights', `${HEADER}1 2 3\n4 five 6`, /line 8: "five" is not a height/],
  ['a header with no cell size', ASC.replace('cellsize 2\n', ''), /no cellsize line/],
  ['a grid past the limit', ASC.replace('ncols 3\nnrows 2', 'ncols 9000\nnrows 9000'), /limit is 25 million/],
  ['a file far longer than its grid', ASC + '\n'.repeat(2 ** 21), /limit is 64 bytes a height/],
  ['megabytes with no header', '\n'.repeat(2 ** 21) + ASC, /not an elevation file/],
  ['a grid of holes', HEADER + '-9999 '.repeat(6), /Every cell is NODATA/],
  ['a shaded relief', `${HEADER}0 255 3\n200 9 180`, /too steeply/],
  ['a steep margin of zeros', `${HEADER}0 200 200\n0 200 200`, /too steeply[^]*-a_nodata 0/],
  ['a truncated GeoTIFF', tiff().slice(0, -4), /cut short/],
  ['the start of a GeoTIFF', tiff().slice(0, 6), /cut short/],
  ['a colour picture', tiff({}, new Uint8Array(18)), /colour picture/],
])('refuses %s', async (_, content, message) => {
  const reading = readElevationFile(save('bad.dat', content));
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});
