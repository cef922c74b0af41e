/** What every reader of boundaries and routes gathers its points into. */
import { InputError } from '../../core/errors.ts';
import { whole } from '../../core/numbers.ts';
import { MAX_LIST_LENGTH } from '../../core/scenario/fields.ts';
import type { Coordinates } from '../../core/scenario/survey.ts';

export const MAX_FILE_BYTES = 16 * 2 ** 20;
export const MAX_POINTS = MAX_LIST_LENGTH;

export interface RawShape {
  readonly name: string;
  readonly isArea: boolean;
  readonly parts: readonly Coordinates[][];
}

export class Collector {
  readonly file: string;
  readonly shapes: RawShape[] = [];
  /** Points that stand alone. In a file with nothing else, they are a line. */
  readonly markers: Coordinates[] = [];
  /**
   * What the file says of its numbers: an EPSG code, degrees, the world's metres, or some projection. GeoJSON that names
   * no system is `unsaid`, and a table headed only x and y is `xy`.
   */
  system: number | 'degrees' | 'metres' | 'projected' | 'unsaid' | 'xy' = 'degrees';
  /** The unit that a table's headings give its eastings and northings. */
  unitM: number | undefined;
  readonly doubts: string[] = [];
  /** Rows that had no position. */
  skipped = 0;
  #points = 0;

  constructor(file: string) {
    this.file = file;
  }

  refuse(message: string, line?: number): never {
    throw new InputError([{ file: this.file, message, line }]);
  }

  /** Counts a point before it is kept. */
  point(x: unknown, y: unknown, line: () => number | undefined): Coordinates {
    if (++this.#points > MAX_POINTS) {
      this.refuse(
        `It has over ${whole(MAX_POINTS)} points, which is the limit. Thin it, or export only what you need.`,
      );
    }
    const [first, second] = [x, y].map((each) =>
      typeof each === 'string' && each.trim() !== '' ? Number(each) : each,
    );
    if (!Number.isFinite(first) || !Number.isFinite(second)) {
      const shown = [x, y].map((each) => (JSON.stringify(each) ?? 'nothing').slice(0, 30)).join(' and ');
      this.refuse(`A position is two numbers, such as -93.6 and 41.9, but this has ${shown}.`, line());
    }
    return [first, second] as Coordinates;
  }

  add(name: string, isArea: boolean, parts: Coordinates[][]): void {
    const filled = parts.filter((part) => part.length > 0);
    if (filled.length > 0) this.shapes.push({ name: name.trim().slice(0, 200), isArea, parts: filled });
  }
}
