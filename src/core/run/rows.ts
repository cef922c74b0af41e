/** Rows of numbers that pile up until they are taken. */
export class Rows {
  /** Replaced as it grows, so read it again after `extend`. */
  cells: Float64Array;
  used: number;

  constructor(cells: Float64Array = new Float64Array()) {
    this.cells = cells;
    this.used = cells.length;
  }

  /** Makes room for `width` more cells, and returns where they begin. */
  extend(width: number): number {
    if (this.used + width > this.cells.length) {
      const cells = new Float64Array(2 * (this.used + width));
      cells.set(this.cells);
      this.cells = cells;
    }
    return (this.used += width) - width;
  }

  /** Removes the oldest cells, and gives them. */
  take(count = this.used): Float64Array {
    const taken = this.cells.slice(0, count);
    this.cells.copyWithin(0, count, this.used);
    this.used -= count;
    return taken;
  }
}
