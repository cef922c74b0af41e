/**
 * Foxglove's plot export. A row is one value of one series, such as /vehicle/ulc/cmd.cmd_type, and the series follow
 * one another. So a first pass notes how each command's other fields change, and they then join its `cmd`.
 */
import { plural } from '../../core/wording.ts';
import { fieldsOf, isColumnKind } from './csv-commands.ts';
import { fieldPath, rowReader } from './csv-messages.ts';
import { routeByName, type Open, type Router } from './csv-routes.ts';
import { eachRow } from './csv-rows.ts';
import { findHeading, noteUse, type Table } from './csv-table.ts';
import type { TimeReader } from './csv-time.ts';
import { LIMITS, pastLimit } from './limits.ts';
import { commandOf } from './streams.ts';
import { Timeline } from './timeline.ts';

/** For each command's topic, the values of each of its fields. */
type Commands = Map<string, Map<string, Timeline<string>>>;

export async function plotRouter(path: string, table: Table, timeOf: TimeReader, open: Open): Promise<Router> {
  const [stamp, label, value] = [/^header stamp$/, /^topic$/, /^value$/].map((mark) => findHeading(table, mark));
  const commands: Commands = new Map();
  let originNs: bigint | undefined;
  const since = (timeNs: bigint): number => Number(timeNs - (originNs ??= timeNs));
  await eachRow(path, table, (cells) => {
    const timeNs = timeOf(cells);
    if (timeNs !== undefined) note(commands, cells[label] ?? '', since(timeNs), cells[value] ?? '', table.file);
  });

  const openSeries = (series: string): Router => {
    const { topic, field, isCommand } = seriesOf(series);
    const fields = isCommand ? commands.get(topic) : undefined;
    const columns = new Map<string, number>().set('header.stamp', stamp).set(field, value);
    if (!fields?.has('cmd')) return open(series, rowReader(table, series, columns));
    if (field !== 'cmd') return () => undefined;
    // The other fields become columns after the file's own.
    const others = [...fields].filter(([name]) => name !== 'cmd');
    const headings = table.headings.with(value, series);
    for (const [name] of others) columns.set(name, headings.push(`${topic}.${name}`) - 1);
    const route = open(topic, rowReader({ ...table, headings }, topic, columns));
    return (timeNs, cells) => {
      const values = others.map(([, timeline]) => timeline.at(since(timeNs)) ?? timeline.changes()[0].value);
      route(timeNs, [...table.headings.map((_, column) => cells[column] ?? ''), ...values]);
    };
  };
  noteUse(table, label, 'the series of each row');
  return routeByName((cells) => cells[label] ?? '', openSeries);
}

function note(commands: Commands, series: string, timeNs: number, value: string, file: string): void {
  const { topic, field, isCommand } = seriesOf(series);
  if (!isCommand || commands.size > LIMITS.streams) return;
  const fields = commands.get(topic) ?? new Map<string, Timeline<string>>();
  const timeline = fields.get(field) ?? new Timeline<string>();
  commands.set(topic, fields.set(field, timeline));
  if (field !== 'cmd') timeline.set(timeNs, value);
  if (!timeline.isFull) return;
  throw pastLimit(file, `${series} changes more than ${plural(Timeline.MAX_CHANGES, 'time')}`, 'Open the bag itself.');
}

function seriesOf(series: string): { topic: string; field: string; isCommand: boolean } {
  const [topic] = series.split('.', 1);
  const field = fieldPath(series.slice(topic.length + 1)).replace(/^cmd\.value$/, 'cmd') || 'value';
  const kind = commandOf({ name: topic, type: null })?.kind;
  return { topic, field, isCommand: isColumnKind(kind) && fieldsOf(kind).includes(field) };
}
