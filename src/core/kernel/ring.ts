import type { SelfSaving } from './tree.ts';

/**
 * A queue of rows of numbers. A row keeps its index for life: `first` is the oldest held, and `end` the next to be
 * pushed. It grows by doubling, so once it has met its deepest backlog it allocates nothing.
 */
export class Ring implements SelfSaving {
  readonly width: number;
  /** Replaced when the ring grows, so read it again after a push. */
  cells: Float64Array;
  first = 0;
  end = 0;
  private mask = 15;

  constructor(width: number) {
    this.width = width;
    this.cells = new Float64Array((this.mask + 1) * width);
  }

  get length(): number {
    return this.end - this.first;
  }

  /** Where row `index` begins in `cells`. */
  at(index: number): number {
    return (index & this.mask) * this.width;
  }

  /** Adds a row, whose cells the caller must all fill, and returns where it begins. */
  push(): number {
    if (this.length > this.mask) this.grow();
    return this.at(this.end++);
  }

  clear(): void {
    this.first = this.end;
  }

  save(words: number[]): void {
    words.push(this.first, this.length);
    for (let index = this.first; index < this.end; index++) {
      for (let column = 0; column < this.width; column++) words.push(this.cells[this.at(index) + column]);
    }
  }

  load(next: () => number): void {
    this.first = this.end = next();
    for (let rows = next(); rows > 0; rows--) {
      const at = this.push();
      for (let column = 0; column < this.width; column++) this.cells[at + column] = next();
    }
  }

  private grow(): void {
    const { cells, mask, width } = this;
    this.mask = 2 * mask + 1;
    this.cells = new Float64Array(2 * cells.length);
    for (let index = this.first; index < this.end; index++) {
      const from = (index & mask) * width;
      this.cells.set(cells.subarray(from, from + width), this.at(index));
    }
  }
}
