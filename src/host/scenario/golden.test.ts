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
  ['hitch', ['delivery'], '6035c86bcbe863c4'],
  ['long-frames', ['delivery'], '321d62638a2197d8'],
  ['controller-stall', ['controller'], '20000d0f3aeca7e6'],
  ['link-outage', ['link'], '9c80b1d964674405'],
  ['time-scale', ['time-scale'], 'd0df008e118f39bc'],
  ['lockstep', ['lockstep'], '2864d8fcc6770eaf'],
  ['hidden-silence', [], '8c5535ffff6213ff'],
  ['field-radio', [], '7193a59618f3166b'],
  ['wet-hollow-awd', [], 'd661da67b4cf8837'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([1, hash]);
});
