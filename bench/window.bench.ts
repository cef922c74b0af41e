/**
 * How the window feels, in real Electron at 1366 x 768 with software drawing.
 *
 * - Real time: the time that the pacing dropped in five minutes of a 1x run, with the map and the charts drawing.
 * - A step: from the key's time stamp to the frame that shows the new step and command age, over 60 presses.
 * - A held key: 2 s of repeats at 30 Hz, and the steps taken after its release. One may be under way.
 * - Memory: after opening 10 and then all 50 one-minute runs in turn, each time after a garbage collection.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { expect, Furrow } from '../e2e/harness.ts';
import { runState, showTab } from '../e2e/window.ts';
import { report } from './measure.ts';

const REAL_TIME_S = 300;
const PRESSES = 60;
const RUNS = 50;

const furrow = new Furrow();

async function head(): Promise<number> {
  return (await furrow.call('session.status', {})).step;
}

async function realTime(): Promise<void> {
  const before = await furrow.call('session.status', {});
  const startMs = performance.now();
  await sleep(1000 * REAL_TIME_S);
  const after = await furrow.call('session.status', {});
  const speed = (after.step - before.step) / 120 / ((performance.now() - startMs) / 1000);
  const discardedS = after.behindS - before.behindS;
  report(
    'real time, with the window drawing',
    `${speed.toFixed(3)}x, ${discardedS.toFixed(3)} s discarded in ${REAL_TIME_S} s`,
    discardedS === 0,
  );
}

/** From the key's own time stamp until a frame is drawn with the new step and the new command age. */
async function keyToPaint(page: Page, name: string, key: string): Promise<void> {
  const delays: number[] = [];
  for (let press = 0; press < PRESSES; press++) {
    const pending = await page.evaluateHandle(() => {
      const parts = ['position', 'timing.commandAgeS'].map((id) => document.querySelector(`[data-testid="${id}"]`)!);
      const before = parts.map((part) => part.textContent);
      const delay = new Promise<number>((resolve) => {
        let pressedMs = 0;
        const look = (): void => {
          const shown = parts.every((part, index) => part.textContent !== before[index]);
          if (shown) setTimeout(() => resolve(performance.now() - pressedMs));
          else requestAnimationFrame(look);
        };
        addEventListener('keydown', ({ timeStamp }) => (pressedMs = timeStamp), { capture: true, once: true });
        look();
      });
      return { delay };
    });
    await page.keyboard.press(key);
    delays.push(await pending.evaluate(({ delay }) => delay));
    await sleep(200);
  }
  delays.sort((a, b) => a - b);
  const [median, p95] = [0.5, 0.95].map((share) => delays[Math.floor(share * PRESSES)]);
  report(name, `median ${median.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms, target 100`, p95 <= 100);
}

/** Repeats at 30 Hz as a keyboard does, without waiting for the window. */
async function heldKey(page: Page): Promise<void> {
  const start = await head();
  const presses: Promise<void>[] = [];
  for (let repeat = 0; repeat < 60; repeat++) {
    presses.push(page.keyboard.down('ArrowRight'));
    await sleep(33);
  }
  const [released] = await Promise.all([head(), page.keyboard.up('ArrowRight'), ...presses]);
  await sleep(1000);
  const late = (await head()) - released;
  report('a held key', `${released - start} steps in 2 s, ${late} after its release`, late <= 1);
}

async function manyRuns(page: Page): Promise<void> {
  await furrow.call('session.speed', { speed: null });
  for (let seed = 1; seed <= RUNS; seed++) {
    const scenarioText = JSON.stringify({ name: 'Radio', seed, durationS: 60, link: { preset: 'field-wifi' } });
    await furrow.call('session.start', {
      draft: { scenarioText, overridesText: '{}', scenarioFile: null, vehicleFile: null, fromRun: null },
    });
    await expect.poll(async () => (await furrow.call('session.status', {})).state, { timeout: 60_000 }).toBe('ended');
  }
  const devtools = await page.context().newCDPSession(page);
  const measure = async (): Promise<{ heapMb: number; totalMb: number }> => {
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
    const totalKb = await furrow.app.evaluate(({ app }) =>
      app.getAppMetrics().reduce((sum, { memory }) => sum + memory.workingSetSize, 0),
    );
    return { heapMb: (usedSize + backingStorageSize) / 1e6, totalMb: totalKb / 1e3 };
  };
  const open = async (count: number): ReturnType<typeof measure> => {
    for (let run = 0; run < count; run++) {
      await page.getByRole('tree', { name: 'Saved runs' }).press('ArrowUp');
      await sleep(400);
    }
    return measure();
  };
  const early = await open(10);
  await page.getByRole('heading', { name: 'Radio #11' }).waitFor();
  const late = await open(RUNS - 10);
  await page.getByRole('heading', { name: `Radio #${RUNS + 1}` }).waitFor();
  for (const [name, key] of [
    ["the page's heap", 'heapMb'],
    ['all processes', 'totalMb'],
  ] as const) {
    const figure = `${early[key].toFixed(0)} MB after 10 runs, ${late[key].toFixed(0)} MB after ${RUNS}`;
    report(`memory of ${name}`, figure, late[key] <= 1.1 * early[key]);
  }
}

try {
  const page = await furrow.launch(furrow.write('long.json', { durationS: 600 }));
  await page.locator('.view-lines').waitFor();
  await sleep(2000);
  await realTime();
  await page.keyboard.press('Space');
  await runState(page).getByText('Paused').waitFor();
  await keyToPaint(page, 'a step forward', 'ArrowRight');
  await heldKey(page);
  await showTab(page, 'Commands');
  await showTab(page, 'Inspector');
  await keyToPaint(page, 'a step back, with timeline and Inspector', 'ArrowLeft');
  await showTab(page, 'Map');
  await showTab(page, 'Scenario');
  await manyRuns(page);
} finally {
  await furrow.dispose();
}
