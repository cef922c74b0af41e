import { dirname } from 'node:path';
import { deflateSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { saved } from '../../files.fixture.ts';
import { readElevationFile, type ElevationFile } from '../elevation-file.ts';
import { bandMetadata, geoKeys, image, Key, Tag, tiff, UTM, type Image, type Tags } from './tiff.fixture.ts';

/** Strips that GDAL packed. Two rows of 200, 201, 202 and NaN; and a row of 200s above one of 200, 201, 200, 201. */
const LERC = Buffer.from(
  'TGVyYzIgBAAAAOoLF/UCAAAABAAAAAEAAAAGAAAACAAAAGwAAAAGAAAAAAAAAAAAAAAAAAAAAABpQAAAAAAAQGlABQAAAAEA7gCAAABIQwAASkMBAABIQwAASUMAAEpDAABIQwAASUMAAEpD',
  'base64',
);
const LZW = Buffer.from('gAAABIIcCgkGgsDhMHABJhcJh0BA', 'base64');

const SURVEY_FOOT_M = 1200 / 3937;
const SIZE = [4, 2] as const;
const ramp = (column: number): number => 200 + column;
const HOLED = [200, 201, 202, NaN, 200, 201, 202, NaN];

function read(images: Image | Image[], beside: Record<string, string | Buffer> = {}): Promise<ElevationFile> {
  const file = saved('ground.tif', tiff(images));
  for (const [name, contents] of Object.entries(beside)) saved(name, contents, dirname(file));
  return readElevationFile(file);
}

const heightsOf = async (reading: Promise<ElevationFile>): Promise<number[]> => [...(await reading).grid.heightsM];

function packed(compression: number, strip: Uint8Array, tags: Tags = {}): Image {
  const all = { [Tag.compression]: [compression], [Tag.rowsPerStrip]: [2], ...tags };
  return { ...image(SIZE, ramp, all), strips: [strip] };
}

it('says that it took the first of two bands', async () => {
  const { grid, warnings } = await read(image(SIZE, (column) => [column, 200]));
  expect([grid.heightsM[3], warnings[0].message]).toEqual([3, expect.stringContaining('gdal_translate -b 2')]);
});

describe('units', () => {
  const keys = (more: Record<number, number | string>): Tags => geoKeys({ ...UTM, ...more });
  const NEW_YORK = { [Tag.tiePoint]: Float64Array.of(0, 0, 0, 984_250, 200_000, 0) };

  it.each([
    ['a vertical code', keys({ [Key.vertical]: 6360, [Key.citation]: 'UTM + NAVD88 (ftUS)' }), 2, SURVEY_FOOT_M],
    ['a vertical key, over its code', keys({ [Key.vertical]: 5703, [Key.verticalUnit]: 9002 }), 2, 0.3048],
    ['the code of a depth', keys({ [Key.vertical]: 5715 }), 2, -1],
    ['the band', bandMetadata({ UNITTYPE: 'dm' }), 2, 0.1],
    ['a scale', bandMetadata({ UNITTYPE: 'US survey foot', SCALE: 0.5 }), 2, SURVEY_FOOT_M / 2],
    ['no word of a citation', keys({ [Key.citation]: 'Flown at 400 ft over Black Foot' }), 2, 1],
    [
      'a horizontal code',
      { ...NEW_YORK, ...keys({ [Key.projected]: 2263, [Key.vertical]: 5703 }) },
      2 * SURVEY_FOOT_M,
      1,
    ],
  ])('come from %s', async (_, tags, cellM, heightUnitM) => {
    const { grid, warnings } = await read(image(SIZE, ramp, tags));
    expect(grid.cellXM).toBeCloseTo(cellM, 8);
    expect(grid.heightsM[0]).toBeCloseTo(200 * heightUnitM, 4);
    expect(warnings).toEqual([]);
  });

  it.each([
    [
      'heights that follow cells in feet',
      { ...NEW_YORK, ...keys({ [Key.projected]: 2263 }) },
      /heights no unit.*0\.3048 m/,
    ],
    ['an unknown unit of height', bandMetadata({ UNITTYPE: 'hands' }), /"hands" is no unit.*in metres/],
    ['an unknown code', keys({ [Key.projected]: 31 }), /cells are read as metres/],
  ])('are said to be assumed for %s', async (_, tags, message) => {
    expect((await read(image(SIZE, ramp, tags))).warnings).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  it('are refused where they contradict each other', async () => {
    const tags = { ...keys({ [Key.vertical]: 5703 }), ...bandMetadata({ UNITTYPE: 'ft' }) };
    await expect(read(image(SIZE, ramp, tags))).rejects.toThrow(/labelled "ft", but.*gdal_edit/);
  });

  const esri = (projection: string, parallelDeg: number): string =>
    'ESRI PE String = PROJCS["x",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],' +
    `PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["${projection}"],` +
    'PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",0.0],' +
    `PARAMETER["Standard_Parallel_1",${parallelDeg}],UNIT["Meter",1.0]]`;
  const written = (text: string): Tags => geoKeys({ [Key.model]: 32767, [Key.projectedCitation]: text });

  it.each([
    // A sphere's scale is 1 / cosh(y / R), and the middle of the grid has y = 4,499,998.
    ['by its code', keys({ [Key.projected]: 3857 }), 2 / Math.cosh(4_499_998 / 6_378_137)],
    ["under ESRI's name", written(esri('Mercator_Auxiliary_Sphere', 0)), 2 / Math.cosh(4_499_998 / 6_378_137)],
    // At the equator, the ground is larger than a map that is true at 60 degrees by sqrt(1 - e² sin²60) / cos 60.
    [
      'with a standard parallel',
      { ...written(esri('Mercator', 60)), [Tag.tiePoint]: new Float64Array(6) },
      (2 * Math.sqrt(1 - 0.006_694_38 * 0.75)) / 0.5,
    ],
  ])("undo Mercator's stretch %s", async (_, tags, cellM) => {
    const { grid } = await read(image(SIZE, ramp, tags));
    expect([grid.cellXM, grid.cellYM]).toEqual([expect.closeTo(cellM, 5), expect.closeTo(cellM, 5)]);
  });
});

describe('the place on the earth', () => {
  it('is that of the outer corner, also where the file ties the middle of a cell', async () => {
    const { placement, crs } = await read(image(SIZE, ramp, geoKeys({ ...UTM, [Key.rasterType]: 2 })));
    expect(placement).toEqual({ cornerX: 499_999, cornerY: 4_500_001, cellX: 2, cellY: 2 });
    const { toEarth } = await import('../projection.ts');
    // Zone 16 is centred on 87° W.
    expect(toEarth(crs.definition!).forward([500_000, 0])).toEqual([expect.closeTo(-87, 9), expect.closeTo(0, 9)]);
  });

  it('may come from a world file', async () => {
    const { tags, strips } = image(SIZE, ramp);
    const { [Tag.cell]: _cell, ...plain } = tags;
    const { placement } = await read(
      { tags: plain, strips },
      { 'ground.tfw': '3\r\n0\r\n0\r\n-3\r\n101.5\r\n48.5\r\n' },
    );
    expect(placement).toEqual({ cornerX: 100, cornerY: 50, cellX: 3, cellY: 3 });
  });
});

describe('a hole', () => {
  const zeroed = (column: number): number => (column === 3 ? 0 : ramp(column));
  const alpha = (column: number): number => (column === 3 ? 0 : 255);
  const plain = image(SIZE, zeroed);
  const ALPHA = { [Tag.extraSamples]: [2], [Tag.samples]: [2] };
  const bitMask = packed(1, Uint8Array.of(0b1110_0000, 0b1110_0000), {
    [Tag.kind]: [4],
    [Tag.bits]: [1],
    [Tag.format]: [1],
  });
  const planes = {
    tags: { ...plain.tags, ...ALPHA, [Tag.planes]: [2] },
    strips: [...plain.strips, ...image(SIZE, alpha).strips],
  };
  const auxiliary =
    '<PAMDataset><PAMRasterBand band="1"><NoDataValue>0.0E+00</NoDataValue></PAMRasterBand></PAMDataset>';

  it.each<[string, Image | Image[], Record<string, string | Buffer>?]>([
    ['NODATA', image(SIZE, zeroed, { [Tag.noData]: '0' })],
    [
      'NODATA before its scale',
      image(SIZE, (column) => 2 * zeroed(column), { [Tag.noData]: '0', ...bandMetadata({ SCALE: 0.5 }) }),
    ],
    ['alpha', image(SIZE, (column) => [zeroed(column), alpha(column)], ALPHA, { predictor: 3 })],
    ['alpha in a plane of its own', planes],
    ['a mask band, after an overview', [plain, image([2, 1], ramp, { [Tag.kind]: [1] }), bitMask]],
    ['a mask beside the file', plain, { 'ground.tif.msk': tiff(image(SIZE, alpha, {}, { type: 'Uint8' })) }],
    ["a sidecar's NODATA", plain, { 'ground.tif.aux.xml': auxiliary }],
    ["LERC's mask", packed(34887, LERC)],
    ["LERC's mask under zstd", packed(34887, zstdCompressSync(LERC), { 50674: [4, 2] })],
  ])('is marked by %s', async (_, images, beside) => {
    expect(await heightsOf(read(images, beside))).toEqual(HOLED);
  });

  it('is left by an empty block', async () => {
    const { tags, strips } = image(SIZE, ramp);
    const heights = await heightsOf(read({ tags, strips: [new Uint8Array(), strips[1]] }));
    expect(heights).toEqual([200, 201, 202, 203, NaN, NaN, NaN, NaN]);
  });

  it('is not marked by a second band that is no alpha', async () => {
    expect(await heightsOf(read(image(SIZE, (column) => [ramp(column), 0])))).not.toContain(NaN);
  });
});

describe('decoding', () => {
  const encodings = ['Int16', 'Uint16', 'Int32', 'Float32', 'Float64'].flatMap((type) =>
    (type.startsWith('Float') ? [1, 2, 3] : [1, 2]).flatMap((predictor) =>
      [false, true].map((bigEndian) => ({ type, predictor, bigEndian })),
    ),
  );

  it.each(encodings)('reads $type with predictor $predictor, big-endian: $bigEndian', async (encoding) => {
    // Differences of both signs, across a byte's boundary.
    const row = encoding.type.startsWith('Float') ? [255.04, 257.3, 254.9, 256] : [255, 257, 254, 256];
    const ground = image([4, 300], (column) => row[column], {}, encoding);
    const heights = await heightsOf(readElevationFile(saved('ground.tif', tiff(ground, encoding))));
    expect(heights).toEqual(Array(300).fill(row.map(Math.fround)).flat());
  });

  const BYTES = { [Tag.bits]: [8], [Tag.format]: [1] };
  const FLOATS = new Uint8Array(Float32Array.of(200, 200, 200, 200, 200, 201, 200, 201).buffer);

  it.each([
    ['LZW', packed(5, LZW)],
    ['zstd', packed(50000, zstdCompressSync(FLOATS))],
    ['PackBits', packed(32773, Uint8Array.of(-4, 200, -128, 2, 201, 200, 201), BYTES)],
    ['12 bits', packed(1, Buffer.from('0c80c80c80c80c80c90c80c9', 'hex'), { ...BYTES, [Tag.bits]: [12] })],
  ])('reads %s', async (_, ground) => {
    expect(await heightsOf(read(ground))).toEqual([200, 201, 200, 201, 200, 200, 200, 200]);
  });

  const hugeLerc = Buffer.from(LERC);
  hugeLerc.writeInt32LE(2 ** 28, 14);

  it.each([
    [
      'LZMA',
      packed(34925, FLOATS),
      /compression, LZMA, is unsupported\. Convert it with: gdal_translate .*ground\.tif/,
    ],
    ['complex numbers', packed(1, FLOATS, { [Tag.format]: [6] }), /kind of number.*unsupported.*gdal_translate/],
    ['a short block', packed(8, deflateSync(FLOATS.subarray(4))), /damaged.*too few cells/],
    ['a block that unpacks to more than it should', packed(8, deflateSync(new Uint8Array(2 ** 24))), /damaged/],
    ['LERC that claims more than its block', packed(34887, hugeLerc), /damaged.*not of the size/],
    [
      'a vast tile',
      packed(8, FLOATS, {
        [Tag.width]: [5000],
        [Tag.height]: [5000],
        [Tag.rowsPerStrip]: [5000],
        [Tag.bits]: [64, 64],
        [Tag.samples]: [2],
      }),
      /limit of 200 MB/,
    ],
    ['a billion keys', packed(1, FLOATS, { 34735: [1, 1, 0, 1e9] }), /damaged.*list of keys/],
    ['a vast grid', packed(8, FLOATS, { [Tag.width]: [90_000], [Tag.height]: [90_000] }), /limit is 25 million/],
  ])('refuses %s', async (_, ground, message) => {
    await expect(read(ground)).rejects.toThrow(message);
  });

  it('refuses a tag that claims gigabytes', async () => {
    const bytes = tiff(image(SIZE, ramp));
    // The count of the first entry.
    bytes.writeUint32LE(2 ** 30, bytes.readUint32LE(4) + 6);
    await expect(readElevationFile(saved('ground.tif', bytes))).rejects.toThrow('limit of 16 MB');
  });
});
