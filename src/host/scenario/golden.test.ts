/**
 * The examples' results, pinned. A hash only guards against change, on every platform: when one moves on purpose,
 * raise MODEL_VERSION. The causes beside it are what each example is there to show.
 */
import { expect, it } from 'vitest';
import { stepTo } from '../../core/run/run.fixture.ts';
import { MODEL_VERSION } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { resourcePath } from '../installation.ts';
import { loadScenarioFile } from './load.ts';

it.each([
  ['hitch', ['delivery'], '1a5af449c461806d'],
  ['long-frames', ['delivery'], '48ba6000e755b2c6'],
  ['controller-stall', ['controller'], '2b3c1751fc69b7d2'],
  ['link-outage', ['link'], '7978ef390c38e07f'],
  ['time-scale', ['time-scale'], '83250654483db17b'],
  ['lockstep', ['lockstep'], '7bea3e001bff929b'],
  ['hidden-silence', [], '5b0a0a7dd1b938f3'],
  ['field-radio', [], 'e8e51d2227b48ce3'],
  ['wet-hollow-awd', [], '73c6e2b40aa11c92'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([1, hash]);
});
