import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Cli } from './cli.ts';
import { Terminal } from './program.fixture.ts';

const HITCH = { durationS: 2, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };

test('run, list and show print the same summary', async () => {
  const terminal = new Terminal();
  const summary = await terminal.json('run', terminal.write('hitch.json', HITCH));
  expect(summary).toMatchObject({ name: 'hitch', status: 'finished', steps: 240 });
  expect(summary.timing.timeouts).toMatchObject([{ cause: 'delivery' }]);
  expect(await terminal.json('list')).toEqual([summary]);
  expect(await terminal.json('show', summary.id.slice(0, 4))).toEqual(summary);
  expect(await terminal.json('run', terminal.write('hitch.json', HITCH), '--no-save')).toEqual({
    ...summary,
    id: null,
  });
});

test('global options work before and after the command, and --no-save makes no store', async () => {
  const terminal = new Terminal();
  const file = terminal.write('a.json', {});
  const args = ['--json', '--set', 'durationS=9', 'run', file, '--set', 'durationS=0.5', '--set=seed=2', '--no-save'];
  expect(JSON.parse((await terminal.furrow(...args)).stdout)).toMatchObject({ id: null, steps: 60 });
  expect(existsSync(terminal.store)).toBe(false);
});

test('the report explains a timeout and its cure, and expect sets the exit code', async () => {
  const terminal = new Terminal();
  const file = terminal.write('hitch.json', { ...HITCH, expect: { 'timing.timeoutCount': { max: 0 } } });
  const { code, stdout } = await terminal.furrow('run', file);
  expect(code).toBe(1);
  expect(stdout).toMatch(/Timeout at 1\.100 s \(step 132\).*Cause: delivery\.\n.*250 ms frame.*\n {2}Cure: .*timed/);
  expect(stdout).toContain('FAILED  timing.timeoutCount is 1; expected at most 0');
  expect(
    (await terminal.furrow('branch', '1', '--step', '100', '--same-arrivals', '--set', 'delivery=timed')).code,
  ).toBe(0);
});

test('show --step gives the hash on which a shorter run ends', async () => {
  const terminal = new Terminal();
  const file = terminal.write('a.json', { durationS: 2 });
  await terminal.furrow('run', file);
  const short = await terminal.json('run', file, '--set', 'durationS=1');
  const { step, stateHash, channels } = await terminal.json('show', '1', '--step', '120');
  expect([step, stateHash]).toEqual([120, short.stateHash]);
  expect(channels['vehicle.xM']).toBeCloseTo(short.vehicle.xM, 6);
  expect(await terminal.json('verify', '1')).toEqual({ verified: true, firstDivergence: null });
});

test('Ctrl-C keeps the run, and continue finishes it', async () => {
  const terminal = new Terminal();
  const file = terminal.write('a.json', { durationS: 15 });
  // Ctrl-C comes as soon as the command listens for it.
  const interrupt = (event: string, listener: () => void): void => {
    if (event === 'SIGINT') queueMicrotask(listener);
  };
  process.on('newListener', interrupt);
  const outcome = await terminal.furrow('run', file).finally(() => process.off('newListener', interrupt));
  expect(outcome).toMatchObject({ code: 130, stdout: expect.stringContaining('"furrow continue 1"') });
  expect((await terminal.json('continue', '1')).stateHash).toBe(
    (await terminal.json('run', file, '--no-save')).stateHash,
  );
});

test('a run is labelled, found, exported, deleted and imported', async () => {
  const terminal = new Terminal();
  const { id } = await terminal.json('run', terminal.write('a.json', { durationS: 1 }));
  await terminal.furrow('label', id, '--name', 'Wet \u001b[2J', '--tags', 'field, radio', '--pin');
  expect((await terminal.furrow('list', 'RADIO')).stdout).toContain('Wet �[2J [pinned] [field] [radio]');
  expect(await terminal.json('list', 'dry')).toEqual([]);

  const [summary, bundle] = [await terminal.json('show', id), join(terminal.folder, 'a.furrow')];
  await terminal.furrow('export', id, '--out', bundle);
  expect((await terminal.furrow('delete', id)).code).toBe(2);
  await terminal.furrow('label', id, '--no-pin');
  expect(await terminal.json('delete', id, '1')).toEqual({ deleted: [id] });
  expect(await terminal.json('import', bundle)).toEqual(summary);
});

test('bad input exits with 2, says what to do, and leaves no run', async () => {
  const terminal = new Terminal();
  const good = terminal.write('good.json', { durationS: 1 });
  await terminal.furrow('run', good);
  const cases: [string[], string][] = [
    [['rnu', good], 'Did you mean "run"?'],
    [['run'], 'missing required argument'],
    [['run', good, good], 'too many arguments'],
    [['run', good, '--nosave'], '--no-save'],
    [['run', join(terminal.folder, 'none.json')], 'no such file'],
    [['run', terminal.write('broken.json', '{\n"seed": }')], 'line 2'],
    [['run', good, '--set', 'polaris.chassis.dry_mas_kg=950'], 'chassis.dry_mass_kg'],
    [['run', good, '--set', 'vehicle.occupants=7'], 'occupants'],
    [['list', '--set', 'seed=1'], 'does not take --set'],
    [['show', '7'], 'There is no run "7"'],
    [['show', '1', '--step', '121'], 'from 0 to 120'],
    [['show', '1', '--step', '-1'], 'from 0 to 120'],
    [['show', '1', '--step', '1.5'], 'whole number'],
    [['branch', '1'], '--step'],
    [['branch', '1', '--step', '5', '--set', 'world.terrain=farm'], 'fresh run'],
    [['continue', '1'], 'Only an interrupted run'],
    [['export', '1', '--out', 'a.xyz'], '--format'],
    [['import', good], 'not a Furrow bundle'],
    [['sweeps', '', '--delete'], 'There is no sweep'],
  ];
  for (const [args, hint] of cases) {
    expect(await terminal.furrow(...args), args.join(' ')).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(hint),
    });
  }
  expect(await terminal.json('list')).toHaveLength(1);
});

test('a store that fails exits with 3, and help with 0', async () => {
  const terminal = new Terminal();
  terminal.write('runs.db', 'This is not a database. '.repeat(20));
  expect(await terminal.furrow('list')).toMatchObject({ code: 3, stderr: expect.stringContaining('damaged') });
  expect(await terminal.furrow('branch', '--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--same-arrivals'),
  });
});

test('long work draws a bar on a terminal, and nowhere else', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const drawn = (isTTY: boolean, afterMs: number): string => {
    const stderr = Object.assign(new PassThrough(), { isTTY });
    const cli = new Cli(() => ({}), { stdout: stderr, stderr });
    const { onProgress } = cli.progress('Sweeping');
    vi.advanceTimersByTime(afterMs);
    onProgress(1, 4);
    cli.close();
    return String(stderr.read() ?? '');
  };
  expect(drawn(true, 1000)).toMatch(/Sweeping █+░+ 25%/);
  expect([drawn(true, 100), drawn(false, 1000)]).toEqual(['', '']);
});
