import type { SelfSaving } from '../kernel/tree.ts';

/** The greatest values that are kept as they are. They reach down to the 95th percentile of 40,000. */
const KEPT = 2048;

/** The bits of a single-precision number that a bin ignores. That leaves 256 bins to each doubling. */
const DROPPED_BITS = 15;

const PAGES = 512;

const single = new Float32Array(1);
const bits = new Int32Array(single.buffer);

/** High percentiles in bounded memory: exact among the greatest values, and within 0.4% below them. */
export class UpperTail implements SelfSaving {
  private readonly values: Float64Array;
  private length = 0;
  /** No kept value is below this, and no binned one above. */
  private floor = -Infinity;
  /** How many more there were that equal the floor. They keep a signal of few values exact, however long it is. */
  private ties = 0;
  /** Counts, in a page for each sign and exponent that has occurred. */
  private readonly pages: (Int32Array | undefined)[] = new Array(PAGES).fill(undefined);

  /** Given how many values there will be, it keeps enough for an exact 95th percentile. */
  constructor(exactFor = 0) {
    this.values = new Float64Array(2 * Math.max(KEPT, Math.ceil(exactFor / 20) + 1));
  }

  add(value: number): void {
    if (value < this.floor) this.bin(value, 1);
    else if (value === this.floor) this.ties++;
    else {
      this.values[this.length++] = value;
      if (this.length === this.values.length) this.halve();
    }
  }

  /** The least and the most that the value with `rank` others above it may be. */
  fromTop(rank: number): [least: number, most: number] {
    let above = this.length + this.ties;
    if (rank < above) {
      const value = this.values.slice(0, this.length).sort()[this.length - 1 - rank] ?? this.floor;
      return [value, value];
    }
    const bins = this.bins()
      .map(([bin, count]) => ({ edges: edgesOf(bin), count }))
      .sort((a, b) => b.edges[1] - a.edges[1] || b.edges[0] - a.edges[0]);
    const [least, most] = bins.find(({ count }) => (above += count) > rank)!.edges;
    return [Math.min(this.floor, least), Math.min(this.floor, most)];
  }

  save(words: number[]): void {
    const bins = this.bins();
    words.push(this.floor, this.ties, this.length);
    for (let i = 0; i < this.length; i++) words.push(this.values[i]);
    words.push(bins.length);
    for (const [bin, count] of bins) words.push(bin, count);
  }

  load(next: () => number): void {
    [this.floor, this.ties, this.length] = [next(), next(), next()];
    for (let i = 0; i < this.length; i++) this.values[i] = next();
    this.pages.fill(undefined);
    for (let left = next(); left > 0; left--) this.count(next(), next());
  }

  /** Raises the floor to the middle of the kept values. */
  private halve(): void {
    const { values } = this;
    this.length = values.sort().length / 2;
    this.bin(this.floor, this.ties);
    [this.floor, this.ties] = [values[this.length], 0];
    for (let i = 0; i < this.length; i++) this.add(values[i]);
    values.copyWithin(0, this.length);
  }

  private bin(value: number, count: number): void {
    single[0] = value;
    this.count(bits[0] >>> DROPPED_BITS, count);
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

/** The lower first. Zero and infinity have bins to themselves, in effect, and a negative number rises as its bits fall. */
function edgesOf(bin: number): number[] {
  const isAlone = [0, 255 * 256].includes(bin % (128 * PAGES));
  const edges = [bin, isAlone ? bin : bin + 1].map((edge) => ((bits[0] = edge << DROPPED_BITS), single[0]));
  return edges.sort((a, b) => a - b);
}
