/** Works out a CSV file's delimiter and headings from its first lines, past any title rows. */
import { parse, type Info, type Options } from 'csv-parse/sync';
import { isNumber, markOf, parseClock, withoutPercent, wordsOf, type DecimalMark } from './cells.ts';
import { asHeadings, isUnitCell, withPercentages, withUnit } from './csv-headings.ts';
import { LIMITS } from './limits.ts';

export interface Layout {
  readonly delimiter: string;
  /** With the text of a row of units, if one follows. Empty strings where the file has no headings. */
  readonly headings: readonly string[];
  /** The line after the titles and headings, from 1. */
  readonly firstLine: number;
  /** The first rows of data. */
  readonly sample: readonly (readonly string[])[];
  /** The mark of the first number among them that could have only one. */
  readonly decimal?: DecimalMark;
}

/** A comma comes after the others because it may be the decimal mark, and a space may be inside a date. */
const DELIMITERS = [';', '\t', '|', ',', ' '];
const MAX_TITLE_ROWS = 100;
/** This many timed rows are the table itself, and no title. */
const TABLE_ROWS = 10;
const MAX_SAMPLE_ROWS = 5000;
/** The score for rows that fit under the headings. */
const FITS = 500;

/** candump writes `(1790000000.020000) can0 210#AA`. That is read as a time, a bus, an id, and the data from the #. */
const CAN_FRAME = /^\(([\d.]+)\) (\S+) ([\da-f]{3,8})(#\S*)/i;
/** With -ta it writes `(1790000000.020000) can0 210 [1] AA`. With -td, which looks the same, those are no times. */
const SPACED_CAN_FRAME = /^\((\d{10}\.\d+)\) (\S+) ([\da-f]{3,8}) \[\d+\]$/i;
export const CAN_DATA = /^#[#\da-fR_]*$/i;

export function parserOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
    skip_empty_lines: true,
    max_record_size: LIMITS.rowBytes,
    // Empty cells do not count towards that size.
    ignore_last_delimiters: LIMITS.columns + 1,
  };
}

/** Most cells are like this, and need no tidying. */
const BARE = /^[\w./+-]*$/;

function unwrap(cell: string): string {
  return cell
    .normalize('NFKC')
    .trim()
    .replace(/^=?"(.*)"$|^'(?=[\d+-])/, '$1')
    .trim();
}

/** The cells of a record without their padding, or null if it is empty. */
export function tidy(record: readonly string[], delimiter: string): string[] | null {
  const cells = record.map((cell) => (BARE.test(cell) ? cell : unwrap(cell)));
  while (cells.at(-1) === '') cells.pop();
  if (cells.length === 0) return null;
  if (delimiter !== ' ') return cells;
  const words = cells.filter(Boolean);
  const start = words.slice(0, 4).join(' ');
  return CAN_FRAME.exec(start)?.slice(1) ?? SPACED_CAN_FRAME.exec(start)?.slice(1).concat('#') ?? words;
}

/** Two stray quotation marks, as in `"stone` and `6" rut`, make one cell of all the rows between them. */
export function swallowsRows(record: readonly string[], delimiter: string): boolean {
  const isRow = (cells: string[]): boolean => cells.length >= Math.max(2, record.length) && cells.some(isValue);
  return record.some((cell) => cell.split(/[\r\n]+/).some((line, index) => index > 0 && isRow(line.split(delimiter))));
}

export const OPEN_QUOTE = 'A quotation mark opened here is not closed on its line. Close it or remove it.';

/** A spreadsheet's errors, such as #REF!, are not comments. */
export function isComment([first]: readonly string[]): boolean {
  return /^#(?![A-Z/\d]+[!?]?$)|^```/.test(first);
}

export function isValue(cell: string): boolean {
  return isNumber(cell) || parseClock(cell) !== undefined;
}

const TIME_WORDS = /^(t|ts|time|timestamp|stamp|datetime|elapsed|epoch|utc|zeit|temps|tiempo)$/;
export const UNIT_WORDS = {
  s: /^(s|secs?|seconds?)$/,
  ms: /^(ms|msecs?|millis|milliseconds?)$/,
  us: /^(us|usecs?|micros|microseconds?)$/,
  ns: /^(ns|nsecs?|nanos|nanosecs?|nanoseconds?)$/,
  days: /^days$/,
} as const;

/** 2 for a heading that says only "time", with or without a unit; 1 for one that says more; 0 for any other. */
export function timeRank(heading: string): number {
  const words = wordsOf(
    heading.replace(/^(timestamp|time|t)(s|ms|us|ns)$/i, '$1 $2').replace(/^(time)[ ._]?\d\b/i, '$1'),
  );
  const isUnit = (word: string): boolean => Object.values(UNIT_WORDS).some((unit) => unit.test(word));
  if (words.length > 0 && words.every((word) => TIME_WORDS.test(word) || isUnit(word) || word === 'in')) return 2;
  return words.some((word) => word.length > 2 && (TIME_WORDS.test(word) || word === 'date')) ? 1 : 0;
}

/** `head` is whole lines from the start of the file. Undefined if no reading of them has a row of data. */
export function findLayout(head: string, checkColumns: (count: number) => void): Layout | undefined {
  let best: { layout: Layout; score: number } | undefined;
  for (const delimiter of DELIMITERS) {
    const [rows, endLines]: [string[][], number[]] = [[], []];
    const take = (record: string[], { lines }: Info): null => {
      checkColumns(record.length);
      const cells = tidy(record, delimiter);
      if (cells) endLines[rows.push(cells) - 1] = lines;
      return null;
    };
    if (delimiter === ';' || head.includes(delimiter))
      parse(head, { ...parserOptions(delimiter), to: MAX_SAMPLE_ROWS, on_record: take });
    for (const [headings, leading] of headingsOf(rows)) {
      const layout = { delimiter, headings, firstLine: (endLines[leading - 1] ?? 0) + 1, sample: rows.slice(leading) };
      const score = scoreOf(layout);
      if (score > (best?.score ?? 0)) best = { layout, score };
    }
    if (best && best.layout.headings.length > 1 && delimiter === ',') break;
  }
  if (!best) return undefined;
  const { headings, sample } = best.layout;
  const telling = sample.flat().map(withoutPercent).find(markOf);
  return { ...best.layout, headings: withPercentages(headings, sample), decimal: markOf(telling ?? '') };
}

/** Each row of words that data follows may be the headings, and the file may have none. With the rows before the data. */
function* headingsOf(rows: readonly string[][]): Generator<[string[], number]> {
  const isData = (cells: readonly string[] | undefined): boolean => cells?.some(isValue) ?? false;
  const titles = rows.slice(0, MAX_TITLE_ROWS);
  for (const [i, cells] of titles.entries()) {
    if (isData(cells) && !cells.some((cell) => timeRank(cell) === 2)) continue;
    // A row of units may stand beside one that describes the columns.
    const first = [1, 2, 3].map((ahead) => i + ahead).find((row) => isData(rows[row]));
    if (first === undefined) continue;
    const between = rows.slice(i + 1, first);
    const units = between.find((row) => isUnitRow(row, isData(cells)));
    if (between.length > 0 && !units) continue;
    yield [asHeadings(cells.map((cell, column) => withUnit(cell, units?.[column] ?? ''))), first];
    // Any later headings belong to a file that was joined to this one.
    const time = isData(cells) ? -1 : cells.findIndex((cell) => timeRank(cell) === 2);
    const isRow = (row: string[]): boolean => row.length <= cells.length && isValue(row[time] ?? '');
    if (rows.slice(first, first + TABLE_ROWS).filter(isRow).length === TABLE_ROWS) return;
  }
  // A title may hold a date or a number, but is not as wide as the rows.
  const widths = titles.map(({ length }) => length).sort((a, b) => a - b);
  const first = titles.findIndex(
    (cells) => !isComment(cells) && isData(cells) && 2 * cells.length > widths[widths.length >> 1],
  );
  if (first >= 0) yield [rows[first].map(() => ''), first];
}

/** Under a title such as `Time,10:00`, a row that names the time is the headings, though it has a column `h` or `s`. */
function isUnitRow(cells: readonly string[], isUnderValues: boolean): boolean {
  if (isUnderValues && cells.filter((cell) => !isUnitCell(cell)).some((cell) => timeRank(cell) === 2)) return false;
  return cells.some(isUnitCell) || cells.every((cell) => wordsOf(cell).length === 0);
}

/** Headings that name a time count most, then that the rows fit under them, then the number of columns. */
function scoreOf({ headings, sample }: Layout): number {
  const rows = sample.slice(0, 50);
  const share = (test: (cells: readonly string[]) => boolean): number => rows.filter(test).length / rows.length;
  const timed = headings.map(
    (heading, column) => timeRank(heading) > 0 && share((cells) => isValue(cells[column] ?? '')) >= 0.5,
  );
  const fit = share((cells) => cells.length <= headings.length && cells.some(isValue));
  const named = headings.filter((heading) => heading !== '' && !isUnitCell(heading)).length;
  return (timed.includes(true) ? 1000 : 0) + (fit >= 0.5 ? FITS : 0) + Math.min(named, 400) + 0.5;
}
