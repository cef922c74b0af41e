import { readFileSync } from 'node:fs';
import type { CommandId } from '../src/protocol/commands.ts';
import { expect, test, type Furrow } from './harness.ts';
import { launchFinished, runState, showTab, typeInto } from './window.ts';

function title({ app }: Furrow): Promise<string> {
  return app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getTitle());
}

function menuItem({ app }: Furrow, id: CommandId): Promise<{ enabled: boolean; checked: boolean }> {
  return app.evaluate(({ Menu }, itemId) => {
    const { enabled, checked } = Menu.getApplicationMenu()!.getMenuItemById(itemId)!;
    return { enabled, checked };
  }, id);
}

test('a scenario is edited, reloaded, saved and branched, and the title and the menus keep up', async ({ furrow }) => {
  const page = await launchFinished(furrow, { durationS: 1 });
  await expect.poll(() => title(furrow)).toBe('scenario.json - Furrow');

  await test.step('the menu greys out and ticks', async () => {
    await expect.poll(() => menuItem(furrow, 'run.stop')).toMatchObject({ enabled: false });
    await furrow.menu('run.pauseOnTimeout');
    await expect.poll(() => menuItem(furrow, 'run.pauseOnTimeout')).toEqual({ enabled: true, checked: true });
    expect(await menuItem(furrow, 'view.themeSystem')).toEqual({ enabled: true, checked: true });
  });

  await test.step('overrides outlast a reload, and Ctrl+S saves them in the scenario', async () => {
    await typeInto(page, 'Overrides', '{ "chassis.dry_mass_kg": 950 }');
    await expect.poll(() => title(furrow)).toBe('• scenario.json - Furrow');
    const path = furrow.write('scenario.json', { durationS: 2 });
    await expect(page.getByRole('button', { name: 'Reload' })).toBeVisible();
    await furrow.screenshots('files-changed');
    await page.getByRole('button', { name: 'Reload' }).click();
    await page.keyboard.press('ControlOrMeta+S');
    await expect.poll(() => title(furrow)).toBe('scenario.json - Furrow');
    const saved = { durationS: 2, vehicle: { overrides: { 'chassis.dry_mass_kg': 950 } } };
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(saved);
  });

  await test.step("a branch completes a key, and its text is shown apart with the change's step", async () => {
    await page.keyboard.press('b');
    await page.getByRole('textbox', { name: 'From step or time' }).fill('60');
    await page.getByRole('textbox', { name: 'Other changes' }).pressSequentially('link del');
    await expect(page.getByRole('option').first()).toHaveText(/link\.delayMs.* ms/);
    await furrow.screenshots('files-branch');
    await page.keyboard.press('Enter');
    await page.keyboard.type('40');
    await page.getByRole('dialog').getByRole('button', { name: 'Branch' }).click();
    await showTab(page, 'Scenario');
    await page.getByRole('button', { name: 'Text of #2' }).click();
    await expect(page.getByTestId('run-scenario')).toContainText(/"delayMs":\s40/);
    await expect(page.getByText('From step 60 of #2: link.delayMs = 40, was 0')).toBeVisible();
    await furrow.screenshots('files-run-text');
    expect(await title(furrow)).toBe('scenario.json - Furrow');
  });

  await test.step('a completion row has the value and the unit', async () => {
    await page.getByRole('button', { name: 'scenario.json' }).click();
    await typeInto(page, 'Overrides', '{}');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.type('"dry_');
    await expect(page.locator('.suggest-widget .monaco-list-row').first()).toContainText(/dry_mass_kg.*\d+ kg/);
    await furrow.screenshots('files-completion');
    await typeInto(page, 'Overrides', '{ }');
  });

  await test.step('a dropped elevation file shows at once', async () => {
    // A steep ridge runs through the middle, so the run starts elsewhere.
    const row = Array.from({ length: 60 }, (_, x) => Math.max(0, 10 - Math.abs(x - 28))).join(' ');
    const header = 'ncols 60\nnrows 60\nxllcorner 0\nyllcorner 0\ncellsize 2\n';
    await furrow.drop(furrow.write('ridge.asc', header + `${row}\n`.repeat(60)));
    await expect(runState(page)).toHaveText('Paused, saved');
    await page.getByRole('button', { name: 'Place the start' }).click();
    await expect(page.getByText('Click to place the start')).toBeVisible();
    await furrow.screenshots('files-terrain');
  });
});
