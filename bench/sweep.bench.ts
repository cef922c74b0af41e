/** How a sweep scales with its workers, and what its memory does as it grows. It runs the built command line. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT, resourcePath } from '../src/host/installation.ts';
import { median, report } from './measure.ts';

const ROUNDS = 3;
const SCENARIO = join(resourcePath('examples'), 'field-radio.jsonc');
const PRINT_PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

const folder = mkdtempSync(join(tmpdir(), 'furrow-sweep-'));

/** Five cushions times that many seeds, from the start of the process to its end. */
function sweep(seeds: number, workers: number): { wallS: number; peakMb: number } {
  const command = [
    join(PACKAGE_ROOT, 'bin', 'furrow.js'),
    '--store',
    join(folder, 'runs.db'),
    '--json',
    'sweep',
    SCENARIO,
  ];
  const options = ['--vary', 'buffer.cushion=1..5', '--seeds', `${seeds}`, '--workers', `${workers}`];
  const startMs = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', PRINT_PEAK, ...command, ...options], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return { wallS: (performance.now() - startMs) / 1000, peakMb: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

try {
  const rounds = Array.from({ length: ROUNDS }, () => ({ one: sweep(200, 1), two: sweep(200, 2), few: sweep(20, 2) }));
  const [oneS, twoS] = (['one', 'two'] as const).map((side) => median(rounds.map((round) => round[side].wallS)));
  const speed = `${oneS.toFixed(1)} s / ${twoS.toFixed(1)} s = ${(oneS / twoS).toFixed(2)}x (at least 1.7x)`;
  report('1000 variants, one worker against two', speed, oneS / twoS >= 1.7);

  const [manyMb, fewMb] = (['two', 'few'] as const).map((side) => median(rounds.map((round) => round[side].peakMb)));
  const memory = `${manyMb.toFixed(0)} MB / ${fewMb.toFixed(0)} MB = ${(manyMb / fewMb).toFixed(2)}x (at most 1.2x)`;
  report('Peak memory, 1000 variants against 100', memory, manyMb / fewMb <= 1.2);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
