/** Makes ROS messages of columns that are named as a message's fields. */
import { parse } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { BadMessage, COMMAND_TOPICS, topicOf, type RosMessage } from '../../core/ros/commands.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { isNumber, plainNumber, withoutPercent, wordsOf } from './cells.ts';
import { COLUMN_KINDS, CommandColumns, fieldsOf, isColumnKind, wordValue } from './csv-commands.ts';
import { signersOf, withoutHemisphere } from './csv-degrees.ts';
import { namesPercent } from './csv-headings.ts';
import { cellsOf, noteUse, type Table } from './csv-table.ts';
import { BAGPY, ROS2_ECHO } from './csv-tools.ts';
import { AmbiguousLog, type Scan } from './log.ts';
import { commandOf, knownTypeOf, reportOf } from './streams.ts';

/** Column numbers, by the path of their field, such as `header.stamp.sec`. */
export type Fields = ReadonlyMap<string, number>;

/** One stream's part of a row. */
export interface RowReader {
  has(cells: readonly string[]): boolean;
  read(cells: readonly string[]): RosMessage;
  /** Once every row is read, asks whatever the values have not settled. */
  check?(warn: Scan['warn']): void;
}

/** Older versions of ds_dbw lack up to this many fields at the end of a command. */
const NEWER_FIELDS = 2;
/** The fields of reports that an inspection and a replay go by. */
const REPORT_USES = new Map([
  ['data', 'whether drive-by-wire is enabled'],
  ['state.value', "the system's state"],
  ['reason_disengage', 'why it disengaged'],
  ['override_active', "the driver's override"],
]);
const CMD_FIELDS = ['cmd', 'cmd.value', 'cmd_value', 'value'];

export function fieldPath(heading: string): string {
  const parts = heading.replace(/^field\./i, '').split(/[./]/, 20);
  return parts.map((part) => wordsOf(part).join('_')).join('.');
}

export function fieldsByHeading({ headings }: Table): Fields {
  return new Map(headings.map((heading, column) => [fieldPath(heading), column] as const).reverse());
}

/** A command is read strictly, for its values drive the vehicle. `fallback` serves where no column is named `cmd`. */
export function rowReader(
  table: Table,
  name: string,
  fields: Fields,
  fallback: readonly CommandColumns[] = [],
): RowReader {
  const kind = commandOf({ name, type: null })?.kind;
  if (!isColumnKind(kind)) {
    const uses = reportOf({ name, type: null }) ? [...fields] : [];
    for (const [field, column] of uses)
      if (REPORT_USES.has(field)) noteUse(table, column, REPORT_USES.get(field) ?? '');
    return looseReader(table, fields);
  }
  const columnOf = (field: string): number | undefined =>
    (field === 'cmd' ? CMD_FIELDS : [field]).map((each) => fields.get(each)).find((column) => column !== undefined);
  const columns = new Map(
    fieldsOf(kind).flatMap((field) => (columnOf(field) === undefined ? [] : [[field, columnOf(field) ?? 0] as const])),
  );
  const command = columns.has('cmd')
    ? new CommandColumns(table, kind, columns)
    : fallback.find((each) => each.kind === kind);
  if (!command) {
    const read = (): never => {
      throw new BadMessage(
        `The commands of ${name} have no values. Export their fields too, in columns named cmd, cmd_type and enable.`,
      );
    };
    return { ...looseReader(table, fields), read };
  }
  command.noteUses();
  const stamp = looseReader(table, new Map([...fields].filter(([path]) => path.startsWith('header.stamp'))));
  return {
    has: (cells) => command.has(cells),
    read: (cells) => Object.assign(command.read(cells), stamp.read(cells)),
    check: (warn) => command.check(warn),
  };
}

/** A heading may name any field, so a message inherits none. Where a number was expected, one counts as NaN. */
const GROUP: object = Object.create(null, { [Symbol.toPrimitive]: { value: () => NaN } });

/** Each filled cell is a number or a truth value if it looks like one, and otherwise text. */
function looseReader(table: Table, fields: Fields): RowReader {
  const mark = table.options.decimal ?? table.decimal ?? 'point';
  // Thousands of streams may share thousands of columns, and most are never read.
  let paths: [string[], number][] | undefined;
  const pathsOf = (): [string[], number][] => (paths ??= [...fields].map(([name, at]) => [name.split('.'), at]));
  return {
    has: (cells) => pathsOf().some(([, column]) => cells[column]),
    read(cells) {
      const message: Record<string, unknown> = Object.create(null);
      for (const [path, column] of pathsOf()) {
        const cell = cells[column];
        if (!cell) continue;
        let parent = message;
        for (const key of path.slice(0, -1)) {
          parent = (
            typeof parent[key] === 'object' ? parent[key] : (parent[key] = Object.create(GROUP))
          ) as typeof parent;
        }
        const plain = plainNumber(cell, mark);
        parent[path[path.length - 1]] = plain === undefined ? (wordValue(cell) ?? cell) : Number(plain);
      }
      return message;
    },
  };
}

/** The same for a whole row, by the headings as they are written. */
export function columnsReader({ headings, sample, options, decimal }: Table): RowReader {
  const mark = options.decimal ?? decimal ?? 'point';
  const [isPercent, signers] = [headings.map(namesPercent), signersOf({ headings, sample })];
  return {
    has: () => true,
    read(cells) {
      const message: Record<string, unknown> = Object.create(null);
      for (let column = Math.min(cells.length, headings.length) - 1; column >= 0; column--) {
        const cell = cells[column];
        if (!cell) continue;
        const bare = isPercent[column] ? withoutPercent(cell) : signers[column] ? withoutHemisphere(cell) : cell;
        const plain = plainNumber(bare, mark);
        message[headings[column]] =
          plain === undefined ? (wordValue(cell) ?? cell) : (signers[column]?.(Number(plain), cells) ?? Number(plain));
      }
      return message;
    },
  };
}

/** The topic of a file that holds one and does not name it, if its name or its fields tell. */
export function guessTopic(table: Table, scan: Scan): string | undefined {
  // bagpy writes /vehicle/ulc/cmd to vehicle-ulc-cmd.csv.
  const named = `/${parse(table.file).name.replaceAll('-', '/')}`;
  if (table.tool?.name === BAGPY && knownTypeOf(named)) return named;
  const fields = fieldsByHeading(table);
  // Some reports have cmd and cmd_type too, but none has enable.
  const isCommand = ['cmd', 'cmd_type', 'enable'].every((field) => fields.has(field));
  const telling = COLUMN_KINDS.flatMap(fieldsOf).filter((field) => fields.has(field));
  const fits = (kind: (typeof COLUMN_KINDS)[number]): boolean =>
    table.tool?.name === ROS2_ECHO
      ? echoFields(table, COMMAND_TOPICS[kind].type) !== undefined
      : isCommand && telling.every((field) => fieldsOf(kind).includes(field));
  const choices = COLUMN_KINDS.filter(fits).map(topicOf);
  if (choices.length < 2 || !scan.needsCommands) return choices.length === 1 ? choices[0] : undefined;
  throw new AmbiguousLog(table.file, {
    option: 'topic',
    text: 'The file holds one topic, and does not name it. Which is it?',
    choices,
  });
}

/** `ros2 topic echo --csv` writes a message's values in order, so the topic's type supplies the headings. */
export function withEchoHeadings(table: Table, topic: string): Table {
  const type = table.tool?.name === ROS2_ECHO ? knownTypeOf(topic) : undefined;
  const headings = type && echoFields(table, type);
  if (headings) return { ...table, headings };
  if (!type || !commandOf({ name: topic, type: null })) return table;
  const message = `The rows are not messages of ${topic}, which have the ${leavesOf(type).length} values of a ${type}. Check the topic.`;
  throw new InputError([{ file: table.file, message }]);
}

/** The fields of `type`, if the rows fit them. */
function echoFields(table: Table, type: string): string[] | undefined {
  const [leaves, width] = [leavesOf(type), table.headings.length];
  const fits = ({ type: leaf }: Leaf, column: number): boolean => {
    const [cell] = cellsOf(table, column);
    return (
      cell === undefined ||
      leaf === 'string' ||
      (leaf === 'bool') === (!isNumber(cell) && [0, 1].includes(wordValue(cell) ?? NaN))
    );
  };
  const spare = type.endsWith('Cmd') && !type.endsWith('UlcCmd') ? NEWER_FIELDS : 0;
  return width <= leaves.length && width >= leaves.length - spare && leaves.every(fits)
    ? leaves.map(({ path }) => path)
    : undefined;
}

interface Leaf {
  readonly path: string;
  readonly type: string;
}

function leavesOf(type: string, prefix = ''): Leaf[] {
  return definitionsOf(type)[0].definitions.flatMap(
    ({ name, type: own, isConstant, isComplex, arrayLength }): Leaf[] => {
      const path = prefix + name;
      if (isConstant) return [];
      if (own === 'time' || isComplex) return leavesOf(isComplex ? own : 'builtin_interfaces/Time', `${path}.`);
      return Array.from({ length: arrayLength ?? 1 }, (_, i) => ({
        path: arrayLength ? `${path}.${i}` : path,
        type: own,
      }));
    },
  );
}
