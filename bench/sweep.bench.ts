/** How a sweep scales with its workers, and what its memory does as it grows. It runs the built command line. */
import { join } from 'node:path';
import { resourcePath } from '../src/host/installation.ts';
import { measureFurrow, type Measured } from './furrow.ts';
import { median, report, scratchFolder } from './measure.ts';

const ROUNDS = 3;
const SCENARIO = join(resourcePath('examples'), 'field-radio.jsonc');

const folder = scratchFolder();

/** Five cushions times that many seeds, from the start of the process to its end. */
function sweep(seeds: number, workers: number): Measured<unknown> {
  const options = ['--vary', 'buffer.cushion=1..5', '--seeds', `${seeds}`, '--workers', `${workers}`];
  return measureFurrow('sweep', SCENARIO, '--store', join(folder, 'runs.db'), ...options);
}

const rounds = Array.from({ length: ROUNDS }, () => ({ one: sweep(200, 1), two: sweep(200, 2), few: sweep(20, 2) }));
const [oneS, twoS] = (['one', 'two'] as const).map((side) => median(rounds.map((round) => round[side].wallS)));
const speed = `${oneS.toFixed(1)} s / ${twoS.toFixed(1)} s = ${(oneS / twoS).toFixed(2)}x (at least 1.7x)`;
report('1000 variants, one worker against two', speed, oneS / twoS >= 1.7);

const [manyMb, fewMb] = (['two', 'few'] as const).map((side) => median(rounds.map((round) => round[side].peakMb)));
const memory = `${manyMb.toFixed(0)} MB / ${fewMb.toFixed(0)} MB = ${(manyMb / fewMb).toFixed(2)}x (at most 1.2x)`;
report('Peak memory, 1000 variants against 100', memory, manyMb / fewMb <= 1.2);
