/** The built command line, as the benchmarks run it. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/host/installation.ts';

export const FURROW = join(PACKAGE_ROOT, 'bin', 'furrow.js');

const PRINT_USAGE = new URL('print-usage.js', import.meta.url).href;

/** What one command printed, and what it cost from the start of its process to the end. */
export interface Measured<Output> {
  readonly output: Output;
  readonly wallS: number;
  readonly cpuS: number;
  readonly peakMb: number;
}

export function measureFurrow<Output>(...args: string[]): Measured<Output> {
  return measure(0, args);
}

/** The same for a command that must refuse its input. */
export function measureRefusal(...args: string[]): Measured<unknown> {
  return measure(2, args);
}

function measure<Output>(exitCode: number, args: string[]): Measured<Output> {
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', PRINT_USAGE, FURROW, '--json', ...args], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const wallS = (performance.now() - startMs) / 1000;
  if (status !== exitCode) throw new Error(stderr);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1)!) as NodeJS.ResourceUsage;
  const cpuS = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { output: JSON.parse(stdout || 'null') as Output, wallS, cpuS, peakMb: (1024 * usage.maxRSS) / 1e6 };
}
