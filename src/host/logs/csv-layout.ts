/** Works out a CSV file's delimiter and headings from its first lines, past any title rows. */
import { parse, type Options } from 'csv-parse/sync';
import { isNumber, parseClock, wordsOf } from './cells.ts';

export interface Layout {
  readonly delimiter: string;
  /** With the text of a row of units, if one follows. Empty strings where the file has no headings. */
  readonly headings: readonly string[];
  /** The rows that come before the data, not counting empty ones. */
  readonly leadingRows: number;
  /** The first rows of data. */
  readonly sample: readonly (readonly string[])[];
}

/** A comma comes after the others because it may be the decimal mark, and a space may be inside a date. */
const DELIMITERS = [';', '\t', '|', ',', ' '];
const MAX_TITLE_ROWS = 100;

export function parserOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
    max_record_size: 2 ** 24,
  };
}

/** The cells of a record without their padding, or null if it is empty. */
export function tidy(record: readonly string[], delimiter: string): string[] | null {
  const cells = record.map((cell) =>
    cell
      .normalize('NFKC')
      .trim()
      .replace(/^=?"(.*)"$|^'(?=[\d+-])/, '$1')
      .trim(),
  );
  while (cells.at(-1) === '') cells.pop();
  return cells.length === 0 ? null : delimiter === ' ' ? cells.filter(Boolean) : cells;
}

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
} as const;

/** 2 for a heading that says only "time", with or without a unit; 1 for one that says more; 0 for any other. */
export function timeRank(heading: string): number {
  const words = wordsOf(heading.replace(/^(timestamp|time|t)(s|ms|us|ns)$/i, '$1 $2'));
  const isUnit = (word: string): boolean => Object.values(UNIT_WORDS).some((unit) => unit.test(word));
  if (words.length > 0 && words.every((word) => TIME_WORDS.test(word) || isUnit(word) || word === 'in')) return 2;
  return words.some((word) => word.length > 2 && (TIME_WORDS.test(word) || word === 'date')) ? 1 : 0;
}

/** `head` is whole lines from the start of the file. Undefined if no reading of them has a row of data. */
export function findLayout(head: string): Layout | undefined {
  let best: { layout: Layout; score: number } | undefined;
  for (const delimiter of DELIMITERS) {
    const rows = parse(head, parserOptions(delimiter))
      .map((record) => tidy(record, delimiter))
      .filter((cells) => cells !== null);
    for (const layout of layoutsOf(rows, delimiter)) {
      const score = scoreOf(layout);
      if (score > (best?.score ?? 0)) best = { layout, score };
    }
    if (best && delimiter === ',') break;
  }
  return best?.layout;
}

/** Each row of words that data follows may be the headings, and the file may have none. */
function* layoutsOf(rows: readonly string[][], delimiter: string): Generator<Layout> {
  const isData = (cells: readonly string[] | undefined): boolean => cells?.some(isValue) ?? false;
  const layout = (headings: readonly string[], leadingRows: number): Layout => {
    return { delimiter, headings, leadingRows, sample: rows.slice(leadingRows) };
  };
  for (let i = 0; i < Math.min(rows.length, MAX_TITLE_ROWS); i++) {
    const [cells, next] = [rows[i], rows[i + 1]];
    if (!next || (isData(cells) && !cells.some((cell) => timeRank(cell) === 2))) continue;
    if (isData(next)) yield layout(cells, i + 1);
    else if (isData(rows[i + 2]) && next.some(isUnitCell)) {
      yield layout(
        cells.map((cell, column) => (isUnitCell(next[column] ?? '') ? `${cell} ${next[column]}` : cell)),
        i + 2,
      );
    }
  }
  const first = rows.findIndex((cells) => !isComment(cells));
  if (isData(rows[first]))
    yield layout(
      rows[first].map(() => ''),
      first,
    );
}

function isUnitCell(cell: string): boolean {
  return /^[[(]?(s|sec|seconds|ms|us|μs|ns|deg|degrees|rad|radians|°|m\/s|km\/h|mph|%|percent|bar|nm)[\])]?$/i.test(
    cell,
  );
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
  return (timed.includes(true) ? 1000 : 0) + (fit >= 0.5 ? 500 : 0) + Math.min(named, 400) + 0.5;
}
