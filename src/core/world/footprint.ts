/** Stands in for a zero component of the heading, so that an edge along a row needs no case of its own. */
const NEARLY_ZERO = 1e-12;

/** A rectangle on the ground, and the cells of a square grid whose centres it covers. */
export class Footprint {
  xM = 0;
  yM = 0;
  /** A unit vector along its length. */
  headingX = 1;
  headingY = 0;
  lengthM = 0;
  widthM = 0;

  /** Cell (column, row) has its south-west corner at (column, row) / cellsPerM. All four bounds are inclusive. */
  firstRow = 0;
  lastRow = 0;
  firstColumn = 0;
  lastColumn = 0;

  // In cells. The rectangle is where two strips cross, and each meets a row in an interval that slides along it.
  #column = 0;
  #row = 0;
  #endsSlide = 0;
  #endsReach = 0;
  #sidesSlide = 0;
  #sidesReach = 0;

  /** Finds the rows that it covers. */
  cover(cellsPerM: number): void {
    const cos = Math.abs(this.headingX) < NEARLY_ZERO ? NEARLY_ZERO : this.headingX;
    const sin = Math.abs(this.headingY) < NEARLY_ZERO ? NEARLY_ZERO : this.headingY;
    const halfLength = (this.lengthM * cellsPerM) / 2;
    const halfWidth = (this.widthM * cellsPerM) / 2;
    this.#column = this.xM * cellsPerM - 0.5;
    this.#row = this.yM * cellsPerM - 0.5;
    this.#endsSlide = -sin / cos;
    this.#endsReach = halfLength / Math.abs(cos);
    this.#sidesSlide = cos / sin;
    this.#sidesReach = halfWidth / Math.abs(sin);
    const halfHeight = halfLength * Math.abs(sin) + halfWidth * Math.abs(cos);
    this.firstRow = Math.ceil(this.#row - halfHeight) | 0;
    this.lastRow = Math.floor(this.#row + halfHeight) | 0;
  }

  /** Finds the columns that it covers in one of those rows. There may be none. */
  crossRow(row: number): void {
    const ends = (row - this.#row) * this.#endsSlide;
    const sides = (row - this.#row) * this.#sidesSlide;
    const west = Math.max(ends - this.#endsReach, sides - this.#sidesReach);
    const east = Math.min(ends + this.#endsReach, sides + this.#sidesReach);
    this.firstColumn = Math.ceil(this.#column + west) | 0;
    this.lastColumn = east < west ? this.firstColumn - 1 : Math.floor(this.#column + east) | 0;
  }
}
