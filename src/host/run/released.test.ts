/**
 * What release 0.1.0 computed and saved, it must still compute. The fixtures were made by that release: its examples
 * with a hash of every channel, and a store of runs of every kind with their state at a few steps.
 */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { stepTo } from '../../core/run/run.fixture.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { upgradeSetup } from '../../core/run/upgrade.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { releasedRun } from '../store/store.fixture.ts';
import { prepareBranch } from './prepare.ts';
import { Replay } from './replay.ts';
import { runToEnd } from './run.ts';
import { verifyRun } from './verify.ts';

const pinned = (name) => JSON.parse(gunzipSync(readFileSync(join(import.meta.dirname, 'fixtures', name))).toString());
const sha = (data) => hash('sha1', data).slice(0, 12);

test.each(pinned('examples-1.json.gz'))('every channel of $name is bit for bit what it was', (example) => {
  const sim = new Simulation(upgradeSetup(example.setup));
  const keys = Object.keys(example.channels);
  const places = keys.map((key) => sim.signals.findIndex((channel) => channel.key === key));
  const columns = keys.map(() => new Float64Array(example.summary.steps + 1));
  const note = () => {
    const row = sim.channels();
    for (let i = 0; i < keys.length; i++) columns[i][sim.steps] = Number.isNaN(row[places[i]]) ? NaN : row[places[i]];
  };
  note();
  stepTo(sim, Infinity, note);

  expect(Object.fromEntries(keys.map((key, i) => [key, sha(columns[i])]))).toEqual(example.channels);
  expect(sim.events.map(({ step, endStep, kind }) => `${step}-${endStep} ${kind}`)).toEqual(example.events);
  // Cures are now tried before they are offered, and worded by what the trial showed.
  for (const timeout of example.summary.timing.timeouts) delete timeout.cure;
  expect(sim.summary()).toMatchObject(example.summary);
});

test('a run that was saved with no verdict is judged when it is read', () => {
  const { run } = releasedRun('soil');
  expect(run.summary()).toMatchObject({ passed: true, failures: [] });

  const broken = [{ key: 'vehicle.distanceM', value: 5, max: 1, passed: false }];
  run.db.run("UPDATE runs SET summary = json_set(summary, '$.checks', json(?))", JSON.stringify(broken));
  expect(run.summary()).toMatchObject({ passed: false, failures: ['vehicle.distanceM is 5, above 1.'] });
});

describe.each(Object.entries(pinned('states-1.json.gz')))('the saved run "%s"', (name, states) => {
  const open = () => releasedRun(name);

  test('verifies', async () => {
    expect(await verifyRun(open().run)).toEqual({ verified: true, firstDivergence: null });
  });

  test('shows its state, ruts and crop at any step', () => {
    const replay = new Replay(open().run);
    for (const { step, readings, marks } of states.toReversed()) {
      const sim = replay.at(step);
      // The release showed an idle built-in controller even where another made the commands.
      const { cyclic } = sourceOf(sim.scenario);
      const shown = Object.entries(readings).filter(([key]) => cyclic || !key.startsWith('state.controller.'));
      expect(Object.fromEntries(sim.inspect().map(({ key, value }) => [key, String(value)]))).toMatchObject(
        Object.fromEntries(shown),
      );
      expect(sha(Buffer.concat(sim.farm.savePages().map((page) => page.bytes)))).toBe(marks);
    }
  });

  // Where a run is itself on recorded arrivals, its controller would react otherwise.
  const ways = name === 'same arrivals' ? [true] : [true, false];
  test.each(ways)('branches into the same drive, with the same arrivals: %s', async (sameArrivals) => {
    const { store, run } = open();
    const last = run.lastStep();
    const prepared = prepareBranch(store, { runId: run.id, step: last - 25, sameArrivals });
    await runToEnd(prepared);

    const keys = run.channels.map(({ key }) => key);
    expect(prepared.writer.run.columns(keys, 0, last)).toEqual(run.columns(keys, 0, last));
    expect(await verifyRun(prepared.writer.run)).toEqual({ verified: true, firstDivergence: null });
  });
});
