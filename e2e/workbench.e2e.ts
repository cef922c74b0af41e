import { readFileSync } from 'node:fs';
import { resourcePath } from '../src/host/installation.ts';
import { expect, test } from './harness.ts';
import { answer, choose, position, runState, showTab, timeouts, typeInto, valuesOf } from './window.ts';

test('an engineer runs their own files, sees a timeout, cures it, and overlays both runs after a restart', async ({
  furrow,
}) => {
  let page = await furrow.launch();
  await expect(runState(page)).toHaveText('Running, saving');

  await test.step('open a scenario and a polaris.json, and edit an override', async () => {
    const scenario = { name: 'Mine', durationS: 3, delivery: 'per-frame', host: { stalls: [{ atS: 2, ms: 250 }] } };
    const vehicle = JSON.parse(readFileSync(resourcePath('polaris.json'), 'utf8'));
    vehicle.chassis.dry_mass_kg.value = 905;
    await furrow.drop(furrow.write('ranger.json', vehicle));
    await expect(page.getByText('Base: ranger.json')).toBeVisible();
    await furrow.answerDialogs(furrow.write('mine.json', scenario));
    await furrow.menu('file.open');
    await expect(page.getByTestId('scenario-editor')).toContainText('"Mine"');
    await typeInto(page, 'Overrides', '{ "chassis.dry_mass_kg": 950 }');
    await expect(page.getByRole('row', { name: /dry_mass_kg/ }).getByRole('cell')).toHaveText([
      /dry/,
      '905',
      '–',
      '950',
    ]);
    await page.keyboard.press('Escape');
  });

  await test.step('run, pause and single-step into the long frame', async () => {
    await page.keyboard.press('k');
    await choose(page, 'Kind of condition', 'At a step');
    await page.getByRole('textbox', { name: 'Step' }).fill('249');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(runState(page)).toHaveText('Paused on: Step 249');
    // The frame from 2 s applies its commands at step 241, so their age reaches 12 steps at step 252.
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await expect(position(page)).toHaveText('step 251 of 251');
    await expect(valuesOf(page, 'timing.commandAgeS')).toHaveText('91.7');
    await expect(timeouts(page)).toHaveText('0 timeouts');
    await page.keyboard.press('ArrowRight');
    await expect(valuesOf(page, 'timing.commandAgeS')).toHaveText('100');
    await expect(timeouts(page)).toHaveText('1 timeout');
    await page.keyboard.press('Space');
    await expect(runState(page)).toHaveText('Finished, saved');
    await expect(page.getByRole('row', { name: /dry_mass_kg/ }).getByRole('cell')).toHaveText([
      /dry/,
      '905',
      '950',
      '950',
    ]);
  });

  await test.step('under timed delivery it is gone', async () => {
    await choose(page, 'Speed', 'Max');
    await choose(page, 'Delivery', 'timed');
    await expect(runState(page)).toHaveText('Paused on: Step 249');
    await page.keyboard.press('Space');
    await expect(runState(page)).toHaveText('Finished, saved');
    await expect(timeouts(page)).toHaveText('0 timeouts');
    await typeInto(page, 'Scenario', '{ "name": "Never run" }');
    await expect.poll(() => furrow.savedDraft()).toContain('Never run');
  });

  await test.step('quit, reopen and overlay', async () => {
    await furrow.quit();
    page = await furrow.launch();
    await page.getByRole('checkbox', { name: 'Overlay Mine #2' }).check();
    await expect(page.getByRole('list', { name: 'Shown runs' }).getByRole('listitem')).toHaveText([
      'Mine #3',
      'Mine #2',
    ]);
    await answer(page, 'g', '252');
    await expect(valuesOf(page, 'timing.commandAgeS')).toHaveText([/^(8.33|16.7)$/, '100']);
    const lines = page.getByRole('img', { name: 'Speed' }).locator('.recharts-line-curve');
    await expect(lines).toHaveCount(2);
    for (const attribute of ['stroke', 'stroke-dasharray']) {
      expect(await lines.first().getAttribute(attribute)).not.toBe(await lines.last().getAttribute(attribute));
    }
    await showTab(page, 'Scenario');
    await expect(page.getByTestId('scenario-editor')).toContainText('Never run');
  });
});
