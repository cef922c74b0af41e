/** A build that has one more part than the last: its signals are everywhere, and the runs saved before it still replay. */
import { expect, test, vi } from 'vitest';
import { Simulation } from '../../core/run/simulation.ts';
import { releasedRun, saveRun, temporaryStore } from '../store/store.fixture.ts';
import { Odometer } from './odometer.fixture.ts';
import { prepareBranch } from './prepare.ts';
import { Replay } from './replay.ts';
import { runToEnd } from './run.ts';
import { verifyRun } from './verify.ts';

const build = vi.hoisted(() => ({ hasOdometer: true }));
vi.mock('../../core/run/parts.ts', async (original) => ({
  PARTS: [...(await original()).PARTS, () => (build.hasOdometer ? new Odometer() : null)],
}));

const VERIFIED = { verified: true, firstDivergence: null };
const KEYS = ['odometer.steps', 'odometer.hundreds'];
const valuesAt = (run, step) => run.columns(KEYS, step, step).map((column) => column[0]);

async function runOfEarlierBuild() {
  const store = temporaryStore();
  build.hasOdometer = false;
  const run = await saveRun(store, { durationS: 10.5, world: { surface: 'loam', crop: true } });
  build.hasOdometer = true;
  return { store, run };
}

test('its state is saved and shown, and its signals are recorded from when they appear', async () => {
  const run = await saveRun(temporaryStore(), { durationS: 11 });
  expect([99, 100, 1320].map((step) => valuesAt(run, step))).toEqual([
    [99, NaN],
    [100, 1],
    [1320, 13],
  ]);
  expect(new Replay(run).at(1250).read('state.odometer.steps')).toBe(1250);
  expect(await verifyRun(run)).toEqual(VERIFIED);
});

test.each([
  ['release 0.1.0', () => releasedRun('soil')],
  ['a build without it', runOfEarlierBuild],
])('a run saved by %s verifies and branches, and its keyframes are made again once', async (_, open) => {
  const { store, run } = await open();
  const { stateHash } = run.summary();
  expect(await verifyRun(run)).toEqual(VERIFIED);

  const steps = vi.spyOn(Simulation.prototype, 'step');
  const stepsToSeek = () => (steps.mockClear(), new Replay(run).at(1210), steps.mock.calls.length);
  expect([stepsToSeek(), stepsToSeek()]).toEqual([1210, 10]);
  steps.mockRestore();
  expect([await verifyRun(run), run.summary().stateHash]).toEqual([VERIFIED, stateHash]);

  const branch = prepareBranch(store, { runId: run.id, step: 1230, sameArrivals: false });
  await runToEnd(branch);
  expect([1229, 1260].map((step) => valuesAt(branch.writer.run, step))).toEqual([
    [NaN, NaN],
    [1260, 12],
  ]);
  expect(await verifyRun(branch.writer.run)).toEqual(VERIFIED);
});

test('a run saved before some scenario keys existed gets their defaults', async () => {
  const run = await saveRun(temporaryStore(), { durationS: 1 });
  run.db.run("UPDATE setups SET body = json_remove(body, '$.scenario.host.stalls', '$.scenario.buffer')");
  expect(run.setup().scenario).toMatchObject({ host: { stalls: [] }, buffer: { cushion: 2 } });
  expect(await verifyRun(run)).toEqual(VERIFIED);
});
