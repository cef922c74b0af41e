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
  ['hitch', ['delivery'], '23310c6e8da34ad8'],
  ['long-frames', ['delivery'], '7f25f1b4ad7b456d'],
  ['controller-stall', ['controller'], '2c2346f48ed8a45b'],
  ['link-outage', ['link'], '081fb2aff653c3e4'],
  ['time-scale', ['time-scale'], '47a7142253205864'],
  ['lockstep', ['lockstep'], 'af0c64fcafef5e6b'],
  ['hidden-silence', [], '0808ac00dbf760aa'],
  ['field-radio', [], 'f8b6dc258b07ecaa'],
  ['wet-hollow-awd', [], 'f532c6aca4a3fc26'],
])('%s has timeouts caused by %j, and ends on %s', async (name, causes, hash) => {
  const { setup } = await loadScenarioFile(resourcePath('examples', `${name}.jsonc`));
  const { timing, checks, stateHash } = stepTo(new Simulation(setup)).summary();
  expect([...new Set(timing.timeouts.map(({ cause }) => cause))]).toEqual(causes);
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  expect([MODEL_VERSION, stateHash]).toEqual([1, hash]);
});
