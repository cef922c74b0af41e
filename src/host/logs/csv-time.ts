/** Finds a CSV file's time column and how to read it. Where the file allows two readings, it asks. */
import { InputError } from '../../core/errors.ts';
import { TIME_UNITS, type LogOptions, type TimeUnit } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import {
  dateToNs,
  isNumber,
  markOf,
  numberToNs,
  parseClock,
  plainNumber,
  UNIT_DIGITS,
  wordsOf,
  type DateOrder,
  type DecimalMark,
} from './cells.ts';
import { isValue, timeRank, UNIT_WORDS, type Layout } from './csv-layout.ts';
import { AmbiguousLog } from './log.ts';

export interface Table extends Layout {
  readonly file: string;
  readonly options: LogOptions;
}

/** The time of a row, or undefined if it has none. Rows must be given in order. */
export type TimeReader = (cells: readonly string[]) => bigint | undefined;

/** An epoch time lies between the years 2001 and 2128, and its size then gives its unit. */
const EPOCH_RANGE_S = [1e9, 5e9];

export function timeReader(table: Table, column: number): TimeReader {
  const cells = cellsOf(table, column);
  if (!cells.some(isNumber)) return clockReader(table, column);
  const mark = decimalMark(table, column);
  const read = (cell: string | undefined, unit: TimeUnit): bigint | undefined => {
    const plain = plainNumber(cell ?? '', mark);
    return plain === undefined ? undefined : numberToNs(plain, unit);
  };
  const nanoseconds = nanosecondColumn(table, column);
  if (nanoseconds >= 0) {
    return (row) => {
      const whole = read(row[column], 's');
      return whole === undefined ? undefined : whole + (read(row[nanoseconds], 'ns') ?? 0n);
    };
  }
  const values = cells.map((cell) => Number(plainNumber(cell, mark))).filter(Number.isFinite);
  const unit = table.options.timeUnit ?? unitByHeading(table.headings[column]) ?? unitByValues(table, column, values);
  return (row) => read(row[column], unit);
}

export function timeColumn(table: Table): number {
  const { file, headings, options } = table;
  const usable = [...headings.keys()].filter((column) => {
    const cells = cellsOf(table, column);
    return cells.length > 0 && cells.filter(isValue).length >= cells.length / 2;
  });
  if (options.timeColumn !== undefined) return namedColumn(table, options.timeColumn);
  const spoilt = headings.findIndex((heading, column) => timeRank(heading) === 2 && !usable.includes(column));
  if (spoilt >= 0 && !usable.some((column) => timeRank(headings[column]) > 0)) {
    const message = `"${cellsOf(table, spoilt)[0] ?? ''}" in the column "${headings[spoilt]}" is not a time. Write a bare number, with its unit in the heading, or an ISO date and time.`;
    throw new InputError([{ file, message }]);
  }
  if (usable.length === 0) throw new InputError([{ file, message: 'No column holds times. Add one, named "time".' }]);

  const rank = (column: number): number =>
    usable.some((other) => nanosecondColumn(table, other) === column)
      ? 0
      : timeRank(headings[column]) || (cellsOf(table, column).some(parseClock) ? 1 : 0);
  const top = Math.max(...usable.map(rank));
  const best = usable.filter((column) => rank(column) === top);
  if (best.length === 1 && (top > 0 || headings.length === 1)) return best[0];
  const isUnique = (heading: string): boolean =>
    heading !== '' && headings.filter((other) => other === heading).length === 1;
  throw new AmbiguousLog(file, {
    option: 'timeColumn',
    text: top > 0 ? 'More than one column could be the time.' : 'No column is named as the time.',
    choices: best.map((column) => (isUnique(headings[column]) ? headings[column] : String(column + 1))),
  });
}

function namedColumn({ file, headings }: Table, name: string): number {
  const exact = headings.indexOf(name);
  const column = exact >= 0 ? exact : headings.findIndex((heading) => heading.toLowerCase() === name.toLowerCase());
  if (column >= 0) return column;
  if (/^[1-9]\d*$/.test(name) && Number(name) <= headings.length) return Number(name) - 1;
  throw new InputError([
    { file, message: `There is no column "${name}". ${didYouMean(name, headings.filter(Boolean))}` },
  ]);
}

/** The column's own cells decide, then any others. A file of whole numbers needs no decision. */
export function decimalMark(table: Table, column: number): DecimalMark {
  if (table.options.decimal) return table.options.decimal;
  const own = cellsOf(table, column);
  const told = own.map(markOf).find(Boolean) ?? table.sample.flat().map(markOf).find(Boolean);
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

function cellsOf({ sample }: Table, column: number): string[] {
  return sample.map((cells) => cells[column]).filter(Boolean);
}

/** ROS splits a stamp into `sec` and `nanosec`. Given the first, finds the second. */
function nanosecondColumn({ headings }: Table, column: number): number {
  const words = wordsOf(headings[column]);
  if (!/^secs?$/.test(words.pop() ?? '')) return -1;
  const partner = new RegExp(`^${[...words, 'n(ano)?secs?'].join(' ')}$`);
  return headings.findIndex((heading) => partner.test(wordsOf(heading).join(' ')));
}

function unitByHeading(heading: string): TimeUnit | undefined {
  const words = wordsOf(heading.replace(/^(timestamp|time|t)(ms|us|ns)$/i, '$1 $2'));
  return TIME_UNITS.find((unit) => words.some((word) => UNIT_WORDS[unit].test(word)));
}

function unitByValues({ file, headings }: Table, column: number, values: number[]): TimeUnit {
  values.sort((a, b) => a - b);
  const steps = values.map((value, i) => value - values[i - 1]).filter((step) => step > 0);
  const step = steps.sort((a, b) => a - b)[steps.length >> 1] ?? 0;
  const middle = values[values.length >> 1];
  const epoch = TIME_UNITS.find((unit) => {
    const unitS = 10 ** (UNIT_DIGITS[unit] - 9);
    // Nanoseconds since start-up reach the same size, but then the rows would be days apart.
    return middle * unitS >= EPOCH_RANGE_S[0] && middle * unitS < EPOCH_RANGE_S[1] && step * unitS <= 60;
  });
  if (epoch) return epoch;
  // In any smaller unit, these rows would come at more than a kilohertz.
  if (step < 1) return 's';
  throw new AmbiguousLog(file, {
    option: 'timeUnit',
    text: `The column "${headings[column] || column + 1}" names no unit, and its rows are about ${Number(step.toPrecision(3))} apart. What is its unit?`,
    choices: TIME_UNITS,
  });
}

function clockReader(table: Table, column: number): TimeReader {
  const dayOf = dayReader(table);
  let previous: bigint | undefined;
  let carried = 0n;
  return (row) => {
    const clock = parseClock(row[column] ?? '');
    if (!clock) return undefined;
    if (clock.date !== '') {
      const day = dayOf(clock.date);
      return day === undefined ? undefined : day + clock.timeNs;
    }
    const turn = clock.timeNs - (previous ?? clock.timeNs);
    if (turn < -clock.wrapNs / 2n) carried += clock.wrapNs;
    else if (turn > clock.wrapNs / 2n) carried -= clock.wrapNs;
    previous = clock.timeNs;
    return carried + clock.timeNs;
  };
}

/** Only differences between times matter, so the order of day and month is asked for only when the date changes. */
function dayReader({ file, options }: Table): (date: string) => bigint | undefined {
  let orders: readonly DateOrder[] = options.dateOrder ? [options.dateOrder] : ['dmy', 'mdy'];
  let first: string | undefined;
  let latest: { date: string; dayNs: bigint } | undefined;
  return (date) => {
    if (date === latest?.date) return latest.dayNs;
    const valid = orders.filter((order) => dateToNs(date, order) !== undefined);
    if (valid.length === 0) return undefined;
    const origin = (first ??= date);
    const [dayNs, other = dayNs] = valid.map(
      (order) => (dateToNs(date, order) ?? 0n) - (dateToNs(origin, order) ?? 0n),
    );
    if (dayNs !== other) {
      const text = `The date changes from ${origin} to ${date}. Does the day (dmy) or the month (mdy) come first?`;
      throw new AmbiguousLog(file, { option: 'dateOrder', text, choices: valid });
    }
    orders = valid;
    latest = { date, dayNs };
    return dayNs;
  };
}
