/** Reads a CSV file, or other text with a row to a line, as a log. */
import { InputError } from '../../core/errors.ts';
import type { TableReport } from '../../protocol/logs.ts';
import { checkWidth, TimeTally, watchPercentages } from './csv-checks.ts';
import { toldApart } from './csv-headings.ts';
import { findLayout } from './csv-layout.ts';
import { columnsReader, type RowReader } from './csv-messages.ts';
import { plotRouter } from './csv-plot.ts';
import { router, type Open, type Router } from './csv-routes.ts';
import { checkColumns, eachRow, readHead } from './csv-rows.ts';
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
  const times = new TimeTally(table, column);
  const send = (name: string, reader: RowReader): Router => {
    const type = commandOf({ name, type: null }) ? (knownTypeOf(name) ?? null) : null;
    const listener = scan.listen({ name, type });
    readers.push(reader);
    return (timeNs, cells) => listener?.(timeNs, () => reader.read(cells));
  };
  const open: Open = (name, reader) => {
    const [route, watch] = [send(name, reader), times.watch()];
    return (timeNs, cells) => {
      watch(timeNs);
      route(timeNs, cells);
    };
  };
  const headings = toldApart(table.headings.with(column, ''));
  const claimed = new Set(scan.claimColumns?.(headings));
  const whole = scan.claimColumns && send(COLUMNS_STREAM, columnsReader({ ...table, headings }));
  const unclaimed = { ...table, headings: table.headings.map((each, at) => (claimed.has(headings[at]) ? '' : each)) };
  const isPlot = table.tool?.name === FOXGLOVE && (scan.options.topic ?? scan.options.streamColumn) === undefined;
  const route = isPlot
    ? await plotRouter(path, table, timeReader(table, column), open)
    : router(unclaimed, column, scan, open);

  const checkPercentages = watchPercentages(table, scan.warn);
  const visit = (cells: string[], line: number): void => {
    const timeNs = timeOf(cells);
    times.add(timeNs, line, cells);
    if (timeNs === undefined) return;
    checkWidth(table, cells);
    checkPercentages(cells, line);
    route(timeNs, cells);
    whole?.(timeNs, cells);
  };
  await eachRow(path, table, visit, { onRead: scan.onRead, onComment: (cells, line) => times.addComment(cells, line) });
  times.check(scan.warn);
  if (scan.needsCommands) for (const reader of readers) reader.check?.(scan.warn);
  return { tool: table.tool?.name ?? null, columns: [...table.uses].map(([heading, use]) => ({ heading, use })) };
}
