/** A study changes a scenario that is already loaded. That must give the run that loading it afresh would. */
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { saved } from '../../files.fixture.ts';
import { loadScenarioFile } from '../../scenario/load.ts';
import { GEOJSON } from '../../shapes/shapes.fixture.ts';
import { Hunt } from '../hunt/hunt.ts';
import { findMargin } from './margin.ts';
import { amended } from './sweep.ts';

test('a margin or a hunt over a part of a log is refused, for each run would get the whole', async () => {
  const file = saved('a.csv', 'time_s,speed_mps\n0,2\n1,2\n');
  const base = await loadScenarioFile(saved('a.json', JSON.stringify({ controller: { kind: 'log', file } })));
  await expect(findMargin({ base, key: 'controller.log.toS', low: 0.5, high: 1 })).rejects.toThrow('only a sweep');
  expect(() => new Hunt(base, { criterion: 'timeouts', vary: ['controller.log.fromS=0..1'] })).toThrow('only a sweep');
});

test.each([
  ['follows the passes', {}, true],
  ['that was given stays', { xM: 20, yM: 20 }, false],
])('a start %s as the headland widens', async (_, start, moves) => {
  const scenario = {
    vehicle: { start },
    world: { fields: [{ boundary: 'a.geojson', headlandM: 8 }] },
    route: { passes: {} },
  };
  const path = saved('a.json', JSON.stringify(scenario), dirname(saved('a.geojson', GEOJSON)));
  const [base, settings] = [await loadScenarioFile(path), { 'world.fields[0].headlandM': 12 }];
  const after = amended(base, settings).setup.scenario;
  expect(after).toEqual((await loadScenarioFile(path, settings)).setup.scenario);
  expect(JSON.stringify(after.vehicle) !== JSON.stringify(base.setup.scenario.vehicle)).toBe(moves);
});
