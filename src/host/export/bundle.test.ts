import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { prepareBranch, prepareContinue, prepareRun } from '../run/prepare.ts';
import { Replay } from '../run/replay.ts';
import { runToEnd } from '../run/run.ts';
import { startRecording } from '../run/start.ts';
import { verifyRun } from '../run/verify.ts';
import { draftOfRun } from '../scenario/draft-of-run.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { contentsOf, saveRun, setupFrom, temporaryStore } from '../store/store.fixture.ts';
import { importBundle, receiveBundle } from './bundle-reader.ts';
import { exportRun } from './export.ts';

async function bundleOf(run: SavedRun): Promise<string> {
  const path = join(temporaryFolder(), 'run.furrow');
  await exportRun(run, { format: 'bundle', path });
  return path;
}

test('export then import keeps every channel, record, label and hash, and the copy replays', async () => {
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const link = { preset: 'lte', outages: [{ atS: 2, ms: 300 }] };
  const parent = await saveRun(mine, { durationS: 12, world: { surface: 'loam', crop: true }, link });
  const prepared = prepareBranch(mine, {
    runId: parent.id,
    step: 600,
    sameArrivals: true,
    settings: { delivery: 'buffered' },
  });
  await runToEnd(prepared);
  const { run } = prepared.writer;
  run.edit({ name: '<script>', notes: 'See 1,300', tags: ['radio'] });
  run.setBookmark(1300, 'Here');

  const path = await bundleOf(run);
  const copy = theirs.run(await importBundle(path, () => theirs));
  const { number, colour, bytes, ...shared } = run.info();
  expect(copy.info()).toMatchObject(shared);
  expect(contentsOf(copy)).toEqual(contentsOf(run));
  expect(copy.bookmarks()).toEqual([{ step: 1300, note: 'Here' }]);
  expect(new Replay(copy).at(1300).stateHash()).toBe(new Replay(run).at(1300).stateHash());
  expect((await verifyRun(copy)).verified).toBe(true);

  expect(await importBundle(path, () => theirs)).not.toBe(run.id);
  expect(theirs.list()).toHaveLength(2);
});

test('a bundle that comes again brings its new labels, loses none that are here, and says what it did', async () => {
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const run = await saveRun(mine, { durationS: 1 });
  const send = async (): Promise<string | null> => (await receiveBundle(await bundleOf(run), () => theirs)).remark;
  run.edit({ notes: 'Wet\nTwo gains' });
  run.setBookmark(10, 'Mine');
  expect(await send()).toBeNull();
  expect(await send()).toBe('Run #1 was here already. The bundle has nothing new.');

  const copy = theirs.run('1');
  copy.edit({ notes: 'Wet\nAgreed', tags: ['seen'] });
  copy.setBookmark(10, 'Theirs');
  run.edit({ name: 'Soak', notes: 'Wet\nThree gains', tags: ['radio'] });
  run.setBookmark(20, 'Later');
  expect(await send()).toBe(
    'Run #1 was here already. It gained the name "Soak", new notes, 1 tag, 1 bookmark and more text in 1 bookmark.',
  );
  expect(copy.info()).toMatchObject({ name: 'Soak', notes: 'Wet\nAgreed\nThree gains', tags: ['seen', 'radio'] });
  expect(copy.bookmarks().map(({ note }) => note)).toEqual(['Theirs\nMine', 'Later']);

  copy.edit({ name: 'Ours' });
  theirs.remove(['1']);
  expect(await send()).toBe(
    'Run #1 was in the bin, and is restored. It keeps its name here, though the bundle calls it "Soak".',
  );
  copy.edit({ notes: 'x'.repeat(100_000), name: 'Soak' });
  expect(await send()).toBe("Run #1 was here already. The bundle's notes do not fit beside its own.");
  expect(theirs.list()).toHaveLength(1);
});

test('a run that was continued since it was sent is added beside its shorter self, once', async () => {
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const prepared = prepareRun(mine, { setup: setupFrom({ durationS: 15 }) });
  await runToEnd(prepared, { signal: AbortSignal.abort() });
  const { run } = prepared.writer;
  const send = async (): Promise<string | null> => (await receiveBundle(await bundleOf(run), () => theirs)).remark;
  await send();
  await runToEnd(prepareContinue(mine, run.id));
  expect(await send()).toBe('It differs from run #1, which has its id, so it was added as #2.');
  expect(await send()).toBe('Run #2 was here already. The bundle has nothing new.');
});

test('an imported run does not bring the addresses at which a reset or a copy of it would go live', async () => {
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const bridge = { connect: 'ws://robot.invalid:9090', host: 'robot.invalid', origins: ['https://page.invalid'] };
  const scenario = { durationS: 0.1, bridge: { ...bridge, latitudeDeg: 50 } };
  const source = { scenarioText: JSON.stringify(scenario), overridesText: '{}' };
  const prepared = prepareRun(mine, { setup: setupFrom(scenario), source });
  await runToEnd(prepared);
  const child = await runToEnd(prepareBranch(mine, { runId: '1', step: 5, sameArrivals: true }));

  for (const run of [prepared.writer.run, mine.run(child.id!)]) {
    const copy = theirs.run(await importBundle(await bundleOf(run), () => theirs));
    expect(JSON.stringify([copy.setup(), copy.inputs(), draftOfRun(copy)])).not.toContain('.invalid');
    expect(copy.setup().scenario.bridge).toMatchObject({ host: '127.0.0.1', latitudeDeg: 50 });
  }
});

test('a faulted run keeps what it recorded, and travels with its NaN', async () => {
  const [mine, theirs] = [temporaryStore(), temporaryStore()];
  const { writer, start } = prepareRun(mine, { setup: setupFrom() });
  const { sim, recorder } = await startRecording(start, { tape: writer.run.tape() });
  for (let step = 0; step < 10; step++) recorder.step();
  sim.polaris.state.energy.fuelJ = NaN;
  recorder.step();
  writer.append(recorder.take());
  writer.close();

  const copy = theirs.run(await importBundle(await bundleOf(writer.run), () => theirs));
  expect(copy.summary()).toEqual({ id: writer.id, ...sim.summary() });
  expect(copy.summary()).toMatchObject({ status: 'faulted', steps: 11, energy: { fuelJ: NaN } });
  expect(Array.from(copy.columns(['energy.fuelJ'], 10, 11)[0]!, Number.isNaN)).toEqual([false, true]);
});

test('a bad bundle is refused with the reason, before the store is even opened', async () => {
  const path = await bundleOf(await saveRun(temporaryStore(), { durationS: 0.5 }));
  const good = readFileSync(path);
  const lines = gunzipSync(good)
    .toString()
    .split(/(?<=\n)/);
  const edited = (from: string | RegExp, to: string): Buffer => gzipSync(lines.join('').replace(from, to));
  const refusal = async (): Promise<string> => {
    const error = await importBundle(path, () => expect.unreachable()).catch((thrown: Error) => thrown);
    expect(error).toBeInstanceOf(InputError);
    return String(error);
  };
  const cases: [Uint8Array | string, string][] = [
    ['', 'not a Furrow bundle'],
    ['{ "durationS": 5 }', 'not a Furrow bundle'],
    [gzipSync(Buffer.alloc(5e6)), 'not a Furrow bundle'],
    [good.subarray(0, -1), 'damaged'],
    [good.subarray(0, good.length >> 1), 'damaged'],
    ...[0.1, 0.5, 0.99].map((share): [Uint8Array, string] => [
      good.map((byte, at) => (at === Math.floor(share * good.length) ? ~byte : byte)),
      'damaged',
    ]),
    [edited(/"format":\d+/, '"format":99'), 'format 99'],
    [edited('"durationS":0.5', '"durationS":-1'), 'bad setup.scenario.durationS'],
    [edited('"rows":61', '"rows":1200'), 'bad samples'],
    [edited(/"id":"\w+"/, '"id":"../../x"'), 'bad id'],
    [gzipSync(lines.slice(0, -1).join('')), 'its end is missing'],
    [gzipSync(lines.filter((line) => !line.includes('"table":"channels"')).join('')), 'steps are missing'],
  ];
  for (const [bytes, reason] of cases) {
    writeFileSync(path, bytes);
    expect(await refusal()).toContain(reason);
  }
  truncateSync(path, 5 * 2 ** 30);
  expect(await refusal()).toContain('too large');
});

test('an import that fails half-way leaves no run', async () => {
  const path = await bundleOf(await saveRun(temporaryStore(), { durationS: 30 }));
  const store = temporaryStore();
  store.db.script(`PRAGMA max_page_count = ${store.db.value<number>('PRAGMA page_count')! + 30}`);
  await expect(importBundle(path, () => store)).rejects.toThrow('the disk is full');
  expect(store.db.value('SELECT count(*) FROM runs')).toBe(0);
});
