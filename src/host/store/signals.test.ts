/** Signals belong to a run, and one may first appear on its way. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareOptions } from '../../core/analysis/compare.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { Recorder } from '../../core/run/recorder.ts';
import { importBundle } from '../export/bundle-reader.ts';
import { exportRun } from '../export/export.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { prepareBranch, prepareContinue } from '../run/prepare.ts';
import { Replay } from '../run/replay.ts';
import { createSimulation, runToEnd } from '../run/run.ts';
import { readSeries } from '../run/samples.ts';
import { search } from '../run/search.ts';
import { rangeStatistics } from '../run/statistics.ts';
import { verifyRun } from '../run/verify.ts';
import { compareWith } from '../studies/compare/saved.ts';
import { digestOf } from './digest.fixture.ts';
import { LATE, runWithLateSignal } from './late-signal.fixture.ts';
import type { SavedRun } from './saved-run.ts';
import { blankRun, setupFrom, temporaryStore } from './store.fixture.ts';
import type { Store } from './store.ts';

const named = (...keys: string[]): Channel[] => keys.map((key) => ({ ...LATE, key }));

test('columns are matched by key, and a reader that is already open sees the list grow', () => {
  const store = temporaryStore();
  const writer = blankRun(store, 2);
  const reader = temporaryStore(store.file).run('1');
  writer.write({ signals: named('a', 'b'), rows: { channels: Float32Array.of(1, 2) } });
  expect([...reader.row(0)]).toEqual([1, 2]);
  writer.write({ signals: named('d', 'b', 'c'), rows: { channels: Float32Array.of(NaN, 3, 4, 5, 6, 7) } });

  expect(reader.channels.map(({ key, firstStep }) => `${key} ${firstStep}`).slice(2)).toEqual(['c 1', 'd 2']);
  const rows = [1, 2, NaN, NaN, NaN, 3, 4, NaN, NaN, 6, 7, 5];
  expect([...reader.tables.channels.rows(0, 3)]).toEqual(rows);
  writer.close();
  expect([...reader.tables.channels.rows(0, 3)]).toEqual(rows);
});

test.each([15, 16])('a signal that joins %i others late in a long run is right at every zoom', async (width) => {
  const writer = blankRun(temporaryStore(), width);
  const [first, end] = [490_013, 520_000];
  writer.write({ rows: { channels: new Float32Array(first * width) } });
  writer.write({
    signals: [LATE],
    rows: { channels: Float32Array.from({ length: end - first }, (_, i) => first + i) },
  });
  for (const close of [false, true]) {
    if (close) writer.close();
    for (const steps of [10, 20, 400]) {
      const request = { keys: [LATE.key], from: 0, to: end - 1, buckets: end / steps };
      const [envelope] = (await readSeries(new Replay(writer.run), request)).envelopes;
      const lastOf = (bucket: number): number => (bucket + 1) * steps - 1;
      expect(envelope!.max).toEqual(envelope!.max.map((_, bucket) => (lastOf(bucket) < first ? NaN : lastOf(bucket))));
      expect(envelope!.min[Math.floor(first / steps)]).toBe(first);
    }
  }
});

test('a late block that is lost is damage, not an absent signal', () => {
  const writer = blankRun(temporaryStore(), 16);
  writer.write({ rows: { channels: new Float32Array(16) } });
  writer.write({ signals: [LATE], rows: { channels: Float32Array.of(1) } });
  writer.run.db.run('DELETE FROM chunks WHERE stripe = 1');
  expect(() => writer.run.row(1)).toThrow('is damaged');
});

test('statistics, search, Compare, CSV, MCAP and bundles take a late signal', async () => {
  const [store, folder] = [temporaryStore(), temporaryFolder()];
  const run = runWithLateSignal(store, setupFrom({ durationS: 12 }), 1230);
  const replay = new Replay(run);
  const { channels } = await rangeStatistics(replay, [LATE.key], 0, 1440);
  expect(channels[0]).toMatchObject({ samples: 211, min: 615, minStep: 1230, max: 720 });
  const crossing = { kind: 'crossing', channel: LATE.key, threshold: 699.9, direction: 'above' } as const;
  expect(await search(replay, [crossing], 0, 'forward')).toBe(1400);

  await exportRun(run, { format: 'csv', path: join(folder, 'a.csv'), keys: [LATE.key], from: 1229, to: 1230 });
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toMatch(/user\.late \[m\]\n1229,[\d.]+,\n1230,10\.25,615\n$/);
  await exportRun(run, { format: 'mcap', path: join(folder, 'a.mcap') });
  expect(readFileSync(join(folder, 'a.mcap'), 'latin1')).toContain('/furrow/user');
  await exportRun(run, { format: 'bundle', path: join(folder, 'a.furrow') });
  const other = temporaryStore();
  const copy = other.run(await importBundle(join(folder, 'a.furrow'), () => other));
  expect([digestOf(copy), copy.channels]).toEqual([digestOf(run), run.channels]);

  const later = runWithLateSignal(store, setupFrom({ durationS: 12 }), 1240);
  const [same, differing] = compareWith(run, [copy, later], compareOptions.parse({}));
  expect(same.verdict).toBe('identical');
  expect(differing).toMatchObject({ verdict: 'outside', firstDivergence: { step: 1230, channel: LATE.key } });
});

test('a branch has a late signal only if that came before it', async () => {
  const store = temporaryStore();
  runWithLateSignal(store, setupFrom({ durationS: 1 }), 30);
  for (const step of [30, 31]) await runToEnd(prepareBranch(store, { runId: '1', step, sameArrivals: false }));
  expect(store.run('2').columns([LATE.key], 29, 31)).toEqual([null]);
  expect(store.run('3').columns([LATE.key], 29, 31)).toEqual([Float32Array.of(NaN, 15, NaN)]);
});

/** Interrupted after step 1199, by a version that lacked this one's first 20 signals. */
function olderRun(store: Store): SavedRun {
  const setup = setupFrom({ durationS: 12 });
  const sim = createSimulation({ setup });
  const recorder = new Recorder(sim);
  const writer = store.create({ setup, channels: sim.signals.slice(20), summary: sim.summary(), totalSteps: 1440 });
  while (!recorder.full) recorder.step();
  const { signals, channels, ...batch } = recorder.take();
  const kept = channels.filter((_, cell) => cell % signals.length >= 20);
  writer.append({ ...batch, signals: signals.slice(20), channels: kept });
  writer.close();
  return writer.run;
}

test.each([
  ['branched', 700, (store: Store) => prepareBranch(store, { runId: '1', step: 700, sameArrivals: false })],
  ['continued', 1200, (store: Store) => prepareContinue(store, '1')],
])("an older version's run gains this one's signals where it is %s, and verifies", async (_, step, prepare) => {
  const store = temporaryStore();
  const before = olderRun(store).channels;
  const run = store.run((await runToEnd(prepare(store))).id!);
  expect(run.channels.slice(0, before.length)).toEqual(before);
  const gained = run.channels.slice(before.length);
  expect([gained.length, gained[0].firstStep]).toEqual([20, step]);
  expect([...run.columns([gained[0].key], step - 1, step)[0]!].map(Number.isNaN)).toEqual([true, false]);
  expect(await verifyRun(run)).toEqual({ verified: true, firstDivergence: null });
  expect(new Replay(run).at(100).steps).toBe(100);
});
