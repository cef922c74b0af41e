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
  ['hitch', ['delivery'], 'fac5c03a2683a772'],
  ['long-frames', ['delivery'], 'ccad5a32e4bcdb86'],
  ['controller-stall', ['controller'], 'ba9004de9587eb94'],
  ['link-outage', ['link'], '3710a9a8bf0287b3'],
  ['time-scale', ['time-scale'], '6b6ef85d6c2a7d6a'],
  ['lockstep', ['lockstep'], 'c2f4d0cb2112525d'],
  ['hidden-silence', [], '26e52dce59fd57ad'],
  ['field-radio', [], '0c239d65738e5a19'],
  ['wet-hollow-awd', [], '70f1d2360f6acbe5'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([2, hash]);
});
