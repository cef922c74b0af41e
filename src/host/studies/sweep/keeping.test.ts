import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { Terminal } from '../../../cli/program.fixture.ts';
import { parseAxis } from '../../../core/analysis/sweep-plan.ts';
import { MESSAGE_WIDTH } from '../../../core/link/message.ts';
import { tapeOf } from '../../logs/tape.ts';
import { loadScenarioFile } from '../../scenario/load.ts';
import { temporaryStore } from '../../store/store.fixture.ts';
import { tryPolicies } from '../compare/what-if.ts';
import { saveInFull } from './open.ts';
import { runVariants } from './pool.ts';
import { findSweep, listSweeps, saveSweep } from './saved-sweeps.ts';
import { importShard, writeShard } from './shard-file.ts';
import { amended, planSweep } from './sweep.ts';

const ANSWERS = 'while read line; do echo "{}"; done\n';

/** A scenario in a folder of its own, driven by a shell script if one is given. */
function project(script?: string) {
  const terminal = new Terminal();
  if (script) terminal.write('drive.sh', script);
  const controller = script ? { kind: 'program', command: ['sh', 'drive.sh'], answerLimitS: 0 } : {};
  const file = terminal.write('a.json', { durationS: 0.2, controller });
  const load = (settings = {}) => loadScenarioFile(file, settings);
  return { terminal, file, load, plan: () => planSweep(load, [parseAxis('link.delayMs=0,20,40')]) };
}

const ALL = [0, 1, 2];

describe('sweeping again', () => {
  it('keeps every finished result through a cancel', async () => {
    const [store, plan] = [temporaryStore(), await project().plan()];
    const first = saveSweep(store, plan);
    await runVariants(first, ALL, { workers: 1 });
    first.rename('Mine');
    const before = listSweeps(store);

    const abort = new AbortController();
    const onProgress = (done) => done === 1 && abort.abort();
    const pass = await runVariants(saveSweep(store, plan), ALL, {
      workers: 1,
      again: true,
      signal: abort.signal,
      onProgress,
    });
    expect(pass).toEqual({ left: 2, remark: null });
    expect(listSweeps(store)).toEqual(before);
    expect(before).toMatchObject([{ name: 'Mine', done: 3 }]);
  });

  it('sets the old results aside, whole, when a run comes out differently', async () => {
    const { terminal, plan } = project(`test -e broken && exit 3\n${ANSWERS}`);
    const store = temporaryStore();
    const sweep = saveSweep(store, await plan());
    await runVariants(sweep, ALL, { workers: 1 });
    const results = [...sweep.results()];
    terminal.write('broken', '');

    const abort = new AbortController();
    const onProgress = (done) => done === 1 && abort.abort();
    const { remark } = await runVariants(sweep, ALL, { workers: 1, again: true, signal: abort.signal, onProgress });
    const earlier = findSweep(store, listSweeps(store).find(({ name }) => name === 'a (earlier results)').id);
    expect(remark).toContain(earlier.id);
    expect([...earlier.results()]).toEqual(results);
    expect([...sweep.results()]).toMatchObject([[0, { status: 'faulted' }]]);

    const file = join(terminal.folder, 'earlier.json');
    await writeShard(earlier, ALL, file);
    expect(importShard(temporaryStore, file).info()).toMatchObject({ name: 'a (earlier results)', done: 3 });
  });
});

it.each([
  ['hangs', 'wait'],
  ['is slow', 'while read line; do sleep 5; echo "{}"; done'],
])('a sweep whose program %s is cancelled, and leaves no process and no result', async (_, rest) => {
  const { terminal, plan } = project(`trap '' INT TERM\nsleep 600 &\necho $$ $! > pids\n${rest}\n`);
  const [sweep, abort] = [saveSweep(temporaryStore(), await plan()), new AbortController()];
  const running = runVariants(sweep, ALL, { workers: 1, signal: abort.signal });
  const pids = () => readFileSync(join(terminal.folder, 'pids'), 'utf8').match(/\d+/g).map(Number);
  await vi.waitFor(() => expect(pids()).toHaveLength(2), { timeout: 60_000 });
  abort.abort();
  expect(await running).toMatchObject({ left: 3 });
  expect(sweep.info().done).toBe(0);
  const [program, child] = pids();
  expect(() => process.kill(program, 0)).toThrow('ESRCH');
  // The system reaps an orphan in its own time.
  await vi.waitFor(() => expect(() => process.kill(child, 0)).toThrow('ESRCH'), { timeout: 20_000 });
});

describe('an identical saved run', () => {
  it('is reused, unless its setup, inputs or tape differ, or it is in the bin', async () => {
    const [store, base] = [temporaryStore(), await project().load()];
    const save = async (run) => (await saveInFull(store, run)).runId;
    const first = await save(base);
    store.edit(first, { name: 'Renamed' });
    const others = [
      amended(base, { 'link.delayMs': 1 }),
      { ...base, setup: { ...base.setup, modelVersion: 1 } },
      { ...base, inputs: [{ kind: 'fault', step: 1, fault: 'outage', atS: 0.1, ms: 10 }] },
      { ...base, tape: tapeOf([new Float64Array(MESSAGE_WIDTH)]) },
    ];
    for (const run of [...others, base, ...others]) await save(run);
    expect(store.list()).toHaveLength(5);
    expect(await save(base)).toBe(first);
    store.remove([first]);
    expect(await save(base)).not.toBe(first);
  });

  it('must have finished, with the code that is there now', async () => {
    const { terminal, load } = project(ANSWERS);
    const [store, base] = [temporaryStore(), await load({ durationS: 12, 'controller.rateHz': 5 })];
    await saveInFull(store, base, { signal: AbortSignal.abort() });
    const { runId } = await saveInFull(store, base);
    expect((await saveInFull(store, base)).runId).toBe(runId);
    expect(store.list().map(({ summary }) => summary.status === 'finished')).toEqual([true, false]);
    terminal.write('drive.sh', `# Another version.\n${ANSWERS}`);
    expect((await saveInFull(store, base)).runId).not.toBe(runId);
  });

  it('answers What if a second time', async () => {
    const store = temporaryStore();
    const { runId } = await saveInFull(store, await project().load());
    const outcomes = await tryPolicies(store, { runId });
    expect(await tryPolicies(store, { runId })).toEqual(outcomes);
    expect(store.list()).toHaveLength(5);
  });
});

it("merges a program's shards from other folders, and names one that is missing or made by other code", async () => {
  const home = project(ANSWERS);
  const sweep = ({ terminal, file }, ...more) =>
    terminal.furrow('sweep', file, '--seeds', '3', '--workers', '1', ...more);
  const shard = async (index, script) => {
    const machine = project(script);
    const out = join(machine.terminal.folder, `shard-${index}.json`);
    await sweep(machine, '--shard', `${index}/3`, '--out', out);
    return out;
  };
  const [one, two, stale] = [await shard(1, ANSWERS), await shard(2, ANSWERS), await shard(3, `# Old.\n${ANSWERS}`)];
  const junit = join(home.terminal.folder, 'results.xml');
  const refused = await sweep(home, '--junit', junit, '--merge', one, stale);
  expect(refused).toMatchObject({ code: 2, stdout: '' });
  expect(refused.stderr).toMatch(/shard-3\.json.*other code[^]*Shard 2\/3 is missing[^]*Shard 3\/3 is missing/);
  expect(existsSync(junit)).toBe(false);
  expect(await home.terminal.json('sweeps')).toMatchObject([{ done: 1 }]);

  const merged = await sweep(home, '--json', '--merge', await shard(3, ANSWERS), two, one);
  expect(JSON.parse(merged.stdout).map(({ varied }) => varied.seed)).toEqual([1, 2, 3]);
  expect((await sweep(home, '--merge', one, two)).stderr).toContain('Shard 3/3 is missing');
  const [{ id }] = await home.terminal.json('sweeps');
  expect(await home.terminal.json('sweeps', id, '--save', '2')).toMatchObject({ status: 'finished' });
});
