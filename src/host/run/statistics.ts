/** Figures for a range of a run, always from its raw samples and its commands' records. */
import { setImmediate } from 'node:timers/promises';
import { Fate, FATES, type FateName } from '../../core/kernel/fates.ts';
import { Command, COMMAND_WIDTH, journeyAt, latencyOf } from '../../core/link/record.ts';
import {
  LATENCY_PARTS,
  type ChannelStatistics,
  type CommandStatistics,
  type Distribution,
  type RangeStatistics,
} from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import type { Replay } from './replay.ts';
import { scan } from './samples.ts';
import { commandIds } from './traffic.ts';

const MAX_BINS = 40;

export async function rangeStatistics(
  replay: Replay,
  keys: readonly string[],
  from: number,
  until: number,
): Promise<RangeStatistics> {
  const { run } = replay;
  const to = Math.min(until, run.lastStep());
  return {
    from,
    to,
    channels: await signalStatistics(replay, keys, from, to),
    commands: await commandStatistics(run, from, to),
    events: run.eventLog.counts({ from, to }),
  };
}

/** In the order of the keys. Null where the run has no such value. */
export async function signalStatistics(
  replay: Replay,
  keys: readonly string[],
  from: number,
  to: number,
): Promise<(ChannelStatistics | null)[]> {
  const tallies: (Tally | undefined)[] = [];
  for await (const { firstStep, columns } of scan(replay, keys, from, keys.length > 0 ? to : -1)) {
    columns.forEach((column, place) => column && (tallies[place] ??= new Tally()).add(column, firstStep));
  }
  return keys.map((key, place) => tallies[place]?.result(key) ?? null);
}

class Tally {
  #figures = { samples: 0, min: NaN, minStep: 0, max: NaN, maxStep: 0, sum: 0, first: NaN, last: NaN };
  #squares = 0;
  /** Sums of the distance from the first sample, so that a small ripple on a large value is not rounded away. */
  #offsets = 0;
  #offsetSquares = 0;

  add(values: Float32Array, firstStep: number): void {
    const figures = this.#figures;
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (Number.isNaN(value)) continue;
      if (figures.samples++ === 0) figures.first = value;
      if (!(value >= figures.min)) [figures.min, figures.minStep] = [value, firstStep + row];
      if (!(value <= figures.max)) [figures.max, figures.maxStep] = [value, firstStep + row];
      figures.sum += value;
      figures.last = value;
      this.#squares += value * value;
      this.#offsets += value - figures.first;
      this.#offsetSquares += (value - figures.first) ** 2;
    }
  }

  result(key: string): ChannelStatistics {
    const { sum, samples } = this.#figures;
    const deviation = Math.sqrt(Math.max(0, this.#offsetSquares / samples - (this.#offsets / samples) ** 2));
    return { key, ...this.#figures, mean: sum / samples, rms: Math.sqrt(this.#squares / samples), deviation };
  }
}

async function commandStatistics(run: SavedRun, from: number, to: number): Promise<CommandStatistics> {
  const { stepHz } = run.outline().summary;
  const [first, end] = commandIds(run, from, to);
  const fates = Object.fromEntries(FATES.map((fate) => [fate, 0])) as Record<FateName, number>;
  const room = (): Float64Array => new Float64Array(Math.max(0, end - first));
  const [steps, partsMs] = [room(), { total: room(), link: room(), frame: room(), queue: room() }];
  const latency = { linkS: 0, frameS: 0, queueS: 0 };

  for (let id = first; id < end; id += CHUNK_ROWS) {
    const rows = run.commands(id, Math.min(CHUNK_ROWS, end - id));
    for (let at = 0; at < rows.length; at += COMMAND_WIDTH) {
      const step = Number.isNaN(rows[at + Command.step]) ? rows[at + Command.madeStep] : rows[at + Command.step];
      if (step < from || step > to) continue;
      const index = fates[FATES[rows[at + Command.fate]]]++;
      if (rows[at + Command.fate] !== Fate.applied) continue;
      latencyOf(journeyAt(rows, at), stepHz, latency);
      steps[index] = step;
      partsMs.link[index] = 1000 * latency.linkS;
      partsMs.frame[index] = 1000 * latency.frameS;
      partsMs.queue[index] = 1000 * latency.queueS;
      partsMs.total[index] = 1000 * (latency.linkS + latency.frameS + latency.queueS);
    }
    if (id + CHUNK_ROWS < end) await setImmediate();
  }

  const sorted = (values: Float64Array): Float64Array => values.subarray(0, fates.applied).sort();
  const totalsMs = sorted(partsMs.total);
  const binMs = binWidthMs(totalsMs.at(-1) ?? 0);
  const bins = Math.floor((totalsMs.at(-1) ?? -binMs) / binMs) + 1;
  return {
    sent: Object.values(fates).reduce((sum, count) => sum + count),
    fates,
    longestGap: longestGap(sorted(steps), stepHz),
    latency: Object.fromEntries(
      LATENCY_PARTS.map((part) => [part, distribution(sorted(partsMs[part]), binMs, bins)]),
    ) as CommandStatistics['latency'],
  };
}

function longestGap(steps: Float64Array, stepHz: number): CommandStatistics['longestGap'] {
  if (steps.length < 2) return null;
  let worst = 1;
  for (let i = 2; i < steps.length; i++) if (steps[i] - steps[i - 1] > steps[worst] - steps[worst - 1]) worst = i;
  return { ms: (1000 * (steps[worst] - steps[worst - 1])) / stepHz, step: steps[worst] };
}

/** The narrowest of 0.5, 1, 2, 5, 10 and so on that covers the range in MAX_BINS. */
function binWidthMs(maxMs: number): number {
  for (let decade = 1; ; decade *= 10) {
    const width = [0.5, 1, 2].find((factor) => !(maxMs >= factor * decade * MAX_BINS));
    if (width || decade > 1e9) return (width ?? 1) * decade;
  }
}

/** Percentiles are by nearest rank, so each is a latency that occurred. */
function distribution(sortedMs: Float64Array, binMs: number, bins: number): Distribution {
  const percentile = (share: number): number => sortedMs[Math.ceil(share * sortedMs.length) - 1] ?? 0;
  const counts = new Array<number>(Math.max(0, Math.min(bins, MAX_BINS))).fill(0);
  for (const ms of sortedMs) counts[Math.max(0, Math.min(counts.length - 1, Math.floor(ms / binMs)))]++;
  return {
    p50Ms: percentile(0.5),
    p95Ms: percentile(0.95),
    p99Ms: percentile(0.99),
    maxMs: percentile(1),
    binMs,
    counts,
  };
}
