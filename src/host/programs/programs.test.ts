import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Terminal } from '../../cli/program.fixture.ts';
import { DELIVERIES } from '../../core/scenario/schema.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { loadScenarioFile } from '../scenario/load.ts';
import { openStore } from '../store/store.ts';
import { saveInFull } from '../studies/sweep/open.ts';
import { codeOf } from './code.ts';
import { PipedProgram } from './piped-program.ts';
import { Trust } from './trust.ts';

vi.setConfig({ testTimeout: 120_000 });

/** It keeps to y = 0, with an integrator. `extra` is a line more in each cycle. */
const follower = (extra = 'pass'): string => `
import furrow, os, random, sys, time
open("started", "a").write(f"{os.getpid()}\\n")
run, integral = furrow.Run(), 0.0
for cycle in run:
    error = cycle.pose.y + 4 * cycle.pose.yaw if cycle.pose else 0
    integral += error * cycle.dt
    ${extra}
    cycle.drive(3)
    cycle.steer(-run.params["k"] * (error + integral))
    cycle.signal(integral=integral, k=run.params["k"])
`;

class Project extends Terminal {
  readonly scenario: string;

  constructor(code = follower(), scenario = {}, controller = {}) {
    super();
    this.write('mine.py', code);
    this.scenario = this.write('scenario.json', {
      durationS: 2,
      vehicle: { start: { yM: 1, speedMps: 3 } },
      link: { delayMs: 40, jitterMs: 20, loss: 0.1 },
      controller: { kind: 'program', command: ['python3', 'mine.py'], params: { k: 50 }, ...controller },
      ...scenario,
    });
  }

  /** The id of each process that was started. */
  get started(): number[] {
    const path = join(this.folder, 'started');
    return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean).map(Number) : [];
  }

  /** Runs that fail alike would agree on their hashes too, so this one must finish. */
  async run(...args: string[]) {
    const summary = await this.json('run', this.scenario, ...args);
    expect(summary.error).toBeUndefined();
    return summary;
  }
}

/** One that has ended and that nobody has waited for does not count. */
function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('under any fault and policy', () => {
  const settings = fc
    .record({
      seed: fc.nat(1000),
      delivery: fc.constantFrom(...DELIVERIES),
      'link.delayMs': fc.nat(150),
      'controller.workMs': fc.nat(30),
      'controller.wakeJitterMs': fc.nat(10),
    })
    .map((values) => Object.entries(values).flatMap(([key, value]) => ['--set', `${key}=${value}`]));
  const holds = (property) => fc.assert(property, { seed: 13, numRuns: 3, endOnFailure: true });

  it('gives the same hash twice, and when it sleeps at random', async () => {
    const project = new Project();
    // One sleep in fifty outlasts a read, so that the step is left half taken and comes back to it.
    const sleepy = new Project(follower('time.sleep(0.07 if random.random() < 0.02 else random.random() / 1000)'));
    await holds(
      fc.asyncProperty(settings, async (set) => {
        const hashes = [];
        for (const each of [project, project, sleepy]) hashes.push((await each.run(...set)).stateHash);
        expect(hashes).toEqual([hashes[0], hashes[0], hashes[0]]);
      }),
    );
  });

  it("ends a branch with no change on its parent's hash, and verifies it", async () => {
    const project = new Project(follower(), { durationS: 11 });
    await holds(
      fc.asyncProperty(settings, fc.nat(1320), async (set, step) => {
        const parent = await project.run(...set);
        const branch = await project.json('branch', parent.id, '--step', `${step}`);
        expect(branch).toMatchObject({ stateHash: parent.stateHash, program: parent.program });
        expect((await project.json('verify', branch.id)).verified).toBe(true);
      }),
    );
  });

  it("has a sweep's rows equal to the single runs", async () => {
    const project = new Project();
    await holds(
      fc.asyncProperty(settings, fc.integer({ min: 1, max: 49 }), async (set, k) => {
        const rows = await project.json(
          'sweep',
          project.scenario,
          '--vary',
          `controller.params.k=${k},50`,
          '--workers',
          '1',
          ...set,
        );
        const { id, ...single } = await project.run(...set, '--set', `controller.params.k=${k}`);
        expect(rows[0]).toMatchObject(single);
        expect(rows[1].stateHash).not.toBe(single.stateHash);
      }),
    );
  });
});

describe('a branch', () => {
  it('tells the program its new params at that step, and keeps its integrator', async () => {
    const project = new Project();
    await project.run();
    await project.json('branch', '1', '--step', '120', '--set', 'controller.params.k=10');
    const at = async (id, step) => (await project.json('show', id, '--step', step)).channels;
    expect(await at('2', '120')).toEqual(await at('1', '120'));
    const [parent, child] = [await at('1', '124'), await at('2', '124')];
    expect([parent['user.k'], child['user.k'], child['user.integral']]).toEqual([50, 10, parent['user.integral']]);
    expect((await project.furrow('compare', '1', '2')).stdout).toContain('controller.params.k');
  });

  it('warms up new code on the old inputs, with the topics that it asks for, and says so', async () => {
    const project = new Project();
    const parent = await project.run();
    const extra = 'cycle.signal(twice=2 * integral, heard="/vehicle/gear/report" in cycle.reports)';
    project.write('mine.py', follower(extra).replace('Run()', 'Run([furrow._run.ODOMETRY, "/vehicle/gear/report"])'));
    const branch = await project.json('branch', '1', '--step', '120');
    expect(branch.program.digest).not.toBe(parent.program.digest);
    expect(branch.program.notes[0]).toMatch(/code has changed.*warmed up.*before step 120/);
    expect(branch.program.notes.join()).not.toContain('deterministic');
    const { channels } = await project.json('show', '2', '--step', '124');
    const before = (await project.json('show', '1', '--step', '124')).channels['user.integral'];
    expect(channels['user.twice']).toBeCloseTo(2 * before, 5);
    expect(channels['user.heard']).toBe(1);
    expect((await project.json('verify', '2')).verified).toBe(true);
    expect((await project.furrow('compare', '1', '2')).stdout).toContain('recorded.code');
  });

  it('names the first cycle at which unchanged code answers differently', async () => {
    const project = new Project(follower('error += random.random() if cycle.time > 0.5 else 0'));
    await project.run();
    const { stdout } = await project.furrow('branch', '1', '--step', '120');
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/not deterministic.*at cycle 26 \(0\.520 s\).*its commands differ/);
  });

  it('goes on from a crash once the code is mended', async () => {
    const project = new Project(follower('assert cycle.time < 1'));
    const { steps } = await project.json('run', project.scenario);
    project.write('mine.py', follower());
    const branch = await project.json('branch', '1', '--step', `${steps}`);
    expect(branch.stateHash).toBe((await project.run()).stateHash);
  });
});

it('runs the program itself for baselines, and needs only the recording to open, step and verify', async () => {
  const project = new Project(follower('cycle.time == 0.5 and print("half", file=sys.stderr)'));
  await project.run();
  await project.furrow('label', '1', '--pin');
  expect((await project.furrow('baselines')).code).toBe(0);
  project.write('mine.py', follower('error *= 2'));
  expect((await project.furrow('baselines')).code).toBe(1);

  rmSync(join(project.folder, 'mine.py'));
  expect((await project.json('verify', '1')).verified).toBe(true);
  expect((await project.json('show', '1', '--step', '100')).stateHash).not.toBeNull();
  // The cycle of 0.5 s is read by the frame that ends then, which pays for steps 59 and 60.
  expect(await project.json('show', '1', '--log')).toEqual([{ step: 59, text: 'half' }]);
});

it('never runs what came in a bundle or a sweep file, and still replays it', async () => {
  const [sender, receiver] = [new Project(), new Terminal()];
  const [bundle, shard] = ['run.furrow', 'all.sweep'].map((name) => join(sender.folder, name));
  const { stateHash } = await sender.run();
  await sender.furrow('export', '1', '--out', bundle);
  await sender.furrow('sweep', sender.scenario, '--vary', 'seed=1,2', '--workers', '1', '--out', shard);
  expect(readFileSync(shard, 'utf8')).not.toContain(sender.folder);
  const { started } = sender;

  for (const file of [bundle, shard]) expect((await receiver.furrow('import', file)).code).toBe(0);
  expect((await receiver.json('verify', '1')).verified).toBe(true);
  expect((await receiver.json('branch', '1', '--step', '50', '--same-arrivals')).stateHash).toBe(stateHash);
  const [{ id }] = await receiver.json('sweeps');
  for (const args of [
    ['branch', '1', '--step', '50'],
    ['baselines', '1'],
    ['sweeps', id, '--save', '0'],
  ]) {
    const { stdout, stderr } = await receiver.furrow(...args);
    expect((stdout + stderr).replace(/\s+/g, ' ')).toContain('never for a run or a sweep that was imported');
  }
  expect(sender.started).toEqual(started);
});

describe('bad input', () => {
  const bare = (line: string): string => `
import os, sys, time
open("started", "a").write(f"{os.getpid()}\\n")
for count, line in enumerate(sys.stdin):
    if count == 10:
        print("last words", file=sys.stderr)
        ${line}
    print("{}")
`;
  it.each([
    ['a crash', '1 / 0', /exited with code 1 before it answered.*ZeroDivisionError/s],
    ['a signal', 'os.abort()', /was ended by SIGABRT/],
    ['an answer cut short', `print('{"messages": [')`, /malformed\. It is not one line of JSON/],
    ["Python's own notation", 'print({"messages": []})', /malformed\. It is not one line of JSON/],
    ['an oversized answer', `print('{"signals": "' + "x" * 2**21 + '"}')`, /longer than the limit of 1 MiB/],
    ['an answer with no newline', 'print("{}", end=""); time.sleep(60)', /no answer in 3 s.*no newline/],
    ['a flood', 'while True: print("x" * 100); time.sleep(0.001)', /no answer in 3 s.*flush/],
  ])('%s fails the run with the cycle, the cause and the last lines, and keeps the rest', async (_, line, cause) => {
    const project = new Project(bare(line), {}, { answerLimitS: 3 });
    const { code, stderr } = await project.furrow('run', project.scenario);
    expect(code).toBe(3);
    expect(stderr).toMatch(/failed at cycle 10 \(0\.200 s\).*Its last lines:/s);
    expect(stderr).toMatch(cause);
    expect(await project.json('show', '1')).toMatchObject({ status: 'faulted', steps: 23 });
    expect((await project.json('verify', '1')).verified).toBe(true);
    expect((await project.json('show', '1', '--log')).length).toBeLessThanOrEqual(101);
    expect(project.started.filter(isAlive)).toEqual([]);
  });

  it.each([
    [['no-such-python', 'mine.py'], '"no-such-python" was not found. Install it'],
    [['python3 mine.py'], 'give each word by itself'],
    [['./mine.py'], 'Make it executable'],
    [['python3', 'typo.py'], "can't open file"],
  ])('says why %j does not start', async (command, cause) => {
    const project = new Project(follower(), {}, { command });
    const { error } = await project.json('run', project.scenario);
    expect(error).toContain('failed at its start');
    expect(error).toContain(cause);
  });
});

it("says why a measure lacks the program's signal, and suggests none of the vehicle's", async () => {
  const whyMissing = async (code: string): Promise<string> => {
    const project = new Project(code, { durationS: 0.1, measures: { worst: { of: 'user.ratio', by: 'max' } } });
    return (await project.json('run', project.scenario)).measureDetails.worst.missing;
  };
  expect(await whyMissing('1 / 0')).toBe('The run faulted before the controller gave "user.ratio".');
  expect(await whyMissing(follower('cycle.signal(ration=1)'))).toMatch(/Did you mean "user.ration"/);
  expect(await whyMissing('import furrow\nfor _ in furrow.Run(): pass')).toMatch(/gave none of its own/);
});

it.each(['SIGINT', 'SIGKILL'] as const)('ends a hung program and its child when Furrow gets %s', async (signal) => {
  const hang =
    'if cycle.time == 1 and not os.path.exists("go"): os.fork(); print(os.getpid(), file=open("started", "a"), flush=True); time.sleep(600)';
  const project = new Project(follower(hang), {}, { answerLimitS: 0 });
  const furrow = spawn(process.execPath, [
    join(PACKAGE_ROOT, 'src/cli/main.ts'),
    'run',
    project.scenario,
    '--store',
    project.store,
  ]);
  await expect.poll(() => project.started.length, { timeout: 60_000 }).toBe(3);
  furrow.kill(signal);
  expect(await once(furrow, 'exit')).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
  await expect.poll(() => project.started.filter(isAlive), { timeout: 10_000 }).toEqual([]);

  project.write('go', '');
  expect((await project.json('verify', '1')).verified).toBe(true);
  expect((await project.json('continue', '1')).stateHash).toBe((await project.run()).stateHash);
  expect((await project.json('verify', '1')).verified).toBe(true);
});

it('counts as code what the command names and what that imports, and nothing else', () => {
  const project = new Project('import math, gains\nfrom util import (clip,\n  wrap)\n');
  for (const name of ['gains.py', 'util.py', 'other.py', 'table.csv']) project.write(name, '');
  const code = () => codeOf({ command: ['python3', 'mine.py'], sources: ['table.csv'] }, project.folder);
  const { digest, files } = code();
  expect(files).toEqual(['mine.py', 'table.csv', 'gains.py', 'util.py']);
  project.write('other.py', 'k = 2');
  expect(code().digest).toBe(digest);
  project.write('gains.py', 'k = 2');
  expect(code().digest).not.toBe(digest);
});

it("marks the commit while the program's own files differ from it", async () => {
  const project = new Project(follower(), { durationS: 0.1 });
  const git = (...args: string[]): string =>
    execFileSync(
      'git',
      ['-c', 'user.name=A', '-c', 'user.email=a@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: project.folder, encoding: 'utf8' },
    );
  const commit = async () => (await project.run()).program.commit;
  git('init', '--quiet');
  git('commit', '--allow-empty', '-m', 'Begin');
  expect(await commit()).toBe(`${git('rev-parse', 'HEAD').trim()}+`);
  git('add', 'mine.py');
  git('commit', '-m', 'Follow');
  const head = git('rev-parse', 'HEAD').trim();
  expect(await commit()).toBe(head);
  project.write('mine.py', follower('error *= 2'));
  expect((await project.furrow('run', project.scenario)).stdout).toMatch(/with\suncommitted\schanges/);
});

it('warns of a param that the scenario does not have, wherever it is set or varied', async () => {
  const project = new Project(follower(), { durationS: 0.2 }, { params: { k: 50, pid: { gain: 1 } } });
  const said = async (...args: string[]): Promise<string> => {
    const { stdout, stderr } = await project.furrow(...args);
    return (stdout + stderr).replace(/\s+/g, ' ');
  };
  const [key, file] = ['controller.params.pid.gian', project.scenario];
  expect(await said('run', file, '--set', 'controller.params.pid.gain=2')).not.toContain('Warning');
  for (const args of [
    ['run', file, '--set', `${key}=2`],
    ['branch', '1', '--step', '5', '--set', `${key}=2`],
    ['sweep', file, '--vary', `${key}=1,2`],
    ['margin', file, '--vary', `${key}=1..2`, '--resolution', '1'],
    ['hunt', file, '--vary', `${key}=1..2`, '--runs', '1', '--criterion', 'timeouts'],
  ]) {
    expect(await said(...args), args[0]).toMatch(/no such param.*Did you mean "gain"/);
  }
});

it("runs in the same folder from a hunt's scenario that was written to another", async () => {
  const code = follower('assert open("table.csv").read() and run.params["k"] < 60, "too keen"');
  const project = new Project(code, { durationS: 0.2 }, { command: ['python3', '-m', 'mine'] });
  project.write('table.csv', '1');
  mkdirSync(join(project.folder, 'tests'));
  const out = join(project.folder, 'tests', 'keen.jsonc');
  const search = ['--vary', 'controller.params.k=50..100', '--runs', '8', '--criterion', 'timeouts'];
  expect((await project.furrow('hunt', project.scenario, ...search, '--out', out)).code).toBe(1);
  expect((await project.furrow('run', out)).stderr).toContain('AssertionError: too keen');
  const { passed, program } = await project.json('run', out, '--set', 'controller.params.k=50');
  expect([passed, program.digest]).toEqual([true, (await project.run()).program.digest]);
});

it('hands back no earlier run as its own, once a module that the digest does not cover has changed', async () => {
  const project = new Project(follower('error *= __import__("gains").k'), { durationS: 1 });
  project.write('gains.py', 'k = 1.0');
  const before = await project.run();
  await project.furrow('sweep', project.scenario, '--vary', 'seed=2', '--workers', '1');
  project.write('gains.py', 'k = 0.1');
  const { setup, tape } = await loadScenarioFile(project.scenario);
  const store = openStore(project.store);
  onTestFinished(() => store.close());
  const { runId } = await saveInFull(store, { setup, tape });
  expect(store.run(runId).summary().program.digest).toBe(before.program.digest);
  expect(store.run(runId).summary().stateHash).not.toBe(before.stateHash);
  expect((await saveInFull(store, { setup, tape })).runId).toBe(runId);
  const [{ id }] = await project.json('sweeps');
  expect((await project.furrow('sweeps', id, '--save', '0')).stderr).toMatch(/ended differently from its row/);
});

// It is last, since a Trust governs its thread from then on.
it("starts nothing in the window's process until its folder is trusted", () => {
  const project = new Project();
  const { folder } = project;
  const trust = new Trust(async () => false);
  trust.add(join(folder, 'below'));
  const program = new PipedProgram({ command: ['python3', 'mine.py'], folder, cwd: folder, limitS: 10 });
  expect(() => program.start({})).toThrow('You have not trusted');
  expect(project.started).toEqual([]);
});
