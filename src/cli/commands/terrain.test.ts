import { expect, it } from 'vitest';
import { saved } from '../../host/files.fixture.ts';
import { bandMetadata, geoKeys, image, Key, Tag, tiff, UTM } from '../../host/terrain/tiff/tiff.fixture.ts';
import { Terminal } from '../program.fixture.ts';

async function driveEast(name: string, contents: string | Uint8Array): Promise<{ stdout: string; stderr: string }> {
  const terminal = new Terminal();
  const scenario = terminal.write('east.json', { durationS: 12, world: { terrain: saved(name, contents) } });
  return terminal.furrow('run', scenario, '--no-save');
}

const endOf = (report: string): number => Number(/Left the map[^]*ending at \((-?[\d.]+)/.exec(report)?.[1]);

it('says what it read, and drives as far on metre cells whose heights are in feet', async () => {
  const keys = geoKeys({ ...UTM, [Key.vertical]: 8228, [Key.citation]: 'UTM + NAVD88 height (ft)' });
  const { stdout, stderr } = await driveEast('feet.tif', tiff(image([16, 8], (column) => 1000 + column / 10, keys)));
  expect(stderr).toBe(
    'Terrain: 16 x 8 cells of 2 m, heights 304.80 to 305.26 m, no holes.\nOrigin: 40.65078° N, 86.99981° W, from the terrain.\n',
  );
  // The last column is 15 m out, and the front axle is 2.97 m ahead.
  expect(endOf(stdout)).toBeCloseTo(12.05, 0);
});

it('stops at a hole that only alpha marks', async () => {
  const tags = { [Tag.extraSamples]: [2], ...bandMetadata({ UNITTYPE: 'dm' }) };
  const ground = image([16, 8], (column) => (column < 12 ? [2000, 255] : [0, 0]), tags);
  const { stdout, stderr } = await driveEast('alpha.tif', tiff(ground));
  expect(stderr).toContain('heights 200.00 to 200.00 m, 25.0% holes.');
  expect(endOf(stdout)).toBeCloseTo(4.05, 0);
});

it('can drive from the start that it chooses, where level ground begins at a hole and slopes back into it', async () => {
  const row = '-9999 100 100.15 100.3 102.5 104.7 106.9 109.1 111.3 113.5 115.7\n';
  const { stdout, stderr } = await driveEast('shelf.asc', `ncols 11\nnrows 5\ncellsize 3\n${row.repeat(5)}`);
  expect(stderr).toContain('starts on level ground at (-10, 0)');
  expect(Number(/([\d.]+) m driven/.exec(stdout)?.[1])).toBeGreaterThan(3);
});
