/** The parts of the window, as a user finds them. */
import type { Locator, Page } from '@playwright/test';
import { expect, type Furrow } from './harness.ts';

export function position(page: Page): Locator {
  return page.getByTestId('position');
}

export function runState(page: Page): Locator {
  return page.getByTestId('run-state');
}

export function timeouts(page: Page): Locator {
  return page.getByTestId('timeouts');
}

/** A charted value at the cursor, for each shown run. */
export function valuesOf(page: Page, key: string): Locator {
  return page.getByTestId(key).locator('.trace-value');
}

export async function choose(scope: Page | Locator, select: string, option: string): Promise<void> {
  const trigger = scope.getByRole('combobox', { name: select, exact: true });
  await trigger.click();
  await trigger.page().getByRole('option', { name: option, exact: true }).click();
}

export async function showTab(page: Page, name: string): Promise<void> {
  await page.getByRole('tab', { name, exact: true }).click();
}

/** Presses a key that opens a dialog, types into its first field and presses Enter. */
export async function answer(page: Page, key: string, text: string): Promise<void> {
  await page.keyboard.press(key);
  await page.getByRole('dialog').locator('input, textarea').first().fill(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

/** Replaces an editor's text, and leaves the focus in it. */
export async function typeInto(page: Page, tab: 'Scenario' | 'Overrides', text: string): Promise<Locator> {
  await showTab(page, tab);
  const editor = page.getByTestId(`${tab.toLowerCase()}-editor`);
  await editor.locator('.view-lines').waitFor();
  await editor.click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    document.activeElement!.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
  // Monaco draws only the lines in view, so the whole text is read back from where the window saves it.
  const saved = (): Promise<string> =>
    page.evaluate(async () => JSON.stringify(await window.furrow.call('settings.get', { key: 'window.desk' })));
  await expect.poll(saved, { intervals: [100] }).toContain(JSON.stringify(text));
  return editor;
}

/** Drags across the first chart, between two shares of its width. */
export async function dragAcross(page: Page, from: number, to: number): Promise<void> {
  const { x, y, width, height } = (await page.locator('.chart-row .chart-plot').first().boundingBox())!;
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

/** Opens the window on a scenario, and runs it to its end as fast as possible. */
export async function launchFinished(furrow: Furrow, scenario: object): Promise<Page> {
  const page = await furrow.launch(furrow.write('scenario.json', scenario));
  await furrow.call('session.speed', { speed: null });
  await expect(runState(page)).toHaveText('Finished, saved');
  return page;
}
