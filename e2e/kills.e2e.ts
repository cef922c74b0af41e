/** The built command line is killed at random moments, two processes at a time, all on one store. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { Replay } from '../src/host/run/replay.ts';
import { openStore } from '../src/host/store/store.ts';
import { expect, test, type Furrow } from './harness.ts';

const KILLS = 50;

function start(furrow: Furrow, ...args: string[]) {
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, 'bin', 'furrow.js'), ...args], {
    env: furrow.env,
    stdio: 'ignore',
  });
  return { child, exited: once(child, 'exit') };
}

test(`${KILLS} kills damage nothing and lose no finished run`, async ({ furrow }) => {
  test.slow();
  const scenario = furrow.write('soak.json', {
    durationS: 36_000,
    world: { surface: 'loam' },
    link: { preset: 'lte' },
  });
  const finished = JSON.parse((await furrow.cli('run', scenario, '--set', 'durationS=15', '--json')).stdout);
  const store = openStore(furrow.store);
  const named = (name: string) => store.list().find((run) => run.name === name);

  async function killOne(name: string): Promise<void> {
    const { child, exited } = start(furrow, 'run', scenario, '--set', `name=${name}`);
    // Each dies within a quarter of a second of its run's first sight: before its first batch, or in a later one.
    await expect.poll(() => named(name)?.summary.status, { intervals: [15] }).toBe('running');
    await setTimeout(250 * Math.random());
    const savedSteps = named(name)!.summary.steps;
    child.kill('SIGKILL');
    await exited;

    const run = store.run(named(name)!.id);
    const { status, steps, stateHash } = run.summary();
    expect(status).toBe('interrupted');
    expect(steps).toBeGreaterThanOrEqual(savedSteps);
    expect(Math.max(0, run.lastStep())).toBe(steps);
    if (steps > 0) expect(new Replay(run).at(steps).stateHash()).toBe(stateHash);
  }

  try {
    await Promise.all(
      ['left', 'right'].map(async (side) => {
        for (let round = 0; round < KILLS / 2; round++) await killOne(`${side} ${round}`);
      }),
    );
    expect(store.db.value('PRAGMA integrity_check')).toBe('ok');
    expect(store.list()).toHaveLength(KILLS + 1);
    expect(store.run(finished.id).summary()).toEqual(finished);
    const [longest] = store.list().sort((a, b) => b.summary.steps - a.summary.steps);
    for (const { id } of [finished, longest]) expect((await furrow.cli('verify', id)).code).toBe(0);
  } finally {
    store.close();
  }
});
