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
import type { TimeReader } from './csv-clock.ts';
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
  let current: { series: string; timeline: Timeline<string> | undefined } | undefined;
  await eachRow(path, table, (cells) => {
    const [timeNs, series = ''] = [timeOf(cells), cells[label]];
    if (timeNs === undefined) return;
    if (series !== current?.series) current = { series, timeline: timelineOf(commands, series) };
    current.timeline?.set(since(timeNs), cells[value] ?? '');
    if (!current.timeline?.isFull) return;
    const what = `${series} changes more than ${plural(Timeline.MAX_CHANGES, 'time')}`;
    throw pastLimit(table.file, what, 'Open the bag itself.');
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

/** Undefined unless the series is a command's field other than `cmd`. */
function timelineOf(commands: Commands, series: string): Timeline<string> | undefined {
  const { topic, field, isCommand } = seriesOf(series);
  if (!isCommand || commands.size > LIMITS.streams) return undefined;
  const fields = commands.get(topic) ?? new Map<string, Timeline<string>>();
  const timeline = fields.get(field) ?? new Timeline<string>();
  commands.set(topic, fields.set(field, timeline));
  return field === 'cmd' ? undefined : timeline;
}

function seriesOf(series: string): { topic: string; field: string; isCommand: boolean } {
  const [topic] = series.split('.', 1);
  const field = fieldPath(series.slice(topic.length + 1)).replace(/^cmd\.value$/, 'cmd') || 'value';
  const kind = commandOf({ name: topic, type: null })?.kind;
  return { topic, field, isCommand: isColumnKind(kind) && fieldsOf(kind).includes(field) };
}
