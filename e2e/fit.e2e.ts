import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness.ts';

const script = Array.from({ length: 18 }, (_, i) => ({ atS: i, steeringDeg: i % 2 ? 120 : -60 }));

test('a fit finds a hidden steering ratio, and its file drives the next run', async ({ furrow }) => {
  const truth = {
    durationS: 18,
    controller: { kind: 'script', script },
    vehicle: { overrides: { 'steering.ratio': 20 } },
  };
  await furrow.cli('run', furrow.write('truth.json', truth));
  const page = await furrow.launch();
  await page.getByRole('tab', { name: 'Fit' }).click();
  await page.getByLabel('What is known').fill('polaris.steering.ratio=17');
  await page.getByRole('button', { name: 'Fit', exact: true }).click();
  await expect(page.getByRole('row', { name: /^steering\.ratio 17 (20|19\.9|20\.0)/ })).toBeVisible({
    timeout: 60_000,
  });
  await furrow.screenshots('fit');

  const path = join(furrow.folder, 'fitted.json');
  await furrow.answerDialogs(path);
  await page.getByRole('button', { name: 'Save and use…' }).click();
  await expect(page.getByText('The scenario now uses fitted.json.', { exact: true })).toBeVisible();
  const { ratio } = JSON.parse(readFileSync(path, 'utf8')).steering;
  expect(ratio).toMatchObject({ value: expect.closeTo(20, 1), source: expect.stringContaining('Fitted: to "truth"') });
});
