import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness.ts';

const HITCH = { name: 'Hitch', durationS: 3, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };

test('the run list follows the command line, and labels, finds, overlays and deletes runs', async ({ furrow }) => {
  const scenario = furrow.write('hitch.json', HITCH);
  await furrow.cli('run', scenario);
  const page = await furrow.launch();
  const rows = page.getByRole('treeitem');
  const row = (name: string) => page.getByRole('treeitem', { name });
  await expect(row('Hitch #1')).toContainText('1 timeout');

  await furrow.cli('branch', '1', '--step', '100', '--same-arrivals', '--set', 'delivery=timed');
  await furrow.cli('run', scenario, '--set', 'name=<script>alert(1)</script>');
  await expect(rows).toContainText(['<script>alert(1)</script>', 'Hitch', 'timed']);
  await expect(row('Hitch, timed #2')).toHaveAttribute('aria-level', '2');

  await test.step('by keyboard: open the branch, tick it and label it', async () => {
    await row('Hitch #1').getByText('Hitch').click();
    for (const key of ['ArrowDown', 'Enter', 'F2']) await page.keyboard.press(key);
    await page.getByLabel('Tags').fill('cure, radio');
    await page.getByLabel('Notes', { exact: true }).fill('No false trip');
    await page.getByLabel('Pin as a baseline').check();
    await furrow.screenshots('run-details');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await expect(page.getByLabel('Overlay Hitch, timed #2')).toBeChecked();
    await expect(row('#2').getByLabel('Pinned')).toBeVisible();
  });
  await row('#2').getByRole('button').click();
  await furrow.screenshots('run-list');
  await page.getByRole('menuitem', { name: 'Verify the replay' }).click();
  await expect(row('#2').getByLabel('Replay verified')).toBeVisible();

  await page.getByLabel('Search runs').fill('false TRIP');
  await expect(rows).toContainText(['Hitch, timed']);
  await expect(rows).toHaveCount(1);
  await page.getByLabel('Search runs').clear();

  await test.step('deleting spares the pinned run, and can be undone', async () => {
    await page.getByLabel('More actions on runs').click();
    await page.getByRole('menuitem', { name: 'Delete 3 listed runs' }).click();
    await expect(rows).toHaveCount(1);
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(rows).toHaveCount(3);
  });

  await row('Hitch #1').getByText('Hitch').click();
  await page.keyboard.press('Delete');
  await expect(rows).toHaveCount(2);
  await furrow.quit();
  expect(JSON.parse((await furrow.cli('list', '--json')).stdout)).toHaveLength(2);
});

test("a bag on the real vehicle's topics comes with a warning, which offers another namespace", async ({ furrow }) => {
  await furrow.cli('run', furrow.write('short.json', { name: 'Short', durationS: 1 }));
  const page = await furrow.launch();
  await page.getByRole('treeitem', { name: 'Short #1' }).click();
  const bag = join(furrow.folder, 'short.mcap');
  await furrow.answerDialogs(bag);
  await furrow.menu('file.exportMcap');
  await expect(page.getByText('near a Ranger could move it').first()).toBeVisible();
  expect(readFileSync(bag, 'latin1')).toContain('/vehicle/steering/cmd');
  await furrow.screenshots('bag-warning');

  await page.getByRole('button', { name: 'Use /sim instead' }).click();
  await expect(page.getByText('now has its commands and reports under /sim').first()).toBeVisible();
  expect(readFileSync(bag, 'latin1')).toContain('/sim/steering/cmd');
  expect(readFileSync(bag, 'latin1')).not.toContain('/vehicle/steering/cmd');
});
