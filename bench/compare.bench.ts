/** What comparing two one-hour runs costs, against simulating one without saving it. */
import { join } from 'node:path';
import { compareOptions } from '../src/core/analysis/compare.ts';
import { compareSaved } from '../src/host/studies/compare/saved.ts';
import { resourcePath } from '../src/host/installation.ts';
import { prepareRun } from '../src/host/run/prepare.ts';
import { runToEnd, runUnsaved } from '../src/host/run/run.ts';
import { loadScenarioFile } from '../src/host/scenario/load.ts';
import { openStore } from '../src/host/store/store.ts';
import { cpuTimeS, median, report, scratchFolder } from './measure.ts';

const ROUNDS = 3;
const SCENARIO = join(resourcePath('examples'), 'field-radio.jsonc');
/** The path is driven over and over, so every channel keeps changing. */
const HOUR = { durationS: 3600, 'controller.loop': true };

const CASES = {
  exactly: {},
  'under value and time tolerances': { '*': { absolute: 0.001, relative: 0.001, timeS: 0.1 } },
};

async function cpuS(work: () => unknown): Promise<number> {
  const startS = cpuTimeS();
  await work();
  return cpuTimeS() - startS;
}

const folder = scratchFolder();
const store = openStore(join(folder, 'runs.db'));
try {
  const hours = [await loadScenarioFile(SCENARIO, HOUR), await loadScenarioFile(SCENARIO, { ...HOUR, seed: 2 })];
  const ids: string[] = [];
  for (const hour of hours) ids.push((await runToEnd(prepareRun(store, hour))).id!);

  for (const [label, tolerances] of Object.entries(CASES)) {
    const request = { baselineId: ids[0], runIds: [ids[1]], options: compareOptions.parse({ tolerances }) };
    const rounds: number[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      rounds.push([await cpuS(() => compareSaved(store, request)), await cpuS(() => runUnsaved(hours[0]))]);
    }
    const [compareS, simulateS] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    const figure = `${compareS.toFixed(2)} s / ${simulateS.toFixed(2)} s = ${(compareS / simulateS).toFixed(2)}x (below 1x)`;
    report(`Two hours, ${label}`, figure, compareS < simulateS);
  }
} finally {
  store.close();
}
