import { expect, test } from 'vitest';
import { Simulation } from '../../core/simulation/simulation.ts';
import { resourcePath } from '../installation.ts';
import { listExamples } from './examples.ts';
import { loadScenarioFile } from './load.ts';

test.each(listExamples().map(({ id }) => id))('the ledger of %s closes to a millionth of its fuel', async (id) => {
  const sim = new Simulation((await loadScenarioFile(resourcePath(`examples/${id}.jsonc`))).setup);
  while (!sim.ending) sim.step();
  const { residualJ, fuelJ } = sim.summary().energy;
  expect(Math.abs(residualJ)).toBeLessThan(1e-6 * fuelJ);
});
