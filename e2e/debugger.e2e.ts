import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness.ts';
import {
  answer,
  choose,
  dragAcross,
  launchFinished,
  position,
  runState,
  showTab,
  timeouts,
  typeInto,
  valuesOf,
} from './window.ts';

test('job 1: drive-by-wire timed out, but the controller never stopped', async ({ furrow }) => {
  const page = await furrow.launch();
  await expect(runState(page)).toHaveText('Running, saving');
  await page.getByRole('checkbox', { name: 'Pause on timeout' }).check();
  await page
    .getByRole('region', { name: 'Examples' })
    .getByRole('button', { name: /^Long frame/ })
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Long frame');
  await expect(runState(page)).toHaveText('Paused on: Timeout');
  await expect(valuesOf(page, 'timing.commandAgeS')).toHaveText('100');
  const tripped = Number(await page.getByRole('slider', { name: 'Cursor' }).getAttribute('aria-valuenow'));

  for (let i = 0; i < 12; i++) await page.keyboard.press('ArrowLeft');
  await expect(position(page)).toHaveText(`viewing ${tripped - 12} of ${tripped}`);

  await page.getByRole('button', { name: 'Why?' }).click();
  const why = page.getByRole('region', { name: 'Why' });
  await expect(why).toContainText('Cause: delivery');
  await expect(why).toContainText(/5 commands arrived 20 ms apart during a 100 ms frame/);
  await expect(page.getByRole('img', { name: 'Command timeline' })).toContainText('100 ms, 12 steps');
  await why
    .getByRole('button', { name: /applied/ })
    .first()
    .click();
  await expect(position(page)).toHaveText(`viewing ${tripped - 11} of ${tripped}`);

  await why.getByRole('button', { name: 'Try it' }).click();
  await expect(page.getByRole('radio', { name: /Same arrivals/ })).toBeChecked();
  await page.getByRole('dialog').getByRole('button', { name: 'Branch' }).click();
  await expect(runState(page)).toHaveText('Running, saving');
  await expect.poll(async () => (await furrow.call('session.status', {})).step).toBeGreaterThan(tripped + 24);
  await expect(position(page)).toContainText(`viewing ${tripped - 11} of`);
  await expect(timeouts(page)).toHaveText('0 timeouts');

  await page.getByRole('button', { name: 'Inject a controller stall' }).click();
  await expect(runState(page)).toHaveText('Paused on: Timeout');
  await page.keyboard.press('y');
  await expect(why).toContainText('Cause: controller');

  const [branch, parent] = await furrow.call('library.list', {});
  expect(branch).toMatchObject({
    parent: { id: parent.id },
    summary: { delivery: 'timed', timing: { timeoutCount: 1 } },
  });
  expect(parent.summary).toMatchObject({ delivery: 'per-frame', steps: tripped });
});

test('Why? names every stage that was needed, and its cure works', async ({ furrow }) => {
  const faults = { durationS: 2, host: { timeScale: 3 }, link: { outages: [{ atS: 0.51, ms: 45 }] } };
  const page = await furrow.launch(furrow.write('two-faults.json', faults));
  await expect(runState(page)).toContainText('Finished');
  await page.getByRole('button', { name: 'Why?' }).click();
  const why = page.getByRole('region', { name: 'Why' });
  await expect(why).toContainText('Cause: time-scale + link');
  await expect(why.getByRole('list', { name: 'Trials' })).toContainText("Without the link's outage: no timeout");
  await furrow.screenshots('why-two-faults');

  await why.getByRole('button', { name: 'Try it' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Branch' }).click();
  await expect
    .poll(async () => (await furrow.call('library.list', {}))[0].summary)
    .toMatchObject({ status: 'finished', delivery: 'lockstep', timing: { timeoutCount: 0 } });
});

test('a saved run is searched, inspected, measured, exported and run again', async ({ furrow }) => {
  const scenario = { name: 'Outage', durationS: 4, link: { outages: [{ atS: 2, ms: 150 }] } };
  const page = await launchFinished(furrow, scenario);
  const ruler = page.getByTestId('ruler');

  await test.step('go anywhere', async () => {
    await page.keyboard.press('g');
    await page.getByRole('dialog').getByRole('textbox').fill('481');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('steps 0 to 480');
    await page.keyboard.press('Escape');
    await answer(page, 'g', '1 s');
    await page.keyboard.press('Shift+ArrowRight');
    await expect(position(page)).toHaveText('viewing 122 of 480');
    await choose(page, 'Events to list', 'Timeout');
    await page.keyboard.press(']');
    await expect(valuesOf(page, 'timing.commandAgeS')).toHaveText('100');
    await answer(page, 'm', 'It trips here');
    await expect(page.getByRole('list', { name: 'Bookmarks' })).toContainText('It trips here');
  });

  await test.step('pointing at a spike gives its height', async () => {
    const plot = page.getByRole('group', { name: 'Command age' }).locator('.chart-plot');
    const [{ x, width }, box] = [
      (await page.locator('.chart-overlay .cursor').boundingBox())!,
      (await plot.boundingBox())!,
    ];
    await page.mouse.move(x + width / 2, box.y + box.height / 2);
    const readout = page.getByRole('table', { name: 'Under the pointer' });
    await expect(readout.getByRole('row', { name: 'Timeout' })).toContainText('100 ms');
    await expect(readout.getByRole('row', { name: 'Command age' })).toContainText(/1[01]\d(\.\d)? ms$/);
  });

  await test.step('keys work on a chart, and never in the editor', async () => {
    await page.getByRole('group', { name: 'Queue depth' }).locator('.chart-plot').click();
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowRight');
    await expect(position(page)).toHaveText('viewing 1 of 480');
    const editor = await typeInto(page, 'Overrides', '{ "chassis.dry_mas_kg": 950 }');
    for (const key of ['Space', 'ArrowLeft', 'End', 'r']) await page.keyboard.press(key);
    await expect(editor).toContainText('} r');
    await page.keyboard.press('Backspace');
    await expect(position(page)).toHaveText('viewing 1 of 480');
  });

  await test.step('the editor marks a typo, blocks Run, completes and explains', async () => {
    await expect(page.getByRole('button', { name: /dry_mas_kg.*chassis\.dry_mass_kg/ })).toBeVisible();
    await expect(page.locator('.squiggly-error')).toHaveCount(1);
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('alert').filter({ hasText: 'dry_mas_kg' }).first()).toBeVisible();
    expect(await furrow.call('library.list', {})).toHaveLength(1);

    const editor = await typeInto(page, 'Overrides', '{}');
    await expect(page.locator('.squiggly-error')).toHaveCount(0);
    // The quotes are given, since Monaco does not always close one that is typed while the machine is busy.
    await typeInto(page, 'Overrides', '{""}');
    for (const key of ['ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key);
    await page.keyboard.type('dry_mass');
    await page.locator('.suggest-widget').getByText('chassis.dry_mass_kg').click();
    await expect(editor).toContainText(/\{"chassis.dry_mass_kg":\s\d+\}/);
    await page.keyboard.type('1100');
    await expect(page.getByTestId('draft-status')).toHaveText('Draft: 1 change from run #1');
    await editor.getByText('chassis.dry_mass_kg').hover();
    await expect(page.locator('.monaco-hover').filter({ hasText: 'Base' })).toContainText(/kg.*Range.*Source/s);
    await expect
      .poll(() =>
        page
          .workers()
          .map((worker) => /(\w+)\.worker/.exec(worker.url())?.[1])
          .sort(),
      )
      .toEqual(['editor', 'json']);
    await page.locator('.legend-heading').click();
  });

  await test.step('one key runs it again, keeping the zoom and the cursor, with a ghost', async () => {
    await answer(page, 'g', '240');
    await page.keyboard.press('=');
    await expect(ruler).toHaveAttribute('data-range', '120-360');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('list', { name: 'Shown runs' })).toContainText('Ghost: Outage #1');
    await expect(position(page)).toHaveText('viewing 240 of 480');
    await expect(ruler).toHaveAttribute('data-range', '120-360');
  });

  await test.step('the Inspector plots a value with one click', async () => {
    await showTab(page, 'Inspector');
    await page.getByRole('searchbox', { name: 'Search the state' }).fill('timedOut');
    await page.getByTestId('reading timing.timedOut').click();
    await expect(page.getByRole('img', { name: 'timing.timedOut' })).toContainText('no');
  });

  await test.step('a range has statistics, and it and the charts are exported', async () => {
    await page.getByRole('group', { name: 'Command age' }).scrollIntoViewIfNeeded();
    await dragAcross(page, 0.3, 0.9);
    await expect(page.getByRole('table', { name: 'Latency' })).toBeVisible();
    await expect(page.locator('.counts')).toContainText('lost8');
    const [from, to] = (await page.getByText(/^Steps \d+ to/).innerText()).match(/\d+/g)!.map(Number);

    const saved = async (command: Parameters<typeof furrow.menu>[0], name: string): Promise<Buffer> => {
      await furrow.answerDialogs(join(furrow.folder, name));
      await furrow.menu(command);
      await expect(page.getByText(`Saved ${name}.`, { exact: true })).toBeVisible();
      return readFileSync(join(furrow.folder, name));
    };
    expect(String(await saved('file.exportRange', 'range.csv')).match(/^\d/gm)).toHaveLength(to - from + 1);
    expect(String(await saved('file.savePng', 'charts.png')).slice(1, 4)).toBe('PNG');
    const svg = String(await saved('file.saveSvg', 'charts.svg'));
    expect(svg).toContain('Outage #2');
    expect(svg).not.toContain('"var(');
    expect(JSON.parse(String(await saved('file.saveOverrides', 'overrides.json')))).toEqual({
      'chassis.dry_mass_kg': 1100,
    });
    await answer(page, 'ControlOrMeta+k', 'flags');
    await expect.poll(() => furrow.clipboard()).toBe('--set polaris.chassis.dry_mass_kg=1100');
  });

  await test.step('a change that cannot apply in mid-run offers a fresh run', async () => {
    await page.keyboard.press('b');
    await page
      .getByRole('textbox', { name: /Other changes/ })
      .fill('world.surface=loam\ncontroller.kind=manual\ndurationS=600');
    await page.getByRole('dialog').getByRole('button', { name: 'Branch' }).click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(
      'world.surface: This cannot change in mid-run',
    );
    await furrow.call('session.speed', { speed: 4 });
    await page.getByRole('button', { name: 'Start a fresh run instead' }).click();
  });

  await test.step('a manual run is driven by the keyboard', async () => {
    await expect(page.getByRole('button', { name: 'Drive by keyboard' })).toHaveAttribute('aria-pressed', 'true');
    await page.keyboard.press('End');
    await page.keyboard.down('w');
    await expect
      .poll(async () => Number(await valuesOf(page, 'vehicle.speedMps').first().innerText()))
      .toBeGreaterThan(1);
    await page.keyboard.up('w');
  });
});

test('two presses of Space that are quicker than the service leave a paused run paused', async ({ furrow }) => {
  const page = await furrow.launch(furrow.write('scenario.json', { durationS: 600 }));
  await expect(runState(page)).toHaveText('Running, saving');
  await page.keyboard.press('Space');
  await expect(runState(page)).toHaveText('Paused, saved');
  await page.evaluate(() => {
    for (const key of [' ', ' ']) document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  });
  // Orders are obeyed in turn, so this one is answered after both presses.
  expect(await furrow.call('session.speed', { speed: 1 })).toMatchObject({ state: 'paused' });
});
