/** The project that `furrow init` makes, the three row followers, and the Python client's `load`. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { Terminal } from '../src/cli/program.fixture.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { PYTHON_CLIENT } from '../src/host/programs/environment.ts';
import { providePythonTools, pythonTool } from './python.ts';

vi.setConfig({ testTimeout: 300_000 });

it('makes a project that passes, in Python and in TypeScript, and never writes over one', async () => {
  const terminal = new Terminal();
  const errorsM = [];
  for (const language of ['python', 'typescript']) {
    const { scenario } = await terminal.json('init', join(terminal.folder, language), '--language', language);
    const { id, passed, measures } = await terminal.json('run', scenario);
    expect(passed).toBe(true);
    expect((await terminal.json('show', id, '--log'))[0].text).toMatch(/^Passed waypoint 1,/);
    errorsM.push(measures.rowError);
  }
  expect(errorsM[0]).toBeCloseTo(errorsM[1], 4);
  const { jobs } = parse(readFileSync(join(terminal.folder, 'python/.github/workflows/furrow.yml'), 'utf8'));
  expect(jobs.rows.steps.map(({ run }) => run).join()).toContain('furrow sweep scenario.jsonc --seeds 20');

  const again = await terminal.furrow('init', join(terminal.folder, 'python'));
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining('already there')]);
});

it('follows the rows in C++, on the bare protocol', async () => {
  const terminal = new Terminal();
  const [examples, follower] = [join(PACKAGE_ROOT, 'examples/rows'), join(terminal.folder, 'follower')];
  execFileSync('g++', ['-std=c++17', '-Wall', '-Werror', '-o', follower, join(examples, 'follower.cpp')]);
  const command = `controller.command=${JSON.stringify([follower])}`;
  expect((await terminal.json('run', join(examples, 'scenario.jsonc'), '--set', command)).passed).toBe(true);
});

it("loads a run as a pandas frame, with the controller's own signals", async () => {
  providePythonTools();
  const terminal = new Terminal();
  await terminal.furrow('run', join(PACKAGE_ROOT, 'examples/rows/scenario.jsonc'), '--set', 'durationS=1');
  const code = `
import furrow, sys
frame = furrow.load(1, store=sys.argv[1], command=sys.argv[2:])
print(len(frame), frame["timeS"][60], round(frame["vehicle.xM"][0]), frame["user.crossTrackM"].isna()[[0, 60]].tolist(), frame.attrs["units"]["vehicle.xM"])`;
  const args = ['-B', '-c', code, terminal.store, process.execPath, join(PACKAGE_ROOT, 'src/cli/main.ts')];
  const printed = execFileSync(pythonTool('python'), args, { env: { ...process.env, PYTHONPATH: PYTHON_CLIENT } });
  expect(printed.toString().trim()).toBe('121 0.5 45 [True, False] m');
});
