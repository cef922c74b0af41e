/** What a hunt's memory does as it grows. Nothing can break this bound, so every run is made. It runs the built command line. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureFurrow } from './furrow.ts';
import { report, scratchFolder } from './measure.ts';

const folder = scratchFolder();
const scenario = join(folder, 'scenario.json');
writeFileSync(scenario, JSON.stringify({ durationS: 2, expect: { 'vehicle.maxSpeedMps': { max: 50 } } }));

function peakMb(runs: number): number {
  const options = ['--runs', `${runs}`, '--workers', '1', '--store', join(folder, `${runs}.db`)];
  const { output, peakMb: peak } = measureFurrow<{ runs: number }>('hunt', scenario, ...options);
  if (output.runs !== runs) throw new Error(`It made ${output.runs} runs, not ${runs}.`);
  return peak;
}

// The shorter hunt is still compiling, and has yet to fill its heap once.
const [fewMb, manyMb] = [150, 1500].map(peakMb);
const figure = `${manyMb.toFixed(0)} MB / ${fewMb.toFixed(0)} MB = ${(manyMb / fewMb).toFixed(2)}x (at most 1.25x)`;
report('Peak memory, 1500 runs against 150', figure, manyMb / fewMb <= 1.25);
