/** Numbers and times as they are written in the cells of a spreadsheet. */
import type { LogOptions, TimeUnit } from '../../core/scenario/outside.ts';

export type DecimalMark = NonNullable<LogOptions['decimal']>;
export type DateOrder = NonNullable<LogOptions['dateOrder']>;

export const UNIT_NS: Readonly<Record<TimeUnit, number>> = { s: 1e9, ms: 1e6, us: 1e3, ns: 1, days: 86_400e9 };

/** A spreadsheet's day number is good to some microseconds. Rounded, a gap of 100 ms is not 99.99. */
const DAY_GRAIN_NS = 100_000n;
const MAX_NUMBER_LENGTH = 400;

const PLAIN = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const BLANK = /^(|-|–|—|na|n\/a|#n\/a|null|none)$/i;
const GROUPED = {
  point: /^[+-]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?$/,
  comma: /^[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$/,
};

/** A number in JavaScript's own spelling, or undefined if `cell` is not one under that decimal mark. */
export function plainNumber(cell: string, mark: DecimalMark): string | undefined {
  if (cell.length > MAX_NUMBER_LENGTH) return undefined;
  if (mark === 'point' && PLAIN.test(cell)) return cell;
  let text = cell.replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '').replace(/^[−–]/, '-');
  if (GROUPED[mark].test(text)) text = text.replaceAll(mark === 'point' ? ',' : '.', '');
  if (mark === 'comma') text = text.includes('.') ? '' : text.replace(',', '.');
  return PLAIN.test(text) ? text : undefined;
}

/** A spreadsheet writes the sign in each cell of a column of percentages. */
export function withoutPercent(cell: string): string {
  return cell.endsWith('%') ? cell.slice(0, -1).trimEnd() : cell;
}

/** The ways of saying that there is no value. */
export function isBlank(cell: string): boolean {
  return BLANK.test(cell);
}

export function isNumber(cell: string): boolean {
  return (plainNumber(cell, 'point') ?? plainNumber(cell, 'comma')) !== undefined;
}

/** The one decimal mark under which `cell` is a number. Neither 12 nor 1,234 tells. */
export function markOf(cell: string): DecimalMark | undefined {
  const [point, comma] = [plainNumber(cell, 'point'), plainNumber(cell, 'comma')];
  return (point === undefined) === (comma === undefined) ? undefined : point === undefined ? 'comma' : 'point';
}

/** Exact, for an epoch time in nanoseconds has more digits than a double. */
export function numberToNs(plain: string, unit: TimeUnit): bigint | undefined {
  // The quick way. Below 2^48 ns, which is three days, a double is out by less than a tenth of a nanosecond.
  const nearNs = Number(plain) * UNIT_NS[unit];
  const isExact = Math.abs(nearNs) < 2 ** 48 && Math.abs(nearNs - Math.round(nearNs)) < 0.25;
  if (isExact && unit !== 'days') return BigInt(Math.round(nearNs));
  const [mantissa, exponent = '0'] = plain.toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.replace(/^[+-]/, '').split('.');
  const shift = Number(exponent) - fraction.length;
  if (Math.abs(shift) > 400) return undefined;
  const [ns, scale] = [BigInt(whole + fraction) * BigInt(UNIT_NS[unit]), 10n ** BigInt(Math.abs(shift))];
  const grain = unit === 'days' ? DAY_GRAIN_NS : 1n;
  const [over, under] = shift >= 0 ? [ns * scale, grain] : [ns, scale * grain];
  const size = ((over + under / 2n) / under) * grain;
  return size >= 2n ** 64n ? undefined : mantissa[0] === '-' ? -size : size;
}

/** A time of day, with its date where the cell has one. */
export interface ClockTime {
  /** As written. Empty for none. */
  readonly date: string;
  /** Since midnight in UTC, or in the writer's zone if the cell names none. */
  readonly timeNs: bigint;
  /** The time starts again after this long: a day, or an hour where a spreadsheet has cut it to mm:ss.0. */
  readonly wrapNs: bigint;
}

const CLOCK =
  /^(?:(.*?\d),?[T\s_]+)??(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d+))?\s*([AP]M)?\s*(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const SECOND_NS = 1_000_000_000n;

export function parseClock(cell: string): ClockTime | undefined {
  const match = cell.length <= 64 ? CLOCK.exec(cell) : null;
  if (!match) return undefined;
  const [, date = '', first, second, third, fraction = '', half, sign, zoneHours = '0', zoneMinutes = '0'] = match;
  const lacksSeconds = first === undefined && (date !== '' || half !== undefined);
  const [hours, minutes, seconds] = (lacksSeconds ? [second, third, '0'] : [first ?? '0', second, third]).map(Number);
  if (minutes > 59 || seconds > 60) return undefined;
  const hour = half === undefined ? hours : (hours % 12) + (half.toUpperCase() === 'PM' ? 12 : 0);
  const zoneS = (sign === '-' ? -60 : 60) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const wholeS = 3600 * hour + 60 * minutes + seconds - zoneS;
  return {
    date,
    timeNs: BigInt(wholeS) * SECOND_NS + BigInt(fraction.padEnd(9, '0').slice(0, 9)),
    wrapNs: (first === undefined && !lacksSeconds ? 3600n : 86_400n) * SECOND_NS,
  };
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** The start of a day in ns since 1970, or undefined for no such date. `order` matters only to forms like 01/02/2026. */
export function dateToNs(date: string, order: DateOrder): bigint | undefined {
  const numbers = (date.match(/\d+/g) ?? []).map(Number);
  const named = MONTHS.findIndex((month) => date.toLowerCase().includes(month)) + 1;
  if (numbers.length !== (named ? 2 : 3)) return undefined;
  const [a, b, c] = numbers;
  const isDayFirst = order === 'dmy' || date.includes('.');
  const [year, month, day] = named
    ? [a > 31 ? a : b, named, a > 31 ? b : a]
    : a > 31
      ? [a, b, c]
      : [c, isDayFirst ? b : a, isDayFirst ? a : b];
  const start = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  return start.getUTCMonth() === month - 1 && start.getUTCDate() === day ? BigInt(+start) * 1_000_000n : undefined;
}

/** Whether a cell is a date, a time of day or both. */
export function isTime(cell: string): boolean {
  return (parseClock(cell) ?? dateToNs(cell, 'dmy') ?? dateToNs(cell, 'mdy')) !== undefined;
}

/** A heading taken apart: `Steering Angle [deg]`, `steering_angle_deg` and `steeringAngleDeg` give the same words. */
export function wordsOf(heading: string): string[] {
  return heading
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[µμ]/g, 'u')
    .replace(/°/g, ' deg ')
    .replace(/%(?!\w)/g, ' percent ')
    .replace(/\bm ?\/ ?s\b/g, ' mps ')
    .replace(/\bkm ?\/ ?h\b/g, ' kph ')
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}
