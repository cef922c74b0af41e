/** A track's value at each step. */
import type { Cursor, Track } from '../logs/track.ts';

/** A stream has a gap where it is silent for this many of its usual intervals, and for this long. */
const GAP_INTERVALS = 3.5;
const LEAST_GAP_NS = 250e6;

/** A column's value at a time. The times must rise from call to call. */
export type Sample = (timeNs: number) => number;

export interface Sampling {
  /** It is a command or a state, which stands until the next however long that takes. */
  readonly holds?: boolean;
  /** Samples are joined by lines. */
  readonly joins?: boolean;
  /** The log's last time. */
  readonly endNs: number;
  readonly onGap?: (fromNs: number, toNs: number) => void;
}

/** Each sample is held until the next. There is no value before the first, nor in a gap. */
export function samplerOf(track: Track, { holds, joins, endNs, onGap }: Sampling): Sample {
  const cursor: Cursor = track.cursor();
  const usualNs = track.usualIntervalNs() || 0;
  const gapNs = holds ? Infinity : Math.max(LEAST_GAP_NS, GAP_INTERVALS * usualNs);
  const held = { timeNs: NaN, value: NaN, untilNs: Infinity, slope: 0 };
  return (timeNs) => {
    while (cursor.timeNs <= timeNs) {
      held.timeNs = cursor.timeNs;
      held.value = cursor.value();
      cursor.next();
      const nextNs = Math.min(cursor.timeNs, endNs);
      const isGap = nextNs - held.timeNs > gapNs;
      held.untilNs = isGap ? held.timeNs + Math.max(usualNs, 10e6) : Infinity;
      if (isGap) onGap?.(held.timeNs, nextNs);
      if (joins) held.slope = isGap ? 0 : (cursor.value() - held.value) / (cursor.timeNs - held.timeNs) || 0;
    }
    return timeNs > held.untilNs ? NaN : held.value + held.slope * (timeNs - held.timeNs);
  };
}
