import { expect, test } from './harness.ts';
import { position, runState, showTab } from './window.ts';

const HITCH = { name: 'Hitch', durationS: 12, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };

test('deleted runs wait in the bin through a restart, and come back at Ctrl+Z', async ({ furrow }) => {
  await furrow.cli('run', furrow.write('short.json', { name: 'Short', durationS: 0.5 }));
  let page = await furrow.launch();
  const numbers = async (): Promise<string> =>
    (await page.getByRole('treeitem').allInnerTexts()).map((text) => /#(\d+)/.exec(text)![1]).join(' ');
  const draft = await furrow.call('draft.ofRun', { runId: '1' });
  for (let made = 1; made < 7; made++) {
    await furrow.call('session.start', { draft, paused: true });
    await furrow.call('session.step', { by: 'tick', count: 60 });
  }

  await page.getByRole('treeitem', { name: 'Short #5' }).getByText('Short').click();
  for (let press = 0; press < 2; press++) await page.keyboard.press('Delete');
  await expect.poll(numbers).toBe('7 6 3 2 1');
  for (const number of [7, 1]) await page.getByLabel(`Overlay Short #${number}`).check();
  await page.keyboard.press('Delete');
  await expect.poll(numbers).toBe('6 3 2');
  await expect(page.getByRole('tree')).toBeFocused();

  await furrow.quit();
  page = await furrow.launch();
  await expect(page.getByRole('button', { name: '4 in the bin' })).toBeVisible();
  for (let press = 0; press < 2; press++) await page.keyboard.press('ControlOrMeta+Z');
  await expect.poll(numbers).toBe('7 6 4 3 2 1');

  await page.getByRole('button', { name: '1 in the bin' }).click();
  await expect(page.getByRole('table', { name: 'Deleted runs' })).toContainText('Short #5');
  await furrow.screenshots('bin');
  await page.getByRole('button', { name: 'Empty the bin…' }).click();
  await page.getByRole('button', { name: 'Delete for good', exact: true }).click();
  await expect(page.getByText('The bin is empty')).toBeVisible();
});

test('a paused run comes back at its step and zoom, keeps its notes, and runs on beside a branch', async ({
  furrow,
}) => {
  await furrow.cli('run', furrow.write('hitch.json', HITCH));
  let page = await furrow.launch();
  await expect(runState(page)).toHaveText('Finished, saved');
  await page.keyboard.press('r');
  await expect(runState(page)).toHaveText('Paused, saved');
  const { runId } = await furrow.call('session.step', { by: 'tick', count: 1000 });
  await expect(position(page)).toHaveText(/^step 1,000/);
  for (const key of ['ArrowLeft', 'ArrowLeft', '=', '=', 'm']) await page.keyboard.press(key);
  await page.getByLabel('Note').fill('The wheel is still turning here, though the last command was long ago.');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('Ask about the radio');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Bookmarks' })).toContainText('ago.\nAsk about the radio', {
    useInnerText: true,
  });
  const viewpoint = (): Promise<unknown> => furrow.call('settings.get', { key: 'window.viewpoint' });
  await expect.poll(viewpoint).toMatchObject({ parkedAt: 998, zoom: { from: expect.any(Number) } });
  const seen = await viewpoint();

  await furrow.quit();
  page = await furrow.launch();
  await expect(position(page)).toHaveText('viewing 998 of 1,000');
  await expect(runState(page)).toHaveText('Paused, saved');
  await page.keyboard.press('ArrowRight');
  await expect.poll(viewpoint).toEqual({ ...(seen as object), parkedAt: 999 });
  for (let press = 0; press < 2; press++) await page.keyboard.press('ArrowRight');
  await expect(position(page)).toHaveText(/^step 1,001/);

  await page.keyboard.press('b');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Branch/ })
    .click();
  await expect(page.getByText('The ghost, #2, ends at step 1,001.')).toBeVisible();
  await page.getByRole('button', { name: 'Finish it' }).click();
  await expect(page.getByRole('treeitem', { name: 'Hitch #2' })).toContainText('12 s');
  expect((await furrow.call('session.status', {})).runId).not.toBe(runId);

  await furrow.call('library.edit', {
    runId: runId!,
    labels: { notes: 'North field, wet.\nSecond try, with a longer timeout.' },
  });
  await page.getByLabel('Search runs').fill('radio');
  await expect(page.getByRole('treeitem')).toHaveText([/about the radio/]);
  await page.getByRole('treeitem').getByText('Hitch').click();
  await showTab(page, 'Bookmarks');
  await expect(page.getByText('Second try, with a longer timeout.')).toBeVisible();
  await furrow.screenshots('notes');
});
