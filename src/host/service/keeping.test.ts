/** No run is lost by accident: what the window's calls leave in the store. */
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { verdictOf } from '../../core/measure/verdict.ts';
import { CALLS } from '../../protocol/api.ts';
import { matchesRun, statusOf } from '../../protocol/library.ts';
import { GrantedFiles } from '../granted-files.ts';
import { Trust } from '../programs/trust.ts';
import { verifyRun } from '../run/verify.ts';
import { draftOfText } from '../scenario/draft.ts';
import { contentsOf, saveRun, temporaryStore } from '../store/store.fixture.ts';
import { compareFeature } from './compare.ts';
import { libraryFeature } from './library.ts';
import { sessionFeature } from './session.ts';

const HITCH = {
  durationS: 3,
  delivery: 'per-frame',
  link: { delayMs: 30 },
  host: { stalls: [{ atS: 1, ms: 250 }] },
  expect: { 'vehicle.distanceM': { min: 1 } },
};

let [store, features] = [];

function open() {
  const context = { store, files: new GrantedFiles(), trust: new Trust(async () => false), notify() {} };
  features = [sessionFeature, libraryFeature, compareFeature].map((make) => make(context));
}
const quit = () => Promise.all(features.map((feature) => feature.close()));

async function call(name, parameters = {}) {
  return features.find(({ handlers }) => handlers[name]).handlers[name](CALLS[name].parameters.parse(parameters));
}
const step = (count) => call('session.step', { by: 'tick', count });
const statuses = () => store.list().map(statusOf).reverse();

async function start(text = JSON.stringify(HITCH)) {
  return (await call('session.start', { draft: draftOfText(text), paused: true })).runId;
}

async function branch(runId, at, settings = {}) {
  return (await call('session.branch', { runId, step: at, settings, sameArrivals: false, paused: true })).runId;
}

async function expectAsUnbroken(runId) {
  expect(contentsOf(store.run(runId))).toEqual(contentsOf(await saveRun(temporaryStore(), HITCH)));
  expect((await verifyRun(store.run(runId))).verified).toBe(true);
}

beforeEach(() => {
  store = temporaryStore();
  open();
});
afterEach(quit);

describe('a run that was reset, and has taken no step', () => {
  const edit = (labels) => (runId) => call('library.edit', { runId, labels });

  test('is kept once the user has put anything into it', async () => {
    const marks = [
      edit({ name: 'Start line' }),
      edit({ pinned: true }),
      edit({ notes: 'Level' }),
      edit({ tags: ['start'] }),
      (runId) => call('bookmarks.set', { runId, step: 0, note: '' }),
      () => call('session.inject', { fault: 'host-stall', ms: 200 }),
    ];
    await start();
    for (const mark of marks) {
      await mark((await call('session.reset')).runId);
      await start();
    }
    expect(statuses()).toEqual([...marks.map(() => 'paused'), 'running']);
    expect(await step(5)).toMatchObject({ step: 5, error: null });
  });

  test('is kept as the parent of a branch', async () => {
    const parent = await start();
    const child = await branch(parent, 0, { delivery: 'timed' });
    expect(store.list().map(({ id }) => id)).toEqual([child, parent]);
  });
});

test('a parent that was paused at a breakpoint is not judged, and runs on beside its branch', async () => {
  await call('session.breakpoints', { conditions: [{ kind: 'event', event: 'timeout' }] });
  const parent = await start();
  const { step: at, stoppedBy } = await step(1000);
  expect(stoppedBy).not.toBeNull();
  const child = await branch(parent, at - 20, { delivery: 'timed' });
  expect(statuses()).toEqual(['paused', 'running']);
  expect(verdictOf(store.run(parent).summary()).passed).toBeNull();

  await call('library.finish', { runId: parent });
  await expectAsUnbroken(parent);
  expect(await step(1)).toMatchObject({ runId: child, step: at - 19 });
});

test('an order that comes during a switch never moves the run that is left', async () => {
  const left = await start();
  await step(10);
  let switching = true;
  const started = start().finally(() => (switching = false));
  while (switching) await step(1);
  await step(1000);
  await call('session.continue', { runId: left, paused: true });
  await step(1000);
  await expectAsUnbroken(left);
  await expectAsUnbroken(await started);
});

test('a run that was stopped, or left by quitting, goes on to the result of an unbroken one', async () => {
  const runId = await start();
  await step(130);
  await call('session.stop');
  expect(statuses()).toEqual(['stopped']);
  await call('session.continue', { runId, paused: true });
  await step(50);

  await quit();
  expect(statuses()).toEqual(['paused']);
  open();
  expect(await call('session.continue', { runId, paused: true })).toMatchObject({ step: 180, state: 'paused' });
  await step(1000);
  await expectAsUnbroken(runId);
  await expect(call('session.continue', { runId })).rejects.toThrow('#1 is finished');
});

test.each([
  [60, 90, 60],
  [60, 30, 30],
])(
  'with the middle of three generations deleted, the last hangs under the first (%i, %i)',
  async (second, third, fork) => {
    const first = await start('// Mine.\n{ "durationS": 1 }');
    await step(120);
    const middle = await branch(first, second, { delivery: 'per-frame' });
    await step(120);
    const last = await branch(middle, third);
    const family = async () => ({
      parent: store.run(last).info().parent,
      hasComments: (await call('draft.ofRun', { runId: last })).scenarioText.includes('// Mine.'),
    });
    const underFirst = { parent: { id: first, step: fork }, hasComments: true };

    await call('library.delete', { runIds: [middle] });
    expect(await family()).toEqual(underFirst);
    await call('library.undelete', { runIds: [middle] });
    expect(await family()).toEqual({ parent: { id: middle, step: third }, hasComments: true });
    for (const gone of [middle, first]) {
      await call('library.delete', { runIds: [gone] });
      await call('library.emptyBin', { runIds: [gone] });
      expect(await family()).toEqual(underFirst);
    }
  },
);

test('the bin outlasts the window, keeps deletions apart, and empties only what it is told to', async () => {
  const ids = [];
  while (ids.length < 4) ids.push((await saveRun(store, { durationS: 0.1 })).id);
  for (const runIds of [[ids[2]], [ids[0], ids[1]]]) await call('library.delete', { runIds });
  await quit();
  store = temporaryStore(store.file);
  open();

  const bin = await call('library.bin');
  expect(bin.map(({ number }) => number)).toEqual([2, 1, 3]);
  expect(bin.map(({ deletedAt }) => deletedAt === bin[0].deletedAt)).toEqual([true, true, false]);
  await call('library.undelete', { runIds: [ids[0]] });
  await call('library.emptyBin', { runIds: [ids[0], ids[1], ids[3]] });
  expect([store.list(), store.bin()].map((runs) => runs.map(({ number }) => number))).toEqual([[4, 1], [3]]);
  await expect(call('library.undelete', { runIds: [ids[1]] })).rejects.toThrow('gone for good');
});

test("the search finds any line of a bookmark's note", async () => {
  const [{ id: runId }] = [await saveRun(store, { durationS: 0.1 }), await saveRun(store, { durationS: 0.1 })];
  await call('bookmarks.set', { runId, step: 3, note: 'First line\nThe RADIO dropped' });
  const found = (await call('library.list')).filter((run) => matchesRun(run, 'radio dropped'));
  expect(found.map(({ id }) => id)).toEqual([runId]);
});
