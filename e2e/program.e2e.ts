import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect as promptly, test, type Furrow } from './harness.ts';
import { runState, showTab, valuesOf } from './window.ts';

/** Each wait here is for thousands of cycles of a Python program, while the window draws the farm. */
const expect = promptly.configure({ timeout: 60_000 });

/** Message boxes are answered with this button from now on. Returns the way to read what they have said. */
async function answerMessages(furrow: Furrow, response: number): Promise<() => Promise<string[]>> {
  await furrow.app.evaluate(({ dialog }, chosen) => {
    const shown: string[] = (globalThis.shown ??= []);
    dialog.showMessageBox = async (_window, { detail }) => (shown.push(detail), { response: chosen });
  }, response);
  return () => furrow.app.evaluate(() => globalThis.shown);
}

async function goTo(furrow: Furrow, step: number): Promise<void> {
  await furrow.menu('go.to');
  await furrow.page.getByRole('dialog').locator('input').first().fill(`${step}`);
  await furrow.page.keyboard.press('Enter');
  await expect(furrow.page.getByRole('dialog')).toHaveCount(0);
}

async function openAndRun(furrow: Furrow, scenario: string): Promise<void> {
  await furrow.drop(scenario);
  await expect.poll(() => furrow.savedDraft()).toMatch(/"scenarioFile":"/);
  await furrow.menu('run.start');
}

test('a controller of your own is run, stopped in a turn, changed, branched and pushed to its limit', async ({
  furrow,
}) => {
  test.slow();
  const { scenario } = JSON.parse((await furrow.cli('init', 'rows', '--json')).stdout);
  const source = join(furrow.folder, 'rows', 'follower.py');
  const page = await furrow.launch();
  const newest = async () => (await furrow.call('library.list', {}))[0];
  const shown = await answerMessages(furrow, 0);

  await test.step('it asks once, and stops where the controller is 0.2 m off', async () => {
    await expect(runState(page)).toBeVisible();
    await furrow.call('session.stop', {});
    await furrow.call('session.speed', { speed: null });
    const conditions = [{ kind: 'crossing', channel: 'user.crossTrackM', threshold: -0.2, direction: 'below' }];
    await furrow.call('session.breakpoints', { conditions });
    await openAndRun(furrow, scenario);
    await expect(runState(page)).toContainText('Paused on');
    expect(await shown()).toEqual([expect.stringMatching(/^python3 follower\.py\n\nin .*rows\n/)]);
    await furrow.call('session.breakpoints', { conditions: [] });
  });
  const { runId: parent, step } = await furrow.call('session.status', {});

  await test.step('its signals, prints and messages follow the cursor', async () => {
    await showTab(page, 'Program');
    await expect(page.getByRole('list', { name: 'Printed lines' })).toContainText('Passed waypoint 1,');
    await page.getByRole('button', { name: 'Chart its signals' }).click();
    await expect(valuesOf(page, 'user.crossTrackM')).toContainText(/0\.2|20/);
    await expect(valuesOf(page, 'user.integralM2')).toHaveCount(1);
    await showTab(page, 'Code');
    await expect(page.getByTestId('file-editor')).toContainText('Follows crop rows');
    await furrow.screenshots('program');
    await showTab(page, 'Messages');
    await expect(page.getByRole('group', { name: 'Its latest cycle' })).toContainText('/vehicle/steering/cmd');
    await furrow.call('session.play', {});
    await expect(runState(page)).toHaveText('Finished, saved');
  });
  const worstM = (await newest()).summary.path.maxErrorM;

  await test.step('two seconds back, more gain takes the turn better than the ghost', async () => {
    await goTo(furrow, step - 240);
    await furrow.menu('run.branch');
    await page.getByRole('dialog').locator('textarea').fill('controller.params.steerGain=1.2');
    await page.getByRole('dialog').getByRole('button', { name: 'Branch', exact: true }).click();
    await expect.poll(async () => (await newest()).parent).toEqual({ id: parent, step: step - 240 });
    await expect.poll(async () => (await newest()).summary.status).toBe('finished');
    expect((await newest()).summary.path.maxErrorM).toBeLessThan(0.6 * worstM);
    await expect(valuesOf(page, 'user.crossTrackM')).toHaveCount(2);
  });

  await test.step('saving the code offers to run it from the cursor', async () => {
    await goTo(furrow, step - 240);
    writeFileSync(source, `${readFileSync(source, 'utf8')}    cycle.signal(curvature=curvature)\n`);
    await page.getByRole('button', { name: 'from the cursor', exact: true }).click();
    await expect.poll(async () => (await newest()).summary.program?.notes[0]).toContain('code has changed');
    await expect(runState(page)).toHaveText('Finished, saved');
    await showTab(page, 'About');
    await expect(page.getByRole('group', { name: 'About the program' })).toContainText('A cycle really took');
    await furrow.screenshots('program-branch');
  });

  await test.step('so does saving it in the window', async () => {
    const offer = page.getByRole('button', { name: 'from the start', exact: true });
    await expect(offer).toHaveCount(0);
    await showTab(page, 'Code');
    await page.getByTestId('file-editor').locator('.view-lines').click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.insertText('# Tuned.');
    await furrow.menu('file.save');
    await expect(offer).toBeVisible();
    expect(readFileSync(source, 'utf8')).toContain('# Tuned.');
  });

  await test.step('the delay at which it leaves the row, over 20 seeds', async () => {
    await showTab(page, 'Sweep');
    await showTab(page, 'Margin');
    // Each value that passes takes twenty runs, so this search is coarser than the tutorial's.
    const form = { Key: 'link.delayMs', From: '150', To: '450', Within: '150', Seeds: '20' };
    for (const [name, text] of Object.entries(form)) await page.getByRole('textbox', { name, exact: true }).fill(text);
    await page.getByRole('button', { name: 'Find the margin' }).click();
    await expect(page.getByRole('table', { name: 'Runs tried' }).getByRole('row')).toHaveText(
      [/delayMs/, /^150passed/, /^300failed.*measures.rowError/, /^450failed/],
      { timeout: 240_000 },
    );
    await expect(page.getByText('Survives link.delayMs up to 150. At 300 with seed 1')).toBeVisible();
    await furrow.screenshots('program-margin');
    expect(await shown()).toHaveLength(1);
  });
});

test('a program runs only once it is trusted, and one that hangs can be stopped', async ({ furrow }) => {
  furrow.write(
    'hangs.ts',
    `import { writeFileSync } from 'node:fs';
     import { Run } from 'furrow/program';
     writeFileSync('pid', String(process.pid));
     for (const { timeS } of new Run()) if ((timeS as number) > 0.5) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  );
  const controller = { kind: 'program', command: ['node', 'hangs.ts'], answerLimitS: 0 };
  const [scenario, pid] = [furrow.write('hangs.json', { controller }), join(furrow.folder, 'pid')];
  const page = await furrow.launch();
  await expect(runState(page)).toBeVisible();
  await answerMessages(furrow, 1);
  await openAndRun(furrow, scenario);
  await expect(page.getByText('you did not trust').first()).toBeVisible();
  expect(existsSync(pid)).toBe(false);

  await answerMessages(furrow, 0);
  await furrow.menu('run.start');
  await expect(runState(page)).toHaveText('Waiting for the controller');
  await furrow.screenshots('program-waiting');
  await page.getByRole('button', { name: 'Keep waiting' }).click();
  await page.getByRole('button', { name: 'Stop waiting' }).click();
  await expect(runState(page)).toHaveText('Stopped, saved');
  expect(() => process.kill(Number(readFileSync(pid, 'utf8')), 0)).toThrow('ESRCH');
  const { runId } = await furrow.call('session.status', {});
  expect((await furrow.cli('verify', runId!)).code).toBe(0);
});
