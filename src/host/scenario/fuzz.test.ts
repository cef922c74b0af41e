/**
 * Whatever is done to a file, its reader gives a sound result or an InputError. For a longer search, with other seeds:
 * FUZZ_RUNS=100000 FUZZ_SEED=2 npx vitest run src/host/scenario/fuzz --testTimeout 0
 */
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { parseJsonc } from '../../core/jsonc.ts';
import { parseTrace } from '../../core/link/trace.ts';
import { parseScenario } from '../../core/scenario/parse.ts';
import { PARAMETERS, readPolarisFile } from '../../core/vehicle/parameters.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { resourcePath } from '../installation.ts';
import { readElevationFile } from '../terrain/elevation-file.ts';
import { bandMetadata, image, Tag, tiff } from '../terrain/tiff/tiff.fixture.ts';

const SEARCH = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 1) };

const WORDS = [
  ...'{}[],:;"\\#-.e09 \t\r\n\0\xff',
  ...['null', 'true', 'nan', '1e999', '-1', '99999999999', '/*', '//', '[]', '{}', '"__proto__":', '"constructor"'],
];

const edit = fc.record({
  at: fc.noBias(fc.nat(2 ** 20)),
  cut: fc.oneof(fc.nat(2), fc.nat(40)),
  word: fc.oneof(fc.constantFrom('', ...WORDS), fc.nat(255).map(String.fromCharCode)),
  // Overwriting leaves a binary file's offsets as they were, and a whole value leaves the syntax as it was.
  manner: fc.constantFrom('splice', 'overwrite', 'value'),
});

/** One of the samples with a few edits. Each character stands for a byte. */
function damaged(samples: string[]): fc.Arbitrary<string> {
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, { at, cut, word, manner }) => {
      const [head, tail] = [text.slice(0, at % (text.length + 1)), text.slice(at % (text.length + 1))];
      if (manner === 'value') return head + tail.replace(/-?\d[\d.]*/, word);
      return head + word + tail.slice(manner === 'splice' ? cut : word.length);
    }, sample),
  );
}

async function fuzz(samples: string[], read: (text: string) => unknown): Promise<void> {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(damaged(samples), async (text) => {
    try {
      await read(text);
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.problems.length).toBeGreaterThan(0);
      outcomes.add('refused');
    }
  });
  await fc.assert(property, SEARCH);
  expect(outcomes).toEqual(new Set(['read', 'refused']));
}

const resource = (...path: string[]): string => readFileSync(resourcePath(...path), 'utf8');
const SCENARIOS = ['field-radio', 'emergency-stop', 'scouting'].map((name) => resource('examples', `${name}.jsonc`));
const GRID =
  'ncols 3\nnrows 2\nxllcorner 556440\nyllcorner 5394932\ncellsize 2\nNODATA_value -9999\n1.5 2 3\n4 -9999 6\n';

async function expectGround(file: string): Promise<void> {
  const { columns, rows, cellXM, cellYM, heightsM } = (await readElevationFile(file)).grid;
  expect(heightsM.length).toBe(columns * rows);
  expect(Math.min(cellXM, cellYM)).toBeGreaterThan(0);
  expect(heightsM.every((heightM) => !(Math.abs(heightM) > 9000))).toBe(true);
}

it('JSON with comments, which reads as the library reads it', () =>
  fuzz(SCENARIOS, (text) => {
    const { value } = parseJsonc(text);
    if (!text.includes('__proto__')) expect(value).toEqual(parse(text, [], { allowTrailingComma: true }));
  }));

it('a scenario, which reads the same once resolved', () =>
  fuzz(SCENARIOS, (text) => {
    const resolved = JSON.stringify(parseScenario(text));
    expect(JSON.stringify(parseScenario(resolved))).toBe(resolved);
  }));

it('a polaris.json, whose values stay in range', () =>
  fuzz([resource('polaris.json')], (text) => {
    const { values } = readPolarisFile(text);
    expect(PARAMETERS.filter(({ key, min, max }) => !(values[key] >= min && values[key] <= max))).toEqual([]);
  }));

it('a link trace, which keeps every time', () =>
  fuzz(['# LTE\r\n0\r\n 5 # late\n\n5\r9\n120\n4000\n'], (text) => {
    const written = text.replace(/#[^\r\n]*/g, '').match(/\d+/g);
    expect([...parseTrace(text, 'a.up')]).toEqual(written?.map(Number));
  }));

it('an ASCII grid', () => {
  const folder = temporaryFolder();
  return fuzz([GRID], (text) => expectGround(saved('a.asc', Buffer.from(text, 'latin1'), folder)));
});

it('the files beside a grid', () => {
  const folder = temporaryFolder();
  const system =
    'PROJCS["x",GEOGCS["y",DATUM["z",SPHEROID["s",6378137,298.3]]],PROJECTION["Mercator"],UNIT["Foot",0.3048]]';
  const band = '<PAMRasterBand band="1"><Scale>0.5</Scale><UnitType>ft</UnitType></PAMRasterBand>';
  return fuzz(
    [`<PAMDataset><SRS>${system}</SRS><GeoTransform>9,2,0,9,0,-2</GeoTransform>${band}</PAMDataset>`],
    (text) => {
      saved('a.asc.aux.xml', text, folder);
      return expectGround(saved('a.asc', GRID, folder));
    },
  );
});

it('a GeoTIFF', () => {
  const folder = temporaryFolder();
  const samples = [8, 5, 32773].map((compression) => {
    const tags = { [Tag.compression]: [compression], [Tag.noData]: '0', ...bandMetadata({ UNITTYPE: 'ft' }) };
    return tiff(image([4, 3], (column) => 200 + column, tags, { predictor: 3 })).toString('latin1');
  });
  return fuzz(samples, (text) => expectGround(saved('a.tif', Buffer.from(text, 'latin1'), folder)));
});
