import { expect, onTestFinished, test, vi } from 'vitest';
import { simulationOf } from '../../core/run/run.fixture.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { contentsOf, setupFrom, temporaryStore } from '../store/store.fixture.ts';
import { drive, driveTo } from './drive.ts';
import { prepareRun } from './prepare.ts';
import { runToEnd, runUnsaved } from './run.ts';
import { verifyRun } from './verify.ts';

/** From now on each step seems to take 100 ms, as if it waited on a slow controller. */
function slowSteps(): void {
  const { step } = Simulation.prototype;
  let nowMs = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  vi.spyOn(Simulation.prototype, 'step').mockImplementation(function (this: Simulation) {
    nowMs += 100;
    step.call(this);
  });
  onTestFinished(() => void vi.restoreAllMocks());
}

test('stops at a step, when the time is up, and at the end', () => {
  const sim = simulationOf({ durationS: 1 });
  slowSteps();
  driveTo(sim, 7);
  expect(sim.steps).toBe(7);
  expect([drive(sim, { forMs: 0 }), sim.steps]).toEqual([false, 8]);
  expect([drive(sim, { forMs: 250 }), sim.steps]).toEqual([false, 11]);
  expect([drive(sim), sim.steps]).toEqual([true, 120]);
});

test('a slow run is aborted within one slice, saved or not', async () => {
  const setup = setupFrom({ durationS: 60 });
  const signal = AbortSignal.abort();
  slowSteps();
  const cutShort = { status: 'interrupted', steps: 3 };
  expect(await runUnsaved({ setup }, { signal })).toMatchObject(cutShort);
  expect(await runToEnd(prepareRun(temporaryStore(), { setup }), { signal })).toMatchObject(cutShort);
});

test('a slow run is saved after each slice, and comes out as a fast one does', async () => {
  const store = temporaryStore();
  const setup = setupFrom({ durationS: 0.5, delivery: 'per-frame', host: { stalls: [{ atS: 0.1, ms: 250 }] } });
  const fast = store.run((await runToEnd(prepareRun(store, { setup }))).id!);
  slowSteps();
  const prepared = prepareRun(store, { setup });
  const slow = prepared.writer.run;
  const unsaved: number[] = [];
  await runToEnd(prepared, { onProgress: (done) => done > 3 && unsaved.push(done - slow.lastStep()) });
  expect(new Set(unsaved)).toEqual(new Set([3]));
  expect(contentsOf(slow)).toEqual(contentsOf(fast));
  expect(await verifyRun(slow)).toMatchObject({ verified: true });
});
