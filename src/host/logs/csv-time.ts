/** Finds a CSV file's time column and how to read it. Where the file allows two readings, it asks. */
import { InputError } from '../../core/errors.ts';
import { TIME_FORMS, TIME_UNITS, type TimeUnit } from '../../core/scenario/outside.ts';
import { isNumber, numberToNs, parseClock, plainNumber, UNIT_NS, wordsOf } from './cells.ts';
import { clockReader, unpackClock, type TimeReader } from './csv-clock.ts';
import { isValue, timeRank, UNIT_WORDS } from './csv-layout.ts';
import { cellsOf, choicesOf, decimalMark, headingOf, namedColumn, noteUse, type Table } from './csv-table.ts';
import { AmbiguousLog } from './log.ts';

/** An epoch time lies between the years 2001 and 2128, and its size then gives its unit. */
const EPOCH_RANGE_S = [1e9, 5e9];
/** The years 1970 to 2100, as a spreadsheet counts days. */
const DAY_NUMBERS = [25_569, 73_050];
/** No vehicle's log has rows at 50 kHz. A unit that would give it is the wrong one. */
const LEAST_STEP_NS = 20_000;

const UNIT_NAMES = { s: 'seconds', ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds', days: 'days' };

export function timeReader(table: Table, column: number): TimeReader {
  const cells = cellsOf(table, column);
  const given = table.options.timeUnit;
  if (given === 'hhmmss' || !cells.some(isNumber)) {
    noteUse(table, column, 'time, as a date or a time of day');
    return clockReader(table, column);
  }
  const mark = decimalMark(table, column);
  const read = (cell: string | undefined, unit: TimeUnit): bigint | undefined => {
    const plain = plainNumber(cell ?? '', mark);
    return plain === undefined ? undefined : numberToNs(plain, unit);
  };
  const nanoseconds = nanosecondColumns(table).get(column);
  if (nanoseconds !== undefined) {
    noteUse(table, column, 'time, in whole seconds');
    noteUse(table, nanoseconds, 'time, the nanoseconds');
    return (row) => {
      const whole = read(row[column], 's');
      return whole === undefined ? undefined : whole + (read(row[nanoseconds], 'ns') ?? 0n);
    };
  }
  const values = cells.map((cell) => Number(plainNumber(cell, mark))).filter(Number.isFinite);
  const unit = given ?? unitOf(table, column, values);
  noteUse(table, column, `time, in ${UNIT_NAMES[unit]}`);
  if (unit !== 's' || given || !cells.every(unpackClock)) return (row) => read(row[column], unit);
  let [last, couldBeClock] = ['', true];
  return (row) => {
    const cell = row[column] ?? '';
    couldBeClock &&= !isNumber(cell) || unpackClock(cell) !== '';
    if (couldBeClock && turnsMinute(last, cell)) throw askIfClock(table, column, last, cell);
    last = cell;
    return read(cell, unit);
  };
}

/** A log that counts seconds from 0 may well have a long gap, so small numbers must go straight from 59 to 00. */
function turnsMinute(from: string, to: string): boolean {
  const [before, after] = [from, to].map((cell) => parseInt(cell));
  if (!(Math.floor(after / 100) > Math.floor(before / 100))) return false;
  return before >= 1e4 || (before > 100 && before % 100 === 59 && after % 100 === 0);
}

function askIfClock(table: Table, column: number, from: string, to: string): AmbiguousLog {
  const text = `The column "${headingOf(table, column)}" goes from ${from} to ${to}, as a time of day would. What is its unit?`;
  return new AmbiguousLog(table.file, { option: 'timeUnit', text, choices: ['hhmmss', 's'] });
}

export function timeColumn(table: Table): number {
  const { file, headings, options, tool } = table;
  if (options.timeColumn !== undefined) return namedColumn(table, options.timeColumn);
  if (tool) return tool.timeColumn;
  const usable = [...headings.keys()].filter((column) => {
    const cells = cellsOf(table, column);
    return cells.length > 0 && cells.filter(isValue).length >= cells.length / 2;
  });
  const spoilt = headings.findIndex((heading, column) => timeRank(heading) === 2 && !usable.includes(column));
  if (spoilt >= 0 && !usable.some((column) => timeRank(headings[column]) > 0)) {
    const message = `"${cellsOf(table, spoilt)[0] ?? ''}" in the column "${headings[spoilt]}" is not a time. Write a bare number, with its unit in the heading, or an ISO date and time.`;
    throw new InputError([{ file, message }]);
  }
  if (usable.length === 0) throw new InputError([{ file, message: 'No column holds times. Add one, named "time".' }]);

  const nanoseconds = new Set(nanosecondColumns(table).values());
  const ranks = usable.map((column) =>
    nanoseconds.has(column) ? 0 : timeRank(headings[column]) || (cellsOf(table, column).some(parseClock) ? 1 : 0),
  );
  const top = ranks.reduce((most, rank) => Math.max(most, rank));
  const ranked = usable.filter((_, i) => ranks[i] === top);
  // A sheet may repeat one time beside each signal.
  const isCopy = (column: number): boolean => table.sample.every((cells) => cells[column] === cells[ranked[0]]);
  const best = top === 2 && ranked.every(isCopy) ? ranked.slice(0, 1) : ranked;
  if (best.length === 1 && (top > 0 || headings.length === 1)) return best[0];
  throw new AmbiguousLog(file, {
    option: 'timeColumn',
    text: top > 0 ? 'More than one column could be the time.' : 'No column is named as the time.',
    choices: choicesOf(table, best),
  });
}

/** ROS splits a stamp into `sec` and `nanosec`. For each column of the first kind, the one of the second. */
function nanosecondColumns({ headings }: Table): Map<number, number> {
  const names = headings.map((heading) => wordsOf(heading).join(' '));
  const byStem = (unit: RegExp): Map<string, number> =>
    new Map(names.flatMap((name, column) => (unit.test(name) ? [[name.replace(unit, ''), column] as const] : [])));
  const parts = byStem(/\bn(ano)?secs?$/);
  return new Map(
    [...byStem(/\bsecs?$/)].flatMap(([stem, column]) =>
      parts.has(stem) ? [[column, parts.get(stem) ?? 0] as const] : [],
    ),
  );
}

/** The unit that the program, the heading or the values tell, unless that would make nonsense of the rows. */
function unitOf(table: Table, column: number, values: readonly number[]): TimeUnit {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const steps = sorted
    .slice(1)
    .map((value, i) => value - sorted[i])
    .sort((a, b) => a - b);
  // Rows may come in bursts, so the step is one of the longer ones, though not an outage.
  const step = steps[Math.floor(0.8 * steps.length)] ?? 0;
  const words = wordsOf(table.headings[column].replace(/^(timestamp|time|t)(ms|us|ns)$/i, '$1 $2'));
  if (words.some((word) => /^(min|minutes|h|hours)$/.test(word))) {
    const message = `The column "${table.headings[column]}" counts minutes or hours. Convert it to seconds.`;
    throw new InputError([{ file: table.file, message }]);
  }
  const middle = sorted[sorted.length >> 1];
  const own = column === table.tool?.timeColumn ? table.tool.timeUnit : undefined;
  const unit =
    TIME_UNITS.find((each) => words.some((word) => UNIT_WORDS[each].test(word))) ??
    unitByValues(middle, steps[steps.length >> 1] ?? 0, step, own);
  const stepNs = unit && step * UNIT_NS[unit];
  if (unit && (steps.length < 3 || Number(stepNs) >= LEAST_STEP_NS)) return unit;
  const apart = `its rows are about ${Number(step.toPrecision(3))} apart`;
  const doubt = unit
    ? `cannot be in ${UNIT_NAMES[unit]}: ${apart}, which would be ${Math.round(1e6 / Number(stepNs)).toLocaleString('en')} kHz`
    : `names no unit, and ${apart}`;
  throw new AmbiguousLog(table.file, {
    option: 'timeUnit',
    text: `The column "${headingOf(table, column)}" ${doubt}. What is its unit?`,
    choices: middle > 1e4 && cellsOf(table, column).every(unpackClock) ? TIME_FORMS : TIME_UNITS,
  });
}

function unitByValues(middle: number, step: number, longStep: number, toolsUnit?: TimeUnit): TimeUnit | undefined {
  const epoch = TIME_UNITS.find((unit) => {
    const unitS = UNIT_NS[unit] / 1e9;
    // Nanoseconds since start-up reach the same size, but then the rows would be days apart.
    return (
      unit !== 'days' && middle * unitS >= EPOCH_RANGE_S[0] && middle * unitS < EPOCH_RANGE_S[1] && step * unitS <= 60
    );
  });
  // PlotJuggler passes on whatever unit it was given. The others have one of their own.
  if (toolsUnit) return toolsUnit === 's' ? (epoch ?? 's') : toolsUnit;
  if (epoch) return epoch;
  if (middle >= DAY_NUMBERS[0] && middle < DAY_NUMBERS[1] && step > 0 && longStep * 1e9 < LEAST_STEP_NS) return 'days';
  // In any smaller unit, these rows would come at more than a kilohertz.
  return step < 1 ? 's' : undefined;
}
