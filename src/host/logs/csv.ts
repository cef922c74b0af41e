/** Reads a CSV file as a log, a row at a time. */
import { pipeline } from 'node:stream/promises';
import { parse, type Info } from 'csv-parse';
import { plural } from '../../core/wording.ts';
import { InputError } from '../../core/errors.ts';
import { BadMessage, COMMAND_TOPICS, topicOf, type RosMessage } from '../ros/commands.ts';
import { streamTextFile } from '../text.ts';
import { wordsOf } from './cells.ts';
import { commandByFields, commandsByHeading, type CommandColumns } from './csv-commands.ts';
import { findLayout, isComment, parserOptions, tidy } from './csv-layout.ts';
import { timeColumn, timeReader, type Table } from './csv-time.ts';
import { commandOf, type Listener, type Scan } from './log.ts';

const HEAD_CHARACTERS = 2 ** 16;
const MAX_HEAD_CHARACTERS = 2 ** 22;
const MAX_STREAMS = 5000;

/** The name of the one stream of a file that has neither commands nor topics. */
const ROWS = 'rows';

/** Hands a row to the streams that it has a message for. */
type Router = (timeNs: bigint, cells: readonly string[]) => void;

export async function scanCsv(file: string, scan: Scan): Promise<void> {
  const layout = findLayout(await readHead(file));
  if (!layout) throw new InputError([{ file, message: 'No rows of times were found. A log needs a time column.' }]);
  const table: Table = { ...layout, file, options: scan.options };
  const column = timeColumn(table);
  const timeOf = timeReader(table, column);
  const commands: CommandColumns[] = [];
  const route = routeByTopic(table, scan, commands) ?? routeByHeading(table, column, scan, commands);
  const untimed = { count: 0, line: 0, cell: '' };
  let timed = 0;

  await eachRow(table, (cells, line) => {
    const [timeNs, cell = ''] = [timeOf(cells), cells[column]];
    if (timeNs !== undefined) {
      checkWidth(table, cells);
      route(timeNs, cells);
      timed++;
    } else if (!isHeading(table, column, cell) && untimed.count++ === 0) Object.assign(untimed, { line, cell });
  });

  const problem = { file, line: untimed.line, message: `"${untimed.cell.slice(0, 40)}" is not a time.` };
  if (untimed.count > Math.max(2, timed / 2)) {
    const message = `${problem.message} Most of the column "${table.headings[column] || column + 1}" must be times of one form.`;
    throw new InputError([{ ...problem, message }]);
  }
  if (untimed.count > 0)
    scan.warn({ ...problem, message: `${problem.message} Left out: ${plural(untimed.count, 'row')}.` });
  for (const command of commands) command.checkUnit();
}

/** Whole lines from the start of the file: enough to judge it by, however wide it is. */
async function readHead(file: string): Promise<string> {
  let head = '';
  for await (const piece of streamTextFile(file)) {
    head += piece;
    const isEnough = head.length > HEAD_CHARACTERS && head.split(/[\r\n]+/, 40).length === 40;
    if (isEnough || head.length > MAX_HEAD_CHARACTERS) {
      return head.slice(0, Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'), 0));
    }
  }
  return head;
}

/** Visits the rows of data. A BadMessage from `visit` becomes an InputError that names the line. */
async function eachRow(table: Table, visit: (cells: string[], line: number) => void): Promise<void> {
  const { file, delimiter, leadingRows } = table;
  let [rows, lastLine] = [0, 0];
  const take = (record: string[], { lines: line }: Info): null => {
    const cells = tidy(record, delimiter);
    lastLine = line;
    try {
      if (cells && rows++ >= leadingRows && !isComment(cells)) visit(cells, line);
    } catch (error) {
      throw error instanceof BadMessage ? new InputError([{ file, line, message: error.message }]) : error;
    }
    return null;
  };
  const parser = parse({ ...parserOptions(delimiter), on_record: take });
  parser.on('skip', () => {
    const message = 'A quotation mark opened here is never closed. Close it or remove it.';
    parser.destroy(new InputError([{ file, line: lastLine + 1, message }]));
  });
  await pipeline(streamTextFile(file), parser.resume());
}

/** Decimal commas in a file that is also delimited by commas would shift every later cell. */
function checkWidth({ headings, delimiter }: Table, cells: readonly string[]): void {
  if (delimiter !== ',' || cells.length <= headings.length || !/^\d+$/.test(cells[headings.length])) return;
  throw new BadMessage(
    `This row has ${cells.length} cells under ${plural(headings.length, 'heading')}. If its numbers have decimal commas, save the file with semicolons between cells.`,
  );
}

/** Files that were joined together repeat their headings. */
function isHeading({ headings }: Table, column: number, cell: string): boolean {
  return cell !== '' && headings[column].startsWith(cell);
}

/** For a file in which each row names its stream. */
function routeByTopic(table: Table, scan: Scan, commands: CommandColumns[]): Router | undefined {
  const column = table.headings.findIndex((heading) =>
    /^(topic|stream|channel)( name)?$|^can id$/.test(wordsOf(heading).join(' ')),
  );
  if (column < 0) return undefined;
  const routes = new Map<string, Router>();
  return (timeNs, cells) => {
    const name = cells[column] || ROWS;
    let route = routes.get(name);
    if (!route) {
      if (routes.size === MAX_STREAMS)
        throw new BadMessage(
          `The column "${table.headings[column]}" names more than ${MAX_STREAMS} streams. Rename it to read the rows as one.`,
        );
      const kind = commandOf({ name, type: null })?.kind;
      const command = kind && commandByFields(table, kind);
      if (command) commands.push(command);
      routes.set(name, (route = deliverTo(scan.listen({ name, type: null }), command)));
    }
    route(timeNs, cells);
  };
}

/** Each subsystem with columns is a stream. So is each parent of headings like /imu/data/x, as PlotJuggler writes. */
function routeByHeading(table: Table, time: number, scan: Scan, commands: CommandColumns[]): Router {
  commands.push(...commandsByHeading(table, scan.warn));
  const streams = commands.map((command) => ({
    has: (cells: readonly string[]) => command.has(cells),
    route: deliverTo(scan.listen({ name: topicOf(command.kind), type: COMMAND_TOPICS[command.kind].type }), command),
  }));
  const parents = new Set(commands.map(({ kind }) => topicOf(kind)));
  table.headings.forEach((heading, column) => {
    const name = heading.replace(/(\/header(\/stamp)?)?\/[^/]*$/, '') || heading;
    if (
      column === time ||
      !heading.startsWith('/') ||
      [...parents].some((parent) => `${name}/`.startsWith(`${parent}/`))
    )
      return;
    parents.add(name);
    const listener = scan.listen({ name, type: null });
    streams.push({ has: (cells) => Boolean(cells[column]), route: deliverTo(listener) });
  });
  if (streams.length === 0) return deliverTo(scan.listen({ name: ROWS, type: null }));
  return (timeNs, cells) => {
    for (const { has, route } of streams) if (has(cells)) route(timeNs, cells);
  };
}

function deliverTo(listener: Listener | undefined, command?: CommandColumns): Router {
  return (timeNs, cells) => listener?.(timeNs, (): RosMessage => command?.read(cells) ?? {});
}
