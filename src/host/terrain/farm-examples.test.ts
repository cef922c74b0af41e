import { expect, it } from 'vitest';
import { Simulation } from '../../core/simulation/simulation.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { resourcePath } from '../installation.ts';
import { loadScenarioFile } from '../scenario/load.ts';

async function runExample(name: string, settings?: Settings): Promise<Simulation> {
  const { setup } = await loadScenarioFile(resourcePath(`examples/${name}.jsonc`), settings);
  const sim = new Simulation(setup);
  while (!sim.ending) sim.step();
  const { ending, energy } = sim.summary();
  expect(ending).toBe('duration');
  expect(Math.abs(energy.residualJ)).toBeLessThan(1e-6 * energy.fuelJ);
  return sim;
}

it.each([1, 2, 3])('scouts three rows of lettuce and harms none, on farm %i', async (seed) => {
  const { vehicle, farm } = (await runExample('scouting', { seed })).summary();
  expect(Math.hypot(vehicle.xM - 80, vehicle.yM - 45)).toBeLessThan(0.5);
  expect(farm.crushedM2).toBe(0);
  expect(farm.maxRutM).toBeGreaterThan(0.003);
});

it('stalls on the far bank of the wet hollow in 2WD', async () => {
  const { polaris } = await runExample('wet-hollow-2wd');
  expect(polaris.baseFootprint().x).toBeGreaterThan(75);
  expect(polaris.baseFootprint().x).toBeLessThan(86);
  expect(polaris.pitch()).toBeGreaterThan(0.1);
  expect(Math.abs(polaris.speed())).toBeLessThan(0.01);
  expect(polaris.state.wheels[2].slip).toBeGreaterThan(0.95);
});

it('gets through it in AWD', async () => {
  const { polaris } = await runExample('wet-hollow-awd');
  expect(polaris.baseFootprint().x).toBeGreaterThan(98);
  expect(polaris.speed()).toBeCloseTo(2, 0);
});
