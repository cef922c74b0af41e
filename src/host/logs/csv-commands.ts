/** Makes ds_dbw commands of a CSV file's cells. */
import { InputError } from '../../core/errors.ts';
import { BrakeCmdType, Gear, SteeringCmdType, ThrottleCmdType, UlcCmdType } from '../../core/vehicle/command.ts';
import { BadMessage, COMMAND_TOPICS, type CommandKind, type RosMessage } from '../../core/ros/commands.ts';
import type { LogQuestion } from '../../protocol/logs.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { isBlank, plainNumber, withoutPercent, type DecimalMark } from './cells.ts';
import { decimalMark, noteUse, type Table } from './csv-table.ts';
import { AmbiguousLog, type Scan } from './log.ts';
import { scaleBetween } from './units.ts';

export const COLUMN_KINDS = ['steering', 'brake', 'throttle', 'ulc', 'gear'] as const;
export type ColumnKind = (typeof COLUMN_KINDS)[number];

export function isColumnKind(kind: CommandKind | undefined): kind is ColumnKind {
  return COLUMN_KINDS.some((each) => each === kind);
}

/** The cmd_type for each unit that ds_dbw takes. The first is meant where a column names none. */
export const CMD_TYPES: Readonly<Record<ColumnKind, Readonly<Record<string, number>>>> = {
  steering: { deg: SteeringCmdType.angle, percent: SteeringCmdType.percent },
  brake: { percent: ThrottleCmdType.percent, bar: BrakeCmdType.pressure, nm: BrakeCmdType.torque },
  throttle: { percent: ThrottleCmdType.percent },
  ulc: { 'm/s': UlcCmdType.velocity },
  gear: {},
};

interface Unit {
  /** One of CMD_TYPES, and what makes the column's values into it. */
  readonly own: string;
  readonly scale: number;
}

function unitFor(kind: ColumnKind, written: string | undefined): Unit {
  const units = Object.keys(CMD_TYPES[kind]).map((own) => ({ own, scale: scaleBetween(written ?? own, own) }));
  return units.find((unit): unit is Unit => unit.scale !== undefined) ?? { own: '', scale: 1 };
}

/**
 * Values that never pass `largest` would make as much sense in the other unit. 10.5 rad is a Polaris's full lock, and a
 * fraction may overshoot.
 */
const PEDAL_DOUBT = { option: 'pedalUnit', largest: 1.5, choices: ['percent', 'fraction'] } as const;
export const DOUBTS = {
  steering: { option: 'steeringUnit', largest: 10.5, choices: ['deg', 'rad'] },
  brake: PEDAL_DOUBT,
  throttle: PEDAL_DOUBT,
  ulc: undefined,
  gear: undefined,
} as const;

/** Undefined if the greatest size in a column that names no unit leaves no doubt. */
export function unitQuestion(
  doubt: NonNullable<(typeof DOUBTS)[ColumnKind]>,
  heading: string,
  largest: number,
): LogQuestion | undefined {
  if (largest === 0 || largest > doubt.largest) return undefined;
  const text = `The column "${heading}" names no unit, and never passes ${Number(largest.toPrecision(3))}. What is its unit?`;
  return { option: doubt.option, text, choices: doubt.choices };
}

export const GEAR_NUMBERS = 'ds_dbw counts 1 Park, 2 Reverse, 3 Neutral, 4 High and 5 Low.';

const WORD_VALUES: Readonly<Record<string, number>> = {
  ...{ true: 1, yes: 1, y: 1, on: 1, wahr: 1, vrai: 1, false: 0, no: 0, n: 0, off: 0, falsch: 0, faux: 0 },
  ...{ nan: NaN, inf: Infinity, infinity: Infinity, '-inf': -Infinity, '-infinity': -Infinity },
};
const GEAR_VALUES: Readonly<Record<string, number>> = {
  ...Gear,
  ...{ drive: Gear.high, p: Gear.park, r: Gear.reverse, n: Gear.neutral, h: Gear.high, d: Gear.high, l: Gear.low },
};

/** The number that a word like "true" or "NaN" stands for. */
export function wordValue(cell: string, words = WORD_VALUES): number | undefined {
  return Object.hasOwn(words, cell.toLowerCase()) ? words[cell.toLowerCase()] : undefined;
}

/** The columns that make up one subsystem's messages. A row has a message wherever its `cmd` cell is filled. */
export class CommandColumns {
  readonly kind: ColumnKind;
  readonly #table: Table;
  readonly #columns: ReadonlyMap<string, number>;
  readonly #marks = new Map<number, DecimalMark>();
  readonly #unit: Unit;
  readonly #unitWord: string | undefined;
  #largest = 0;
  #enable = 1;

  constructor(table: Table, kind: ColumnKind, columns: ReadonlyMap<string, number>, unitWord?: string) {
    const doubt = DOUBTS[kind];
    this.kind = kind;
    this.#table = table;
    this.#columns = columns;
    this.#unitWord = unitWord ?? (doubt && table.options[doubt.option]);
    this.#unit = unitFor(kind, this.#unitWord);
  }

  /** PlotJuggler leaves the NaN of an idle command empty. */
  has(cells: readonly string[]): boolean {
    const cell = (field: string): string => cells[this.#columns.get(field) ?? -1] ?? '';
    this.#holdEnable(cells);
    return !isBlank(cell('cmd')) || /^0([.,]0*)?$/.test(cell('cmd_type'));
  }

  reads(column: number): boolean {
    return [...this.#columns.values()].includes(column);
  }

  noteUses(): void {
    const subject = this.kind === 'ulc' ? 'speed' : this.kind;
    // Where the unit may be in doubt, the values settle it later.
    const usual = this.#columns.has('cmd_type') || DOUBTS[this.kind] ? undefined : this.#unit.own;
    const unit = this.#unitWord ?? usual;
    for (const [field, column] of this.#columns) {
      const use =
        field === 'cmd'
          ? `${subject} command${unit ? `, in ${unit.replace('mps', 'm/s')}` : ''}`
          : `${field} of the ${subject} command`;
      noteUse(
        this.#table,
        column,
        /^enabled?$/i.test(this.#table.headings[column]) ? 'whether the command is enabled' : use,
      );
    }
  }

  /** A column that is left out takes the value that makes the command work, unlike a field of a ROS message. */
  read(cells: readonly string[]): RosMessage {
    const { own, scale } = this.#unit;
    this.#holdEnable(cells);
    const message: Record<string, number> = {
      cmd: NaN,
      cmd_type: CMD_TYPES[this.kind][own] ?? 0,
      enable: this.#enable,
      enable_shift: 1,
      enable_shift_park: 1,
    };
    for (const [field, column] of this.#columns) {
      if (!isBlank(cells[column] ?? '')) message[field] = this.#value(cells[column], column);
    }
    if (this.kind === 'gear') return { cmd: { value: message.cmd } };
    this.#largest = Math.max(this.#largest, Math.abs(message.cmd) || 0);
    message.cmd *= scale;
    return message;
  }

  /** Once every row is read, asks for the unit if neither the heading nor the values settled it. */
  check(warn: Scan['warn']): void {
    const [doubt, { file, headings }] = [DOUBTS[this.kind], this.#table];
    if (!doubt || this.#columns.has('cmd_type')) return;
    const heading = headings[this.#columns.get('cmd') ?? 0];
    const question = this.#unitWord ? undefined : unitQuestion(doubt, heading, this.#largest);
    if (question) throw new AmbiguousLog(file, question);
    const reach = `The column "${heading}" reaches ${Number(this.#largest.toPrecision(3))}`;
    if (this.#unitWord === 'fraction' && this.#largest > doubt.largest) {
      const remedy = "Give each pedal's unit in its heading, as in throttle_percent and brake_fraction.";
      throw new InputError([{ file, message: `${reach}, so it is no fraction. ${remedy}` }]);
    }
    if (this.#unit.own === 'percent' && this.#largest > 100 * PEDAL_DOUBT.largest)
      warn({ file, message: `${reach}, and is read as percent. If it counts something else, convert it.` });
  }

  /** A logger may write a flag only when it changes. */
  #holdEnable(cells: readonly string[]): void {
    const cell = cells[this.#columns.get('enable') ?? -1];
    if (cell) this.#enable = wordValue(cell) ?? (isBlank(cell) ? this.#enable : Number(!/^0([.,]0*)?$/.test(cell)));
  }

  #value(cell: string, column: number): number {
    const word = wordValue(cell, this.kind === 'gear' ? GEAR_VALUES : WORD_VALUES);
    if (word !== undefined) return word;
    const mark = this.#marks.get(column) ?? decimalMark(this.#table, column);
    this.#marks.set(column, mark);
    const isPercent = this.#unit.own === 'percent' && this.#unit.scale === 1;
    const plain = plainNumber(isPercent ? withoutPercent(cell) : cell, mark);
    if (plain !== undefined) return Number(plain);
    const wanted = this.kind === 'gear' ? 'one of P, R, N, L and H' : `a number with a decimal ${mark}`;
    throw new BadMessage(`"${cell.slice(0, 40)}" in the column "${this.#table.headings[column]}" is not ${wanted}.`);
  }
}

export function fieldsOf(kind: ColumnKind): string[] {
  const fields = definitionsOf(COMMAND_TOPICS[kind].type)[0].definitions;
  return kind === 'gear'
    ? ['cmd']
    : fields.filter((field) => !field.isConstant && !field.isComplex).map(({ name }) => name);
}
