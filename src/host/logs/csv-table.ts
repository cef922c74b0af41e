/** A CSV file whose layout is known, and what is asked of its columns. */
import { InputError } from '../../core/errors.ts';
import type { LogOptions, TimeUnit } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import { isNumber, markOf, wordsOf, type DecimalMark } from './cells.ts';
import type { Layout } from './csv-layout.ts';
import { AmbiguousLog } from './log.ts';

/** What is known of every file that a program writes. The user's options come before it. */
export interface Tool {
  readonly name: string;
  readonly timeColumn: number;
  readonly timeUnit: TimeUnit;
}

export interface Table extends Layout {
  /** The name that the user knows the file by. */
  readonly file: string;
  readonly options: LogOptions;
  readonly tool?: Tool;
  /** What each column was taken for, by its heading. */
  readonly uses: Map<string, string>;
}

export function noteUse(table: Table, column: number, use: string): void {
  const earlier = table.uses.get(headingOf(table, column));
  if (earlier === undefined) table.uses.set(headingOf(table, column), use);
}

export function headingOf({ headings }: Table, column: number): string {
  return headings[column] || String(column + 1);
}

/** The first column whose heading's words, in lower case and with single spaces, match. -1 if there is none. */
export function findHeading({ headings }: Table, pattern: RegExp): number {
  return headings.findIndex((heading) => pattern.test(wordsOf(heading).join(' ')));
}

/** The filled cells of a column, in the first rows. */
export function cellsOf({ sample }: Table, column: number): string[] {
  return sample.map((cells) => cells[column]).filter(Boolean);
}

/** How the user may name each of some columns: by its heading, or else by its number. */
export function choicesOf({ headings }: Table, columns: readonly number[]): string[] {
  return columns.slice(0, 50).map((column) => {
    const heading = headings[column];
    return heading !== '' && headings.indexOf(heading) === headings.lastIndexOf(heading) ? heading : String(column + 1);
  });
}

/** The strictest first. By the last two, `time [s]` answers to `time s` and to `time`. */
const SPELLINGS: readonly ((heading: string) => string)[] = [
  (heading) => heading,
  (heading) => heading.toLowerCase(),
  (heading) => heading.toLowerCase().replace(/[[\]()]/g, ''),
  (heading) => heading.toLowerCase().replace(/ \[[^[]*\]$/, ''),
];

export function namedColumn({ file, headings }: Table, name: string): number {
  for (const spell of SPELLINGS) {
    const column = headings.map(spell).indexOf(spell(name));
    if (column >= 0) return column;
  }
  if (/^[1-9]\d*$/.test(name) && Number(name) <= headings.length) return Number(name) - 1;
  throw new InputError([
    { file, message: `There is no column "${name}". ${didYouMean(name, headings.filter(Boolean))}` },
  ]);
}

/** The column's own cells decide, then any others. A file of whole numbers needs no decision. */
export function decimalMark(table: Table, column: number): DecimalMark {
  if (table.options.decimal) return table.options.decimal;
  const own = cellsOf(table, column);
  const told = own.map(markOf).find(Boolean) ?? table.decimal;
  if (told) return told;
  const doubtful = own.find((cell) => /[.,]/.test(cell) && isNumber(cell));
  if (doubtful === undefined) return table.delimiter === ';' ? 'comma' : 'point';
  if (table.delimiter !== ';' && doubtful.includes('.')) return 'point';
  throw new AmbiguousLog(table.file, {
    option: 'decimal',
    text: `In "${doubtful}", the mark could be a decimal one or could group thousands. Which is the decimal mark?`,
    choices: ['point', 'comma'],
  });
}
