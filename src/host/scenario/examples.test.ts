import { expect, it } from 'vitest';
import { stepTo } from '../../core/run/run.fixture.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { resourcePath } from '../installation.ts';
import { listExamples } from './examples.ts';
import { loadScenarioFile } from './load.ts';

const finished = new Map<string, Simulation>();

/** Each is run once, however many tests look at it. */
async function runExample(name: string, seed?: number): Promise<Simulation> {
  const { setup } = await loadScenarioFile(resourcePath(`examples/${name}.jsonc`), seed === undefined ? {} : { seed });
  const key = `${name} ${setup.scenario.seed}`;
  if (!finished.has(key)) finished.set(key, stepTo(new Simulation(setup)));
  return finished.get(key)!;
}

it.each(listExamples().map(({ id }) => id))('the ledger of %s closes to a millionth of its fuel', async (id) => {
  const { residualJ, fuelJ } = (await runExample(id)).summary().energy;
  expect(Math.abs(residualJ)).toBeLessThan(1e-6 * fuelJ);
});

it.each([1, 2, 3])('scouts three rows of lettuce and harms none, on farm %i', async (seed) => {
  const { vehicle, farm, ending, energy } = (await runExample('scouting', seed)).summary();
  expect(ending).toBe('duration');
  expect(Math.abs(energy.residualJ)).toBeLessThan(1e-6 * energy.fuelJ);
  expect(Math.hypot(vehicle.xM - 80, vehicle.yM - 45)).toBeLessThan(0.5);
  expect(farm.crushedM2).toBe(0);
  expect(farm.maxRutM).toBeGreaterThan(0.003);
});

it('stalls on the far bank of the wet hollow in 2WD', async () => {
  const { polaris, ending } = await runExample('wet-hollow-2wd');
  expect(ending).toBe('duration');
  expect(polaris.baseFootprint().x).toBeGreaterThan(75);
  expect(polaris.baseFootprint().x).toBeLessThan(86);
  expect(polaris.pitch()).toBeGreaterThan(0.1);
  expect(Math.abs(polaris.speed())).toBeLessThan(0.01);
  expect(polaris.state.wheels[2].slip).toBeGreaterThan(0.95);
});

it('gets through it in AWD', async () => {
  const { polaris, ending } = await runExample('wet-hollow-awd');
  expect(ending).toBe('duration');
  expect(polaris.baseFootprint().x).toBeGreaterThan(98);
  expect(polaris.speed()).toBeCloseTo(2, 0);
});
