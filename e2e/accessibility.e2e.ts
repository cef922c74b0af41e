import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from '@playwright/test';
import type axe from 'axe-core';
import { expect, test } from './harness.ts';
import { launchFinished, showTab } from './window.ts';

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const WCAG_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];
const DIALOG_KEYS = ['b', 'k', 'g', '?', 'ControlOrMeta+k'];

/** What axe finds within `selector`, a line for each element at fault. */
function violationsIn(page: Page, selector: string, runOnly: string[]): Promise<string[]> {
  return page.evaluate(
    async ([context, options]) => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(context, options);
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    },
    [selector, { runOnly, resultTypes: ['violations'], selectors: false } satisfies axe.RunOptions] as const,
  );
}

test('every tab and dialog meets WCAG AA in both themes', async ({ furrow }) => {
  test.slow();
  const scenario = { durationS: 2, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };
  const page = await launchFinished(furrow, scenario);
  await page.evaluate(AXE_SOURCE);

  const themes: ('light' | 'dark')[] = ['light', 'dark'];
  await furrow.setTheme(themes[0]);
  const audit = async (name: string, selector: string): Promise<void> => {
    await expect(page.locator('.loading, .editor-preview')).toHaveCount(0);
    expect.soft(await violationsIn(page, selector, WCAG_AA), `${name}, ${themes[0]}`).toEqual([]);
    // Only the colours differ between the themes. A change redraws the window, so the next audit begins in this one.
    await furrow.setTheme(themes.reverse()[0]);
    expect.soft(await violationsIn(page, selector, ['color-contrast']), `${name}, ${themes[0]}`).toEqual([]);
  };

  await audit('the window', 'html');
  await page.getByRole('button', { name: 'Why?' }).click();
  await audit('Why', '[aria-label=Why]');
  await showTab(page, 'Map');

  await test.step('Tab passes the editor, and comes round again', async () => {
    const first = page.getByRole('button', { name: 'Open…' });
    await page.getByTestId('scenario-editor').locator('.view-lines').click();
    await page.keyboard.press('Escape');
    for (
      let presses = 0;
      presses < 80 && (await first.evaluate((button) => button !== document.activeElement));
      presses++
    ) {
      await page.keyboard.press('Tab');
    }
    await expect(first).toBeFocused();
  });

  for (const area of ['Findings', 'Editors', 'Views']) {
    const tabs = page.getByRole('tablist', { name: area }).getByRole('tab', { selected: false });
    for (const name of await tabs.allInnerTexts()) {
      await showTab(page, name);
      await audit(name, `[aria-labelledby="${await page.getByRole('tab', { name, exact: true }).getAttribute('id')}"]`);
    }
  }
  await page.getByRole('tab', { name: 'Log' }).focus();
  for (const key of DIALOG_KEYS) {
    await page.keyboard.press(key);
    await expect(page.getByRole('dialog')).toBeVisible();
    await audit(`the dialog of ${key}`, '[role=dialog]');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('tab', { name: 'Log' }), 'the focus comes back').toBeFocused();
  }
});
