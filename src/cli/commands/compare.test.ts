import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { RUN_COLOURS } from '../../host/studies/compare/report.ts';
import { prepareRun } from '../../host/run/prepare.ts';
import { startRecording } from '../../host/run/start.ts';
import { setupFrom, temporaryStore } from '../../host/store/store.fixture.ts';
import { Terminal } from '../program.fixture.ts';

const SHORT = { durationS: 1 };
const HEAVIER = ['--set', 'polaris.chassis.dry_mass_kg=950'];

/** A store with a run of the scenario for each list of arguments, numbered from 1. */
async function withRuns(scenario: object, ...runs: string[][]): Promise<Terminal> {
  const terminal = new Terminal();
  for (const args of runs) await terminal.json('run', terminal.write('scenario.json', scenario), ...args);
  return terminal;
}

describe('furrow compare', () => {
  it('exits with 0 for the same run made twice, and with 1 for a shorter one', async () => {
    const terminal = await withRuns(SHORT, [], [], ['--set', 'durationS=0.5']);
    expect(await terminal.json('compare', '1', '2')).toMatchObject({ verdict: 'identical', firstDivergence: null });
    expect((await terminal.furrow('compare', '1', '2')).code).toBe(0);
    expect(await terminal.furrow('compare', '1', '3')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('120 steps in the baseline, 60 in the run'),
    });
    expect((await terminal.furrow('compare', '1', '3', '--overlap')).code).toBe(0);
    expect(await terminal.json('compare', '1', '2', '3')).toMatchObject({
      verdict: 'incomparable',
      comparisons: [{}, {}],
    });
  });

  it.each([0, 37, 1200])('reports a branch that changes a mass at step %i as first diverging there', async (step) => {
    const terminal = await withRuns({ durationS: 10.5 }, []);
    await terminal.json('branch', '1', '--step', `${step}`, ...HEAVIER);
    expect(await terminal.json('compare', '1', '2')).toMatchObject({
      verdict: 'outside',
      firstDivergence: { step, channel: 'vehicle.massKg' },
      changes: [{ key: 'polaris.chassis.dry_mass_kg', run: 950, fromStep: step }],
    });
  });

  it('keeps tolerances only when asked to', async () => {
    const terminal = await withRuns(SHORT, [], HEAVIER);
    const verdict = async (...args: string[]): Promise<string> =>
      (await terminal.json('compare', '1', '2', ...args)).verdict;
    expect([await verdict('--absolute', '1e6'), await verdict()]).toEqual(['within', 'outside']);
    const file = terminal.write('loose.jsonc', '{ "*": { "absolute": 1e6 }, /* in kg */ }');
    expect([await verdict('--tolerances', file, '--save-tolerances'), await verdict()]).toEqual(['within', 'within']);
  });

  it('refuses tolerances that match no channel or are not amounts, and an unknown event', async () => {
    const terminal = await withRuns(SHORT, []);
    const refusal = async (...args: string[]): Promise<string> => {
      const { code, stderr } = await terminal.furrow('compare', '1', '1', ...args);
      expect(code).toBe(2);
      return stderr;
    };
    expect(await refusal('--tolerances', terminal.write('t.json', { 'vehicle.speed': {} }))).toMatch(
      /line 1.*vehicle\.speedMps/,
    );
    expect(await refusal('--tolerances', terminal.write('t.json', { '*': { abs: 1 } }))).toContain('"absolute"');
    expect(await refusal('--relative', '5%')).toContain('such as 0.05');
    expect(await refusal('--align', 'braking')).toContain('brake');
  });

  it('writes a report that needs no other file, in which names stay text', async () => {
    const terminal = await withRuns(
      SHORT,
      ['--set', 'name=<script>alert(1)</script>'],
      [...HEAVIER, '--set', 'name="><img src=x>'],
    );
    await terminal.furrow('compare', '1', '2', '--report', join(terminal.folder, 'report.html'));
    const html = readFileSync(join(terminal.folder, 'report.html'), 'utf8');
    expect(html).toContain('&#60;script&#62;alert(1)');
    expect(html).toMatch(/ on <time>\d{4}-\d\d-\d\d \d\d:\d\d<\/time> UTC/);
    // The first two runs have the window's first two colours, and the report knows all of them.
    const theme = readFileSync(new URL('../../renderer/theme/theme.css', import.meta.url), 'utf8');
    const inWindow = (index) =>
      [...theme.matchAll(new RegExp(`--series-${index}: (#\\w+)`, 'g'))].map(([, hex]) => hex);
    expect(RUN_COLOURS).toEqual(Array.from({ length: 8 }, (_, index) => inWindow(index)));
    expect(html).toContain(
      `--baseline: light-dark(${inWindow(0).join(', ')}); --run: light-dark(${inWindow(1).join(', ')})`,
    );
    expect(html).toContain('First differs at step 0, in vehicle.massKg.');
    expect(html).toMatch(/<path class="run" d="M[\d. ]+L/);
    expect(html).not.toMatch(/<script|<img|<link|href=|https?:|NaN/);
  });

  it('does not write a report over the store', async () => {
    const terminal = await withRuns(SHORT, []);
    expect((await terminal.furrow('compare', '1', '1', '--report', terminal.store)).code).toBe(2);
    expect(await terminal.json('list')).toHaveLength(1);
  });
});

it('furrow what-if shows the false timeout under per-frame delivery alone', async () => {
  const terminal = await withRuns({ durationS: 2, delivery: 'per-frame', host: { frameHz: 10 } }, []);
  const outcomes = await terminal.json('what-if', '1');
  const timedOut = outcomes.filter(({ summary }) => summary.timing.timeoutCount > 0).map(({ delivery }) => delivery);
  expect(outcomes.map(({ delivery }) => delivery)).toEqual(['timed', 'per-frame', 'buffered', 'lockstep']);
  expect(timedOut).toEqual(['per-frame']);
  expect(outcomes[1]).toMatchObject({ driftM: 0, summary: { timing: (await terminal.json('show', '1')).timing } });
});

describe('furrow baselines', () => {
  const polaris = (massKg: number): object => ({ chassis: { dry_mass_kg: { value: massKg } } });

  it('fails when nothing is pinned, so that an empty check is never green', async () => {
    expect(await (await withRuns(SHORT, [])).furrow('baselines')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--pin'),
    });
  });

  it('refuses a vehicle file that holds no parameter, which would pass as the defaults', async () => {
    const terminal = await withRuns(SHORT, []);
    const { code, stderr } = await terminal.furrow('baselines', '1', '--vehicle', terminal.write('s.json', SHORT));
    expect([code, stderr]).toEqual([2, expect.stringContaining('s.json: This holds no vehicle parameter')]);
  });

  it('finds runs and branches identical on the same build, and leaves no copy or gap in the numbers', async () => {
    const terminal = await withRuns({ ...SHORT, link: { preset: 'lte' } }, []);
    await terminal.json('branch', '1', '--step', '30', '--same-arrivals', '--set', 'delivery=buffered', ...HEAVIER);
    expect(await terminal.json('baselines', '1', '2')).toMatchObject([
      { verdict: 'identical' },
      { verdict: 'identical' },
    ]);
    await terminal.json('run', terminal.write('next.json', SHORT));
    expect(await terminal.json('list')).toHaveLength(3);
    expect((await terminal.furrow('show', '3')).code).toBe(0);
  });

  it('keeps one re-run for each different result, however often it is checked', async () => {
    const terminal = await withRuns(SHORT, []);
    const rerunWith = async (massKg: number): Promise<string> =>
      (await terminal.json('baselines', '1', '--vehicle', terminal.write('polaris.json', polaris(massKg))))[0].rerunId;
    const [first, other, again] = [await rerunWith(940), await rerunWith(960), await rerunWith(940)];
    expect(again).toBe(first);
    expect((await terminal.json('list')).map(({ id }) => id)).toEqual([other, first, expect.any(String)]);
    expect((await terminal.json('show', '3')).id).toBe(other);
  });

  it('runs a baseline that was stopped by hand to the same step, and does not call that a change', async () => {
    const terminal = new Terminal();
    const { writer, start } = prepareRun(temporaryStore(terminal.store), { setup: setupFrom({ durationS: 20 }) });
    const { sim, recorder } = await startRecording(start, { tape: writer.run.tape() });
    while (sim.steps < 50) recorder.step();
    sim.stop();
    writer.append(recorder.take());
    writer.close();
    expect(await terminal.json('baselines', '1')).toMatchObject([{ verdict: 'identical', changes: [] }]);
  });

  it("never reads the vehicle file that someone else's bundle or sweep names", async () => {
    const [sender, receiver] = [new Terminal(), new Terminal()];
    const file = sender.write('polaris.json', polaris(900));
    const scenario = sender.write('scenario.json', { ...SHORT, vehicle: { file } });
    const [bundle, shard] = ['a.furrow', 'a.sweep'].map((name) => join(sender.folder, name));
    await sender.json('run', scenario);
    await sender.json('export', '1', '--out', bundle);
    await sender.json('sweep', scenario, '--seeds', '1', '--out', shard);

    // Furrow writes neither with the path, so it is put back.
    const withPath = (text: string): string => {
      expect(text).not.toContain('vehiclePath');
      return text.replace('"setup":{', `"setup":{"vehiclePath":${JSON.stringify(file)},`);
    };
    writeFileSync(bundle, gzipSync(withPath(gunzipSync(readFileSync(bundle)).toString())));
    writeFileSync(shard, withPath(readFileSync(shard, 'utf8')));
    for (const path of [bundle, shard]) await receiver.json('import', path);
    await receiver.json('sweeps', (await receiver.json('sweeps'))[0].id, '--save', '0');

    sender.write('polaris.json', polaris(940));
    const unread = { verdict: 'identical', notes: [expect.stringContaining('the computer that made the run')] };
    expect(await receiver.json('baselines', '1', '2')).toMatchObject([unread, unread]);
  });

  it("reads a run's own vehicle file again, names what changed, and passes once that is accepted", async () => {
    const terminal = new Terminal();
    terminal.write('polaris.json', polaris(900));
    await terminal.json('run', terminal.write('scenario.json', { ...SHORT, vehicle: { file: 'polaris.json' } }));
    await terminal.json('label', '1', '--pin', '--name', 'Reference');
    expect((await terminal.furrow('baselines')).code).toBe(0);

    terminal.write('polaris.json', polaris(940));
    expect((await terminal.furrow('baselines')).code).toBe(1);
    expect(await terminal.json('baselines', '--accept')).toMatchObject([
      {
        firstDivergence: { step: 0, channel: 'vehicle.massKg' },
        changes: [{ key: 'polaris.chassis.dry_mass_kg', baseline: 900, run: 940 }],
      },
    ]);
    expect(await terminal.json('baselines')).toMatchObject([{ verdict: 'identical', baseline: { name: 'Reference' } }]);
    expect((await terminal.furrow('baselines', '--vehicle', terminal.write('old.json', polaris(900)))).code).toBe(1);
  });
});
