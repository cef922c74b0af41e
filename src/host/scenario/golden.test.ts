/**
 * The examples' results, pinned. A hash only guards against change, on every platform: when one moves on purpose,
 * raise MODEL_VERSION. The causes beside it are what each example is there to show.
 */
import { expect, it } from 'vitest';
import { stepTo } from '../../core/simulation/run.fixture.ts';
import { MODEL_VERSION } from '../../core/simulation/setup.ts';
import { Simulation } from '../../core/simulation/simulation.ts';
import { resourcePath } from '../installation.ts';
import { loadScenarioFile } from './load.ts';

it.each([
  ['hitch', ['delivery'], '5fa88bb9621c8429'],
  ['long-frames', ['delivery'], 'da155d044e008d57'],
  ['controller-stall', ['controller'], '22670c9758afbad1'],
  ['link-outage', ['link'], '0aacdee94ebe47b3'],
  ['time-scale', ['time-scale'], 'd3d1ee9bcd56a950'],
  ['lockstep', ['lockstep'], 'f1582bc3e3125383'],
  ['hidden-silence', [], '781b1613ab7d682c'],
  ['field-radio', [], '3d8ecddd21d6d55d'],
  ['wet-hollow-awd', [], '546f19f9f3380fab'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([1, hash]);
});
