/** Samples of any key over a range: a channel's from the store, and any other Inspector value's by replay. */
import { setImmediate } from 'node:timers/promises';
import type { Series } from '../../protocol/data.ts';
import { bucketsOver, emptyEnvelope, readEnvelopes, widen } from '../store/extremes.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import type { Replay } from './replay.ts';
import { isStateKey, stateColumns } from './state-columns.ts';

/** Saved chunks to read at once, between turns of the event loop. */
const CHUNKS_AT_ONCE = 16;

const MAX_SAMPLES = 100_000;

/** Null where the run has no such value. */
type Columns = (Float32Array | null)[];

export interface Stretch {
  readonly firstStep: number;
  readonly steps: number;
  readonly columns: Columns;
}

/** The range, in stretches of bounded size. */
export async function* scan(
  replay: Replay,
  keys: readonly string[],
  from: number,
  to: number,
): AsyncGenerator<Stretch> {
  const { run } = replay;
  const last = Math.min(to, run.lastStep());
  const stateKeys = keys.filter(isStateKey);
  const rows = stateKeys.length > 0 ? CHUNK_ROWS : CHUNK_ROWS * CHUNKS_AT_ONCE;
  for (let firstStep = from; firstStep <= last;) {
    const end = Math.min(last + 1, firstStep - (firstStep % CHUNK_ROWS) + rows);
    const replayed = stateColumns(replay, stateKeys, firstStep, end);
    const columns = run
      .columns(keys, firstStep, end - 1)
      .map((column, index) => column ?? replayed[stateKeys.indexOf(keys[index])] ?? null);
    yield { firstStep, steps: end - firstStep, columns };
    firstStep = end;
    if (end <= last) await setImmediate();
  }
}

export async function readSeries(
  replay: Replay,
  { keys, from, to, buckets: wanted }: { keys: readonly string[]; from: number; to: number; buckets: number },
): Promise<Series> {
  const { run } = replay;
  const buckets = bucketsOver(from, to, wanted, run.lastStep());
  const { firstStep, bucketSteps, count } = buckets;
  const saved = keys.filter((key) => run.channelIndex(key) !== undefined);
  const indices = saved.map((key) => run.channelIndex(key)!);
  const read = run.db.reading(() => readEnvelopes(run.tables.channels, indices, buckets));
  const envelopes = new Map(saved.map((key, place) => [key, read[place]]));

  const stateKeys = keys.filter(isStateKey);
  const end = stateKeys.length > 0 ? firstStep + count * bucketSteps : 0;
  for await (const stretch of scan(replay, stateKeys, firstStep, end - 1)) {
    stretch.columns.forEach((column, place) => {
      if (!column) return;
      const envelope = envelopes.get(stateKeys[place]) ?? emptyEnvelope(count);
      envelopes.set(stateKeys[place], envelope);
      widen(envelope, column, column, stretch.firstStep - firstStep, bucketSteps);
    });
  }
  return { firstStep, bucketSteps, envelopes: keys.map((key) => envelopes.get(key) ?? null) };
}

/** The samples at `from`, `from + stride` and so on, up to MAX_SAMPLES of them. */
export async function readSamples(
  replay: Replay,
  { keys, from, to, stride }: { keys: readonly string[]; from: number; to: number; stride: number },
): Promise<Columns> {
  const last = Math.min(to, replay.run.lastStep(), from + (MAX_SAMPLES - 1) * stride);
  const count = Math.max(0, Math.floor((last - from) / stride) + 1);
  const samples: Columns = keys.map((key) =>
    replay.run.channelIndex(key) === undefined ? null : new Float32Array(count),
  );
  for await (const { firstStep, columns } of scan(replay, keys, from, last)) {
    columns.forEach((column, place) => {
      if (!column) return;
      const out = (samples[place] ??= new Float32Array(count).fill(NaN));
      const first = Math.ceil((firstStep - from) / stride);
      for (let at = first, row = from + first * stride - firstStep; row < column.length; at++, row += stride) {
        out[at] = column[row];
      }
    });
  }
  return samples;
}
