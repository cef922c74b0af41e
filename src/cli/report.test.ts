import { expect, test } from 'vitest';
import { simulationOf, stepTo } from '../core/run/run.fixture.ts';
import { runReport } from './report.ts';

function reportOfBank(files: object): string {
  const heightsM = Float32Array.from({ length: 320 }, (_, at) => (at % 160 > 92 ? 3 : 0));
  const terrain = { columns: 160, rows: 2, cellXM: 0.5, cellYM: 40, heightsM };
  const scenario = { durationS: 4, world: { terrain: 'bank.asc' }, vehicle: { start: { speedMps: 3 } } };
  return runReport(stepTo(simulationOf(scenario, { files: { terrain, ...files } })).summary());
}

test('a collision is named, and there is nothing to say of the model or the integrator', () => {
  const report = reportOfBank({});
  expect(report).toContain('Collided after');
  expect(report).not.toMatch(/Integrator|Simulated by/);
});

test('a run of model 1 says so, and owns up to the energy that it made', () => {
  const report = reportOfBank({ modelVersion: 1, parameters: {} });
  expect(report).toContain('Simulated by model 1');
  expect(report).toMatch(/Integrator +made [\d,.]+ [kM]J by its own error/);
});

test('says that a live run in real time is recorded, and not repeatable', () => {
  const summary = stepTo(simulationOf({ durationS: 0.1 })).summary();
  const says = (change) => runReport({ ...summary, ...change }).includes('recorded, not repeatable');
  const changes = [{ controller: 'bridge' }, { controller: 'bridge', delivery: 'lockstep' }, { controller: 'rclpy' }];
  expect(changes.map(says)).toEqual([true, false, false]);
});
