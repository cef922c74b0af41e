import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness.ts';
import { launchFinished, showTab } from './window.ts';

test('a heat map and a route need no mouse, and the plots of a sweep and a comparison are saved', async ({
  furrow,
}) => {
  const page = await launchFinished(furrow, { name: '<b>', durationS: 0.5 });
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const saveSvg = async (name: string): Promise<string> => {
    await furrow.answerDialogs(join(furrow.folder, name));
    await furrow.menu('file.saveSvg');
    await expect(page.getByText(`Saved ${name}.`, { exact: true })).toBeVisible();
    return readFileSync(join(furrow.folder, name), 'utf8');
  };

  await test.step('open a cell of a heat map', async () => {
    await showTab(page, 'Sweep');
    await page.getByRole('textbox', { name: 'Key 1' }).fill('delivery');
    await page.getByRole('textbox', { name: 'Values 1' }).fill('timed,buffered');
    await press('Enter');
    await expect(page.getByRole('table', { name: 'Variants' }).locator('tbody tr')).toHaveCount(2);
    await page.getByRole('combobox', { name: 'Plotted metric' }).focus();
    await press('Tab', 'ArrowRight', 'Enter');
    await expect(page.getByRole('treeitem', { selected: true })).toContainText('delivery=buffered');
    expect(await saveSvg('sweep.svg')).toMatch(/&lt;b&gt;.*>timed<.*>buffered<.*<rect [^>]*fill="rgb\(/);
  });

  await test.step('compare it with the first run', async () => {
    await page.getByRole('checkbox', { name: 'Overlay <b> #1' }).check();
    await showTab(page, 'Compare');
    await expect(page.locator('.recharts-line-curve')).toHaveCount(3);
    const picture = await saveSvg('compare.svg');
    expect(picture.match(/recharts-line-curve/g)).toHaveLength(3);
    expect(picture).toContain('Baseline: &lt;b&gt; #1');
    expect(picture).not.toContain('var(');
  });

  await test.step('lay out a route', async () => {
    await showTab(page, 'Map');
    await page.getByRole('button', { name: 'Place the start' }).press('Enter');
    await press('Enter', 'Alt+ArrowUp', 'Shift+Enter');
    await page.getByRole('button', { name: 'Place waypoints' }).press('Enter');
    await press('Enter', 'Alt+ArrowUp', 'Enter', 'Delete', 'Alt+ArrowRight', 'Shift+Enter', 'ControlOrMeta+Enter');
    await expect(page.getByRole('treeitem')).toHaveCount(3);
    const [{ id }] = await furrow.call('library.list', {});
    const [{ scenario }] = (await furrow.call('world.ground', { runId: id })).settings;
    const [{ start }, { waypoints }] = [scenario.vehicle, scenario.controller];
    expect(start.yawRad).toBeCloseTo(Math.PI / 2, 2);
    expect(waypoints).toHaveLength(1);
    // The cross went two presses north of the start, and one east.
    expect((waypoints[0].yM - start.yM) / (waypoints[0].xM - start.xM)).toBeCloseTo(2, 1);
  });
});
