import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness.ts';
import { launchFinished, position, showTab } from './window.ts';

const SCENARIO = {
  name: 'Stop',
  durationS: 4,
  vehicle: { start: { speedMps: 6, gear: 'H' } },
  controller: { kind: 'script', speedMps: 6, script: [{ atS: 1, brakePercent: 100 }] },
  measures: { dive: { of: 'deg(vehicle.pitchRad)', by: 'absMax', unit: 'deg' } },
  expect: { 'measures.dive': { max: 0.1 } },
};

test('an engineer follows a failed measure to its step, sweeps it, and takes the tables away', async ({ furrow }) => {
  const page = await launchFinished(furrow, SCENARIO);
  const saved = async (name: string, save: () => Promise<void>): Promise<string> => {
    await furrow.answerDialogs(join(furrow.folder, name));
    await save();
    await expect(page.getByText(`Saved ${name}.`, { exact: true })).toBeVisible();
    return readFileSync(join(furrow.folder, name), 'utf8');
  };

  await test.step('the failure leads to its worst step', async () => {
    const [{ summary }] = await furrow.call('library.list', {});
    await page.getByRole('button', { name: /^Failed: measures.dive is/ }).click();
    await expect(position(page)).toHaveText(`viewing ${summary.checks[0].step} of 480`);
    await showTab(page, 'Statistics');
    await page
      .getByRole('table', { name: 'Measures' })
      .getByRole('row', { name: /Stopping distance/ })
      .click();
    await expect(position(page)).toHaveText('viewing 120 of 480');
  });

  await test.step('a margin takes a criterion, and shows it', async () => {
    await showTab(page, 'Sweep');
    await showTab(page, 'Margin');
    const fields = { Key: 'link.delayMs', From: '0', To: '400', Criterion: 'stop.distanceM<=5' };
    for (const [name, text] of Object.entries(fields))
      await page.getByRole('textbox', { name, exact: true }).fill(text);
    await page.keyboard.press('Enter');
    await expect(page.getByText(/^Survives link.delayMs up to \d+\./)).toBeVisible();
    await expect(page.getByText('A run passes if stop.distanceM is at most 5')).toBeVisible();
    await furrow.screenshots('margin');
  });

  await test.step("a dead link is a failed cell, and not the sweep's best", async () => {
    await showTab(page, 'Variants');
    await page.getByRole('button', { name: 'Vary another key' }).click();
    const fields = {
      'Key 1': 'link.loss',
      'Values 1': '0,0.5,1',
      'Key 2': 'controller.script[0].brakePercent',
      'Values 2': '40,100',
    };
    for (const [name, text] of Object.entries(fields)) await page.getByRole('textbox', { name }).fill(text);
    await page.getByRole('button', { name: 'Sweep 6 runs' }).click();
    const cells = page.getByRole('grid', { name: 'Heat map' }).locator('tbody td');
    await expect(cells).toHaveText([/\d/, /\d/, 'failed', /\d/, /\d/, 'failed']);
    await furrow.screenshots('heat-map');
    const table = await saved('sweep.csv', () => page.getByRole('button', { name: 'Save every run as CSV…' }).click());
    expect(table).toMatch(/^variant,link.loss,.*,passed,ending,problem,measures.dive \[deg\],stop.distanceM/);
  });

  await test.step('commands and events are tables too', async () => {
    expect(await saved('commands.csv', () => furrow.menu('file.exportCommands'))).toMatch(
      /^id,sequence,fate,.*\n0,1,applied/,
    );
    expect(await saved('events.csv', () => furrow.menu('file.exportEvents'))).toContain(',brake,Braking from');
  });

  await test.step('energy is compared over the span that both runs cover', async () => {
    await furrow.cli('run', furrow.write('short.json', { ...SCENARIO, name: 'Short', durationS: 1 }));
    await page.getByRole('checkbox', { name: /Short/ }).check();
    await page.getByRole('button', { name: /^Failed: measures.dive is/ }).click();
    await showTab(page, 'Energy');
    await expect(page.getByRole('region', { name: 'Energy ledger' })).toContainText(
      /to 1\.0+ s, where the shortest run ends/,
    );
    await showTab(page, 'Compare');
    await expect(page.getByRole('table', { name: 'Metrics' })).toContainText('dive (deg)');
    await furrow.screenshots('headline');
  });
});
