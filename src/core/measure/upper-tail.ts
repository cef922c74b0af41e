import type { SelfSaving } from '../kernel/tree.ts';

/** The greatest values that are kept as they are. They reach down to the 95th percentile of 40,000. */
const KEPT = 2048;

/** The bits of a single-precision number that a bin ignores. That leaves 256 bins to each doubling. */
const DROPPED_BITS = 15;

const PAGES = 512;

const single = new Float32Array(1);
const bits = new Int32Array(single.buffer);

/** High percentiles in bounded memory: exact among the greatest values, and at most 0.4% too high below them. */
export class UpperTail implements SelfSaving {
  private readonly values = new Float64Array(2 * KEPT);
  private length = 0;
  /** No kept value is below this, and no binned one above. */
  private floor = -Infinity;
  /** Counts, in a page for each sign and exponent that has occurred. */
  private readonly pages: (Int32Array | undefined)[] = new Array(PAGES).fill(undefined);

  add(value: number): void {
    if (value <= this.floor) return this.bin(value);
    const { values } = this;
    values[this.length++] = value;
    if (this.length < values.length) return;
    values.sort();
    for (let i = 0; i < KEPT; i++) this.bin(values[i]);
    values.copyWithin(0, KEPT);
    this.length = KEPT;
    this.floor = values[0];
  }

  /** The value with `rank` others above it. */
  fromTop(rank: number): number {
    if (rank < this.length) return this.values.slice(0, this.length).sort()[this.length - 1 - rank];
    let above = this.length;
    const bins = this.bins()
      .map(([bin, count]) => [topOf(bin), count])
      .sort(([a], [b]) => b - a);
    return Math.min(this.floor, bins.find(([, count]) => (above += count) > rank)![0]);
  }

  save(words: number[]): void {
    const bins = this.bins();
    words.push(this.floor, this.length);
    for (let i = 0; i < this.length; i++) words.push(this.values[i]);
    words.push(bins.length);
    for (const [bin, count] of bins) words.push(bin, count);
  }

  load(next: () => number): void {
    [this.floor, this.length] = [next(), next()];
    for (let i = 0; i < this.length; i++) this.values[i] = next();
    this.pages.fill(undefined);
    for (let left = next(); left > 0; left--) this.count(next(), next());
  }

  private bin(value: number): void {
    single[0] = value;
    this.count(bits[0] >>> DROPPED_BITS, 1);
  }

  private count(bin: number, count: number): void {
    (this.pages[bin >> 8] ??= new Int32Array(256))[bin & 255] += count;
  }

  /** Each that is not empty, with its count. */
  private bins(): number[][] {
    const bins: number[][] = [];
    this.pages.forEach((page, i) => {
      for (let j = 0; page && j < page.length; j++) if (page[j] > 0) bins.push([256 * i + j, page[j]]);
    });
    return bins;
  }
}

function topOf(bin: number): number {
  // Zero has a bin to itself, in effect, and a negative number rises as its bits fall.
  bits[0] = (bin > 0 && bin < 128 * PAGES ? bin + 1 : bin) << DROPPED_BITS;
  return single[0];
}
