import { readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { blankRun, runOfSamples, saveRun, setupFrom, temporaryStore } from './store.fixture.ts';

describe('writing', () => {
  test('rows in any cut can be read at once, from another connection too', async () => {
    const store = temporaryStore();
    const reader = temporaryStore(store.file);
    const width = 18;
    const cuts = fc.array(fc.oneof(fc.nat(2), fc.nat(1500)), { minLength: 3, maxLength: 8 });
    const cell = (row: number, column: number): number => Math.fround(row * column + column / 7);
    await fc.assert(
      fc.property(cuts, (counts) => {
        const writer = blankRun(store, width);
        const run = reader.run(writer.id);
        let saved = 0;
        for (const count of counts) {
          const channels = new Float32Array(count * width).map((_, at) =>
            cell(saved + Math.floor(at / width), at % width),
          );
          writer.write({ rows: { channels } });
          saved += count;
          const from = Math.floor(saved / 3);
          const expected = (column: number) => new Float32Array(saved - from).map((_, row) => cell(from + row, column));
          expect(run.lastStep()).toBe(saved - 1);
          expect(run.columns(['r', 'missing', 'b'], from, 1e9)).toEqual([expected(17), null, expected(1)]);
        }
        writer.close();
      }),
      { seed: 3, numRuns: 10 },
    );
  });

  test('a run is running while its writer is open, and interrupted if that closes early', () => {
    const store = temporaryStore();
    const other = temporaryStore(store.file);
    const writer = blankRun(store);
    expect(other.list()[0].summary.status).toBe('running');
    expect(() => other.resume(writer.id)).toThrow('Only an interrupted run');
    const before = other.fingerprint();
    writer.close();
    expect(other.list()[0].summary.status).toBe('interrupted');
    expect(other.fingerprint()).not.toBe(before);
    expect(readdirSync(dirname(store.file)).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });

  test('events are paged, and thinned to one mark for each kind in a bucket, whether or not the run is closed', () => {
    const writer = blankRun(temporaryStore());
    const spans = [
      ['skip', 5, 150],
      ['repeat', 110, 111],
      ['repeat', 190, 195],
      ['skip', 199, 199],
      ['repeat', 200, 200],
    ] as const;
    writer.write({ events: spans.map(([kind, step, endStep], index) => ({ index, kind, step, endStep, title: '' })) });
    const { eventLog } = writer.run;
    expect(eventLog.list({ kinds: ['repeat'], offset: 1, limit: 1 })).toMatchObject([{ step: 190 }]);
    expect([eventLog.count({ from: 110, to: 199 }), eventLog.next(199, 'backward', ['skip'])]).toEqual([3, 5]);
    const open = eventLog.marks({ from: 100, to: 199 }, 100);
    writer.close();
    expect(eventLog.marks({ from: 100, to: 199 }, 100)).toEqual(open);
    expect(open).toEqual([
      { kind: 'skip', step: 5, endStep: 150, count: 1 },
      { kind: 'repeat', step: 110, endStep: 195, count: 2 },
      { kind: 'skip', step: 199, endStep: 199, count: 1 },
    ]);
  });

  test('runs share a terrain, which goes with the last of them', () => {
    const store = temporaryStore();
    const terrain = { columns: 2, rows: 2, cellXM: 1, cellYM: 2, heightsM: Float32Array.of(1, NaN, -0, 4) };
    const setup = { ...setupFrom(), terrain, trace: Float64Array.of(1, 2) };
    const writers = [blankRun(store, 1, setup), blankRun(store, 1, setup)];
    const terrains = writers.map((writer) => {
      expect(writer.run.setup()).toEqual(setup);
      const count = store.db.value('SELECT count(*) FROM terrains');
      writer.close();
      store.remove([writer.id]);
      store.purge();
      return count;
    });
    expect([...terrains, store.db.value('SELECT count(*) FROM terrains')]).toEqual([1, 1, 0]);
  });
});

describe('the library', () => {
  test('a run is found by its id, a start that only it has, or its number', () => {
    const store = temporaryStore();
    const ids = Array.from({ length: 7 }, () => runOfSamples(store, [0]).id);
    for (const reference of [ids[2], ids[2].slice(0, 9).toUpperCase(), '3', '#3']) {
      expect(store.run(reference).id).toBe(ids[2]);
    }
    // Ids begin with one of six letters, so two of seven share theirs.
    const shared = ids.map((id) => id[0]).find((letter, at, all) => all.indexOf(letter) < at)!;
    expect(() => store.run(shared)).toThrow('Several runs begin with');
    for (const reference of ['8', '', '%', "' OR 1 --"]) expect(() => store.run(reference)).toThrow('There is no run');
  });

  test('eight runs in a row have eight colours, and numbers are never reused', () => {
    const store = temporaryStore();
    for (let count = 0; count < 10; count++) runOfSamples(store, [0]);
    expect(store.list().map((run) => run.colour)).toEqual([1, 0, 7, 6, 5, 4, 3, 2, 1, 0]);
    store.remove(['10']);
    store.purge();
    expect(runOfSamples(store, [0]).number).toBe(11);
  });

  test('labels, bookmarks and settings stay text, and last', () => {
    const store = temporaryStore();
    const run = runOfSamples(store, [0, 1]);
    const name = "'); DROP TABLE runs; <script>";
    run.edit({ name, tags: ['=1+1', '=1+1'] });
    run.edit({ notes: 'Wet field' });
    run.setBookmark(1, 'first');
    run.setBookmark(1, 'second');
    store.setSetting('__proto__', { a: [1] });

    const reopened = temporaryStore(store.file);
    expect(reopened.list()).toMatchObject([{ name, tags: ['=1+1'], notes: 'Wet field', summary: { name } }]);
    expect(reopened.run('1').bookmarks()).toEqual([{ step: 1, note: 'second' }]);
    expect([reopened.setting('__proto__'), reopened.setting('unset')]).toEqual([{ a: [1] }, null]);
  });

  test('deleting can be undone until the purge, which shrinks the file', async () => {
    const store = temporaryStore();
    const run = await saveRun(store, { durationS: 20 });
    const { bytes } = run.info();
    store.db.script('PRAGMA wal_checkpoint(TRUNCATE)');
    const fileBytes = statSync(store.file).size;

    store.remove([run.id]);
    expect(store.list()).toEqual([]);
    store.purge(Date.now() - 10_000);
    store.restore([run.id]);
    expect(store.run(run.id).lastStep()).toBe(2400);

    store.remove([run.id]);
    store.purge();
    expect(fileBytes - statSync(store.file).size).toBeGreaterThan(0.8 * bytes);
    expect(() => store.restore([run.id])).toThrow(InputError);
  });

  test('a pinned or running run stops the whole deletion', () => {
    const store = temporaryStore();
    const [plain, pinned, running] = [runOfSamples(store, [0]), runOfSamples(store, [0]), blankRun(store)];
    pinned.edit({ pinned: true });
    expect(() => store.remove([plain.id, pinned.id])).toThrow('#2 is pinned');
    expect(() => store.remove([plain.id, running.id])).toThrow('#3 is running');
    expect(store.list()).toHaveLength(3);
  });
});
