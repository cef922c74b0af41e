/**
 * Foxglove's plot export. A row is one value of one series, such as /vehicle/ulc/cmd.cmd_type, and the series follow
 * one another. So a first pass notes how each command's other fields change, and they then join its `cmd`.
 */
import { fieldsOf, isColumnKind } from './csv-commands.ts';
import { fieldPath, rowReader } from './csv-messages.ts';
import type { Open, Router } from './csv-routes.ts';
import { eachRow } from './csv-rows.ts';
import { noteUse, type Table } from './csv-table.ts';
import type { TimeReader } from './csv-time.ts';
import { LIMITS, pastLimit } from './limits.ts';
import { commandOf } from './streams.ts';
import { Timeline } from './timeline.ts';

const [STAMP, SERIES, VALUE, WIDTH] = [2, 3, 4, 5];

export async function plotRouter(path: string, table: Table, timeOf: TimeReader, open: Open): Promise<Router> {
  const commands = new Map<string, Map<string, Timeline<string>>>();
  const routes = new Map<string, Router>();
  let originNs: bigint | undefined;
  const since = (timeNs: bigint): number => Number(timeNs - (originNs ??= timeNs));

  await eachRow(path, table, (cells, line) => {
    const [{ topic, field, isCommand }, timeNs] = [seriesOf(cells[SERIES]), timeOf(cells)];
    if (!isCommand || timeNs === undefined || commands.size > LIMITS.streams) return;
    const fields = commands.get(topic) ?? new Map<string, Timeline<string>>();
    const timeline = fields.get(field) ?? new Timeline<string>();
    commands.set(topic, fields.set(field, timeline));
    if (field !== 'cmd') timeline.set(since(timeNs), cells[VALUE] ?? '');
    if (timeline.isFull)
      throw pastLimit(
        table.file,
        `${cells[SERIES]} changes more than ${Timeline.MAX_CHANGES} times`,
        'Open the bag itself.',
        line,
      );
  });

  const openSeries = (series: string): Router => {
    const { topic, field, isCommand } = seriesOf(series);
    const fields = isCommand ? commands.get(topic) : undefined;
    if (!fields?.has('cmd'))
      return open(
        series,
        rowReader(
          table,
          series,
          new Map([
            ['header.stamp', STAMP],
            [field, VALUE],
          ]),
        ),
      );
    if (field !== 'cmd') return () => undefined;
    const others = [...fields].filter(([name]) => name !== 'cmd');
    const joined = {
      ...table,
      headings: [...table.headings.slice(0, VALUE), series, ...others.map(([name]) => `${topic}.${name}`)],
    };
    const columns = new Map([
      ['header.stamp', STAMP],
      ['cmd', VALUE],
      ...others.map(([name], i) => [name, WIDTH + i] as const),
    ]);
    const route = open(topic, rowReader(joined, topic, columns));
    return (timeNs, cells) => {
      const values = others.map(([, timeline]) => timeline.at(since(timeNs)) ?? timeline.changes()[0].value);
      route(timeNs, [...Array.from({ length: WIDTH }, (_, column) => cells[column] ?? ''), ...values]);
    };
  };
  noteUse(table, SERIES, 'the series of each row');
  return (timeNs, cells) => {
    const series = cells[SERIES] ?? '';
    let route = routes.get(series);
    if (!route) routes.set(series, (route = openSeries(series)));
    route(timeNs, cells);
  };
}

function seriesOf(series = ''): { topic: string; field: string; isCommand: boolean } {
  const [topic] = series.split('.', 1);
  const field = fieldPath(series.slice(topic.length + 1)).replace(/^cmd\.value$/, 'cmd') || 'value';
  const kind = commandOf({ name: topic, type: null })?.kind;
  return { topic, field, isCommand: isColumnKind(kind) && fieldsOf(kind).includes(field) };
}
