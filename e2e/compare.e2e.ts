import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { resourcePath } from '../src/host/installation.ts';
import { expect, test, type Furrow } from './harness.ts';
import { answer, choose, dragAcross, position, runState, showTab, typeInto } from './window.ts';

const example = (name: string): string => join(resourcePath('examples'), `${name}.jsonc`);

async function launchExample(furrow: Furrow, name: string): Promise<Page> {
  const page = await furrow.launch(example(name));
  await furrow.call('session.speed', { speed: null });
  await expect(runState(page)).toHaveText('Finished, saved');
  return page;
}

/** The numbers in a table's row, after its heading. */
async function figuresIn(table: Locator, heading: string): Promise<number[]> {
  const cells = await table.getByRole('row', { name: heading }).getByRole('cell').allTextContents();
  return cells.slice(1).map(Number);
}

test('an engineer finds how much buffering the field radio needs', async ({ furrow }) => {
  const page = await launchExample(furrow, 'field-radio');

  await test.step('adjust the link, and read the burst after the stall', async () => {
    const text = readFileSync(example('field-radio'), 'utf8');
    const shorter = text.replace('"durationS": 20', '"durationS": 5').replace('"atS": 12', '"atS": 3');
    await typeInto(page, 'Scenario', shorter.replace('"jitterMs": 8', '"jitterMs": 10'));
    await expect(page.getByRole('row', { name: /jitterMs/ })).toContainText('10');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(position(page)).toHaveText('step 600 of 600');
    await expect(page.getByRole('img', { name: 'Queue depth' })).toBeVisible();
    await dragAcross(page, 0.18, 0.22);
    await expect(page.getByRole('table', { name: 'Latency' }).getByRole('columnheader')).toContainText(['p50', 'p99']);
  });

  const table = page.getByRole('table', { name: 'Variants' });
  const rows = table.locator('tbody tr');
  await test.step('sweep the cushion over 20 seeds, with a cancel on the way', async () => {
    await showTab(page, 'Sweep');
    await page.getByRole('textbox', { name: 'Key 1' }).fill('buffer.cushion');
    await page.getByRole('textbox', { name: 'Values 1' }).fill('1..6');
    await page.getByRole('textbox', { name: 'Seeds' }).fill('20');
    await page.getByRole('button', { name: 'Sweep 120 runs' }).click();
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByRole('button', { name: /^Resume/ }).click();
    await expect(rows).toContainText(Array(6).fill('20 ran'), { timeout: 60_000 });
  });

  await test.step('copy the table of latency against starvation', async () => {
    await page.getByRole('button', { name: 'Copy table' }).click();
    await expect.poll(() => furrow.clipboard()).toMatch(/^\| buffer.cushion/);
    const [header, , ...body] = (await furrow.clipboard()).split('\n').map((line) => line.split(/ *\| */));
    const column = (heading: string): number[] => body.map((cells) => Number(cells[header.indexOf(heading)]));
    expect(column('Latency p50 (ms)')[5]).toBeGreaterThan(column('Latency p50 (ms)')[0]);
    expect(column('Repeated ticks')[5]).toBeLessThan(column('Repeated ticks')[0]);
  });

  await test.step('sort by timeouts, then latency, and open the worst run at its worst step', async () => {
    await choose(page, 'Rows', 'Each run');
    for (const name of ['Latency p99 (ms)', 'Timeouts']) await table.getByRole('button', { name }).dblclick();
    const [cushion, seed] = await rows.first().getByRole('cell').allTextContents();
    await rows.first().click();
    await expect(page.getByRole('treeitem', { selected: true })).toHaveAccessibleName(
      new RegExp(`^Field radio, buffer.cushion=${cushion}, seed=${seed} #3,`),
    );
    const [{ id }] = await furrow.call('library.list', {});
    const { timeouts } = (await furrow.call('library.run', { runId: id })).summary.timing;
    const [longest] = timeouts.toSorted((a, b) => b.durationS - a.durationS);
    await expect(position(page)).toHaveText(`viewing ${longest.step} of 600`);
  });
});

test('an engineer learns what six aboard and a slower brake add to a stop', async ({ furrow }) => {
  const page = await launchExample(furrow, 'emergency-stop');

  await test.step('duplicate the baseline, edit two values and run again', async () => {
    await answer(page, 'g', '300');
    await furrow.menu('run.duplicate');
    const text = readFileSync(example('emergency-stop'), 'utf8');
    await typeInto(page, 'Scenario', text.replace('"occupants": 2', '"occupants": 6'));
    await typeInto(page, 'Overrides', '{ "brakes.lagg_s": 0.25 }');
    await expect(page.getByRole('button', { name: /Did you mean "brakes.lag_s"/ })).toBeVisible();
    await typeInto(page, 'Overrides', '{ "brakes.lag_s": 0.25 }');
    await expect(page.getByTestId('draft-status')).toHaveText('Draft: 2 changes from run #1');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(position(page)).toHaveText('viewing 300 of 720');
  });

  await test.step('align on the brake and read the stop', async () => {
    await showTab(page, 'Compare');
    await choose(page, 'Align by', 'Brake onset');
    const verdict = page.getByRole('list', { name: 'Verdicts' });
    await expect(verdict).toContainText('Offset 0 s: step 241 beside 241');
    await expect(verdict).toContainText(/Stopping distance \+[\d.]+ m, from 2 changed values\./);
    await expect(page.getByRole('list', { name: 'Changed inputs' }).getByRole('listitem')).toHaveText([
      'vehicle.occupants 2 → 6',
      'polaris.brakes.lag_s 0.08 → 0.25',
    ]);
    const metrics = page.getByRole('table', { name: 'Metrics' });
    const [before, after, extraM] = await figuresIn(metrics, 'Stopping distance');
    // At 8 m/s, 0.17 s more of lag is up to 1.4 m, and 320 kg more on the same brakes is about 1 m.
    expect(extraM).toBeGreaterThan(1);
    expect(extraM).toBeLessThan(2.5);
    expect(after - before).toBeCloseTo(extraM, 2);
    expect((await figuresIn(metrics, 'Peak deceleration'))[2]).toBeLessThan(0);
    const difference = page.getByRole('img', { name: 'Difference in vehicle.speedMps' });
    await expect(difference.locator('.recharts-line-curve')).toHaveCount(1);
    await showTab(page, 'Inputs');
    await expect(page.locator('.inputs-diff')).toContainText('"vehicle.occupants": 6');
    await page.getByRole('button', { name: 'Paths' }).click();
    await expect(page.getByRole('application', { name: 'Map' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Shown runs' }).getByRole('listitem')).toContainText(['#2', '#1']);
    await showTab(page, 'Compare');
  });

  await test.step('export the report and the overrides', async () => {
    const [report, overrides] = ['stop.html', 'overrides.json'].map((name) => join(furrow.folder, name));
    await furrow.answerDialogs(report);
    await page.getByRole('button', { name: 'Report…' }).click();
    await expect(page.getByText('Saved stop.html.', { exact: true })).toBeVisible();
    expect(readFileSync(report, 'utf8')).toMatch(/from 2 changed values[^]*Paths from above/);
    await furrow.answerDialogs(overrides);
    await furrow.menu('file.saveOverrides');
    await expect(page.getByText('Saved overrides.json.', { exact: true })).toBeVisible();
    expect(JSON.parse(readFileSync(overrides, 'utf8'))).toEqual({ 'brakes.lag_s': 0.25, 'occupants.count': 6 });
    await furrow.menu('file.copyFlags');
    await expect.poll(() => furrow.clipboard()).toBe('--set polaris.brakes.lag_s=0.25 --set vehicle.occupants=6');
  });

  await test.step('find how slow the brake may be', async () => {
    await showTab(page, 'Sweep');
    await showTab(page, 'Margin');
    for (const [name, text] of Object.entries({ Key: 'polaris.brakes.lag_s', From: '0', To: '1' })) {
      await page.getByRole('textbox', { name, exact: true }).fill(text);
    }
    await page.keyboard.press('Enter');
    await expect(page.getByText(/^Survives polaris.brakes.lag_s up to 0\.\d+\./)).toBeVisible();
  });
});

test("an engineer checks whether today's polaris.json alters five baselines", async ({ furrow }) => {
  const cruise = furrow.write('cruise.json', { name: '<script>', durationS: 1 });
  const braking = furrow.write('=1+1.json', {
    durationS: 1,
    vehicle: { start: { speedMps: 5 } },
    controller: { kind: 'script', speedMps: 5, script: [{ atS: 0.5, throttlePercent: 0, brakePercent: 60 }] },
  });
  const overridden = ['--set', 'polaris.brakes.max_torque_nm=3000'];
  const runs = [
    [braking],
    [braking, ...overridden],
    [cruise, ...overridden],
    [braking, '--set', 'vehicle.occupants=6'],
  ];
  for (const args of [...runs, [cruise, '--set', 'delivery=buffered', ...overridden]]) await furrow.cli('run', ...args);
  const page = await furrow.launch();
  const baselines = page.getByRole('list', { name: 'Baselines' }).getByRole('listitem');

  await test.step('pin them, and re-run them with stronger brakes', async () => {
    for (let index = 0; index < 5; index++) {
      await page.getByRole('treeitem').nth(index).click({ button: 'right' });
      await page.getByRole('menuitem', { name: 'Pin as a baseline' }).click();
    }
    await furrow.drop(furrow.write('today.json', { brakes: { max_torque_nm: { value: 3400 } } }));
    await expect(page.getByText('Base: today.json')).toBeVisible();
    await furrow.menu('run.baselines');
    await expect(baselines).toContainText(['Outside', 'Identical', 'Identical', 'Outside', 'Identical']);
    await expect(baselines.first()).toContainText(/^=1\+1 #1.*Changed: polaris.brakes.max_torque_nm/);
    await expect(baselines.last()).toContainText('<script> #5');
  });

  await test.step('jump to the first differing step, and on to the next violation', async () => {
    const link = baselines.first().getByRole('button', { name: /^step/ });
    const [, step, channel] = /step (\d+), (.+)/.exec(await link.innerText())!;
    await link.click();
    await expect(position(page)).toHaveText(`viewing ${step} of 120`);
    await expect(page.getByRole('region', { name: 'Channel' }).getByRole('heading')).toHaveText(channel);
    await page.getByRole('row', { name: 'vehicle.speedMps' }).click();
    await page.getByRole('textbox', { name: '± m/s' }).fill('0.01');
    await expect.poll(() => furrow.call('compare.tolerances', {})).toEqual({ 'vehicle.speedMps': { absolute: 0.01 } });
    await page.getByRole('button', { name: 'Next violation' }).click();
    await expect.poll(async () => Number(/\d+/.exec(await position(page).innerText()))).toBeGreaterThan(60);
  });

  await test.step('accept one; the same check fails headless until the saved tolerances cover the other', async () => {
    await showTab(page, 'Baselines');
    await expect(page.getByText('These verdicts are under the earlier tolerances')).toBeVisible();
    await baselines.first().getByRole('button', { name: 'Accept' }).click();
    await expect(baselines.last()).toContainText('Accepted');
    expect((await furrow.cli('baselines', '--vehicle', 'today.json')).code).toBe(1);
    await baselines.getByRole('button', { name: 'Compare' }).click();
    await choose(page, 'Tolerance of', 'All channels');
    await page.getByRole('textbox', { name: '± value' }).fill('1000');
    await choose(page, 'Tolerance of', 'This channel');
    await page.getByRole('row', { name: 'vehicle.speedMps' }).click();
    await page.getByRole('textbox', { name: '± m/s' }).fill('');
    await expect(page.getByRole('list', { name: 'Verdicts' })).toContainText('Within tolerance');
    expect((await furrow.cli('baselines', '--vehicle', 'today.json')).code).toBe(0);
  });

  await test.step('try the four delivery policies on one', async () => {
    await furrow.menu('run.whatIf');
    const policies = page.getByRole('table', { name: 'Policies' });
    await expect(policies.getByRole('columnheader')).toContainText(['timed', 'per-frame', 'buffered', 'lockstep']);
    expect(await figuresIn(policies, 'Timeouts')).toEqual([0, 0, 0, 0]);
  });
});
