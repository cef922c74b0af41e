import { join } from 'node:path';
import { resourcePath } from '../src/host/installation.ts';
import { expect, test } from './harness.ts';
import { choose, runState, showTab } from './window.ts';

test('a sweep is named, filtered, given columns, refilled, and swept again without loss', async ({ furrow }) => {
  const page = await furrow.launch(join(resourcePath('examples'), 'field-radio.jsonc'));
  await furrow.call('session.speed', { speed: null });
  await expect(runState(page)).toHaveText('Finished, saved');
  const box = (name: string) => page.getByRole('textbox', { name, exact: true });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const table = page.getByRole('table', { name: 'Variants' });
  const rows = table.locator('tbody tr');

  await showTab(page, 'Sweep');
  await box('Key 1').fill('buffer.cushion');
  await box('Values 1').fill('1,2,3,4');
  await box('Seeds').fill('3');
  await box('Name of the sweep').fill('Cushions');
  await press('Sweep 12 runs');
  await expect(rows).toContainText(Array(4).fill('3 ran'), { timeout: 60_000 });
  const title = page.getByRole('combobox', { name: 'Sweep', exact: true });
  await expect(title).toHaveText(/^Cushions: buffer.cushion × seed, 12 runs .*\d{4}/);

  await choose(page, 'Rows', 'Mean ± deviation over seeds');
  await expect(rows.first()).toContainText('±');
  const filter = page.getByRole('searchbox', { name: 'Filter the rows' });
  await filter.fill('buffer.cushon > 1');
  await expect(page.getByText('Did you mean "buffer.cushion"?')).toBeVisible();
  await filter.fill('buffer.cushion > 1');
  await expect(rows).toHaveCount(3);
  await press('Choose the columns…');
  await page.getByRole('checkbox', { name: /vehicle\.xM/ }).check();
  await press('Show');
  await expect(rows.first().getByRole('cell').last()).toHaveText(/\d ± \d/);

  await box('Values 1').fill('9');
  await box('Seeds').fill('1');
  await press('Fill the form from this sweep');
  await expect(box('Values 1')).toHaveValue('1..4');
  await press('Sweep 12 runs');
  // The Cancel button may be gone before a click reaches it.
  await furrow.call('task.cancel', { task: 'sweep' });
  await expect(page.getByRole('button', { name: 'Sweep 12 runs' })).toBeEnabled();
  expect(await furrow.call('sweep.list', {})).toMatchObject([{ name: 'Cushions', done: 12 }]);

  await press('Rename this sweep…');
  await box('Name').fill('Radio buffers');
  await press('Rename');
  await expect(title).toContainText('Radio buffers');
});
