/** Stores and runs for tests. Each is cleared away when its test ends. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { parseScenario } from '../../core/scenario/parse.ts';
import { setupOf, type RunSetup } from '../../core/run/setup.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { prepareRun } from '../run/prepare.ts';
import { createSimulation, runToEnd } from '../run/run.ts';
import { FIXTURES, tableHashes } from './digest.fixture.ts';
import type { RunWriter } from './run-writer.ts';
import type { SavedRun } from './saved-run.ts';
import { openStore, type Store } from './store.ts';

export function temporaryStore(file = join(temporaryFolder(), 'runs.db')): Store {
  const store = openStore(file);
  onTestFinished(() => store.close());
  return store;
}

/** A run that release 0.1.0 saved, in a copy of its store. */
export function releasedRun(name: string): { store: Store; run: SavedRun } {
  const file = join(temporaryFolder(), 'runs.db');
  writeFileSync(file, gunzipSync(readFileSync(join(FIXTURES, 'store-1-varied.db.gz'))));
  const store = temporaryStore(file);
  return { store, run: store.run(store.list().find((run) => run.name === name)!.id) };
}

export function setupFrom(scenario: object = {}): RunSetup {
  return setupOf(parseScenario(JSON.stringify(scenario)));
}

export async function saveRun(store: Store, scenario: object = {}): Promise<SavedRun> {
  const prepared = prepareRun(store, { setup: setupFrom(scenario) });
  await runToEnd(prepared);
  return prepared.writer.run;
}

/** A run whose channels are `a`, `b` and so on, and whose rows the test writes itself. */
export function blankRun(store: Store, width = 1, setup = setupFrom()): RunWriter {
  const channels = Array.from({ length: width }, (_, index) => ({
    key: String.fromCharCode(97 + index),
    unit: 'm',
    meaning: '',
    aggregate: 'level' as const,
  }));
  const writer = store.create({
    setup,
    channels,
    summary: createSimulation({ setup: setupFrom() }).summary(),
    totalSteps: 2400,
  });
  onTestFinished(() => writer.close());
  return writer;
}

/** A closed run with these samples as its one channel, `a`. */
export function runOfSamples(store: Store, samples: ArrayLike<number>): SavedRun {
  const writer = blankRun(store);
  writer.write({ rows: { channels: Float32Array.from(samples) } });
  writer.close();
  return writer.run;
}

/** All that a run recorded, for comparing. */
export function contentsOf(run: SavedRun): Record<string, unknown> {
  const { id, name, ...summary } = run.summary();
  return { summary, events: run.events(), ...tableHashes(run, ['channels', 'commands', 'frames']) };
}
