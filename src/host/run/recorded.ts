/** What a run recorded, in stretches: a channel's samples from the store, and any other Inspector value's by replay. */
import { setImmediate } from 'node:timers/promises';
import { CHUNK_ROWS } from '../store/table.ts';
import type { Replay } from './replay.ts';
import { isStateKey, stateColumns } from './state-columns.ts';

/** Saved chunks to read at once, between turns of the event loop. */
const CHUNKS_AT_ONCE = 16;

/** Null where the run has no such value. */
export type Columns = (Float32Array | null)[];

export interface Stretch {
  readonly firstStep: number;
  readonly steps: number;
  readonly columns: Columns;
}

/** The range, in stretches of bounded size. */
export async function* scanRecorded(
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
