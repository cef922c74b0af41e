import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { parse } from 'jsonc-parser';
import { resourcePath } from '../src/host/installation.ts';
import { expect, test, type Furrow } from './harness.ts';

/** Saves finished runs, and opens the window on the last. */
async function openSaved(furrow: Furrow, ...scenarios: object[]): Promise<Page> {
  for (const scenario of scenarios) await furrow.cli('run', furrow.write('saved.json', scenario));
  return furrow.launch();
}

function example(name: string): object {
  return parse(readFileSync(resourcePath(`examples/${name}.jsonc`), 'utf8')) as object;
}

/** How many of the map's pixels have the red of crushed crop. */
function countCrushed(map: Locator): Promise<number> {
  return map.evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 1.8 * data[at + 1] && red > 150).length;
  });
}

test('the map shows the marks at the cursor, and edits the route', async ({ furrow }) => {
  const page = await openSaved(furrow, { durationS: 10, world: { surface: 'loam', crop: true } });
  const map = page.getByRole('application', { name: 'Map' });
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText(/Loam.*Wheat.*Ruts.*Crushed crop/);
  await expect.poll(() => countCrushed(map)).toBeGreaterThan(5000);
  await map.hover();
  await expect(page.getByText(/Loam · soil water 0\.50 · cone index \d+ kPa/)).toBeVisible();
  await page.keyboard.press('Home');
  await expect.poll(() => countCrushed(map)).toBe(0);

  await page.getByRole('button', { name: 'Place waypoints' }).click();
  for (const x of [300, 400, 500]) await map.click({ position: { x, y: 100 } });
  await map.click({ position: { x: 400, y: 100 }, button: 'right' });
  await map.dragTo(map, { sourcePosition: { x: 500, y: 100 }, targetPosition: { x: 500, y: 160 } });
  await page.getByRole('button', { name: 'Place the start' }).click();
  await map.dragTo(map, { sourcePosition: { x: 100, y: 160 }, targetPosition: { x: 140, y: 120 } });
  await furrow.screenshots('map-route');
  await page.keyboard.press('Control+Enter');

  await expect.poll(async () => (await furrow.call('library.list', {})).length).toBe(2);
  const [{ id }] = await furrow.call('library.list', {});
  const [{ scenario }] = (await furrow.call('world.ground', { runId: id })).settings;
  const [first, last] = scenario.controller.waypoints;
  const { start } = scenario.vehicle;
  expect(scenario.controller).toMatchObject({ kind: 'path', waypoints: { length: 2 } });
  expect((first.yM - last.yM) / (last.xM - first.xM)).toBeCloseTo(60 / 200, 2);
  expect(first.xM - start.xM).toBeCloseTo(last.xM - first.xM, 1);
  expect(start.yawRad).toBeCloseTo(Math.PI / 4, 2);
});

test('two runs through the wet hollow are overlaid on the map, in the ledger and in 3D', async ({ furrow }) => {
  const page = await openSaved(furrow, example('wet-hollow-awd'), example('wet-hollow-2wd'));
  await page.getByRole('checkbox', { name: /Overlay Wet hollow, AWD/ }).check();
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText(/2WD #2.*AWD #1.*Standing water/);
  await furrow.screenshots('map');

  await page.getByRole('tab', { name: 'Energy' }).click();
  const slip = page.getByRole('table', { name: 'Ground' }).getByRole('row', { name: /Slip/ }).getByRole('cell');
  const slipsKj = (await furrow.call('library.list', {})).map(({ summary }) => summary.energy.slipJ / 1000);
  await expect(slip).toHaveText(slipsKj.map((kj) => `${Number(kj.toPrecision(3))} kJ`));
  await furrow.screenshots('energy');

  await page.getByRole('tab', { name: '3D' }).click();
  const scene = page.getByRole('application', { name: '3D view' });
  // A picture with nothing drawn on it compresses to a few kilobytes.
  await expect.poll(async () => (await scene.screenshot()).length, { timeout: 30_000 }).toBeGreaterThan(100_000);
  const stalled = await scene.screenshot();
  await page.keyboard.press('Home');
  await expect.poll(async () => (await scene.screenshot()).equals(stalled), { timeout: 30_000 }).toBe(false);
});

test('without WebGL the 3D view says so, and the map still works', async ({ furrow }) => {
  const page = await openSaved(furrow, { durationS: 1 });
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, kind: string) {
      return kind === '2d' ? getContext.call(this, kind) : null;
    } as typeof getContext;
  });
  await page.getByRole('tab', { name: '3D' }).click();
  await expect(page.getByText('The 3D view needs WebGL')).toBeVisible();
  await page.getByRole('button', { name: 'Show the map' }).click();
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Asphalt');
});

test('says what it read from an elevation file', async ({ furrow }) => {
  furrow.write('ground.asc', `ncols 5\nnrows 4\ncellsize 20\n${'-9999 100 101 102 103\n'.repeat(4)}`);
  const page = await furrow.launch(furrow.write('field.json', { durationS: 2, world: { terrain: 'ground.asc' } }));
  await page.getByRole('tab', { name: 'Scenario' }).click();
  await expect(page.getByText('Terrain: 5 x 4 cells of 20 m, heights 100.00 to 103.00 m, 20.0% holes.')).toBeVisible();
  await furrow.screenshots('terrain-read');
});
