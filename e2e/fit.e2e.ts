import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRUTH, writeDrive } from '../src/host/measured/drive.fixture.ts';
import { expect, test } from './harness.ts';

test('a dropped bag is explained and fitted, and the fitted file drives a new run', async ({ furrow }) => {
  test.slow();
  const bag = await writeDrive(join(furrow.folder, 'field.mcap'), { durationS: 24, overrideS: 22 });
  const page = await furrow.launch(furrow.write('first.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  await furrow.drop(bag);
  await expect(page.getByTestId('run-state')).toHaveText('Measured', { timeout: 30_000 });
  await furrow.screenshots('measured');

  await page.getByRole('button', { name: 'Why?' }).click();
  const why = page.getByRole('region', { name: 'Why' });
  await expect(why).toContainText('Disengaged at step 2,640');
  await expect(why).toContainText('The driver took the wheel. The torque on the steering column reached 6.5 N·m.');
  await furrow.screenshots('measured-why');

  await page.getByRole('tab', { name: 'Fit' }).click();
  await page.getByLabel('What is known').fill('vehicle.start.driveMode=turf');
  await page.getByRole('button', { name: 'Fit', exact: true }).click();
  await expect(page.getByRole('row', { name: /^steering\.ratio 17 (18|19)/ })).toBeVisible({ timeout: 60_000 });
  await furrow.screenshots('fit');

  const path = join(furrow.folder, 'fitted.json');
  await furrow.answerDialogs(path);
  await page.getByRole('button', { name: 'Save and use…' }).click();
  await expect(page.getByText('The scenario now uses fitted.json.', { exact: true })).toBeVisible();
  const { ratio } = JSON.parse(readFileSync(path, 'utf8')).steering;
  expect(Math.abs(ratio.value / TRUTH.ratio - 1)).toBeLessThan(0.05);
  expect(ratio.source).toContain('Fitted: to "field"');

  await page.getByRole('button', { name: 'Replay the log', exact: true }).click();
  await expect(page.getByTestId('run-state')).toContainText('Finished', { timeout: 60_000 });
  const [replay, log] = await furrow.call('library.list', {});
  expect([replay.name, log.name]).toEqual(['field, replayed', 'field']);
  const { settings } = await furrow.call('world.ground', { runId: replay.id });
  expect(settings[0].scenario.vehicle.file).toBe('fitted.json');
  const [simulated, measured] = await Promise.all(
    [replay, log].map(({ id }) =>
      furrow.call('data.values', { runId: id, step: 2400, keys: ['vehicle.yawRateRadPerS'] }),
    ),
  );
  expect(simulated['vehicle.yawRateRadPerS']).toBeCloseTo(measured['vehicle.yawRateRadPerS'], 2);
  await furrow.screenshots('replayed');
});

test("a CSV file's columns are mapped, and every panel takes the run", async ({ furrow }) => {
  const rows = Array.from({ length: 100 }, (_, i) => `${i / 25},${i / 10},${i / 20},9,0.01`);
  const page = await furrow.launch(furrow.write('first.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  await furrow.drop(furrow.write('car.csv', ['time(s),east(m),north(m),vx(km/h),delta(rad)', ...rows].join('\n')));
  await expect(page.getByText(/No column is one of Furrow's channels/)).toBeVisible({ timeout: 30_000 });
  await page.getByRole('button', { name: 'Signals…' }).click();
  await page.getByLabel('Speed (m/s)').fill('vy');
  await page.getByLabel('East (m)').fill('east');
  await page.getByLabel('North (m)').fill('north');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(page.getByText(/no column "vy"/)).toBeVisible();
  await furrow.screenshots('mapping');
  await page.getByLabel('Speed (m/s)').fill('vx');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect
    .poll(async () =>
      (await furrow.call('library.list', {})).map(({ name, summary }) => [name, summary.vehicle.maxSpeedMps]),
    )
    .toEqual([
      ['car', 2.5],
      ['first', expect.any(Number)],
    ]);

  for (const name of ['Commands', 'Energy', 'Statistics', 'Inspector', 'Map', '3D']) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expect(page.getByText('Loading…')).toHaveCount(0);
    await expect(page.getByText('This could not be shown')).toHaveCount(0);
  }
});
