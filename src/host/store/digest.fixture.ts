import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { SavedRun } from './saved-run.ts';
import { bytesOf } from './serialize.ts';
import { TABLE_NAMES } from './table.ts';

/** Stores and bundles of every released format. */
export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** A hash of each of a run's long tables. Every NaN counts as the same. */
export function tableHashes(run: SavedRun, names = TABLE_NAMES): Record<string, string> {
  const hashOf = (rows: Float32Array | Float64Array): string =>
    hash('sha1', bytesOf(rows.map((value) => (Number.isNaN(value) ? NaN : value))));
  return Object.fromEntries(names.map((name) => [name, hashOf(run.tables[name].rows(0, Infinity))]));
}

/** Something of every part of a run. None of it depends on the model, so it holds when a run no longer replays. */
export function digestOf(run: SavedRun): object {
  const { id, name, notes, tags, parent, summary } = run.info();
  const keyframe = run.keyframes.snapshot(0)!;
  return {
    ...{ id, name, notes, tags, parent, bookmarks: run.bookmarks(), source: run.source() },
    ...{ status: summary.status, steps: run.lastStep(), stateHash: summary.stateHash },
    timeouts: summary.timing.timeouts.map(({ step, cause }) => `${step} ${cause}`),
    surface: run.setup().scenario.world.surface,
    channels: run.channels.length,
    inputs: run.inputs().map(({ step, kind }) => `${step} ${kind}`),
    events: run.events().map(({ step, title }) => `${step} ${title}`),
    keyframe: { stateHash: keyframe.stateHash, words: keyframe.words.length },
    tables: tableHashes(run),
  };
}
