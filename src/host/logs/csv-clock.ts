/** A column of times of day, whose dates are in the same cells, in a column of their own, or nowhere. */
import { BadMessage } from '../../core/ros/commands.ts';
import { dateToNs, parseClock, UNIT_NS, type DateOrder } from './cells.ts';
import { cellsOf, findHeading, noteUse, type Table } from './csv-table.ts';
import { AmbiguousLog } from './log.ts';

/** The time of a row, or undefined if it has none. Rows must be given in order. */
export type TimeReader = (cells: readonly string[]) => bigint | undefined;

const DAY_NS = BigInt(UNIT_NS.days);
/** Rows this close on either side of midnight are of one session. */
const RUNS_ON_NS = 600e9;

/** A GPS receiver writes 10:11:59.98 as 101159.98, and a spreadsheet drops the zeros in front. Empty for anything else. */
export function unpackClock(cell: string): string {
  const padded = cell.replace(/^\d+/, (digits) => digits.padStart(6, '0'));
  return /^([01]\d|2[0-3])([0-5]\d)([0-5]\d(?:[.,]\d+)?)$/.exec(padded)?.slice(1).join(':') ?? '';
}

export function clockReader(table: Table, column: number): TimeReader {
  const dayOf = dayReader(table);
  const dates = findHeading(table, /^((utc|gps|local) )?(date|datum|fecha)( utc)?$/);
  const isPacked = table.options.timeUnit === 'hhmmss';
  const isDated = dates >= 0 && dates !== column && !parseClock(cellsOf(table, column)[0] ?? '')?.date;
  if (isDated) noteUse(table, dates, 'time, the date');
  const dayBeside = (date: string): bigint => {
    const day = dayOf(date.replace(/[T ]\d+:.*/, '').replace(/^(20\d\d)(\d\d)(\d\d)$/, '$1-$2-$3'));
    if (day !== undefined) return day;
    throw new BadMessage(`The date changes here, and "${date.slice(0, 40)}" cannot be read. Write it as 2026-03-04.`);
  };
  const last = { timeNs: undefined as bigint | undefined, date: '', carriedNs: 0n };
  return (row) => {
    const cell = row[column] ?? '';
    const clock = parseClock(isPacked ? unpackClock(cell) : cell);
    if (!clock) return undefined;
    const { timeNs, wrapNs } = clock;
    if (clock.date !== '') {
      const day = dayOf(clock.date);
      return day === undefined ? undefined : day + timeNs;
    }
    const date = (isDated && row[dates]) || last.date;
    const turnNs = timeNs - (last.timeNs ?? timeNs);
    const wrapsNs = turnNs < -wrapNs / 2n ? wrapNs : turnNs > wrapNs / 2n ? -wrapNs : 0n;
    // Times that run on through midnight say all that the date could, in whatever order it is written.
    const runsOn = wrapNs < DAY_NS || (wrapsNs !== 0n && Math.abs(Number(turnNs + wrapsNs)) < RUNS_ON_NS);
    last.carriedNs += runsOn || date === last.date || !last.date ? wrapsNs : -dayBeside(last.date) + dayBeside(date);
    Object.assign(last, { timeNs, date });
    return last.carriedNs + timeNs;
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
