import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findElectron } from '../src/host/electron/binary.ts';
import { resourcePath } from '../src/host/installation.ts';
import { COMMAND_IDS } from '../src/protocol/commands.ts';
import { expect, test, type Furrow } from './harness.ts';

/** Waits until the editors hold a scenario of this name. */
async function expectDraft(furrow: Furrow, text: string): Promise<void> {
  await expect.poll(() => furrow.savedDraft()).toContain(text);
}

function isDark({ page }: Furrow): Promise<boolean> {
  return page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
}

test('files open from the command line, a dialog, a drop, a second launch and the recent list', async ({ furrow }) => {
  const [given, chosen, dropped, second] = ['Given', 'Chosen & kept', 'Dropped', 'Second é'].map((name) =>
    furrow.write(`${name}.json`, { name, durationS: 1 }),
  );
  await furrow.launch(given);
  await expectDraft(furrow, 'Given');

  await furrow.answerDialogs(chosen);
  await furrow.menu('file.open');
  await expectDraft(furrow, 'Chosen & kept');

  await furrow.drop(dropped);
  await expectDraft(furrow, 'Dropped');

  await promisify(execFile)(findElectron()!, furrow.launchArguments(second), { env: furrow.env });
  await expectDraft(furrow, 'Second é');
  expect(furrow.app.windows()).toHaveLength(1);

  await furrow.quit();
  const page = await furrow.launch();
  const recent = await page.evaluate(() => window.furrow.desktop.recentFiles());
  expect(recent.map(({ path }) => path)).toEqual([second, dropped, chosen, given]);
  await furrow.app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!.getMenuItemById('file.recent')!.submenu!.items[3].click(),
  );
  await expectDraft(furrow, 'Given');
});

test('a polaris.json changed on disk is noticed', async ({ furrow }) => {
  const text = readFileSync(resourcePath('polaris.json'), 'utf8');
  const file = furrow.write('polaris.json', text);
  const page = await furrow.launch(file);
  await expect
    .poll(() => furrow.call('settings.get', { key: 'window.desk' }))
    .toHaveProperty('draft.vehicleFile', expect.any(String));
  writeFileSync(file, `${text}\n`);
  await expect(page.getByText(/polaris\.json.* changed/).first()).toBeVisible();
});

test('the menus hold every command, and the window comes back as it was left', async ({ furrow }) => {
  await furrow.launch();
  const items = await furrow.app.evaluate(
    ({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu()!.getMenuItemById(id)?.registerAccelerator),
    COMMAND_IDS,
  );
  // A key that the menu bound would drive the simulation while the user types.
  expect(items).toEqual(COMMAND_IDS.map(() => false));

  const about = await furrow.app.evaluate(({ dialog, Menu }) => {
    const shown = Promise.withResolvers();
    dialog.showMessageBox = async (_window, options?) => (
      shown.resolve(options),
      { response: 0, checkboxChecked: false }
    );
    Menu.getApplicationMenu()!.getMenuItemById('help.about')!.click();
    return shown.promise;
  });
  expect(about).toMatchObject({ message: expect.stringMatching(/^Furrow \d/) });

  const bounds = { x: 40, y: 30, width: 1100, height: 700 };
  await furrow.app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds);
  await furrow.menu('view.themeDark');
  await expect.poll(() => isDark(furrow)).toBe(true);
  await furrow.quit();

  await furrow.launch();
  expect(await furrow.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toEqual(
    bounds,
  );
  expect(await isDark(furrow)).toBe(true);
  expect(readFileSync(join(furrow.userData, 'logs', 'furrow.log'), 'utf8')).toMatch(/Furrow .* on Electron/);
});
