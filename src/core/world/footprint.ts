import { ZERO } from '../math/scalar.ts';

/** Stands in for a zero component of the heading, so that an edge along a row needs no case of its own. */
const NEARLY_ZERO = 1e-12;

/** A rectangle on the ground, and the cells of a square grid whose centres it covers. */
export class Footprint {
  xM = ZERO;
  yM = ZERO;
  /** A unit vector along its length. */
  headingX = ZERO;
  headingY = ZERO;
  lengthM = ZERO;
  widthM = ZERO;

  /** Cell (column, row) has its south-west corner at (column, row) / cellsPerM. All bounds are inclusive. */
  firstRow = 0;
  lastRow = 0;
  firstColumn = 0;
  lastColumn = 0;
  /** The first and the last column of each row in turn. The last is the lesser where a row has none. */
  spans = new Int32Array(256);

  /** Sets the first and last rows and columns. */
  bound(cellsPerM: number): void {
    const cos = Math.max(Math.abs(this.headingX), NEARLY_ZERO);
    const sin = Math.max(Math.abs(this.headingY), NEARLY_ZERO);
    const halfLength = (this.lengthM * cellsPerM) / 2;
    const halfWidth = (this.widthM * cellsPerM) / 2;
    const middleColumn = this.xM * cellsPerM - 0.5;
    const middleRow = this.yM * cellsPerM - 0.5;
    const halfRows = halfLength * sin + halfWidth * cos;
    const halfColumns = halfLength * cos + halfWidth * sin;
    this.firstRow = Math.ceil(middleRow - halfRows) | 0;
    this.lastRow = Math.floor(middleRow + halfRows) | 0;
    this.firstColumn = Math.ceil(middleColumn - halfColumns) | 0;
    this.lastColumn = Math.floor(middleColumn + halfColumns) | 0;
  }

  /** After `bound`, sets the spans. The rectangle is where two strips cross, and each slides along the rows. */
  cover(cellsPerM: number): void {
    const { firstRow, lastRow } = this;
    if (2 * (lastRow - firstRow) >= this.spans.length) this.spans = new Int32Array(4 * (lastRow - firstRow));
    const { spans } = this;
    const cos = Math.abs(this.headingX) < NEARLY_ZERO ? NEARLY_ZERO : this.headingX;
    const sin = Math.abs(this.headingY) < NEARLY_ZERO ? NEARLY_ZERO : this.headingY;
    const middleColumn = this.xM * cellsPerM - 0.5;
    const middleRow = this.yM * cellsPerM - 0.5;
    const endsSlide = -sin / cos;
    const endsReach = (this.lengthM * cellsPerM) / 2 / Math.abs(cos);
    const sidesSlide = cos / sin;
    const sidesReach = (this.widthM * cellsPerM) / 2 / Math.abs(sin);
    for (let row = firstRow, at = 0; row <= lastRow; row++, at += 2) {
      const ends = (row - middleRow) * endsSlide;
      const sides = (row - middleRow) * sidesSlide;
      const west = ends - endsReach > sides - sidesReach ? ends - endsReach : sides - sidesReach;
      const east = ends + endsReach < sides + sidesReach ? ends + endsReach : sides + sidesReach;
      const first = Math.ceil(middleColumn + west) | 0;
      spans[at] = first;
      spans[at + 1] = east < west ? first - 1 : Math.floor(middleColumn + east) | 0;
    }
  }
}
