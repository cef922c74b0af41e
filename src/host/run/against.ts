/** Signals against something other than time: along a distance, or against another signal. */
import type { Curve, PlacedSeries } from '../../protocol/charts.ts';
import { heldColumn, heldReach } from './held-columns.ts';
import type { Replay } from './replay.ts';

/** A run that has not moved still needs an axis. */
const LEAST_SPAN_M = 0.01;

interface Request {
  readonly keys: readonly string[];
  readonly from: number;
  readonly to: number;
  readonly buckets: number;
}

/** The distance that the first run covers in the range. When that is all of it, the axis holds the others whole too. */
export async function readAlong(
  replays: readonly Replay[],
  { along, keys, from, to, buckets }: Request & { along: string },
): Promise<{ domain: [number, number]; series: PlacedSeries[] }> {
  const reaches = await reachesOf(replays, along);
  const [lead] = reaches;
  const low = reachAt(lead, from);
  const ends = from === 0 && to >= lead.length - 1 ? reaches.map((each) => each.at(-1) ?? 0) : [reachAt(lead, to)];
  const high = Math.max(low + LEAST_SPAN_M, ...ends);

  const read = async (replay: Replay, index: number): Promise<PlacedSeries> => {
    const reach = reaches[index];
    const edges = Array.from({ length: buckets }, (_, bucket) => low + ((high - low) * bucket) / buckets);
    const end = Math.min(reach.length, firstStep(reach, (reached) => reached > high) + 1);
    const starts = edges.map((edge) => firstStep(reach, (reached) => reached >= edge));
    const steps = [...new Set([...starts, end])];
    const envelopes = [];
    for (const key of keys) {
      const column = reach.length > 0 ? await heldColumn(replay, key, end - 1) : null;
      envelopes.push(column?.envelope(steps) ?? null);
    }
    return { steps, xs: steps.map((step) => reachAt(reach, step)), envelopes };
  };
  return { domain: [low, high], series: await Promise.all(replays.map(read)) };
}

export async function stepsAlong(replays: readonly Replay[], along: string, step: number): Promise<(number | null)[]> {
  const [lead, ...others] = await reachesOf(replays, along);
  const distance = reachAt(lead, step);
  const nearest = (reach: Float32Array): number | null => {
    const past = firstStep(reach, (reached) => reached >= distance);
    if (past === reach.length) return null;
    return distance - reach[past - 1] < reach[past] - distance ? past - 1 : past;
  };
  return [step, ...others.map(nearest)];
}

/** Empty for a run that has no such distance. */
function reachesOf(replays: readonly Replay[], along: string): Promise<Float32Array[]> {
  return Promise.all(replays.map(async (replay) => (await heldReach(replay, along))?.values ?? new Float32Array()));
}

function reachAt(reach: Float32Array, step: number): number {
  return reach[Math.min(step, reach.length - 1)] ?? 0;
}

/** The length, if it never holds. */
function firstStep(reach: Float32Array, holds: (reached: number) => boolean): number {
  let [low, high] = [0, reach.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(reach[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Each key against `x`. Null where the run lacks either. */
export async function readCurves(
  replay: Replay,
  { x, keys, from, to, buckets }: Request & { x: string },
): Promise<(Curve | null)[]> {
  const [xs, ...columns] = await Promise.all(
    [x, ...keys].map(async (key) => (await heldColumn(replay, key, to))?.values),
  );
  return columns.map((ys) => {
    if (!xs || !ys) return null;
    const end = Math.min(to + 1, xs.length, ys.length);
    const size = Math.ceil((end - from) / buckets);
    const steps = [];
    for (let first = from; first < end; first += size)
      steps.push(...corners(xs, ys, first, Math.min(end, first + size)));
    return { steps, xs: steps.map((step) => xs[step]), ys: steps.map((step) => ys[step]) };
  });
}

/** The steps at which either signal is least or greatest, in order, so that no excursion is lost. */
function corners(xs: Float32Array, ys: Float32Array, first: number, end: number): number[] {
  let start = first;
  while (start < end - 1 && Number.isNaN(xs[start] + ys[start])) start++;
  let [left, right, bottom, top] = [start, start, start, start];
  for (let step = start + 1; step < end; step++) {
    if (Number.isNaN(xs[step] + ys[step])) continue;
    if (xs[step] < xs[left]) left = step;
    if (xs[step] > xs[right]) right = step;
    if (ys[step] < ys[bottom]) bottom = step;
    if (ys[step] > ys[top]) top = step;
  }
  return [...new Set([left, right, bottom, top])].sort((a, b) => a - b);
}
