/** For each reader and each of its limits, an input that is only just past it, which is the slowest to find out. */
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { PAST_LIMITS } from '../src/host/logs/limits.fixture.ts';
import { FIXTURES } from '../src/host/store/digest.fixture.ts';
import { image, Tag, tiff, type Tags } from '../src/host/terrain/tiff/tiff.fixture.ts';

const MB = 2 ** 20;

/** A file's contents, or the size of one that has only its start. */
type Contents = string | Uint8Array | { readonly start: string | Uint8Array; readonly size: number };

/** Writes a file into the scratch folder, and gives its path. */
export type Save = (name: string, contents: Contents) => string;

export function saver(folder: string): Save {
  return (name, contents) => {
    const path = join(folder, name);
    if (typeof contents === 'string' || contents instanceof Uint8Array) writeFileSync(path, contents);
    else {
      writeFileSync(path, contents.start);
      truncateSync(path, contents.size);
    }
    return path;
  };
}

/** Each input writes its files and gives Furrow's arguments. The refusal must say what is past which limit. */
export type Inputs = Record<string, readonly [make: (save: Save) => string[], refusal: RegExp]>;

const times = (count: number, text: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => text(index)).join('');

const run = (save: Save, scenario: object): string[] => ['run', '--no-save', save('a.json', JSON.stringify(scenario))];

/** Inputs that are one file, of the same name and given in the same way. */
function filesOf(
  name: string,
  argumentsFor: (path: string, save: Save) => string[],
  files: Record<string, readonly [make: () => Contents, refusal: RegExp]>,
): Inputs {
  return Object.fromEntries(
    Object.entries(files).map(([label, [make, refusal]]) => [
      label,
      [(save) => argumentsFor(save(name, make()), save), refusal],
    ]),
  );
}

const logs: Inputs = {
  ...filesOf(
    'log',
    (path) => ['inspect', path],
    Object.fromEntries(Object.entries(PAST_LIMITS).map(([label, { make, refusal }]) => [label, [make, refusal]])),
  ),
  ...filesOf('metadata.yaml', (path) => ['inspect', path], {
    'metadata of 4 MB': [() => '#'.repeat(4 * MB + 1), /limit is 4 MB/],
  }),
  ...filesOf('a.csv', (file, save) => run(save, { controller: { kind: 'log', file } }), {
    'a day of commands': [() => 'time_s,speed_mps\n0,1\n0.02,1\n86401,1\n', /more than 24 hours/],
  }),
};

const [HEADER, RUN] = String(gunzipSync(readFileSync(join(FIXTURES, 'bundle-2.furrow')))).split('\n');
const MANY_VALUES = `[${'{},'.repeat(500_000)}{}]`;

function bundleOf(start: string, mebibytes = 0, filler = '0'): Buffer {
  return Buffer.concat([gzipSync(start), ...Array<Buffer>(mebibytes).fill(gzipSync(Buffer.alloc(MB, filler)))]);
}

function withChannels(count: number): string {
  const run = JSON.parse(RUN) as { channels: object[] };
  return JSON.stringify({ ...run, channels: Array<object>(count).fill(run.channels[0]) });
}

const bundles = filesOf('a.furrow', (path) => ['import', path], {
  'a file of 4 GiB': [() => ({ start: gzipSync(`${HEADER}\n`), size: 4096 * MB + 1 }), /at most 4 GiB/],
  'one that swells': [() => bundleOf(`${HEADER}\n${RUN}\n`, 9 * 1024, 'not a record\n'), /20 times its size/],
  'a line of 256 MiB': [() => bundleOf(`${HEADER}\n`, 257), /to 256 MiB/],
  'a record of 500,000 values': [() => bundleOf(`${HEADER}\n${RUN}\n${MANY_VALUES}\n`), /500,000 values/],
  '2,000 channels': [() => bundleOf(`${HEADER}\n${withChannels(2001)}\n`), /channels/],
});

const SWEEP = '{"file":"furrow-sweep","format":2,';

const sweepFiles = filesOf('a.json', (path) => ['import', path], {
  'a file of 256 MiB': [() => ({ start: SWEEP, size: 256 * MB + 1 }), /limit is 256 MB/],
  'a record of 500,000 values': [() => `${SWEEP}"sweep":${MANY_VALUES}}`, /500,000 values/],
  '20,000 variants': [
    () =>
      `${SWEEP}"id":"a","sweep":{"name":"a","modelVersion":1,"axes":[{"key":"seed","values":[${times(20_000, (i) => `${i + 1},`)}0]}]},"results":[]}`,
    /sweep.axes/,
  ],
  '500,000 values after 250 MiB': [
    () => `${SWEEP}"id":"${'x'.repeat(250 * MB)}","results":[${MANY_VALUES}]}`,
    /500,000 values/,
  ],
});

const row = `[${'0,'.repeat(99_999)}0],`;

const scenarios: Inputs = {
  ...filesOf('a.json', (path) => ['run', '--no-save', path], {
    '16 MB': [() => ({ start: '{', size: 16 * MB + 1 }), /limit is 16 MB/],
    '1.5 million values': [() => `{"a":[${row.repeat(16)}]}`, /1.5 million values/],
    'nesting 64 deep': [() => `{"a":${'['.repeat(8 * MB)}`, /more than 64 deep/],
    'a list of 100,000': [() => `{"a":[${'0,'.repeat(100_001)}]}`, /100000 items/],
    '100,000 spaces': [() => `{${`${' '.repeat(100_000)}\n`.repeat(160)}${' '.repeat(100_001)}}`, /100000 spaces/],
    'a million escapes': [() => `{"name":"${'\\n'.repeat(1_000_001)}"}`, /a million escapes/],
    '1,000 keys': [() => `{${times(99_000, (i) => `"k${i}":0,`)}}`, /1,?000/],
    '45,000 misspelt points': [
      () => `{"controller":{"kind":"path","waypoints":[${'{"x":1,"y":2},'.repeat(45_000)}]}}`,
      /\d more/,
    ],
  }),
  '64 fields': [(save) => run(save, { world: { fields: Array<object>(65).fill({ boundary: 'a.kml' }) } }), /64/],
  ...filesOf('b.json', (file, save) => run(save, { vehicle: { file } }), {
    'a polaris.json of 1.5 million values': [() => `{"a":[${row.repeat(16)}]}`, /1.5 million values/],
  }),
  ...filesOf('b.json', (soils, save) => run(save, { world: { soils } }), {
    'a tractor.json of 1 MB': [() => ({ start: '{', size: MB + 1 }), /limit is/],
    'a tractor.json of 32 soils': [() => `{"soils":[${times(33, (i) => `{"name":"s${i}"},`)}]}`, /32/],
  }),
  ...filesOf('b.charts', (charts, save) => run(save, { charts }), {
    'a layout of 1 MB': [() => ({ start: '{', size: MB }), /limit is/],
  }),
};

const traces = filesOf('a.trace', (trace, save) => run(save, { link: { trace } }), {
  '64 MB': [() => ({ start: '1\n', size: 64 * MB + 1 }), /limit is 64 MB/],
  '10 million times': [() => '10000\n'.repeat(10_000_001), /10 million times/],
  'only blank lines': [() => '\n'.repeat(64 * MB), /no length/],
});

const ascii = (side: number): string => `ncols ${side}\nnrows ${side}\ncellsize 1\n`;

function geoTiff(tags: Tags): Buffer {
  const strips = [deflateSync(Buffer.alloc(MB))];
  return tiff({ ...image([4, 2], () => 0, { [Tag.width]: [5000], [Tag.height]: [5000], ...tags }), strips });
}

function withVastTag(): Buffer {
  const bytes = tiff(image([4, 2], () => 0));
  bytes.writeUint32LE(2 ** 30, bytes.readUint32LE(4) + 6);
  return bytes;
}

/** Tiles of 65,536 by 16. The writer knows only strips, so their list is given the tag of a list of tiles. */
function withWideTiles(): Buffer {
  const [stripOffsets, tileWidth, tileLength, tileOffsets] = [273, 322, 323, 324];
  const bytes = geoTiff({ [tileWidth]: [65_536], [tileLength]: [16] });
  let entry = bytes.readUint32LE(4) + 2;
  while (bytes.readUint16LE(entry) !== stripOffsets) entry += 12;
  bytes.writeUint16LE(tileOffsets, entry);
  return bytes;
}

const terrain: Inputs = {
  ...filesOf('ground.dem', (path, save) => run(save, { world: { terrain: path } }), {
    'an ASCII grid of 25 million cells': [() => ({ start: `${ascii(5001)}0 `, size: 200 * MB }), /25 million/],
    'one with 1 MB before its heights': [() => `${'\n'.repeat(2 * MB)}${ascii(2)}0 0 0 0`, /not an elevation file/],
    'one with 64 bytes a height': [() => ({ start: `${ascii(5000)}0 `, size: 1600 * MB }), /64 bytes a height/],
    'a GeoTIFF of 25 million cells': [() => geoTiff({ [Tag.width]: [5001] }), /25 million/],
    'one with 16 MB of tags': [withVastTag, /16 MB/],
    'one with a strip of 200 MB': [
      () => geoTiff({ [Tag.rowsPerStrip]: [5000], [Tag.bits]: [64, 64], [Tag.samples]: [2] }),
      /200 MB each/,
    ],
    'one with tiles of 1024 MB in all': [withWideTiles, /1024 MB/],
  }),
  ...filesOf('small.prj', (_, save) => run(save, { world: { terrain: save('small.asc', `${ascii(2)}0 0 0 0`) } }), {
    'a .prj of 1 MB': [() => ({ start: '', size: MB + 1 }), /limit is 1 MB/],
  }),
};

const points = (count: number, text: (longitude: string, latitude: string) => string): string =>
  times(count, (i) => text(...place((2 * Math.PI * i) / count)));
const place = (rad: number): [string, string] => [
  (-93.6 + 0.01 * Math.cos(rad)).toFixed(9),
  (41.9 + 0.01 * Math.sin(rad)).toFixed(9),
];
const TOO_MANY_POINTS = /100,000 points/;

const shapes: Inputs = {
  ...filesOf('route', (file, save) => run(save, { route: { file } }), {
    '16 MB': [() => ({ start: '<kml>', size: 16 * MB + 1 }), /limit is 16 MB/],
    'a KMZ that unpacks to 16 MB': [() => zipSync({ 'doc.kml': new Uint8Array(16 * MB + 1) }), /over 16 MB/],
    '100,000 points of CSV': [() => `lon,lat\n${points(100_001, (x, y) => `${x},${y}\n`)}`, TOO_MANY_POINTS],
    '100,000 points of GeoJSON': [
      () => `{"type":"LineString","coordinates":[${points(100_001, (x, y) => `[${x},${y}],`)}]}`,
      /100,?000/,
    ],
    '100,000 points of KML': [
      () =>
        `<kml>${points(100_001, (x, y) => `<Placemark><Point><coordinates>${x},${y}</coordinates></Point></Placemark>`)}</kml>`,
      TOO_MANY_POINTS,
    ],
    '100,000 points of GPX': [
      () =>
        `<gpx><trk><trkseg>${points(100_001, (x, y) => `<trkpt lat="${y}" lon="${x}"><ele>1</ele></trkpt>`)}</trkseg></trk></gpx>`,
      TOO_MANY_POINTS,
    ],
  }),
  ...filesOf('field', (boundary, save) => run(save, { world: { fields: [{ boundary }] } }), {
    'a boundary of 20,000 points': [() => `lon,lat\n${points(20_001, (x, y) => `${x},${y}\n`)}`, /20,?000/],
  }),
};

export const READERS: Record<string, Inputs> = {
  Logs: logs,
  Bundles: bundles,
  'Sweep files': sweepFiles,
  'Scenarios and other JSON': scenarios,
  Traces: traces,
  Terrain: terrain,
  'Routes and boundaries': shapes,
};
