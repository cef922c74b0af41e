import { expect, test } from 'vitest';
import { prepareBranch } from '../run/prepare.ts';
import { runToEnd } from '../run/run.ts';
import { releasedRun } from '../store/store.fixture.ts';
import { checkBaselines } from './compare/baselines.ts';
import { checkModel } from './sweep/sweep.ts';

test('a baseline of model 1 is run again by model 1, and the check says so', async () => {
  const { store, run } = releasedRun('soil');
  const [check] = await checkBaselines(store, { runIds: [run.id], tolerances: {} });
  expect(check).toMatchObject({ verdict: 'identical', changes: [] });
  expect(check.notes[0]).toMatch(/Simulated by model 1.*fresh run.*model 2/);
});

test("a branch keeps its parent's model, and may use a parameter that came later", async () => {
  const { store, run } = releasedRun('soil');
  const settings = { 'polaris.steering.offset_deg': 20 };
  const summary = await runToEnd(prepareBranch(store, { runId: run.id, step: 10, settings, sameArrivals: false }));
  expect(summary.modelVersion).toBe(1);
  expect(summary.vehicle.yM).toBeLessThan(run.summary().vehicle.yM - 0.005);
});

test('a sweep of a model that this build does not have is refused', () => {
  expect(() => checkModel({ name: '', axes: [], modelVersion: 99 })).toThrow(/model version 99/);
});
