/** A table of points, one a row, which make one line. */
import { parse, type Info } from 'csv-parse/sync';
import { markOf, plainNumber, wordsOf } from '../logs/cells.ts';
import { findLayout, isComment, parserOptions, tidy, type Layout } from '../logs/csv-layout.ts';
import { checkColumns } from '../logs/csv-rows.ts';
import type { Coordinates } from '../../core/scenario/survey.ts';
import type { Collector } from './collector.ts';

const HEAD_CHARACTERS = 64 * 1024;

/** The headings of x and of y, best first. */
const PAIRS = [
  { system: 'degrees', x: /(^| )(lon|lng|long|longitude)( |$)/, y: /(^| )(lat|latitude)( |$)/ },
  { system: 'projected', x: /(^| )easting( |$)/, y: /(^| )northing( |$)/ },
  { system: 'metres', x: /^(vehicle )?(x|east) m$/, y: /^(vehicle )?(y|north) m$/ },
  { system: 'xy', x: /^x$/, y: /^y$/ },
] as const;

/** Degrees that carry their sign as a letter, as in 93.6° W. */
const LETTERED = /(?<![\d.])(\d{1,3}\.\d{1,20}) ?(?:° ?([NSEW])?|([NSEW]))(?![\w+-])/g;

export function readCsv(written: string, into: Collector): void {
  const text = written.replace(
    LETTERED,
    (_, degrees: string, a?: string, b?: string) => (/[SW]/.test(a ?? b ?? '') ? '-' : '') + degrees,
  );
  const head = text.length > HEAD_CHARACTERS ? text.slice(0, text.lastIndexOf('\n', HEAD_CHARACTERS) + 1) : text;
  const layout = findLayout(head, (count) => checkColumns(into.file, count));
  const columns = layout && columnsOf(layout, into);
  if (!layout || !columns) {
    const example = 'A table needs the headings latitude and longitude, or xM and yM, and a point in each row.';
    return into.refuse(`Furrow finds no positions here. It reads GeoJSON, KML, KMZ, GPX and CSV. ${example}`);
  }

  const points: Coordinates[] = [];
  const take = (record: string[], { lines }: Info): null => {
    const cells = tidy(record, layout.delimiter);
    if (!cells || isComment(cells)) return null;
    const [x, y] = columns.map((column) => numberIn(cells[column] ?? '', layout));
    // A receiver with no fix leaves its row blank, or writes NaN or zeros.
    const noFix = [x, y].some((each) => /^(nan)?$/i.test(each)) || (into.system === 'degrees' && +x === 0 && +y === 0);
    if (noFix) into.skipped++;
    else points.push(into.point(x, y, () => lines));
    return null;
  };
  const strict = { skip_records_with_error: false, from_line: layout.firstLine, on_record: take };
  parse(text, { ...parserOptions(layout.delimiter), ...strict });
  into.add('', false, [points]);
}

function columnsOf({ headings }: Layout, into: Collector): [x: number, y: number] | undefined {
  // People write latitude first. If these did not, placing them on the earth will show it.
  if (headings.length >= 2 && headings.length <= 3 && headings.every((heading) => heading === '')) return [1, 0];
  const words = headings.map((heading) => wordsOf(heading).join(' '));
  for (const pair of PAIRS) {
    const [x, y] = [pair.x, pair.y].map((pattern) => words.findIndex((each) => pattern.test(each)));
    if (x < 0 || y < 0 || x === y) continue;
    into.system = pair.system;
    return [x, y];
  }
  return undefined;
}

/** What is no number is left as it is. */
function numberIn(cell: string, { decimal, delimiter }: Layout): string {
  const mark = markOf(cell) ?? decimal ?? (delimiter === ';' && cell.includes(',') ? 'comma' : 'point');
  return plainNumber(cell, mark) ?? cell;
}
