import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { kindOfFile } from './file-kind.ts';
import { loadScenarioFile } from './scenario/load.ts';
import { temporaryFolder } from './files.fixture.ts';

function written(name, contents) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, contents);
  return path;
}

it.each([
  ['field.JSON', '{}', 'scenario'],
  ['polaris (2).json', '{}', 'vehicle'],
  ['part-1.sweep', '{}', 'sweep'],
  ['lte.up', '1\n', 'trace'],
  ['soak', gzipSync('{}'), 'bundle'],
  ['drive.bin', Buffer.from('\x89MCAP0\r\n', 'latin1'), 'log'],
  ['field.grd', 'ncols 4', 'terrain'],
  ['notes', '', 'scenario'],
])('takes %s for its kind', (name, contents, kind) => {
  expect(kindOfFile(written(name, contents))).toBe(kind);
});

it.each([
  ['drive.mcap', '\x89MCAP0', /drive.mcap: This is a log, not a scenario.*furrow inspect/],
  ['field.asc', 'ncols 4', /an elevation file.*world.terrain/],
  ['ranger.json', '{ "chassis": { "dry_mass_kg": { "value": 900 } } }', /vehicle parameters.*vehicle.file/],
  ['polaris-test.json', '{ "seed": "x" }', /seed: "x" will not do/],
])('says what to do with %s, given as a scenario', async (name, contents, message) => {
  await expect(loadScenarioFile(written(name, contents))).rejects.toThrow(message);
});

it('runs a scenario whatever it is called', async () => {
  expect((await loadScenarioFile(written('field.txt', '{ "seed": 4 }'))).setup.scenario.seed).toBe(4);
});
