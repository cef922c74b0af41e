/**
 * Signals that are held whole in memory, with their extremes: those that are derived, and those that are cut up by
 * something other than time. Each is worked out once, as far as it has been asked for, so it zooms like a saved one.
 */
import { compileDerived, isDerivedKey } from '../../core/analysis/derived.ts';
import type { Evaluate } from '../../core/kernel/expression.ts';
import type { Envelope } from '../../protocol/data.ts';
import type { Connection } from '../store/connection.ts';
import { emptyEnvelope } from '../store/extremes.ts';
import { scanRecorded, type Stretch } from './recorded.ts';
import type { Replay } from './replay.ts';
import { isStateKey } from './state-columns.ts';

/** For all the runs of a store: about 110 hours of one signal, in 200 MB. The longest unused go first. */
const HELD_SAMPLES = 48_000_000;
/** The steps that one pair of extremes covers. */
const BLOCK = 64;

export class HeldColumn {
  /** It may have room beyond `length`. */
  #values = new Float32Array();
  #length = 0;
  readonly #lows: number[] = [];
  readonly #highs: number[] = [];
  readonly #names: readonly string[];
  readonly #evaluate: Evaluate;
  #growing: Promise<unknown> = Promise.resolve();

  /** `evaluate` takes a row of the named signals. */
  constructor(names: readonly string[], evaluate: Evaluate) {
    this.#names = names;
    this.#evaluate = evaluate;
  }

  /** From step 0. */
  get values(): Float32Array {
    return this.#values.subarray(0, this.#length);
  }

  /** One caller at a time, since `evaluate` must see each row once. */
  growTo(replay: Replay, step: number): Promise<void> {
    const grown = this.#growing.then(async () => {
      if (step < this.#length) return;
      for await (const stretch of scanRecorded(replay, this.#names, this.#length, step)) this.#append(stretch);
    });
    this.#growing = grown.catch(() => undefined);
    return grown;
  }

  /** The extremes from each edge up to the next. */
  envelope(edges: readonly number[]): Envelope {
    const envelope = emptyEnvelope(edges.length - 1);
    for (let bucket = 0; bucket < edges.length - 1; bucket++) {
      const end = Math.min(edges[bucket + 1], this.#length);
      let least = Infinity;
      let greatest = -Infinity;
      for (let step = edges[bucket]; step < end;) {
        const whole = step % BLOCK === 0 && step + BLOCK <= end;
        const low = whole ? this.#lows[step / BLOCK] : this.#values[step];
        const high = whole ? this.#highs[step / BLOCK] : low;
        if (low < least) least = low;
        if (high > greatest) greatest = high;
        step += whole ? BLOCK : 1;
      }
      if (least <= greatest) [envelope.min[bucket], envelope.max[bucket]] = [least, greatest];
    }
    return envelope;
  }

  #append({ firstStep, steps, columns }: Stretch): void {
    if (firstStep + steps > this.#values.length) {
      const { values } = this;
      (this.#values = new Float32Array(Math.ceil(1.25 * (firstStep + steps)))).set(values);
    }
    const row = new Float64Array(columns.length);
    for (let at = 0, step = firstStep; at < steps; at++, step++) {
      for (let place = 0; place < row.length; place++) row[place] = columns[place]?.[at] ?? NaN;
      const result = Math.fround(this.#evaluate(row));
      // A division by zero is a gap, and does not take the axis or the mean with it.
      const value = (this.#values[step] = Number.isFinite(result) ? result : NaN);
      const block = Math.floor(step / BLOCK);
      if (step % BLOCK === 0) [this.#lows[block], this.#highs[block]] = [Infinity, -Infinity];
      if (value < this.#lows[block]) this.#lows[block] = value;
      if (value > this.#highs[block]) this.#highs[block] = value;
    }
    this.#length = firstStep + steps;
  }
}

/** A log's column may be called anything, and what a run saved comes first. */
export function isDerivedIn({ run }: Replay, key: string): boolean {
  return isDerivedKey(key) && run.channelIndex(key) === undefined;
}

const held = new WeakMap<Connection, Map<string, HeldColumn>>();

/** Any key's values as far as `step`. Null while the run lacks a signal that it needs. */
export function heldColumn(replay: Replay, key: string, step: number): Promise<HeldColumn | null> {
  return hold(replay, `value ${key}`, step, () => {
    if (!isDerivedIn(replay, key)) return [[key], (row) => row[0]];
    const { names, bind } = compileDerived(key, replay.run.outline().summary.stepHz);
    return [names, bind((name) => names.indexOf(name))];
  });
}

/** The most that a signal has reached by each step of the run, from zero. Unlike the signal, it can be searched. */
export function heldReach(replay: Replay, key: string): Promise<HeldColumn | null> {
  let most = 0;
  return hold(replay, `reach ${key}`, Infinity, () => [[key], (row) => (most = row[0] > most ? row[0] : most)]);
}

async function hold(
  replay: Replay,
  name: string,
  step: number,
  define: () => [names: readonly string[], evaluate: Evaluate],
): Promise<HeldColumn | null> {
  const { run } = replay;
  const columns = held.get(run.db) ?? new Map<string, HeldColumn>();
  held.set(run.db, columns);
  const id = `${run.number} ${name}`;
  let column = columns.get(id);
  if (!column) {
    const [names, evaluate] = define();
    if (!names.every((each) => isStateKey(each) || run.channelIndex(each) !== undefined)) return null;
    column = new HeldColumn(names, evaluate);
  }
  columns.delete(id);
  columns.set(id, column);
  const before = column.values.length;
  await column.growTo(replay, step);
  if (column.values.length > before) makeRoom(columns);
  return column;
}

function makeRoom(columns: Map<string, HeldColumn>): void {
  let samples = 0;
  for (const [id, { values }] of [...columns].reverse()) {
    if (samples > HELD_SAMPLES) columns.delete(id);
    samples += values.buffer.byteLength / values.BYTES_PER_ELEMENT;
  }
}
