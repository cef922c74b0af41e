/**
 * Zooming and stepping with 24 signals of four overlaid one-hour runs, against the default charts of one, in real
 * Electron at 1366 x 768 with software drawing. Three of the signals are derived.
 *
 * A zoom is one press of + or -, between the whole hour and 3.5 s, until the charts are painted. A step is one press of
 * an arrow, until the values are painted. The cost is the CPU time of the page, the service and the GPU process. The two
 * cases take turns, and each figure is the median of the rounds. The panels are in the standard arrangement, where
 * the charts scroll, so about half of the 96 lines are drawn at a time. The values of all are kept up.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { expect, Furrow } from '../e2e/harness.ts';
import { answer } from '../e2e/window.ts';
import { median, report } from './measure.ts';
import { SOAK } from './soak.ts';

const RUNS = 4;
const ROUNDS = 3;
const ZOOMS = [...Array<string>(10).fill('='), ...Array<string>(10).fill('-')];
const STEPS = [...Array<string>(10).fill('ArrowRight'), ...Array<string>(10).fill('ArrowLeft')];
/** Longer than the least time between two redraws, so that no press waits for the one before. */
const REST_MS = 150;

const ofWheels = (name: string): string[] => ['fl', 'fr', 'rl', 'rr'].map((wheel) => `wheel.${wheel}.${name}`);
const CHARTS = [
  ['dbw.steeringDeg', 'dbw.steeringCmdDeg', '=dbw.steeringCmdDeg - dbw.steeringDeg', 'dbw.throttlePercent'],
  ['vehicle.speedMps', 'dbw.speedCmdMps', '=movingMean(vehicle.speedMps, 2)', '=rate(vehicle.speedMps)'],
  ['timing.commandAgeS', 'timing.timeoutS', 'timing.latencyS', 'timing.wallSilenceS'],
  ...['slip', 'loadN', 'sinkageM'].map(ofWheels),
];
const LAYOUT = {
  name: 'Many',
  charts: CHARTS.map((keys) => ({ title: keys[0], traces: keys.map((key) => ({ key })) })),
};

const furrow = new Furrow();

async function saveHour(seed: number): Promise<void> {
  const { code, stderr } = await furrow.cli('run', furrow.write(`${seed}.json`, { ...SOAK, seed, durationS: 3600 }));
  if (code > 1) throw new Error(stderr);
}

function cpuMs(): Promise<number> {
  return furrow.app.evaluate(({ app }) =>
    app
      .getAppMetrics()
      .reduce((sum, { type, cpu }) => sum + (type === 'Browser' ? 0 : 1000 * cpu.cumulativeCPUUsage!), 0),
  );
}

/** The CPU time of a press. Each waits until `watched` has changed and been painted. */
async function costOf(page: Page, keys: readonly string[], watched: string): Promise<number> {
  const before = await cpuMs();
  await page.evaluate(
    async ([pressed, selector, restMs]) => {
      for (const key of pressed) {
        await new Promise((resolve) => {
          const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(resolve, restMs));
          });
          observer.observe(document.querySelector(selector)!, { subtree: true, characterData: true, attributes: true });
          document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        });
      }
    },
    [keys, watched, REST_MS] as const,
  );
  return ((await cpuMs()) - before) / keys.length;
}

interface Costs {
  readonly zoom: number;
  readonly step: number;
  readonly lines: number;
}

async function measure(page: Page, layout: string, overlaid: boolean): Promise<Costs> {
  for (const tick of await page.getByRole('checkbox', { name: /^Overlay/ }).all()) await tick.setChecked(overlaid);
  await page.getByRole('button', { name: /^Layout:/ }).click();
  await page.getByRole('menuitem', { name: layout, exact: true }).click();
  await expect(page.getByRole('list', { name: 'Shown runs' }).getByRole('listitem')).toHaveCount(overlaid ? RUNS : 1);
  await expect(page.locator('.chart-rows').getByRole('status')).toHaveCount(0, { timeout: 60_000 });
  await page.mouse.move(0, 0);
  await sleep(2000);
  const lines = await page.locator('.chart-rows .recharts-line-curve').count();
  return {
    lines,
    zoom: await costOf(page, ZOOMS, '[data-testid=ruler]'),
    step: await costOf(page, STEPS, '.chart-rows'),
  };
}

async function compare(page: Page): Promise<void> {
  const [few, many]: Costs[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await measure(page, 'Timing', false));
    many.push(await measure(page, LAYOUT.name, true));
  }
  for (const action of ['zoom', 'step'] as const) {
    const [fewMs, manyMs] = [few, many].map((rounds) => median(rounds.map((costs) => costs[action])));
    const figure = `${manyMs.toFixed(0)} ms for ${many[0].lines} lines, ${fewMs.toFixed(0)} ms for ${few[0].lines}`;
    report(
      `a ${action}, with 24 signals of four hours`,
      `${(manyMs / fewMs).toFixed(2)}x: ${figure}, target 2x`,
      manyMs <= 2 * fewMs,
    );
  }
}

try {
  await Promise.all(Array.from({ length: RUNS }, (_, seed) => saveHour(seed)));
  const page = await furrow.launch(furrow.write('many.charts', LAYOUT));
  await page.getByRole('button', { name: `Layout: ${LAYOUT.name}` }).waitFor();
  await answer(page, 'g', '30:00');
  await compare(page);
} finally {
  await furrow.dispose();
}
