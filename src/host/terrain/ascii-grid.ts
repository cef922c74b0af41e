import { statInput, streamTextFile } from '../text.ts';
import { readSidecarUnits } from './projection.ts';
import { checkSize, refuse, type Raster, type Units } from './raster.ts';

type Header = Map<string, number>;

const HEADER_LINE =
  /^["']?(ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|dx|dy|nodata(?:_value)?)\b["']?[\s=:;,]*(.*)$/i;
/** Lines of title or comment that may come before the header. */
const MAX_PREAMBLE_LINES = 20;
/** No survey has cells this small in metres, and none that can be driven on has them larger in degrees. */
const MAX_DEGREE_CELL = 0.01;
const NOT_A_GRID =
  'This is not an elevation file. Use an ESRI ASCII grid, which begins with ncols and nrows, or a GeoTIFF.';

/** Reads an ESRI ASCII grid as it streams, so a wrong or oversized file is refused from its first lines. */
export async function readAsciiGrid(file: string): Promise<Raster> {
  const header: Header = new Map();
  let body: Body | undefined;
  let lineNumber = 0;
  for await (const line of lines(file, () => header.size === 0)) {
    lineNumber++;
    if (line === '' || line.startsWith('#')) continue;
    const entry = body ? null : HEADER_LINE.exec(line);
    if (entry) header.set(entry[1].toLowerCase(), readHeaderValue(file, entry[1], entry[2], lineNumber));
    else if (header.size > 0) (body ??= new Body(file, header)).add(line, lineNumber);
    else if (lineNumber > MAX_PREAMBLE_LINES) break;
  }
  if (header.size === 0) refuse(file, NOT_A_GRID);
  return (body ?? new Body(file, header)).finish();
}

/** Trimmed lines. While `seekingHeader`, a whole piece of the file with no line break ends them. */
async function* lines(file: string, seekingHeader: () => boolean): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of streamTextFile(file)) {
    if (!/[\r\n]/.test(piece)) {
      rest += piece;
      if (seekingHeader()) break;
      continue;
    }
    // A return at the very end may be half of a CRLF.
    const parts = (rest + piece).split(/\r\n|\r(?!$)|\n/);
    rest = parts.pop() ?? '';
    for (const part of parts) yield part.trim();
  }
  yield rest.trim();
}

function readHeaderValue(file: string, key: string, text: string, line: number): number {
  const [word] = splitValues(text.replace(/[\s,;]+$/, ''), 1);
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
  const value = word ? Number(word) : NaN;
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
    if (statInput(file).size < columns * rows) refuse(file, cutShort(columns, rows, 'far fewer'));

    const origin = (axis: string): number =>
      header.get(`${axis}llcorner`) ?? header.get(`${axis}llcenter`) ?? header.get(`${axis}llcentre`) ?? 0;
    const middleY = origin('y') + (rows * cellY) / 2;
    const angular = cellX < MAX_DEGREE_CELL && Math.abs(origin('x')) <= 360 && Math.abs(middleY) <= 90;
    const units: Units = readSidecarUnits(file) ?? { across: angular ? 'degrees' : 1, up: 1 };
    const noData = header.get('nodata_value') ?? header.get('nodata') ?? null;
    this.#file = file;
    this.#raster = { columns, rows, cellX, cellY, middleY, values: new Float32Array(columns * rows), noData, units };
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
