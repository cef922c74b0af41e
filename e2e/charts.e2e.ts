/** The charts, used as docs/charts.md tells a new user to. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { expect, test } from './harness.ts';
import { answer, choose, dragAcross, launchFinished, runState, showTab, valuesOf } from './window.ts';

/** It begins half a metre to the left of a straight row, 58 m from the origin. Pure pursuit's gain is its lookahead. */
const row = (lookaheadM: number): object => ({
  name: `Lookahead ${lookaheadM} m`,
  durationS: 12,
  vehicle: { start: { xM: 0, yM: -57.5 } },
  route: { waypoints: [0, 60].map((xM) => ({ xM, yM: -58 })) },
  controller: { kind: 'path', speedMps: 2, lookaheadM },
});

const chart = (page: Page, name: string): Locator => page.getByRole('group', { name, exact: true });
const numbersIn = async (cells: Locator): Promise<number[]> => (await cells.allInnerTexts()).map(Number);

async function pick(page: Page, button: string | RegExp, item: string): Promise<void> {
  await page.getByRole('button', { name: button }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('a new user compares two gains, reads a centimetre, and saves a figure', async ({ furrow }) => {
  const page = await launchFinished(furrow, row(4));
  await furrow.drop(furrow.write('slower.json', row(4.5)));
  await page.getByText('Opened slower.json.').waitFor();
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByRole('checkbox', { name: 'Overlay Lookahead 4.5 m #2' }).waitFor();
  await expect(runState(page)).toHaveText('Finished, saved');
  await page.getByRole('checkbox', { name: 'Overlay Lookahead 4 m #1' }).check();
  const ids = (await furrow.call('library.list', {})).map(({ id }) => id);
  const [second, first] = await Promise.all(
    ids.map(async (runId) => (await furrow.call('data.samples', { runId, keys: ['route.crossTrackM'] }))[0]!),
  );

  await test.step('commanded and actual steering of both runs share an axis', async () => {
    await pick(page, 'Layout: Timing', 'Tracking');
    const lines = chart(page, 'Steering wheel').locator('.recharts-line-curve');
    await expect(lines).toHaveCount(4);
    const looks = await lines.evaluateAll((paths) =>
      paths.map((path) => `${path.getAttribute('stroke')} ${path.getAttribute('stroke-dasharray')}`),
    );
    expect(new Set(looks).size).toBe(4);
    await expect(chart(page, 'Steering wheel').locator('.recharts-yAxis')).toHaveCount(1);
  });

  await test.step('a difference of 1 cm is read to a tenth of a millimetre', async () => {
    const step = second.findIndex((error, at) => Math.abs(error - first[at]) >= 0.01);
    expect(step).toBeGreaterThan(0);
    await answer(page, 'g', String(step));
    const values = valuesOf(page, 'route.crossTrackM');
    await expect.poll(() => numbersIn(values)).toEqual([second, first].map((run) => expect.closeTo(run[step], 3.9)));
    await page.getByRole('button', { name: 'Show differences from #2' }).click();
    await expect(values.last()).toHaveText(/^[-+]0\.010\d+$/);
    await answer(page, 'm', '1 cm apart');
    await expect(page.locator('.chart-overlay').getByText('1 cm apart')).toBeVisible();
  });

  await test.step('Statistics gives the RMS of each run', async () => {
    await showTab(page, 'Statistics');
    const rms = (errors: Float32Array): number => Math.hypot(...errors) / Math.sqrt(errors.length);
    const cells = page.getByTestId('statistics route.crossTrackM').locator('td:nth-child(5)');
    await expect.poll(() => numbersIn(cells)).toEqual([second, first].map((run) => expect.closeTo(rms(run), 3.9)));
    await furrow.screenshots('charts-tracking');
  });

  await test.step('the figure is black on white, a column wide, and says what everything is', async () => {
    await furrow.setTheme('dark');
    await pick(page, 'Save the charts or their data', 'Save a figure…');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Width, mm').fill('88');
    for (const name of ['Heading error', 'Speed']) await dialog.getByRole('checkbox', { name }).uncheck();
    await dialog.getByLabel('Name of Lookahead 4 m #1').fill('Higher gain');
    await expect(dialog.getByRole('img', { name: 'The figure' })).not.toContainText('Speed');
    await page.screenshot({ path: 'test-results/screenshots/charts-figure.png' });
    await furrow.answerDialogs(join(furrow.folder, 'figure.svg'));
    await dialog.getByRole('button', { name: 'Save…' }).click();
    await expect(page.getByText('Saved figure.svg.', { exact: true })).toBeVisible();
    const svg = readFileSync(join(furrow.folder, 'figure.svg'), 'utf8');
    expect(svg).toMatch(/^<svg[^>]* width="88mm"/);
    expect(svg).toContain('<rect width="100%" height="100%" fill="#fff');
    expect(svg).not.toContain('var(');
    expect(svg.match(/recharts-line-curve/g)).toHaveLength(6);
    const words = svg.replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');
    const labels = ['Time (s)', 'Cross-track error (m)', 'Steering wheel (deg)', 'Steering, commanded', 'Higher gain'];
    for (const label of [...labels, 'Lookahead 4.5 m', '1 cm apart']) expect(words).toContain(label);

    await furrow.answerDialogs(join(furrow.folder, 'figure.png'));
    await furrow.menu('file.savePng');
    await expect(page.getByText('Saved figure.png.', { exact: true })).toBeVisible();
    // 180 mm at 600 dpi.
    expect(readFileSync(join(furrow.folder, 'figure.png')).readUInt32BE(16)).toBeCloseTo(4252, -1);
  });
});

test('charts are built by dragging, and their layout goes to a file and back', async ({ furrow }) => {
  const mine = { name: 'Mine', charts: [{ title: 'vehicle.yM', traces: [{ key: 'vehicle.yM' }] }] };
  furrow.write('mine.charts', mine);
  const page = await launchFinished(furrow, { ...row(4), charts: 'mine.charts' });
  const titles = (): Promise<unknown[]> =>
    page.locator('.chart-row').evaluateAll((rows) => rows.map((each) => each.ariaLabel));
  const both = chart(page, 'vehicle.yM, dbw.steeringDeg');

  await test.step("the scenario's own layout shows a position to the millimetre", async () => {
    await expect(page.getByRole('button', { name: 'Layout: Mine' })).toBeVisible();
    await answer(page, 'g', '2 s');
    await expect(valuesOf(page, 'vehicle.yM')).toHaveText(/^-57\.\d{4}$/);
    await expect(chart(page, 'vehicle.yM').getByText('-57.8', { exact: true })).toBeVisible();
  });

  await test.step('a signal with another unit takes the second axis', async () => {
    await showTab(page, 'Signals');
    await page.getByRole('searchbox', { name: 'Search the signals' }).fill('steering');
    await page.getByTestId('signal dbw.steeringDeg').dragTo(chart(page, 'vehicle.yM'));
    await expect(both.locator('.recharts-yAxis')).toHaveCount(2);
    await page.keyboard.press('Escape');
  });

  await test.step('a rate is derived, and a signal from the Inspector joins it', async () => {
    await page.getByRole('button', { name: 'Derive a signal…' }).click();
    await page.getByLabel('Expression', { exact: true }).fill('rate(vehicle.distance)');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toContainText('vehicle.distanceM');
    await page.getByLabel('Expression', { exact: true }).fill('rate(vehicle.distanceM)');
    await page.getByLabel('Unit').fill('m/s');
    await page.keyboard.press('Enter');
    await showTab(page, 'Inspector');
    await page.getByRole('searchbox', { name: 'Search the state' }).fill('vehicle.speedMps');
    await page.getByTestId('reading vehicle.speedMps').dragTo(chart(page, 'rate(vehicle.distanceM)'));
    await expect(valuesOf(page, 'vehicle.speedMps')).toHaveText(/^\d\.\d+$/);
    const [speed] = await numbersIn(valuesOf(page, 'vehicle.speedMps'));
    expect(await numbersIn(valuesOf(page, '=rate(vehicle.distanceM)'))).toEqual([expect.closeTo(speed, 1)]);
  });

  await test.step('the second cursor gives differences', async () => {
    await page.locator('.chart-stack').focus();
    await page.keyboard.press('j');
    const [before] = await numbersIn(valuesOf(page, 'vehicle.yM'));
    await answer(page, 'g', '4 s');
    await expect(chart(page, 'From the second cursor')).toContainText('2.000 s · 240 steps');
    await expect(valuesOf(page, 'vehicle.yM')).not.toHaveText(String(before));
    const [after] = await numbersIn(valuesOf(page, 'vehicle.yM'));
    const change = page.getByTestId('vehicle.yM').locator('.trace-change');
    await expect.poll(() => numbersIn(change)).toEqual([expect.closeTo(after - before, 3)]);
  });

  await test.step('y zooms, is fixed, and rows move and grow', async () => {
    await both.locator('.axis-grip').first().hover();
    await page.mouse.wheel(0, -200);
    await both.getByRole('button', { name: 'Release the range' }).click();
    await pick(page, 'Change vehicle.yM', 'Range and names…');
    await page.getByLabel('Left axis, from').fill('-58.02');
    await page.getByLabel('Left axis, to').fill('-57.98');
    await page.keyboard.press('Enter');
    await expect(both.getByText('-58.01', { exact: true })).toBeVisible();

    const { x, y, height } = (await both.boundingBox())!;
    await page.mouse.move(x + 300, y + height - 2);
    await page.mouse.down();
    await page.mouse.move(x + 300, y + height - 22);
    await page.mouse.up();
    await expect.poll(async () => (await both.boundingBox())!.height).toBeCloseTo(height - 20, -0.5);
    await both
      .locator('.chart-grip')
      .dragTo(page.locator('.chart-row').last(), { targetPosition: { x: 300, y: height - 10 } });
    await expect.poll(titles).toEqual(['rate(vehicle.distanceM), vehicle.speedMps', 'vehicle.yM, dbw.steeringDeg']);
  });

  await test.step('distance is the axis, and one chart is an XY plot', async () => {
    await choose(page, 'X axis', 'Along the route');
    await expect(page.getByTestId('ruler').getByText('10 m', { exact: true })).toBeVisible();
    await dragAcross(page, 0.3, 0.5);
    await showTab(page, 'Signals');
    await furrow.screenshots('charts-built');
    await pick(page, 'Change rate', 'Plot against a signal (XY)…');
    await page.getByRole('dialog').locator('input').fill('vehicle.xM');
    await page.keyboard.press('Enter');
    await expect(page.locator('.chart-row.xy .chart-svg circle')).toHaveCount(2);
    await expect(page.locator('.chart-row.xy').getByText('20', { exact: true })).toBeVisible();
  });

  await test.step('the file brings it all back', async () => {
    const [file, built] = [join(furrow.folder, 'built.charts'), await titles()];
    await furrow.answerDialogs(file);
    await pick(page, 'Layout: Mine', 'Save to a file…');
    await expect(page.getByText('Saved built.charts.', { exact: true })).toBeVisible();
    await pick(page, 'Layout: Mine', 'Delete Mine');
    await expect(chart(page, 'Command age')).toBeVisible();
    await furrow.drop(file);
    await expect.poll(titles).toEqual(built);
    await expect(page.getByRole('combobox', { name: 'X axis' })).toHaveText('Along the route');
    await expect(page.locator('.chart-row.xy .recharts-line-curve')).toHaveCount(2);
    await page.screenshot({ path: 'test-results/screenshots/charts-xy.png' });
  });
});

test('five runs with long names can be told apart in a small window', async ({ furrow }) => {
  const scenarioOf = (lookaheadM: number): object => ({
    ...row(lookaheadM),
    name: `North field, wet loam, with a lookahead of ${lookaheadM} m`,
    world: { surface: 'loam' },
    link: { preset: 'field-wifi' },
    seed: lookaheadM,
  });
  const page = await launchFinished(furrow, scenarioOf(3));
  await furrow.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1280, 720));
  for (const lookaheadM of [4, 5, 6, 7]) {
    const scenarioText = JSON.stringify(scenarioOf(lookaheadM));
    const draft = { scenarioText, overridesText: '{}', scenarioFile: null, vehicleFile: null, fromRun: null };
    await furrow.call('session.start', { draft });
    await expect.poll(async () => (await furrow.call('session.status', {})).state).toBe('ended');
  }
  const ticks = page.getByRole('checkbox', { name: /^Overlay/ });
  await expect(ticks).toHaveCount(5);
  for (const tick of await ticks.all()) await tick.check();

  await expect(valuesOf(page, 'vehicle.speedMps')).toHaveCount(5);
  await page.screenshot({ path: 'test-results/screenshots/charts-five-timing.png' });
  await pick(page, 'Layout: Timing', 'Tracking');
  const error = chart(page, 'Cross-track error');
  const looksOf = (attribute: string): Promise<number> =>
    error
      .locator('.recharts-line-curve')
      .evaluateAll((paths, name) => new Set(paths.map((path) => path.getAttribute(name))).size, attribute);
  await expect.poll(() => Promise.all(['stroke', 'stroke-dasharray'].map(looksOf))).toEqual([5, 5]);
  await expect(error.locator('.chart-plot').getByText(/^#\d$/)).toHaveCount(5);
  await page.screenshot({ path: 'test-results/screenshots/charts-five-tracking.png' });
  await page.getByRole('list', { name: 'Shown runs' }).getByText('#3').hover();
  await expect(error.locator('.recharts-line-curve[stroke-opacity="1"]')).toHaveCount(1);
});
