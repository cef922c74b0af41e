import { expect, test } from 'vitest';
import { parseScenario } from '../../core/scenario/parse.ts';
import { branchKeys, checkBranch, unknownParamsIn } from './branch-plan.ts';

const scenario = parseScenario('{ "delivery": "timed", "link": { "delayMs": 5 } }');
const offered = (settings, sameArrivals) =>
  branchKeys({ scenario, parameters: {} }, settings, sameArrivals).map(({ key }) => key);

test('only the keys that would take effect are offered', () => {
  const keys = offered({}, false);
  expect(keys).toEqual(expect.arrayContaining(['link.delayMs', 'controller.speedMps', 'polaris.chassis.dry_mass_kg']));
  expect(
    keys.filter((key) => /^(world\.terrain|vehicle\.start\.[xy]|host\.stepHz|buffer|controller\.waypoints)/.test(key)),
  ).toEqual([]);
  expect(offered({}, true)).not.toContain('controller.speedMps');
  expect(offered({ delivery: 'buffered' }, true).some((key) => key.startsWith('buffer.'))).toBe(true);
  expect(offered({ delivery: 'lockstep' }, true)).not.toContain('link.delayMs');
});

test('a setting that would do nothing is refused with the reason, and one that was there before is no obstacle', () => {
  expect(() => checkBranch(scenario, { 'controller.lookaheadM': 9 }, false)).toThrow(/lookaheadM.*no effect.*"path"/);
  expect(() => checkBranch(scenario, { 'world.terrain': 'farm' }, true)).toThrow('fresh run');
  expect(() => checkBranch(scenario, { delivery: 'lockstep' }, true)).not.toThrow();
});

test.each([
  ['{ "sensors": { "preset": "rtk" } }', 'sensors.gnss.sigmaM'],
  ['{ "controller": { "kind": "program", "command": ["node", "a.js"] } }', 'controller.params'],
  ['{ "controller": { "kind": "bridge" } }', 'link.delayMs'],
])('a run of %s is offered %s', (text, key) => {
  const keys = branchKeys({ scenario: parseScenario(text), parameters: {} }, {}, false);
  expect(keys.map((each) => each.key)).toContain(key);
});

test('a param is called unknown only once the scenario is there to lack it', () => {
  const lines = 'controller.params.gain=2\ncontroller.params.gian = 3';
  const program = parseScenario('{ "controller": { "kind": "program", "command": ["a"], "params": { "gain": 1 } } }');
  expect(unknownParamsIn(lines, undefined)).toEqual([]);
  expect(unknownParamsIn(lines, program).map(({ key }) => key)).toEqual(['controller.params.gian']);
});
