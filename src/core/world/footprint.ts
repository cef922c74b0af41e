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

  /** The rectangle is where two strips cross, and each meets a row in an interval that slides along it. */
  cover(cellsPerM: number): void {
    const cos = Math.abs(this.headingX) < NEARLY_ZERO ? NEARLY_ZERO : this.headingX;
    const sin = Math.abs(this.headingY) < NEARLY_ZERO ? NEARLY_ZERO : this.headingY;
    const halfLength = (this.lengthM * cellsPerM) / 2;
    const halfWidth = (this.widthM * cellsPerM) / 2;
    const middleColumn = this.xM * cellsPerM - 0.5;
    const middleRow = this.yM * cellsPerM - 0.5;
    const halfRows = halfLength * Math.abs(sin) + halfWidth * Math.abs(cos);
    const halfColumns = halfLength * Math.abs(cos) + halfWidth * Math.abs(sin);
    const firstRow = (this.firstRow = Math.ceil(middleRow - halfRows) | 0);
    const lastRow = (this.lastRow = Math.floor(middleRow + halfRows) | 0);
    this.firstColumn = Math.ceil(middleColumn - halfColumns) | 0;
    this.lastColumn = Math.floor(middleColumn + halfColumns) | 0;
    if (2 * (lastRow - firstRow) >= this.spans.length) this.spans = new Int32Array(4 * (lastRow - firstRow));

    const { spans } = this;
    const endsSlide = -sin / cos;
    const endsReach = halfLength / Math.abs(cos);
    const sidesSlide = cos / sin;
    const sidesReach = halfWidth / Math.abs(sin);
    for (let row = firstRow, at = 0; row <= lastRow; row++, at += 2) {
      const ends = (row - middleRow) * endsSlide;
      const sides = (row - middleRow) * sidesSlide;
      const west = ends - endsReach > sides - sidesReach ? ends - endsReach : sides - sidesReach;
      const east = ends + endsReach < sides + sidesReach ? ends + endsReach : sides + sidesReach;
      spans[at] = Math.ceil(middleColumn + west);
      spans[at + 1] = east < west ? spans[at] - 1 : Math.floor(middleColumn + east);
    }
  }
}
