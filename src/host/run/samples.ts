/** Samples of any key over a range: a channel, an Inspector value, or a derived signal. */
import type { Series } from '../../protocol/data.ts';
import { bucketsOver, emptyEnvelope, readEnvelopes, widen } from '../store/extremes.ts';
import { heldColumn, isDerivedIn } from './held-columns.ts';
import { scanRecorded, type Columns, type Stretch } from './recorded.ts';
import type { Replay } from './replay.ts';
import { isStateKey } from './state-columns.ts';

const MAX_SAMPLES = 100_000;

/** The range, in stretches of bounded size. */
export async function* scan(
  replay: Replay,
  keys: readonly string[],
  from: number,
  until: number,
): AsyncGenerator<Stretch> {
  const to = Math.min(until, replay.run.lastStep());
  const derived = await Promise.all(
    keys.map(async (key) => (isDerivedIn(replay, key) ? heldColumn(replay, key, to) : null)),
  );
  for await (const { firstStep, steps, columns } of scanRecorded(replay, keys, from, to)) {
    const merged = columns.map(
      (column, place) => derived[place]?.values.subarray(firstStep, firstStep + steps) ?? column,
    );
    yield { firstStep, steps, columns: merged };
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

  const edges = Array.from({ length: count + 1 }, (_, bucket) => firstStep + bucket * bucketSteps);
  for (const key of keys.filter((each) => isDerivedIn(replay, each))) {
    const column = await heldColumn(replay, key, edges[count] - 1);
    if (column) envelopes.set(key, column.envelope(edges));
  }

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
