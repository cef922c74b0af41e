import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openStore } from '../../host/store/store.ts';
import { runVariants } from '../../host/studies/sweep/pool.ts';
import { findSweep } from '../../host/studies/sweep/saved-sweeps.ts';
import { Terminal } from '../program.fixture.ts';

const RADIO = { durationS: 1, link: { jitterMs: 20, loss: 0.1, trace: 'link.up' } };
const VARY = ['--vary', 'link.delayMs=0,30', '--vary', 'polaris.brakes.lag_s=0.1,0.2', '--seeds', '2'];

/** Each terminal has the same scenario, in a folder of its own. */
function radio(terminal: Terminal): string {
  terminal.write('link.up', '1\n2\n3\n4\n');
  return terminal.write('radio.json', RADIO);
}

describe('furrow sweep', () => {
  it('gives the same results on one worker, on two, in shards from other machines, and run by run', async () => {
    const home = new Terminal();
    const results = await home.json('sweep', radio(home), ...VARY, '--workers', '1');
    expect(results).toHaveLength(8);
    expect(await home.json('sweep', radio(home), ...VARY, '--workers', '2')).toEqual(results);

    const merger = new Terminal();
    let merged;
    for (const shard of ['2/2', '1/2']) {
      const machine = new Terminal();
      const out = join(machine.folder, 'part.sweep');
      await machine.json('sweep', radio(machine), ...VARY, '--workers', '1', '--shard', shard, '--out', out);
      merged = await merger.json('import', out);
    }
    expect(merged).toEqual(results);

    const { variant, varied, ...summary } = results[5];
    expect(varied).toEqual({ 'link.delayMs': 30, 'polaris.brakes.lag_s': 0.1, seed: 2 });
    const settings = Object.entries(varied).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
    expect(await home.json('run', radio(home), '--no-save', ...settings)).toEqual(summary);
    const [{ id }] = await merger.json('sweeps');
    expect(await merger.json('sweeps', id, '--save', `${variant}`)).toMatchObject({ stateHash: summary.stateHash });
    await merger.json('sweeps', id, '--save', `${variant}`);
    expect(await merger.json('list')).toHaveLength(1);

    // Variants 0 and 2 share a seed, and so lose the same commands. Variant 1 has another.
    expect(results[2].timing).toEqual(results[0].timing);
    expect(results[1].timing).not.toEqual(results[0].timing);
  });

  it('goes on past a bad value and a missing file, and exits with 1', async () => {
    const terminal = new Terminal();
    const args = [
      'sweep',
      radio(terminal),
      '--vary',
      'link.trace=gone.up,link.up',
      '--vary',
      'link.loss=5,0',
      '--workers',
      '1',
    ];
    const { code, stdout } = await terminal.furrow('--json', ...args);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject([
      { status: 'faulted', error: expect.stringContaining('no such file') },
      { status: 'faulted' },
      { status: 'faulted', error: expect.stringContaining('Use 0 to 1') },
      { status: 'finished' },
    ]);
  });

  it.each([
    [['--vary', 'link.delay=1,2'], 'delayMs'],
    [['--vary', 'link.delayMs=0..1000', '--seeds', '20'], 'at most 20000'],
    [['--vary', 'controller.kind=bridge'], 'outside controller'],
    [['--seeds', '2', '--shard', '0/2'], 'from 1 to n'],
    [[], 'nothing to sweep'],
  ])('refuses %j before it touches the store', async (args, remedy) => {
    const terminal = new Terminal();
    expect(await terminal.furrow('sweep', radio(terminal), ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(remedy),
    });
    expect(existsSync(terminal.store)).toBe(false);
  });

  it('keeps what was done before a cancel, and resumes with the rest', async () => {
    const terminal = new Terminal();
    const args = ['--json', 'sweep', radio(terminal), ...VARY, '--workers', '1'];
    await terminal.furrow(...args, '--shard', '1/8');
    const store = openStore(terminal.store);
    const sweep = findSweep(store, (await terminal.json('sweeps'))[0].id);
    const abort = new AbortController();
    const onProgress = (done: number): unknown => done === 3 && abort.abort();
    await runVariants(sweep, [0, 1, 2, 3, 4, 5, 6, 7], { workers: 1, signal: abort.signal, onProgress });
    expect(sweep.info().done).toBe(3);
    store.close();

    const { code, stdout, stderr } = await terminal.furrow(...args);
    expect(stderr).toContain('5 runs to go');
    expect([code, JSON.parse(stdout).length]).toEqual([0, 8]);
  });

  it('refuses a shard that is cut short, altered or newer, and leaves the store untouched', async () => {
    const [maker, taker] = [new Terminal(), new Terminal()];
    await maker.json('sweep', radio(maker), '--seeds', '1', '--out', join(maker.folder, 'a.sweep'));
    const text = readFileSync(join(maker.folder, 'a.sweep'), 'utf8');
    const spoilt = {
      'cut short': text.slice(0, -40),
      'variant 0 was altered': text.replace('"lowWater":', '"lowWater":1e1,"was":'),
      'plan was altered': text.replace('"jitterMs":20', '"jitterMs":21'),
      'Update Furrow': text.replace('"format":2', '"format":3'),
    };
    for (const [reason, contents] of Object.entries(spoilt)) {
      expect(await taker.furrow('import', taker.write('b.sweep', contents))).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(reason),
      });
    }
    expect(existsSync(taker.store)).toBe(false);
  });
});

describe('furrow margin', () => {
  async function margin(scenario: object, vary: string) {
    const terminal = new Terminal();
    const { code, stdout, stderr } = await terminal.furrow(
      '--json',
      'margin',
      terminal.write('s.json', scenario),
      '--vary',
      vary,
    );
    return { code, stderr, ...JSON.parse(stdout || '{}') };
  }
  const outage = { durationS: 1, link: { outages: [{ atS: 0.5, ms: 0 }] } };

  it('finds that a 50 Hz stream under a 0.1 s timeout survives three lost commands, but not four', async () => {
    // Commands go at 500, 520, 540 and 560 ms. Losing the fourth leaves a gap of 100 ms.
    expect(await margin(outage, 'link.outages[0].ms=0..300')).toMatchObject({
      code: 0,
      key: 'link.outages[0].ms',
      passesAt: 60,
      failsAt: 61,
    });
  });

  it('says so when both ends pass or both fail', async () => {
    const [passing, failing] = [
      await margin(outage, 'link.outages[0].ms=0..20'),
      await margin(outage, 'link.outages[0].ms=200..300'),
    ];
    expect(passing).toMatchObject({
      code: 0,
      passesAt: 20,
      failsAt: null,
      stderr: expect.stringContaining('Both ends pass'),
    });
    expect(failing).toMatchObject({
      code: 1,
      passesAt: null,
      failsAt: 200,
      stderr: expect.stringContaining('Both ends fail'),
    });
  });

  it('bisects a whole-number key on whole numbers, for a bound that fails at the low end', async () => {
    // At 10 Hz a frame needs 12 steps, or time is discarded.
    const scenario = { durationS: 1, host: { frameHz: 10 }, expect: { 'timing.discardedS': { max: 0 } } };
    expect(await margin(scenario, 'host.maxCatchUpSteps=1..20')).toMatchObject({ passesAt: 12, failsAt: 11 });
  });

  it('does not count a link that loses every command as surviving', async () => {
    const { passesAt, failsAt } = await margin(outage, 'link.loss=0..1');
    expect(failsAt - passesAt).toBeCloseTo(0.01, 9);
  });

  it('refuses an end that the key cannot take', async () => {
    expect(await margin(outage, 'link.loss=0..5')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Use 0 to 1'),
    });
  });
});
