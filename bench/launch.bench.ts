/** What starting costs, against the bare runtimes, and what a paused window costs. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { provideElectron, sandboxFlags } from '../src/host/electron/binary.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { FURROW } from './furrow.ts';
import { median, report, scratchFolder } from './measure.ts';

const WINDOW_ROUNDS = 7;
const CLI_ROUNDS = 21;
const IDLE_S = 10;
/** The transport's buttons, then a line in a chart. */
const MILESTONES = ['#root button', '.recharts-line-curve'];

const electron = provideElectron();
const folder = scratchFolder();
const env = { ...process.env, FURROW_STORE: join(folder, 'runs.db') };

/** The milliseconds from the start of the process to each milestone, and the share of a core used while paused. */
async function launch(app: string, milestones: string[], idleS = 0): Promise<{ drawnMs: number[]; idle: number }> {
  const probe = join(import.meta.dirname, 'launch', 'probe.cjs');
  const args = [...sandboxFlags(), `--user-data-dir=${join(folder, 'user-data')}`, '--require', probe, app];
  const startMs = performance.now();
  const child = spawn(electron, args, {
    env: { ...env, FURROW_PROBE: JSON.stringify({ milestones, idleS }) },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 60_000,
  });
  const closed = once(child, 'close');
  const result = { drawnMs: [] as number[], idle: NaN };
  for await (const line of createInterface(child.stdout)) {
    if (line === 'drawn') result.drawnMs.push(performance.now() - startMs);
    if (line.startsWith('idle ')) result.idle = Number(line.slice('idle '.length));
  }
  await closed;
  return result;
}

function timeNode(...args: string[]): number {
  const startMs = performance.now();
  execFileSync(process.execPath, args, { env, stdio: 'ignore' });
  return performance.now() - startMs;
}

/** Each round measures both sides, so that a busy moment weighs on both. */
function reportRatio(label: string, rounds: [ours: number, bare: number][], limit = Infinity): void {
  const [ours, bare] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const target = limit < Infinity ? ` (at most ${limit}x)` : '';
  const figure = `${ours.toFixed(0)} ms / ${bare.toFixed(0)} ms = ${(ours / bare).toFixed(2)}x${target}`;
  report(label, figure, ours / bare <= limit);
}

const { idle } = await launch(PACKAGE_ROOT, MILESTONES, IDLE_S);
report('CPU while paused, all processes', `${(100 * idle).toFixed(1)}% of a core (at most 2%)`, idle <= 0.02);

const windows: number[][] = [];
for (let round = 0; round < WINDOW_ROUNDS; round++) {
  const empty = await launch(join(import.meta.dirname, 'launch', 'empty-window.js'), ['p']);
  windows.push([...empty.drawnMs, ...(await launch(PACKAGE_ROOT, MILESTONES)).drawnMs]);
}
reportRatio(
  'Usable window / empty window',
  windows.map(([empty, usable]) => [usable, empty]),
  2.5,
);
reportRatio(
  "Last run's charts drawn / empty window",
  windows.map(([empty, , charts]) => [charts, empty]),
);

const scenario = join(folder, 'cruise.json');
writeFileSync(scenario, '{ "durationS": 20 }');
const command = [FURROW, 'run', scenario];
const runs = Array.from({ length: CLI_ROUNDS }, (): [number, number] => [timeNode(...command), timeNode('-e', '0')]);
reportRatio('furrow run of 20 s, saved / node -e 0', runs, 8);
