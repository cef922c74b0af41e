/**
 * ROS 2 nodes in simulated time: the example, and each script that FURROW_BENCH_NODES lists as a PATH does. Five saved
 * runs of a minute, with Python's start, the last two while every core is kept busy.
 */
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { outputOf } from '../src/host/electron/system.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { measureFurrow } from './furrow.ts';
import { median, report, scratchFolder } from './measure.ts';

const DURATION_S = 60;

interface Outcome {
  readonly stateHash: string;
  readonly status: string;
}

const folder = scratchFolder();

function scenarioOf(script: string): string {
  const path = join(folder, `${basename(script)}.json`);
  writeFileSync(path, JSON.stringify({ controller: { kind: 'rclpy', command: ['python3', resolve(script)] } }));
  return path;
}

function runs(scenario: string, length: number): { output: Outcome; wallS: number }[] {
  const args = ['run', scenario, '--set', `durationS=${DURATION_S}`, '--store', join(folder, 'runs.db')];
  return Array.from({ length }, () => measureFurrow<Outcome>(...args));
}

function measure(label: string, scenario: string): void {
  const idle = runs(scenario, 3);
  const hogs = Array.from({ length: availableParallelism() }, () => spawn(process.execPath, ['-e', 'for (;;);']));
  try {
    const busy = runs(scenario, 2);
    const hashes = new Set([...idle, ...busy].map(({ output }) => output.stateHash)).size;
    const [rate, busyRate] = [idle, busy].map((each) => DURATION_S / median(each.map(({ wallS }) => wallS)));
    const figure = `${rate.toFixed(1)}x real time (at least 10x), ${busyRate.toFixed(1)}x busy; ${hashes} hash in 5 runs`;
    report(label, figure, rate >= 10 && hashes === 1);
  } finally {
    for (const hog of hogs) hog.kill();
  }
}

if (outputOf('python3', ['-c', 'import rclpy, ds_dbw_msgs']) === undefined) {
  report('Not measured', 'Source ROS 2 with ds_dbw_msgs first.');
} else {
  measure('row_keeper.py', join(PACKAGE_ROOT, 'examples/ros/scenario.jsonc'));
  for (const script of process.env.FURROW_BENCH_NODES?.split(delimiter) ?? []) {
    measure(basename(script), scenarioOf(script));
  }
}
