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
  ['hitch', ['delivery'], 'd459eb486d7a83ba'],
  ['long-frames', ['delivery'], '2a3c8fbd1294a7fb'],
  ['controller-stall', ['controller'], 'd67bf6fe45d3d521'],
  ['link-outage', ['link'], '36b8be5bb4e4339d'],
  ['time-scale', ['time-scale'], 'a6f22deb5fbb55c0'],
  ['lockstep', ['lockstep'], '839ab4e02e691fc7'],
  ['hidden-silence', [], '81537635c54b81c8'],
  ['field-radio', [], 'e2259822d0872932'],
  ['wet-hollow-awd', [], '904786b9b19caa7d'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([1, hash]);
});
