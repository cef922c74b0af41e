/**
 * Each reader refuses an input past each of its limits, in wall time and from the start of the process, with no more
 * than 1 GB to ask the system for. Only Linux enforces that cap.
 */
import { join } from 'node:path';
import { measureRefusal } from './furrow.ts';
import { report, scratchFolder } from './measure.ts';
import { READERS, saver } from './past-limits.ts';

const CAP_BYTES = 1e9;
const MOST_S = 2;

const folder = scratchFolder();
for (const [reader, inputs] of Object.entries(READERS)) {
  console.log(reader);
  for (const [label, [make, refusal]] of Object.entries(inputs)) {
    const args = ['--store', join(folder, 'runs.db'), ...make(saver(folder))];
    const { said, wallS, peakMb } = measureRefusal(CAP_BYTES, args);
    const figure = `${wallS.toFixed(2)} s, ${peakMb.toFixed(0)} MB peak`;
    const isForIt = refusal.test(said);
    report(`  ${label}`, isForIt ? figure : `${figure}, but said: ${said.slice(0, 300)}`, isForIt && wallS < MOST_S);
  }
}
