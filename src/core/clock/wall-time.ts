import { countAtOrBelow } from '../math/search.ts';
import type { Interval } from '../scenario/fields.ts';

/**
 * Modelled wall time is a whole number of jiffies. At this size a nanosecond and a period of 50, 60, 64, 120 or
 * 144 Hz are all whole, so a command that is due exactly at a frame's end is never a rounding error late.
 */
export const JIFFIES_PER_S = 9e9;

export function toJiffies(seconds: number): number {
  return Math.round(seconds * JIFFIES_PER_S);
}

/** Rounds a sum of times to a whole jiffy, so that equal instants are equal numbers. */
export function exact(seconds: number): number {
  return toJiffies(seconds) / JIFFIES_PER_S;
}

/** Stalls or outages as disjoint spans of wall time, each including its start but not its end. */
export class Spans {
  private readonly startsS: number[] = [];
  private readonly endsS: number[] = [];

  constructor(intervals: readonly Interval[]) {
    const { startsS, endsS } = this;
    for (const { atS, ms } of intervals.toSorted((a, b) => a.atS - b.atS)) {
      const [startS, endS] = [exact(atS), exact(atS + ms / 1000)];
      const last = endsS.length - 1;
      if (last >= 0 && startS <= endsS[last]) {
        endsS[last] = Math.max(endsS[last], endS);
      } else {
        startsS.push(startS);
        endsS.push(endS);
      }
    }
  }

  /** The first moment from `timeS` on that lies in no span. */
  nextClearS(timeS: number): number {
    if (this.startsS.length === 0) return timeS;
    const span = countAtOrBelow(this.startsS, timeS) - 1;
    return span < 0 ? timeS : Math.max(timeS, this.endsS[span]);
  }
}
