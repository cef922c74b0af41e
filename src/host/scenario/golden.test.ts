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
  ['hitch', ['delivery'], 'ed79527ae6d729e8'],
  ['long-frames', ['delivery'], 'fb7178d8620c1a33'],
  ['controller-stall', ['controller'], '8e15d1a020e4d8cf'],
  ['link-outage', ['link'], 'bcf67e5243911d1f'],
  ['time-scale', ['time-scale'], '407b2c1014cdc7ec'],
  ['lockstep', ['lockstep'], '496853881db93625'],
  ['hidden-silence', [], '1f466e9c140dc1f5'],
  ['field-radio', [], '550cbca0ac5e3ec2'],
  ['wet-hollow-awd', [], '31f31d17d8a6c670'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([2, hash]);
});
