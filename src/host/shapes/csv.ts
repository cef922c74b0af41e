/** A table of points, one a row, which make one line. */
import { parse, type Info } from 'csv-parse/sync';
import { markOf, plainNumber, wordsOf } from '../logs/cells.ts';
import { LATITUDE_WORD, LONGITUDE_WORD, NEVER_A_FIX, signersOf } from '../logs/csv-degrees.ts';
import {
  findLayout,
  isComment,
  OPEN_QUOTE,
  parserOptions,
  swallowsRows,
  tidy,
  type Layout,
} from '../logs/csv-layout.ts';
import { checkColumns } from '../logs/csv-rows.ts';
import { endingOf, scaleBetween } from '../logs/units.ts';
import type { Coordinates } from '../../core/scenario/survey.ts';
import type { Collector } from './collector.ts';

const HEAD_CHARACTERS = 64 * 1024;

/** The headings of x and of y, best first. */
const PAIRS = [
  { system: 'degrees', x: LONGITUDE_WORD, y: LATITUDE_WORD },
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
  const inDegrees = into.system === 'degrees';
  const signers = signersOf(layout);
  const scales = columns.map((column) => (inDegrees && scaleOf(layout.headings[column], 'deg')) || 1);
  let lastLine = layout.firstLine - 1;
  const take = (record: string[], { lines }: Info): null => {
    if (lines > lastLine + 1 && swallowsRows(record, layout.delimiter)) into.refuse(OPEN_QUOTE, lastLine + 1);
    lastLine = lines;
    const cells = tidy(record, layout.delimiter);
    if (!cells || isComment(cells)) return null;
    const [x, y] = columns.map((column) => numberIn(cells[column] ?? '', layout));
    // A receiver with no fix leaves its row blank, or writes NaN or zeros, or says so in a column.
    const noFix = [x, y].some((each) => /^(nan)?$/i.test(each)) || (inDegrees && +x === 0 && +y === 0);
    const given = noFix ? [NaN, NaN] : into.point(x, y, () => lines);
    const [east, north] = given.map((value, axis) => scales[axis] * (signers[columns[axis]]?.(value, cells) ?? value));
    if (Number.isNaN(east + north)) into.skipped++;
    else points.push([east, north]);
    return null;
  };
  const strict = { skip_records_with_error: false, from_line: layout.firstLine, on_record: take };
  parse(text, { ...parserOptions(layout.delimiter), ...strict });
  if (points.length === 0 && into.skipped > 0) into.refuse(NEVER_A_FIX);
  into.add('', false, [points]);
}

function columnsOf({ headings }: Layout, into: Collector): [x: number, y: number] | undefined {
  // People write latitude first. If these did not, placing them on the earth will show it.
  if (headings.length >= 2 && headings.length <= 3 && headings.every((heading) => heading === '')) return [1, 0];
  const words = headings.map((heading) => wordsOf(heading).join(' '));
  for (const pair of PAIRS) {
    const [xs, ys] = [pair.x, pair.y].map((pattern) => plainest(words, pattern));
    const [[x], [y]] = [xs, ys];
    if (x === undefined || y === undefined || x === y) continue;
    into.system = pair.system;
    if (pair.system === 'projected') into.unitM = scaleOf(headings[x], 'm');
    if (xs.length > 1 && ys.length > 1)
      into.doubts.push(
        `It has several positions, and Furrow took "${headings[y]}" and "${headings[x]}". Keep only the pair that you want.`,
      );
    return [x, y];
  }
  return undefined;
}

/** The columns that match with the fewest other words, so that `lat` comes before `target_lat`. A unit or `gps` is no such word. */
function plainest(words: readonly string[], pattern: RegExp): number[] {
  const lengthOf = (column: number): number =>
    endingOf(words[column].replace(/^(gps|gnss) |( [nsew])+$/g, ''), ['deg', 'm']).words.length;
  const matches = [...words.keys()].filter((column) => pattern.test(words[column]));
  const least = matches.reduce((length, column) => Math.min(length, lengthOf(column)), Infinity);
  return matches.filter((column) => lengthOf(column) === least);
}

/** What makes a column's values into `wanted`, if its heading gives a unit. */
function scaleOf(heading: string, wanted: string): number | undefined {
  const { unit } = endingOf(heading, [wanted]);
  return unit === undefined ? undefined : scaleBetween(unit, wanted);
}

/** What is no number is left as it is. */
function numberIn(cell: string, { decimal, delimiter }: Layout): string {
  const mark = markOf(cell) ?? decimal ?? (delimiter === ';' && cell.includes(',') ? 'comma' : 'point');
  return plainNumber(cell, mark) ?? cell;
}
