/** What only the reading of a CSV file's rows can show to be wrong with it. */
import { InputError } from '../../core/errors.ts';
import { BadMessage } from '../../core/ros/commands.ts';
import { plural } from '../../core/wording.ts';
import { namesPercent, repeatsOf } from './csv-headings.ts';
import { isValue, timeRank } from './csv-layout.ts';
import { headingOf, type Table } from './csv-table.ts';
import type { Scan } from './log.ts';

/** A logger's threads may write this far out of order. */
const JOSTLE_NS = 100_000_000n;
/** Rows that go back more often than this were sorted by something else. */
const MOST_RESTARTS = 0.05;

/** Whether the time column turned out to hold the times of one clock. */
export class TimeTally {
  readonly #table: Table;
  readonly #column: number;
  readonly #repeats: ReturnType<typeof repeatsOf>;
  readonly #untimed = { count: 0, line: 0, cell: '' };
  readonly #commented = { count: 0, line: 0 };
  readonly #back = { count: 0, line: 0, byNs: 0n };
  #added: { line: number; heading: string } | undefined;
  #line = 0;
  #timed = 0;
  #firstNs: bigint | undefined;
  #moves = false;

  constructor(table: Table, column: number) {
    this.#table = table;
    this.#column = column;
    this.#repeats = repeatsOf(table.headings);
  }

  add(timeNs: bigint | undefined, line: number, cells: readonly string[]): void {
    this.#line = line;
    if (timeNs !== undefined) {
      this.#timed++;
      this.#moves ||= timeNs !== (this.#firstNs ??= timeNs);
      return;
    }
    const { headings } = this.#table;
    const changed = this.#repeats(
      cells,
      cells.length > 1 && !cells.some(isValue) && cells.some((cell) => timeRank(cell) === 2),
    );
    if (changed === undefined) {
      if (this.#untimed.count++ === 0) Object.assign(this.#untimed, { line, cell: cells[this.#column] ?? '' });
    } else if (changed >= headings.length) {
      this.#added ??= { line, heading: cells.at(-1)!.slice(0, 40) };
    } else if (changed >= 0) {
      throw new BadMessage(
        `The headings change here: "${cells[changed].slice(0, 40)}" stands under "${headings[changed]}". Split the file, or give its parts the same columns and units.`,
      );
    }
  }

  /** A note in the first column may begin with # too. */
  addComment(cells: readonly string[], line: number): void {
    if (isValue(cells[this.#column] ?? '') && this.#commented.count++ === 0) this.#commented.line = line;
  }

  /** Takes one stream's times. Streams may well follow one another, each from the start. */
  watch(): (timeNs: bigint) => void {
    let lastNs: bigint | undefined;
    return (timeNs) => {
      // Those from before the clock began are left out later.
      if (timeNs === 0n) return;
      const back = this.#back;
      const byNs = (lastNs ?? timeNs) - timeNs;
      if (byNs > JOSTLE_NS && back.count++ === 0) Object.assign(back, { line: this.#line, byNs });
      lastNs = timeNs;
    };
  }

  check(warn: Scan['warn']): void {
    const [{ file }, { count, line, cell }, back] = [this.#table, this.#untimed, this.#back];
    const heading = headingOf(this.#table, this.#column);
    const fault = `"${cell.slice(0, 40)}" is not a time.`;
    if (count > Math.max(2, this.#timed / 2)) {
      throw new InputError([
        { file, line, message: `${fault} Most of the column "${heading}" must be times of one form.` },
      ]);
    }
    if (this.#timed > 10 && !this.#moves) {
      const message = `Every row has the same time in the column "${heading}". Choose another column, or export the times with every digit. If the messages were not stamped, record a bag.`;
      throw new InputError([{ file, message }]);
    }
    if (count > 0) warn({ file, line, message: `${fault} Left out: ${plural(count, 'row')}.` });
    if (this.#commented.count > 0) {
      const message = `This row has a time, but begins with # as a comment does. Left out: ${plural(this.#commented.count, 'row')}. Remove the # to keep one.`;
      warn({ file, line: this.#commented.line, message });
    }
    if (this.#added) {
      const message = `The headings gain "${this.#added.heading}" here, and only the columns of the first are read. Split the file.`;
      warn({ file, line: this.#added.line, message });
    }
    if (back.count > 0 && back.count <= Math.max(1, MOST_RESTARTS * this.#timed)) {
      const message = `Time goes back by ${Number((Number(back.byNs) / 1e9).toPrecision(6))} s here, and the rows are sorted by it. If the clock restarted or wrapped, that hides timeouts or invents one: split the file wherever it did.`;
      warn({ file, line: back.line, message });
    }
  }
}

/** A spreadsheet writes one value as `30%` or as `0.3`, by the format of its cell. What this returns takes each row. */
export function watchPercentages(
  { file, headings }: Table,
  warn: Scan['warn'],
): (cells: readonly string[], line: number) => void {
  const columns = headings.flatMap((heading, at) => (namesPercent(heading) ? [{ at, sign: '', fraction: '' }] : []));
  return (cells, line) => {
    for (const seen of columns) {
      const cell = cells[seen.at] ?? '';
      if (seen.sign && seen.fraction) continue;
      if (cell.endsWith('%')) seen.sign = cell;
      else if (/^-?0?[.,]0*[1-9]\d*$/.test(cell)) seen.fraction = cell;
      if (!seen.sign || !seen.fraction) continue;
      const both = `The column "${headings[seen.at]}" has both "${seen.sign.slice(0, 40)}" and "${seen.fraction.slice(0, 40)}"`;
      warn({ file, line, message: `${both}, and each is read as percent. Give all its cells one format.` });
    }
  };
}

/** Decimal commas in a file that is also delimited by commas would shift every later cell. */
export function checkWidth({ headings, delimiter, tool }: Table, cells: readonly string[]): void {
  // A CAN FD frame or a ROS array may be longer than the first row's.
  if (tool || delimiter !== ',' || cells.length <= headings.length || !/^\d+$/.test(cells[headings.length])) return;
  throw new BadMessage(
    `This row has ${cells.length} cells under ${plural(headings.length, 'heading')}. If its numbers have decimal commas, save the file with semicolons between cells.`,
  );
}
