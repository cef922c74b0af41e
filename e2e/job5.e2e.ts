/** "It hiccuped 40 minutes in, and my colleague must see it." */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, Furrow, test } from './harness.ts';

const SOAK = { name: 'Soak', durationS: 7200, link: { outages: [{ atS: 2400.01, ms: 150 }] } };
const CRASH_STEP = 289_000;

/** The ruler has the same words, on the bookmark's flag. */
const listedNote = (page) => page.locator('.whole-note', { hasText: 'The radio dropped out here' });

test('one bad tick in a crashed soak run is found, bookmarked, and opened on another laptop', async ({ furrow }) => {
  test.slow();
  await test.step('the run goes on while minimised, sleeps, and dies with the app', async () => {
    await furrow.launch(furrow.write('soak.json', SOAK));
    const status = () => furrow.call('session.status', {});
    await expect.poll(status).toMatchObject({ state: 'running' });
    await furrow.app.evaluate(({ BrowserWindow, powerMonitor }) => {
      BrowserWindow.getAllWindows()[0].minimize();
      powerMonitor.emit('suspend');
    });
    await expect.poll(status).toMatchObject({ state: 'paused' });
    await furrow.call('session.step', { by: 'tick', count: CRASH_STEP - (await status()).step });
    await furrow.kill('app');
  });

  const page = await furrow.launch();
  const position = page.getByTestId('position');
  await expect(page.getByRole('treeitem', { name: 'Soak #1' })).toContainText('interrupted');
  await expect(position).toHaveText('step 289,000 of 289,000');

  // The last command before the outage is sent at 2400 s, step 288,000, and is 100 ms old twelve steps later.
  await page.keyboard.press('[');
  await expect(position).toHaveText('viewing 288,012 of 289,000');
  await page.keyboard.press('m');
  await page.getByLabel('Note').fill('The radio dropped out here');
  await page.keyboard.press('Enter');
  await expect(listedNote(page)).toBeVisible();
  const mine = await furrow.call('data.inspect', { runId: '1', step: 288_012 });

  const [bundle, csv] = ['soak.furrow', 'range.csv'].map((name) => join(furrow.folder, name));
  await test.step('export a bundle, and a CSV of the two steps that follow', async () => {
    await furrow.answerDialogs(join(furrow.folder, 'soak'));
    await furrow.menu('file.exportBundle');
    await expect(page.getByText('Saved soak.furrow.').first()).toBeVisible({ timeout: 60_000 });

    await page.keyboard.press('i');
    await page.keyboard.press('Shift+ArrowRight');
    await expect(position).toContainText('288,014');
    await page.keyboard.press('u');
    await furrow.answerDialogs(csv);
    await furrow.menu('file.exportRange');
    await expect(page.getByText('Saved range.csv.').first()).toBeVisible();
    const rows = readFileSync(csv, 'utf8').trim().split('\n');
    expect(rows.map((row) => row.split(',')[0])).toEqual(['step', '288012', '288013', '288014']);
    expect(rows[0]).toContain('timing.commandAgeS [s]');
  });
  await furrow.quit();

  const colleague = new Furrow();
  try {
    const theirs = await colleague.launch(bundle);
    await expect(theirs.getByTestId('position')).toHaveText('viewing 288,012 of 289,000', { timeout: 60_000 });
    await expect(listedNote(theirs)).toBeVisible();
    await expect(theirs.getByText(/^Replay verified/).first()).toBeVisible({ timeout: 60_000 });
    expect(await colleague.call('data.inspect', { runId: '1', step: 288_012 })).toEqual(mine);
    await expect(theirs.getByTestId('ruler')).toHaveAttribute('data-range', '287772-288252');
    await theirs.keyboard.press('ArrowRight');
    await expect(theirs.getByTestId('position')).toContainText('288,013');

    await colleague.answerDialogs(bundle);
    await colleague.menu('file.open');
    await expect(theirs.getByTestId('position')).toContainText('288,012');
    expect(await colleague.call('library.list', {})).toHaveLength(1);
    await colleague.screenshots('job5');
    expect(colleague.errors).toEqual([]);
  } finally {
    await colleague.dispose();
  }
});
