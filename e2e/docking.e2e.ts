import type { Locator, Page } from '@playwright/test';
import { expect, test } from './harness.ts';
import { launchFinished, showTab } from './window.ts';

function inSight(page: Page): Promise<string[]> {
  return page
    .locator('[data-panel]:not([inert])')
    .evaluateAll((panels) => panels.map((panel) => (panel as HTMLElement).dataset.panel!).sort());
}

function tab(page: Page, name: string): Locator {
  return page.getByRole('tab', { name, exact: true });
}

test('panels dock, split and float by mouse or keyboard, and stay where they were put', async ({ furrow }) => {
  let page = await launchFinished(furrow, { durationS: 1 });
  const standard = ['charts', 'events', 'examples', 'map', 'runs', 'scenario'];
  await expect.poll(() => inSight(page)).toEqual(standard);
  await furrow.screenshots('dock-standard');

  await test.step('a tall panel folds the charts, until they are asked for', async () => {
    await showTab(page, 'Sweep');
    await expect.poll(() => inSight(page)).toEqual(['events', 'examples', 'runs', 'scenario', 'sweep']);
    await furrow.screenshots('dock-tall');
    await showTab(page, 'Charts');
    await expect.poll(() => inSight(page)).toContain('charts');
    await showTab(page, 'Map');
  });

  await test.step('drag a tab to the side of the map', async () => {
    const map = page.locator('[data-panel=map]');
    const { x, y, width, height } = (await map.boundingBox())!;
    await tab(page, 'Commands').hover();
    await page.mouse.down();
    await page.mouse.move(x + width - 30, y + height / 2, { steps: 6 });
    await page.mouse.up();
    await expect.poll(() => inSight(page)).toEqual([...standard, 'commands'].sort());
  });

  await test.step('float a panel with the keyboard', async () => {
    await tab(page, 'Overrides').press('Enter');
    await page.getByRole('button', { name: 'Move Overrides' }).press('Enter');
    await page.getByRole('menuitem', { name: 'Float' }).press('Enter');
    await expect(tab(page, 'Overrides')).toBeFocused();
    await showTab(page, 'Scenario');
    await expect(page.locator('.monaco-editor .view-lines')).toHaveCount(2);
  });

  const arranged = [...standard, 'commands', 'overrides'].sort();
  await expect.poll(() => inSight(page)).toEqual(arranged);
  await furrow.screenshots('dock-arranged');
  await furrow.quit();
  page = await furrow.launch();
  await expect.poll(() => inSight(page)).toEqual(arranged);
  await furrow.menu('view.resetLayout');
  await expect.poll(() => inSight(page)).toEqual(standard);
});
