import type { Channel } from '../../core/kernel/channel.ts';
import { Recorder } from '../../core/run/recorder.ts';
import type { RunSetup } from '../../core/run/setup.ts';
import { prepareRun } from '../run/prepare.ts';
import { createSimulation } from '../run/run.ts';
import type { SavedRun } from './saved-run.ts';
import type { Store } from './store.ts';

export const LATE: Channel = { key: 'user.late', unit: 'm', meaning: 'Half the step.', aggregate: 'level' };

/** A real run that gains LATE at a step. Its batches then have that as their first column. */
export function runWithLateSignal(store: Store, setup: RunSetup, firstStep: number): SavedRun {
  const { writer } = prepareRun(store, { setup });
  const sim = createSimulation({ setup });
  const recorder = new Recorder(sim);
  while (!sim.ending) {
    do recorder.step();
    while (!sim.ending && sim.steps % 20 !== 19);
    const batch = recorder.take();
    const width = batch.signals.length;
    const rows = Array.from({ length: batch.channels.length / width }, (_, row) => [
      batch.firstStep + row < firstStep ? NaN : (batch.firstStep + row) / 2,
      ...batch.channels.subarray(row * width, (row + 1) * width),
    ]);
    const widened = { signals: [LATE, ...batch.signals], channels: Float32Array.from(rows.flat()) };
    writer.append(sim.steps < firstStep ? batch : { ...batch, ...widened });
  }
  writer.close();
  return writer.run;
}
