import { expect, it } from 'vitest';
import { parseScenario } from '../../core/scenario/parse.ts';
import { stepTo } from '../../core/run/run.fixture.ts';
import { setupOf } from '../../core/run/setup.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { loadScenario } from './load.ts';

const TEXT = '{ "world": { "terrain": "gully.asc" } }';
// A bank of 45 degrees across the heading, up to a plateau from 5 m north.
const heightsM = new Float32Array(41 * 41).map((_, at) => Math.min(5 * Math.floor(at / 41) - 100, 5));
const terrain = { columns: 41, rows: 41, cellXM: 5, cellYM: 5, heightsM };
const earlier = { setup: { ...setupOf(parseScenario(TEXT)), terrain }, tape: null };

it('drives on a terrain whose middle is a bank, and says where it started', async () => {
  const { setup, warnings } = await loadScenario(TEXT, { locate: String, earlier });
  expect(warnings).toMatchObject([{ key: 'vehicle.start', message: expect.stringContaining('(0, 10)') }]);
  expect(stepTo(new Simulation(setup)).ending).toBe('duration');
});

it('keeps a start that was given, however steep', async () => {
  const settings = { 'vehicle.start.yM': 0 };
  const { setup, warnings } = await loadScenario(TEXT, { locate: String, earlier, settings });
  expect([setup.scenario.vehicle.start.yM, warnings]).toEqual([0, []]);
});
