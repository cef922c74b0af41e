/** Drives the built app through the tutorial, and saves the pictures in docs/images. It needs a display. */
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { expect as strictExpect, Furrow } from '../e2e/harness.ts';
import { choose, runState, showTab, typeInto } from '../e2e/window.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';

/** Long enough for every panel to have drawn its last answer. */
const SETTLE_MS = 1500;

const expect = strictExpect.configure({ timeout: 60_000 });
const furrow = new Furrow();
const page = await furrow.launch();

async function shoot(name: string, part?: Locator): Promise<void> {
  await page.mouse.move(700, 1);
  await page.waitForTimeout(SETTLE_MS);
  const path = join(PACKAGE_ROOT, 'docs', 'images', `${name}.png`);
  await (part ?? page).screenshot({ path, style: '.toasts { display: none }' });
}

async function runExample(name: string): Promise<void> {
  await page.getByRole('region', { name: 'Examples' }).getByRole('button', { name }).first().click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText(name);
}

async function tutorial(): Promise<void> {
  await choose(page, 'Speed', 'Max');
  await expect(runState(page)).toHaveText('Finished, saved');
  await shoot('first-run');

  await page.getByRole('checkbox', { name: 'Pause on timeout' }).check();
  await runExample('Long frames');
  await expect(runState(page)).toHaveText('Paused on: Timeout');
  await page.getByRole('button', { name: 'Why?' }).click();
  await shoot('why');

  await page.getByRole('button', { name: 'Try it' }).click();
  await shoot('branch', page.getByRole('dialog'));
  await page.getByRole('dialog').getByRole('button', { name: 'Branch' }).click();
  await expect(runState(page)).toHaveText('Finished, saved');
  await shoot('cured');

  await page.getByRole('checkbox', { name: 'Pause on timeout' }).uncheck();
  await showTab(page, 'Map');
  await runExample('Emergency stop');
  await expect(runState(page)).toHaveText('Finished, saved');
  await typeInto(page, 'Overrides', '{\n  "chassis.dry_mass_kg": 1100,\n  "brakes.lag_s": 0.25\n}\n');
  await page.keyboard.press('Escape');
  await shoot('overrides', page.locator('[data-panel=overrides]'));
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByTestId('draft-status')).toContainText('Applied');
  await expect(runState(page)).toHaveText('Finished, saved');
  await shoot('ghost');
}

/** Hitch's timeout, explained, with the same scenario under timed delivery laid over it. */
async function hero(): Promise<void> {
  await furrow.setTheme('dark');
  for (const name of ['Controller stall', 'Link outage', 'Field radio', 'Hitch']) {
    await runExample(name);
    await expect(runState(page)).toHaveText('Finished, saved');
  }
  for (const [delivery, number] of [
    ['buffered', 10],
    ['timed', 11],
  ] as const) {
    await choose(page, 'Delivery', delivery);
    await expect(page.getByRole('heading', { level: 1 })).toContainText(`#${number}`);
    await expect(runState(page)).toHaveText('Finished, saved');
  }
  await page.getByRole('checkbox', { name: 'Overlay Hitch #11' }).check();
  await page.getByRole('treeitem', { name: 'Hitch #9' }).click();
  await showTab(page, 'Scenario');
  await page.getByRole('button', { name: 'Why?' }).click();
  await choose(page, 'Speed', '1×');
  await shoot('workbench');
}

/** The starter's row follower, stopped where it runs wide in its turn. */
async function program(): Promise<void> {
  await furrow.setTheme('light');
  const { scenario } = JSON.parse((await furrow.cli('init', 'rows', '--json')).stdout) as { scenario: string };
  await furrow.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false });
  });
  await page.getByRole('checkbox', { name: 'Overlay Hitch #11' }).uncheck();
  await choose(page, 'Speed', 'Max');
  await showTab(page, 'Map');
  await furrow.drop(scenario);
  await expect.poll(() => furrow.savedDraft()).toContain('lettuce');
  await furrow.call('session.breakpoints', {
    conditions: [{ kind: 'crossing', channel: 'user.crossTrackM', threshold: -0.2, direction: 'below' }],
  });
  await furrow.menu('run.start');
  await expect(runState(page)).toContainText('Paused on');
  await showTab(page, 'Program');
  await page.getByRole('button', { name: 'Chart its signals' }).click();
  await shoot('program');
}

try {
  await furrow.setTheme('light');
  await tutorial();
  await hero();
  await program();
} finally {
  await furrow.dispose();
}
