import { expect, test } from './harness.ts';

test('the window opens and reaches the service', async ({ furrow }) => {
  const page = await furrow.launch();
  await expect(page).toHaveTitle(/Furrow/);
  await furrow.call('files.watch', { files: [] });
  await furrow.screenshots('launch');
});
