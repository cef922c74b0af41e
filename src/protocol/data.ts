/** Reading one saved run, live or finished. A range includes both its ends, and is cut to the steps that are saved. */
import { z } from 'zod';
import type { Channel } from '../core/kernel/channel.ts';
import type { FateName } from '../core/kernel/fates.ts';
import type { Reading } from '../core/run/inspect.ts';
import { EVENT_KINDS, type EventKind, type RunEvent } from '../core/kernel/events.ts';
import type { Percentiles } from '../core/measure/summary.ts';
import { signalKey } from '../core/analysis/chart-layout.ts';
import { runId, step, takes } from './rpc.ts';
import { condition } from './session.ts';

/** The extremes of each bucket. Both are NaN where it has no number, and they are equal at one step a bucket. */
export interface Envelope {
  readonly min: Float32Array;
  readonly max: Float32Array;
}

/** Bucket `i` begins at step `firstStep + i * bucketSteps`, always a multiple of `bucketSteps`, so panning is steady. */
export interface Series {
  readonly firstStep: number;
  readonly bucketSteps: number;
  /** In the order of the keys. Null where the run has no such value. */
  readonly envelopes: readonly (Envelope | null)[];
}

/** From the raw samples, leaving out NaN. */
export interface ChannelStatistics {
  readonly key: string;
  readonly samples: number;
  readonly min: number;
  readonly minStep: number;
  readonly max: number;
  readonly maxStep: number;
  readonly mean: number;
  readonly rms: number;
  /** About the mean, of these samples themselves: it divides by their number. */
  readonly deviation: number;
  readonly sum: number;
  readonly first: number;
  readonly last: number;
}

export const LATENCY_PARTS = ['total', 'link', 'frame', 'queue'] as const;
export type LatencyPart = (typeof LATENCY_PARTS)[number];

export interface Distribution extends Percentiles {
  /** Bin `i` counts the latencies from `i * binMs` up to the next bin. All the parts have the same bins. */
  readonly binMs: number;
  readonly counts: readonly number[];
}

/** Of the commands that were applied or dropped in a range. One that reached no step counts where it was made. */
export interface CommandStatistics {
  readonly sent: number;
  readonly fates: Readonly<Record<FateName, number>>;
  /** The longest solver time between two applied commands, and the step that ended it. Null with fewer than two. */
  readonly longestGap: { readonly ms: number; readonly step: number } | null;
  /** Of the applied ones. */
  readonly latency: Readonly<Record<LatencyPart, Distribution>>;
}

export interface RangeStatistics {
  readonly from: number;
  readonly to: number;
  /** In the order of the keys. Null where the run has no such value. */
  readonly channels: readonly (ChannelStatistics | null)[];
  readonly commands: CommandStatistics;
  readonly events: Readonly<Partial<Record<EventKind, number>>>;
}

export interface Traffic {
  /** Rows of COMMAND_WIDTH: every command that was made, on its way or applied in the range. */
  readonly commands: Float64Array;
  /** Rows of FRAME_WIDTH, from the frame in which the first of those was made. */
  readonly frames: Float64Array;
  /** The range held more than the limit, and its end is missing. */
  readonly truncated: boolean;
}

/** The events of one kind that begin in one bucket. */
export interface EventMark {
  readonly kind: EventKind;
  readonly step: number;
  readonly endStep: number;
  readonly count: number;
}

export interface Inspection {
  readonly step: number;
  /** Null if the run does not replay. The readings are then its saved channels, and `warning` says why. */
  readonly stateHash: string | null;
  readonly warning: string | null;
  /** Each with its value one step earlier, which is null if it had none. */
  readonly readings: readonly (Reading & { readonly before: Reading['value'] | null })[];
}

export interface Verification {
  readonly verified: boolean;
  /** The channel is `stateHash` where the channels agree and the rest of the state does not. */
  readonly firstDivergence: { readonly step: number; readonly channel: string } | null;
}

/** Channels, derived signals, or `state.` keys of the Inspector. Those come from a replay, which takes longer. */
export const keys = z.array(signalKey).max(1000);
export const range = { from: step.default(0), to: step.default(Number.MAX_SAFE_INTEGER) };
export const buckets = z.int().min(1).max(20_000).default(500);
const kinds = z.array(z.enum(Object.keys(EVENT_KINDS) as EventKind[])).optional();
const direction = z.enum(['forward', 'backward']);
export type Direction = z.output<typeof direction>;

export const dataCalls = {
  /** The channels that the run was saved with. */
  'data.channels': takes({ runId }).gives<readonly Channel[]>(),
  /** The range in about that many buckets. A spike of one step is never lost. */
  'data.series': takes({ runId, keys, ...range, buckets }).gives<Series>(),
  /** Raw samples at every `stride`th step of the range, for a path on the map. At most 100,000 of each key. */
  'data.samples': takes({ runId, keys, ...range, stride: z.int().min(1).default(1) }).gives<(Float32Array | null)[]>(),
  /** Raw values by key, or those of every channel without `keys`. It is empty past the run's end. */
  'data.values': takes({ runId, step, keys: keys.optional() }).gives<Record<string, number>>(),
  'data.statistics': takes({ runId, keys, ...range }).gives<RangeStatistics>(),
  'data.traffic': takes({ runId, ...range, limit: z.int().min(1).max(20_000).default(2000) }).gives<Traffic>(),

  /** A page of the events that begin in the range, in order of step. `total` counts all the pages. */
  'data.events': takes({
    runId,
    ...range,
    kinds,
    offset: z.int().min(0).default(0),
    limit: z.int().min(0).max(5000).default(200),
  }).gives<{ events: RunEvent[]; total: number }>(),
  /** Events thinned for a lane or the overview. */
  'data.marks': takes({ runId, ...range, kinds, buckets }).gives<EventMark[]>(),

  /** These three give the nearest such step strictly after or before `step`, or null. */
  'data.nextFrame': takes({ runId, step, direction }).gives<number | null>(),
  'data.nextEvent': takes({ runId, step, direction, kinds }).gives<number | null>(),
  'data.search': takes({ runId, step, direction, conditions: z.array(condition).max(100) }).gives<number | null>(),

  /** The whole state, by replay. A step past the end is refused with the valid range. */
  'data.inspect': takes({ runId, step }).gives<Inspection>(),
  'data.verify': takes({ runId }).gives<Verification>(),
};
