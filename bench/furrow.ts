/** The built command line, as the benchmarks run it. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/host/installation.ts';

export const FURROW = join(PACKAGE_ROOT, 'bin', 'furrow.js');

const PRINT_USAGE = new URL('print-usage.js', import.meta.url).href;

/** What one command printed, and what it cost from the start of its process to the end. */
export interface Measured<Output> {
  readonly output: Output;
  /** On standard error. */
  readonly said: string;
  readonly wallS: number;
  readonly cpuS: number;
  readonly peakMb: number;
}

export function measureFurrow<Output>(...args: string[]): Measured<Output> {
  return measure(0, [], args);
}

/** The same for a command that must refuse its input. The cap is on all the memory that its process could write to. */
export function measureRefusal(capBytes: number, args: string[]): Measured<unknown> {
  return measure(2, ['sh', '-c', `ulimit -d ${Math.floor(capBytes / 1024)} && exec "$@"`, 'sh'], args);
}

function measure<Output>(exitCode: number, wrapper: string[], args: string[]): Measured<Output> {
  const [program, ...rest] = [...wrapper, process.execPath, '--import', PRINT_USAGE, FURROW, '--json', ...args];
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(program, rest, {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const wallS = (performance.now() - startMs) / 1000;
  if (status !== exitCode) throw new Error(stderr);
  const lines = stderr.trim().split('\n');
  const usage = JSON.parse(lines.pop()!) as NodeJS.ResourceUsage;
  const cpuS = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return {
    output: JSON.parse(stdout || 'null') as Output,
    said: lines.join('\n'),
    wallS,
    cpuS,
    peakMb: (1024 * usage.maxRSS) / 1e6,
  };
}
