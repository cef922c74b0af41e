import { readFileSync, writeFileSync } from 'node:fs';
import { openStore } from '../src/host/store/store.ts';
import { expect, test, type Furrow } from './harness.ts';

const STEPS_PER_SECOND = 120;
const SOAK = { name: 'Soak', durationS: 600 };

/** Starts a long run in real time, and returns once it has made some way. */
async function startSoak(furrow: Furrow): Promise<string> {
  await furrow.launch(furrow.write('soak.json', SOAK));
  await expect.poll(() => headOf(furrow)).toBeGreaterThan(STEPS_PER_SECOND / 2);
  return (await furrow.call('session.status', {})).runId!;
}

async function headOf(furrow: Furrow): Promise<number> {
  return (await furrow.call('session.status', {})).step;
}

/** The run is interrupted, holds all that the window had shown, replays, and goes on to the state of an unbroken one. */
async function expectRecoverable(furrow: Furrow, runId: string, shownStep: number): Promise<void> {
  const { summary } = await furrow.call('library.run', { runId });
  expect(summary.status).toBe('interrupted');
  expect(summary.steps).toBeGreaterThanOrEqual(shownStep);
  expect(JSON.parse((await furrow.cli('verify', runId, '--json')).stdout).verified).toBe(true);

  await furrow.call('session.continue', { runId, paused: true });
  const { step } = await furrow.call('session.step', { by: 'tick', count: 240 - (summary.steps % 120) });
  await furrow.call('session.stop', {});
  const unbroken = furrow.write('unbroken.json', { durationS: step / STEPS_PER_SECOND });
  const { stateHash } = JSON.parse((await furrow.cli('run', unbroken, '--no-save', '--json')).stdout);
  expect((await furrow.call('library.run', { runId })).summary.stateHash).toBe(stateHash);
}

test('the window outlives its simulation process, and says what happened', async ({ furrow }) => {
  const runId = await startSoak(furrow);
  const shownStep = await headOf(furrow);
  await furrow.kill('service');
  await expect(furrow.page.getByText(/The simulation process stopped .* and was restarted/).first()).toBeVisible();
  await expectRecoverable(furrow, runId, shownStep);
});

test('a run goes on while a crashed window is reloaded', async ({ furrow }) => {
  const runId = await startSoak(furrow);
  const shownStep = await headOf(furrow);
  await furrow.kill('page');

  // Playwright gives up on a page that has crashed, so the new one is reached through the main process.
  const inPage = (script: string): Promise<unknown> =>
    furrow.app.evaluate(({ webContents }, code) => {
      const [contents] = webContents.getAllWebContents();
      const late = new Promise((resolve) => setTimeout(resolve, 1000, ''));
      return contents.isCrashed() ? '' : Promise.race([contents.executeJavaScript(code).catch(String), late]);
    }, script);
  await expect.poll(() => inPage('document.body.innerText')).toContain('was reloaded');
  const status = await inPage('furrow.call("session.status", {}).then((reply) => reply.result)');
  expect(status).toMatchObject({ runId, state: 'running' });
  expect((status as { step: number }).step).toBeGreaterThan(shownStep);
});

test('killing the whole app loses neither the run nor the text in the editor', async ({ furrow }) => {
  const runId = await startSoak(furrow);
  await furrow.page.locator('.monaco-editor:visible').first().click();
  await furrow.page.keyboard.press('ControlOrMeta+End');
  await furrow.page.keyboard.insertText('// unapplied');
  await expect.poll(() => furrow.savedDraft()).toContain('unapplied');
  const shownStep = await headOf(furrow);
  await furrow.kill('app');

  const page = await furrow.launch();
  await expect(page.locator('.monaco-editor:visible').first()).toContainText('unapplied');
  await expectRecoverable(furrow, runId, shownStep);
});

test('sleep becomes a marked pause, and quitting saves to the last step', async ({ furrow }) => {
  const runId = await startSoak(furrow);
  await furrow.app.evaluate(({ powerMonitor }) => powerMonitor.emit('suspend'));
  await expect.poll(async () => (await furrow.call('session.status', {})).state).toBe('paused');
  const pausedAt = await headOf(furrow);
  await furrow.app.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));
  expect((await furrow.call('session.step', { by: 'tick', count: 1 })).step).toBe(pausedAt + 1);
  await furrow.quit();

  const store = openStore(furrow.store);
  const run = store.run(runId);
  expect(run.lastStep()).toBe(pausedAt + 1);
  expect(run.events({ kinds: ['sleep'] })).toHaveLength(1);
  store.close();
});

test('a damaged store is explained, and left as it was', async ({ furrow }) => {
  const contents = 'Not a database. '.repeat(100);
  writeFileSync(furrow.store, contents);
  const page = await furrow.launch();
  await expect(page.getByText(/is damaged, or is not a Furrow store/).first()).toBeVisible();
  await furrow.screenshots('damaged-store');
  await furrow.quit();
  expect(readFileSync(furrow.store, 'utf8')).toBe(contents);
});
