import { statInput, streamTextFile } from '../text.ts';
import { checkSize, refuse, type Raster } from './raster.ts';

type Header = Map<string, number>;

const HEADER_LINE =
  /^["']?(ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|dx|dy|nodata(?:_value)?)\b["']?[\s=:;,]*(.*)$/i;
/** Lines of title or comment that may come before the header. */
const MAX_PREAMBLE_LINES = 20;
/** A file may be this large for each height that it promises, and a little more. A double in full takes 25. */
const MAX_BYTES_PER_CELL = 64;
const SPARE_BYTES = 2 ** 20;
/** A longer line is read in parts. */
const LONG_LINE = 2 ** 20;
/** The lowest double, written out in full as a NODATA value, is a little shorter. */
const LONGEST_NUMBER = 400;
const NOT_A_GRID =
  'This is not an elevation file. Use an ESRI ASCII grid, which begins with ncols and nrows, or a GeoTIFF.';

/** Reads an ESRI ASCII grid as it streams, so a wrong or oversized file is refused from its first lines. */
export async function readAsciiGrid(file: string): Promise<Raster> {
  const header: Header = new Map();
  let body: Body | undefined;
  let headerCharacters = 0;
  for await (const { firstNumber, lines } of linesOf(file)) {
    for (let i = 0; i < lines.length; i++) {
      const [line, lineNumber] = [lines[i].trim(), firstNumber + i];
      if (line === '' || line.startsWith('#')) continue;
      const entry = body ? null : HEADER_LINE.exec(line);
      if (entry) header.set(entry[1].toLowerCase(), readHeaderValue(file, entry[1], entry[2], lineNumber));
      else if (header.size > 0) (body ??= new Body(file, header)).add(line, lineNumber);
      else if (lineNumber > MAX_PREAMBLE_LINES) refuse(file, NOT_A_GRID);
    }
    if (!body && (headerCharacters += lines.join().length + 1) > SPARE_BYTES) {
      refuse(file, header.size === 0 ? NOT_A_GRID : 'No heights begin within the limit of 1 MB. Export it again.');
    }
  }
  if (header.size === 0) refuse(file, NOT_A_GRID);
  return (body ?? new Body(file, header)).finish();
}

/** The lines of each piece of the file. A very long one is cut between values, and its parts share a number. */
async function* linesOf(file: string): AsyncGenerator<{ firstNumber: number; lines: string[] }> {
  let rest = '';
  let firstNumber = 1;
  for await (const piece of streamTextFile(file)) {
    if (/[\r\n]/.test(piece)) {
      // A return at the very end may be half of a CRLF.
      const lines = (rest + piece).split(/\r\n|\r(?!$)|\n/);
      rest = lines.pop()!;
      yield { firstNumber, lines };
      firstNumber += lines.length;
    } else if ((rest += piece).length > LONG_LINE) {
      const lastOf = (...marks: string[]): number => Math.max(...marks.map((mark) => rest.lastIndexOf(mark))) + 1;
      // A comma may be a decimal one, so it is the last resort.
      const end = lastOf(' ', '\t', ';') || lastOf(',') || rest.length;
      yield { firstNumber, lines: [rest.slice(0, end)] };
      rest = rest.slice(end);
    }
  }
  yield { firstNumber, lines: [rest] };
}

function readHeaderValue(file: string, key: string, text: string, line: number): number {
  const [word] = splitValues(text.slice(0, LONGEST_NUMBER).replace(/[\s,;]+$/, ''), 1);
  const value = parseValue(word);
  if (value === undefined) refuse(file, `${key} needs a number, and has "${text.slice(0, 40)}".`, line);
  return value;
}

/**
 * Commas separate values, unless something else already does, or a row has only one: then they are decimal commas,
 * which ArcGIS writes in much of Europe.
 */
function splitValues(line: string, columns: number): string[] {
  if (!/[,;"\u2212]/.test(line)) return line.split(/\s+/);
  const plain = line.replaceAll('"', '').replaceAll('\u2212', '-');
  const decimalCommas = !/\.|,\s/.test(plain) && (columns === 1 || /[\s;]/.test(plain));
  return (decimalCommas ? plain.replaceAll(',', '.') : plain).split(/[\s,;]+/).filter((word) => word !== '');
}

function parseValue(word: string | undefined): number | undefined {
  const value = word && word.length <= LONGEST_NUMBER ? Number(word) : NaN;
  if (!Number.isNaN(value)) return value;
  return /^[+-]?(nan|na|null|inf|1\.#\w+)$/i.test(word ?? '') ? NaN : undefined;
}

/** The heights that follow a header. A row may wrap over several lines. */
class Body {
  readonly #file: string;
  readonly #raster: Raster;
  #count = 0;

  constructor(file: string, header: Header) {
    const need = (...keys: string[]): number =>
      header.get(keys.find((key) => header.has(key)) ?? '') ??
      refuse(file, `The header has no ${keys[0]} line. Add one before the heights.`);
    const [columns, rows] = [need('ncols'), need('nrows')];
    const [cellX, cellY] = [need('cellsize', 'dx'), need('cellsize', 'dy')];
    if (!Number.isInteger(columns) || !Number.isInteger(rows)) refuse(file, 'ncols and nrows must be whole numbers.');
    if (!(cellX > 0 && cellY > 0)) refuse(file, 'cellsize must be more than 0.');
    checkSize(file, columns, rows);
    const { size } = statInput(file);
    if (size < columns * rows) refuse(file, cutShort(columns, rows, 'far fewer'));
    if (size > columns * rows * MAX_BYTES_PER_CELL + SPARE_BYTES) {
      const limit = `the limit is ${MAX_BYTES_PER_CELL} bytes a height`;
      refuse(file, `The file has ${size} bytes for ${columns} x ${rows} heights, and ${limit}. Check ncols and nrows.`);
    }

    const edge = (axis: string, cell: number): number =>
      header.get(`${axis}llcorner`) ??
      (header.get(`${axis}llcenter`) ?? header.get(`${axis}llcentre`) ?? cell / 2) - cell / 2;
    const placement = { cornerX: edge('x', cellX), cornerY: edge('y', cellY) + rows * cellY, cellX, cellY };
    const noData = header.get('nodata_value') ?? header.get('nodata');
    this.#file = file;
    this.#raster = { columns, rows, placement, noData, values: new Float32Array(columns * rows) };
  }

  add(line: string, lineNumber: number): void {
    const { values, columns, rows } = this.#raster;
    // Some DOS-era tools end a file with Ctrl-Z.
    if (line === '\x1a') return;
    for (const word of splitValues(line, columns)) {
      const value = parseValue(word);
      if (value === undefined) {
        refuse(this.#file, `"${word.slice(0, 40)}" is not a height. Use a number, or the NODATA value.`, lineNumber);
      }
      if (this.#count === values.length) {
        refuse(this.#file, `There are more heights than ${columns} x ${rows}. Check ncols and nrows.`, lineNumber);
      }
      values[this.#count++] = value;
    }
  }

  finish(): Raster {
    const { values, columns, rows } = this.#raster;
    if (this.#count < values.length) refuse(this.#file, cutShort(columns, rows, String(this.#count)));
    return this.#raster;
  }
}

function cutShort(columns: number, rows: number, found: string): string {
  return `The header promises ${columns} x ${rows} heights, and the file has ${found}. It is cut short: copy or export it again.`;
}
