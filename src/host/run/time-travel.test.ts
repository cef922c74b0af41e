/** Seeking, branching and continuing give just what the original run gave, under every policy and any faults. */
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DELIVERIES } from '../../core/scenario/schema.ts';
import { CHANNELS } from '../../core/run/channels.ts';
import { Recorder } from '../../core/run/recorder.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { contentsOf, saveRun, setupFrom, temporaryStore } from '../store/store.fixture.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import { inspectStep } from './inspect.ts';
import { prepareBranch, prepareContinue, prepareRun, type Branch } from './prepare.ts';
import { Replay, replayOf } from './replay.ts';
import { createSimulation, runToEnd } from './run.ts';
import { startRecording } from './start.ts';
import { verifyRun } from './verify.ts';

const STEPS = 1320;
const VERIFIED = { verified: true, firstDivergence: null };

/** Faults gather round the keyframe at 10 s, so that it is often taken in the middle of one. */
const faults = fc.array(
  fc.record({
    atS: fc.integer({ min: 95, max: 101 }).map((tenths) => tenths / 10),
    ms: fc.integer({ min: 20, max: 600 }),
  }),
  { maxLength: 1 },
);
const scenarios = (delivery: string): fc.Arbitrary<object> =>
  fc.record({
    delivery: fc.constant(delivery),
    durationS: fc.constant(STEPS / 120),
    seed: fc.nat(1000),
    world: fc.constantFrom({}, { surface: 'loam', crop: true }),
    controller: fc.record({ steeringDeg: fc.constantFrom(0, 200), wakeJitterMs: fc.nat(5), stalls: faults }),
    host: fc.record({ frameHz: fc.constantFrom(60, 17), stalls: faults }),
    link: fc.record({
      delayMs: fc.nat(60),
      jitterMs: fc.nat(30),
      loss: fc.constantFrom(0, 0.1),
      duplicate: fc.constantFrom(0, 0.05),
      outages: faults,
    }),
  });
const steps = fc.oneof(fc.nat(STEPS), fc.integer({ min: 1190, max: 1260 }), fc.constantFrom(0, 1199, 1200, STEPS));

async function branch(store: Store, parent: SavedRun, options: Omit<Branch, 'runId'>): Promise<SavedRun> {
  const prepared = prepareBranch(store, { runId: parent.id, ...options });
  await runToEnd(prepared);
  return prepared.writer.run;
}

/** Saves a run up to a step, in batches of the window's size, and leaves it interrupted. */
async function interruptAt(store: Store, scenario: object, step: number): Promise<SavedRun> {
  const { writer, start } = prepareRun(store, { setup: setupFrom(scenario) });
  const { sim, recorder, close } = await startRecording(structuredClone(start));
  while (sim.steps < step) {
    if (recorder.full || sim.steps % 173 === 0) writer.append(recorder.take());
    recorder.step();
  }
  writer.append(recorder.take());
  writer.close();
  close();
  return writer.run;
}

/** Seeking to any steps, in any order, gives the states that a plain run has there. */
function expectSeeksToMatch(run: SavedRun, targets: readonly number[]): void {
  const stateOf = (sim: Simulation): string[] => [sim.stateHash(), sim.channels().join()];
  const original = createSimulation({ setup: run.setup() });
  const states = new Map<number, string[]>();
  for (const step of targets.toSorted((a, b) => a - b)) {
    while (original.steps < step) original.step();
    states.set(step, stateOf(original));
  }
  const replay = new Replay(run);
  for (const step of targets) expect(stateOf(replay.at(step))).toEqual(states.get(step));
}

/** A branch has one more event than its parent, which moves the indices of the later ones. */
function withoutBranchMark(run: SavedRun): unknown {
  const events = run.events().filter((event) => event.kind !== 'change');
  return { ...contentsOf(run), events: events.map(({ index, ...event }) => event) };
}

test.each(DELIVERIES)(
  'under %s delivery, a seek, an unchanged branch and a continued run match the original',
  (delivery) => {
    const store = temporaryStore();
    const check = async (scenario: object, targets: number[]): Promise<void> => {
      const parent = await saveRun(store, scenario);
      expectSeeksToMatch(parent, targets);

      for (const sameArrivals of [false, true]) {
        const child = await branch(store, parent, { step: targets[Number(sameArrivals)], sameArrivals });
        expect(withoutBranchMark(child)).toEqual(withoutBranchMark(parent));
      }

      const interrupted = await interruptAt(store, scenario, Math.min(targets[2], STEPS - 1));
      await runToEnd(prepareContinue(store, interrupted.id));
      expect(contentsOf(interrupted)).toEqual(contentsOf(parent));
    };
    const property = fc.asyncProperty(scenarios(delivery), fc.array(steps, { minLength: 4, maxLength: 4 }), check);
    return fc.assert(property, { seed: DELIVERIES.indexOf(delivery), numRuns: 4, endOnFailure: true });
  },
);

describe('a branch', () => {
  const HITCH = { name: 'Hitch', durationS: 12, delivery: 'per-frame', host: { stalls: [{ atS: 10.5, ms: 250 }] } };

  test('cures a false timeout on the same arrivals, and is whole without its parent', async () => {
    const store = temporaryStore();
    const parent = await saveRun(store, HITCH);
    const before = contentsOf(parent);
    const child = await branch(store, parent, { step: 1210, sameArrivals: true, settings: { delivery: 'timed' } });
    expect(contentsOf(parent)).toEqual(before);
    expect([parent, child].map((run) => run.summary().timing.timeoutCount)).toEqual([1, 0]);
    expect(child.info()).toMatchObject({ name: 'Hitch, timed', parent: { id: parent.id, step: 1210 } });

    const earlyHash = new Replay(parent).at(700).stateHash();
    store.remove([parent.id]);
    store.purge();
    expect(new Replay(child).at(700).stateHash()).toBe(earlyHash);
    expect(await verifyRun(child)).toEqual(VERIFIED);
    expect(await verifyRun(await branch(store, child, { step: 1300, sameArrivals: false }))).toEqual(VERIFIED);
  });

  test('of an unfinished run goes on to the full length', async () => {
    const store = temporaryStore();
    const child = await branch(store, await interruptAt(store, HITCH, 500), { step: 400, sameArrivals: true });
    expect(child.summary().stateHash).toBe((await saveRun(store, HITCH)).summary().stateHash);
  });

  test('that is refused leaves nothing behind', async () => {
    const store = temporaryStore();
    const parent = await saveRun(store, { durationS: 1 });
    await expect(branch(store, parent, { step: 121, sameArrivals: false })).rejects.toThrow('from 0 to 120');
    for (const settings of [{ 'world.terrain': 'farm' }, { 'polaris.chassis.dry_mas_kg': 9 }]) {
      await expect(branch(store, parent, { step: 5, sameArrivals: false, settings })).rejects.toThrow(
        /fresh run|Did you mean/,
      );
    }
    expect(store.list()).toHaveLength(1);
  });
});

test('a live run is replayed as it grows, with the inputs that it gains', () => {
  const store = temporaryStore();
  const setup = setupFrom();
  const { writer } = prepareRun(store, { setup });
  const sim = createSimulation({ setup });
  const recorder = new Recorder(sim);
  for (let round = 0; round < 4; round++) {
    if (round === 1) sim.inject('outage', 150);
    if (round === 2)
      sim.input({ kind: 'driver', step: sim.steps, driver: { steering: -0, throttle: 0, brake: 1, gear: 0 } });
    for (let step = 0; step < 30; step++) recorder.step();
    writer.append(recorder.take());
    expect(replayOf(store, writer.id).at(sim.steps).stateHash()).toBe(sim.stateHash());
  }
  writer.close();
});

test('the Inspector gives each value beside that of the step before', async () => {
  const { readings, warning } = inspectStep(new Replay(await saveRun(temporaryStore(), { durationS: 11 })), 1200);
  expect(warning).toBeNull();
  expect(readings.find(({ key }) => key === 'state.vehicle.steps')).toMatchObject({ value: 1200, before: 1199 });
});

describe('a run that no longer replays', () => {
  /** A heavier vehicle from step 1300 on, which its saved rows know nothing of, stands in for a change of physics. */
  async function alteredRun(): Promise<SavedRun> {
    const run = await saveRun(temporaryStore(), { durationS: 12 });
    const { scenario } = setupFrom({ durationS: 12, vehicle: { occupants: 6 } });
    const input = { kind: 'amend', step: 1300, scenario, taped: false, label: '' };
    run.db.run('INSERT INTO inputs (run, body) VALUES (?, ?)', run.number, JSON.stringify(input));
    return run;
  }

  test('names the first step that differs, and stays viewable', async () => {
    const run = await alteredRun();
    expect(await verifyRun(run)).toEqual({
      verified: false,
      firstDivergence: { step: 1300, channel: expect.any(String) },
    });
    const replay = new Replay(run);
    expect(inspectStep(replay, 1299).warning).toBeNull();
    const { warning, stateHash, readings } = inspectStep(replay, 1400);
    expect([warning, stateHash]).toEqual([expect.stringContaining('differs at step 1300'), null]);
    expect(readings).toHaveLength(CHANNELS.length);
  });

  test('is caught by its hash where the channels agree', async () => {
    const run = await saveRun(temporaryStore(), { durationS: 11 });
    run.db.run("UPDATE keyframes SET state_hash = 'other' WHERE step = 1200");
    expect((await verifyRun(run)).firstDivergence).toEqual({ step: 1200, channel: 'stateHash' });
  });

  test('calls the store damaged when a keyframe fails its checksum', async () => {
    const run = await saveRun(temporaryStore(), { durationS: 10 });
    const data = run.db.value<Buffer>('SELECT data FROM keyframes WHERE step = 1200')!;
    data[100] ^= 1;
    run.db.run('UPDATE keyframes SET data = ? WHERE step = 1200', data);
    expect(() => new Replay(run).at(1200)).toThrow(/damaged/);
  });

  test('says so when its model is of an unknown version', async () => {
    const store = temporaryStore();
    const run = await saveRun(store, { durationS: 10 });
    run.db.run("UPDATE runs SET summary = json_set(summary, '$.modelVersion', 0)");
    expect(inspectStep(new Replay(run), 5).warning).toContain('model version 0');
    expect((await branch(store, run, { step: 0, sameArrivals: true })).lastStep()).toBe(1200);
  });
});
