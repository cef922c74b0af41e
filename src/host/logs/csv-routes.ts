/** Works out which streams a CSV file holds, and hands each row to those that it has a message for. */
import { InputError } from '../../core/errors.ts';
import { COMMAND_TOPICS, NAMESPACE, topicOf } from '../../core/ros/commands.ts';
import { wordsOf } from './cells.ts';
import { commandsByHeading } from './csv-command-columns.ts';
import { wordValue, type CommandColumns } from './csv-commands.ts';
import { isValue } from './csv-layout.ts';
import { fieldPath, fieldsByHeading, guessTopic, rowReader, withEchoHeadings, type RowReader } from './csv-messages.ts';
import { cellsOf, choicesOf, findHeading, headingOf, namedColumn, noteUse, type Table } from './csv-table.ts';
import { SAVVYCAN } from './csv-tools.ts';
import { AmbiguousLog, type Scan } from './log.ts';
import { commandOf, knownTypeOf, rooted } from './streams.ts';

export type Router = (timeNs: bigint, cells: readonly string[]) => void;

/** Opens a stream, and returns what takes its rows. */
export type Open = (name: string, reader: RowReader) => Router;

/** The name of the one stream of a file that has neither commands nor topics. */
const ROWS = 'rows';

/** Headings that name a row's stream, best first, and those that name the bus that a CAN id was seen on. */
const STREAM_HEADINGS = [/^(topic|stream)( name)?$/, /^(can|arbitration|arb) ?id( hex)?$/, /^channel( name)?$/];
const BUS_HEADINGS = /^(bus|interface|channel)$/;
/** Headings of numbers that may tell streams apart. */
const ID_HEADINGS =
  /\b(id|identifier|pgn|addr|address|source|src|sensor|signal|node|device|vehicle|msg|message)( hex| dec)?$/;

export function router(table: Table, time: number, scan: Scan, open: Open): Router {
  const { topic, streamColumn } = table.options;
  if (topic !== undefined && streamColumn !== undefined && streamColumn !== 'none') {
    throw new InputError([{ file: table.file, message: 'Give the stream column or the one topic, not both.' }]);
  }
  if (topic !== undefined) return routeAsTopic(table, topic, open);
  const column =
    streamColumn === undefined
      ? streamColumnOf(table)
      : streamColumn === 'none'
        ? -1
        : namedColumn(table, streamColumn);
  if (column >= 0) return routeByColumn(table, column, open);

  const topics = topicsByHeading(table, time);
  if (topics.size === 0) {
    const guess = guessTopic(table, scan);
    if (guess !== undefined) return routeAsTopic(table, guess, open);
    if (streamColumn === undefined) askIfMixed(table, time);
  }
  return routeByHeading(table, topics, scan, open);
}

function routeAsTopic(given: Table, topic: string, open: Open): Router {
  const table = withEchoHeadings(given, topic);
  return open(topic, rowReader(table, topic, fieldsByHeading(table), commandsByHeading(table)));
}

function streamColumnOf(table: Table): number {
  if (table.tool?.name === SAVVYCAN) return findHeading(table, /^id$/);
  return STREAM_HEADINGS.map((pattern) => findHeading(table, pattern)).find((column) => column >= 0) ?? -1;
}

/** Streams that are read as one hide each other's gaps. A column that keeps switching between a few names gives them away. */
function askIfMixed(table: Table, time: number): void {
  const rows = table.sample.filter((cells) => isValue(cells[time] ?? ''));
  const columns = [...table.headings.keys()].filter((column) => {
    const names = new Set(rows.map((cells) => cells[column] ?? ''));
    if (column === time || names.has('') || 2 * names.size > rows.length) return false;
    const switches = [...rows.keys()].filter((i) => i > 0 && rows[i][column] !== rows[i - 1][column]);
    if (ID_HEADINGS.test(wordsOf(table.headings[column]).join(' '))) {
      // The number of a lap or a leg neither comes back nor takes the time back.
      return (
        switches.length >= names.size || switches.some((i) => parseFloat(rows[i][time]) < parseFloat(rows[i - 1][time]))
      );
    }
    const isText = [...names].some(isName);
    return isText && switches.length >= Math.max(4, rows.length / 5);
  });
  if (columns.length === 0) return;
  const names = [...new Set(cellsOf(table, columns[0]))].slice(0, 2).map((name) => `"${name.slice(0, 40)}"`);
  throw new AmbiguousLog(table.file, {
    option: 'streamColumn',
    text: `The column "${headingOf(table, columns[0])}" switches between values such as ${names.join(' and ')}, as if the rows were of several streams. Which column names the stream?`,
    choices: [...choicesOf(table, columns), 'none'],
  });
}

/** Neither `true` nor `12.5 V` is one. */
function isName(cell: string): boolean {
  return !isValue(cell) && wordValue(cell) === undefined && /\p{L}/u.test(cell) && !/^[+-]?\d+[.,]\d+ ?\D+$/.test(cell);
}

/** For a file in which each row names its stream. */
function routeByColumn(table: Table, column: number, open: Open): Router {
  const [fields, commands] = [fieldsByHeading(table), commandsByHeading(table)];
  const found = findHeading(table, BUS_HEADINGS);
  const bus = found === column ? -1 : found;
  noteUse(table, column, 'the stream of each row');
  if (bus >= 0) noteUse(table, bus, 'the bus, which is named before an id on any but the first');
  const openStream = (name: string): Router => {
    const namesVehicle = table.options.streamColumn !== undefined && !knownTypeOf(name) && commands.length > 0;
    if (namesVehicle) return routeWhereFilled(openCommands(commands, rooted(name), open));
    return open(name, rowReader(table, name, fields, commands));
  };
  let firstBus: string | undefined;
  return routeByName((cells) => {
    const id = cells[column] || ROWS;
    return bus < 0 || cells[bus] === (firstBus ??= cells[bus]) ? id : `${cells[bus]}:${id}`;
  }, openStream);
}

/** Opens each stream when a row first names it. */
export function routeByName(
  nameOf: (cells: readonly string[]) => string,
  openStream: (name: string) => Router,
): Router {
  const routes = new Map<string, Router>();
  return (timeNs, cells) => {
    const name = nameOf(cells);
    let route = routes.get(name);
    if (!route) routes.set(name, (route = openStream(name)));
    route(timeNs, cells);
  };
}

/** The fields of each topic in headings like /imu/data/x, as PlotJuggler writes them. */
function topicsByHeading({ headings }: Table, time: number): Map<string, Map<string, number>> {
  const stamped = new Set(headings.flatMap((heading) => /^(.*?)\/header\//i.exec(heading)?.[1] ?? []));
  const [topics, spellings] = [new Map<string, Map<string, number>>(), new Map<string, string>()];
  headings.forEach((written, column) => {
    const heading = written.replaceAll(' ', '_');
    const parents = [...heading.matchAll(/(?<=.)[/.]/g)].slice(0, 20).map(({ index }) => heading.slice(0, index));
    const known = parents.find((parent) => knownTypeOf(parent));
    if (column === time || (known === undefined && !heading.startsWith('/'))) return;
    // Nothing marks where a topic's name ends, but for a header.
    const name =
      known ??
      parents.find((parent) => stamped.has(parent) || topics.has(parent)) ??
      (heading.replace(/\/[^/]*$/, '') || heading);
    if (!spellings.has(name.toLowerCase())) spellings.set(name.toLowerCase(), name);
    const topic = spellings.get(name.toLowerCase()) ?? name;
    const fields = topics.get(topic) ?? new Map<string, number>();
    topics.set(topic, fields.set(fieldPath(heading.slice(name.length + 1)), column));
  });
  return topics;
}

interface Sparse {
  readonly reader: RowReader;
  readonly route: Router;
}

/** Each topic is a stream, and so is each subsystem with a column like `speed_mps`. */
function routeByHeading(table: Table, topics: Map<string, Map<string, number>>, scan: Scan, open: Open): Router {
  const known = [...topics].filter(([name]) => knownTypeOf(name));
  const taken = new Set(known.flatMap(([, fields]) => [...fields.values()]));
  const kinds = new Set(known.map(([name]) => commandOf({ name, type: null })?.kind));
  const rest = { ...table, headings: table.headings.map((heading, column) => (taken.has(column) ? '' : heading)) };
  // Beside the real topic, a plain `speed` is the measured one.
  const commands = commandsByHeading(rest, kinds.size > 0 ? undefined : scan.warn).filter(
    ({ kind }) => !kinds.has(kind),
  );
  const enabled = findHeading(rest, /^dbw enabled$/);
  if (enabled >= 0) topics.set(`${NAMESPACE}/dbw_enabled`, new Map([['data', enabled]]));

  const streams = openCommands(commands, NAMESPACE, open);
  for (const [name, fields] of topics) {
    if (
      commands.some(
        (command) => topicOf(command.kind) === name || [...fields.values()].every((column) => command.reads(column)),
      )
    )
      continue;
    const reader = rowReader(table, name, fields);
    streams.push({ reader, route: open(name, reader) });
  }
  return streams.length > 0 ? routeWhereFilled(streams) : open(ROWS, rowReader(table, ROWS, fieldsByHeading(table)));
}

function openCommands(commands: readonly CommandColumns[], namespace: string, open: Open): Sparse[] {
  return commands.map((reader) => {
    reader.noteUses();
    return { reader, route: open(namespace + COMMAND_TOPICS[reader.kind].path, reader) };
  });
}

function routeWhereFilled(streams: readonly Sparse[]): Router {
  return (timeNs, cells) => {
    for (const { reader, route } of streams) if (reader.has(cells)) route(timeNs, cells);
  };
}
