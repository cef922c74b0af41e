/** The timing of one stream, gathered in fixed memory. */
import type { Gap, StreamReport } from '../../protocol/logs.ts';

/** Usual periods (5, 10, 20, 50 ms) lie inside a bin, so that jitter does not split them over two. */
const BIN_EDGES_MS = [0, 1, 3, 7, 15, 25, 40, 60, 80, 100, 150, 300, 1000];
const MAX_SLICES = 512;

/** A gap within one step of the timeout trips it or not by its phase (docs/timing.md). */
const STEP_MS = 1000 / 120;

/** Recorders write a little out of order. This many times are held back and sorted. */
export const SORT_WINDOW = 4096;

export type GapFigures = Omit<StreamReport, 'name' | 'type' | 'role' | 'heldUpCount' | 'disabledCount' | 'stoppedAtS'>;

export class GapCounter {
  readonly #timeoutMs: number;
  readonly #window: number;
  readonly #maxTimeouts: number;
  readonly #bins = BIN_EDGES_MS.map(() => 0);
  readonly #timeouts: Gap[] = [];
  #held: number[] = [];
  #disordered = false;
  #count = 0;
  #firstNs = 0;
  #lastNs = 0;
  #timeoutCount = 0;
  #marginalCount = 0;
  /** The longest gap of each run of `#gapsPerSlice`. When they fill up, neighbours merge. */
  #slices: Gap[] = [];
  #gapsPerSlice = 1;

  constructor(timeoutMs: number, window = SORT_WINDOW, maxTimeouts = 1000) {
    this.#maxTimeouts = maxTimeouts;
    this.#timeoutMs = timeoutMs;
    this.#window = window;
  }

  /** Whole nanoseconds, from any origin near enough for a double to hold them exactly (104 days). */
  add(timeNs: number): void {
    if (this.#held.push(timeNs) >= 2 * this.#window) this.#release(this.#window);
  }

  /** Once every time is added: whether one came too late for the window to sort. If so, sort them and count again. */
  isDisordered(): boolean {
    this.#release(this.#held.length);
    return this.#disordered;
  }

  /** With times counted from `startNs`. */
  figures(startNs: number): GapFigures {
    this.#release(this.#held.length);
    const since = (timeNs: number): number => (this.#count === 0 ? 0 : (timeNs - startNs) / 1e9);
    const shifted = ({ atS, gapMs }: Gap): Gap => ({ atS: since(Math.round(atS * 1e9)), gapMs });
    const [firstS, lastS] = [since(this.#firstNs), since(this.#lastNs)];
    const worstGaps = this.#slices.map(shifted);
    const worst = worstGaps.reduce(longer, { atS: firstS, gapMs: 0 });
    return {
      count: this.#count,
      rateHz: lastS > firstS ? (this.#count - 1) / ((this.#lastNs - this.#firstNs) / 1e9) : 0,
      maxGapMs: worst.gapMs,
      maxGapAtS: worst.atS,
      firstS,
      lastS,
      histogram: BIN_EDGES_MS.map((fromMs, bin) => ({ fromMs, count: this.#bins[bin] })),
      timeoutCount: this.#timeoutCount,
      timeouts: this.#timeouts.map(shifted),
      marginalCount: this.#marginalCount,
      worstGaps,
    };
  }

  #release(count: number): void {
    this.#held.sort((a, b) => a - b);
    for (let i = 0; i < count; i++) {
      const timeNs = this.#held[i];
      if (this.#count === 0) this.#firstNs = timeNs;
      else if (timeNs < this.#lastNs) this.#disordered = true;
      else this.#countGap({ atS: this.#lastNs / 1e9, gapMs: (timeNs - this.#lastNs) / 1e6 });
      this.#lastNs = timeNs;
      this.#count++;
    }
    this.#held = this.#held.slice(count);
  }

  #countGap(gap: Gap): void {
    let bin = 0;
    while (gap.gapMs >= BIN_EDGES_MS[bin + 1]) bin++;
    this.#bins[bin]++;
    if (gap.gapMs >= this.#timeoutMs) {
      if (this.#timeoutCount++ < this.#maxTimeouts) this.#timeouts.push(gap);
    } else if (gap.gapMs > this.#timeoutMs - STEP_MS) this.#marginalCount++;

    const slices = this.#slices;
    if ((this.#count - 1) % this.#gapsPerSlice !== 0 && slices.length > 0) {
      slices[slices.length - 1] = longer(slices[slices.length - 1], gap);
    } else if (slices.length < MAX_SLICES) slices.push(gap);
    else {
      this.#slices = [...slices.flatMap((slice, i) => (i % 2 === 0 ? [longer(slice, slices[i + 1])] : [])), gap];
      this.#gapsPerSlice *= 2;
    }
  }
}

function longer(a: Gap, b: Gap): Gap {
  return b.gapMs > a.gapMs ? b : a;
}
