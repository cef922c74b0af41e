/** Reads a CSV file, or other text with a row to a line, as a log. */
import { InputError } from '../../core/errors.ts';
import { plural } from '../../core/wording.ts';
import type { TableReport } from '../../protocol/logs.ts';
import { BadMessage } from '../../core/ros/commands.ts';
import { findLayout } from './csv-layout.ts';
import { columnsReader, type RowReader } from './csv-messages.ts';
import { plotRouter } from './csv-plot.ts';
import { router, type Open } from './csv-routes.ts';
import { checkColumns, eachRow, readHead } from './csv-rows.ts';
import { headingOf, type Table } from './csv-table.ts';
import { timeColumn, timeReader } from './csv-time.ts';
import { FOXGLOVE, recognise } from './csv-tools.ts';
import { COLUMNS_STREAM, type Scan } from './log.ts';
import { commandOf, knownTypeOf } from './streams.ts';

export async function scanCsv(path: string, file: string, scan: Scan): Promise<TableReport> {
  const layout = findLayout(await readHead(path, file), (count) => checkColumns(file, count));
  if (!layout) throw new InputError([{ file, message: 'No rows of times were found. A log needs a time column.' }]);
  const table = recognise({ ...layout, file, options: scan.options, uses: new Map() });
  const column = timeColumn(table);
  const timeOf = timeReader(table, column);
  const readers: RowReader[] = [];
  const open: Open = (name, reader) => {
    const type = commandOf({ name, type: null }) ? (knownTypeOf(name) ?? null) : null;
    const listener = scan.listen({ name, type });
    readers.push(reader);
    return (timeNs, cells) => listener?.(timeNs, () => reader.read(cells));
  };
  const headings = table.headings.with(column, '');
  const claimed = new Set(scan.claimColumns?.(headings));
  const whole = scan.claimColumns && open(COLUMNS_STREAM, columnsReader({ ...table, headings }));
  const unclaimed = { ...table, headings: table.headings.map((heading) => (claimed.has(heading) ? '' : heading)) };
  const isPlot = table.tool?.name === FOXGLOVE && (scan.options.topic ?? scan.options.streamColumn) === undefined;
  const route = isPlot
    ? await plotRouter(path, table, timeReader(table, column), open)
    : router(unclaimed, column, scan, open);

  const times = new TimeTally(table, column);
  const visit = (cells: string[], line: number): void => {
    const timeNs = timeOf(cells);
    times.add(timeNs, line, cells[column]);
    if (timeNs === undefined) return;
    checkWidth(table, cells);
    route(timeNs, cells);
    whole?.(timeNs, cells);
  };
  await eachRow(path, table, visit, scan.onRead);
  times.check(scan.warn);
  if (scan.needsCommands) for (const reader of readers) reader.check?.();
  return { tool: table.tool?.name ?? null, columns: [...table.uses].map(([heading, use]) => ({ heading, use })) };
}

/** Whether the time column turned out to hold times. */
class TimeTally {
  readonly #table: Table;
  readonly #column: number;
  readonly #untimed = { count: 0, line: 0, cell: '' };
  #timed = 0;
  #firstNs: bigint | undefined;
  #moves = false;

  constructor(table: Table, column: number) {
    this.#table = table;
    this.#column = column;
  }

  add(timeNs: bigint | undefined, line: number, cell = ''): void {
    if (timeNs !== undefined) {
      this.#timed++;
      this.#moves ||= timeNs !== (this.#firstNs ??= timeNs);
      return;
    }
    // Files that were joined together repeat their headings.
    const isHeading = cell !== '' && this.#table.headings[this.#column].startsWith(cell);
    if (!isHeading && this.#untimed.count++ === 0) Object.assign(this.#untimed, { line, cell });
  }

  check(warn: Scan['warn']): void {
    const [{ file }, { count, line, cell }] = [this.#table, this.#untimed];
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
  }
}

/** Decimal commas in a file that is also delimited by commas would shift every later cell. */
function checkWidth({ headings, delimiter, tool }: Table, cells: readonly string[]): void {
  // A CAN FD frame or a ROS array may be longer than the first row's.
  if (tool || delimiter !== ',' || cells.length <= headings.length || !/^\d+$/.test(cells[headings.length])) return;
  throw new BadMessage(
    `This row has ${cells.length} cells under ${plural(headings.length, 'heading')}. If its numbers have decimal commas, save the file with semicolons between cells.`,
  );
}
