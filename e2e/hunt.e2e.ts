import { join } from 'node:path';
import { expect, test } from './harness.ts';

test('a hunt opens the mildest failure beside the clean run, and saves it as a test', async ({ furrow }) => {
  const controller = { kind: 'script', speedMps: 8, script: [{ atS: 3.3, brakePercent: 100 }] };
  const scenario = { durationS: 6, vehicle: { start: { speedMps: 8, gear: 'H' } }, controller };
  const page = await furrow.launch(furrow.write('stop.json', scenario));
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('tab', { name: 'Hunt' }).click();
  await page.getByRole('button', { name: 'Start the hunt' }).click();
  await expect(page.getByText(/takes? timing.timeoutCount from 0 to 1/)).toBeVisible({ timeout: 70_000 });
  await expect(page.getByRole('button', { name: 'Start the hunt' })).toBeEnabled();
  await furrow.screenshots('hunt');

  const path = join(furrow.folder, 'regression.jsonc');
  await furrow.answerDialogs(path);
  await page.getByRole('button', { name: 'Save as a test…' }).click();
  await expect(page.getByText('Saved regression.jsonc.', { exact: true })).toBeVisible();
  expect((await furrow.cli('run', path, '--no-save')).code).toBe(1);

  const before = (await furrow.call('library.list', {})).length;
  await page.locator('.recharts-scatter-symbol').first().click({ force: true });
  await expect.poll(async () => (await furrow.call('library.list', {})).length).toBeGreaterThan(before);
});
