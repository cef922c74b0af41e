/** Finds ds_dbw commands in a CSV file's columns. */
import { BrakeCmdType, Gear, SteeringCmdType, ThrottleCmdType, UlcCmdType } from '../../core/vehicle/command.ts';
import { BadMessage, COMMAND_TOPICS, type CommandKind, type RosMessage } from '../../core/ros/commands.ts';
import type { LogQuestion } from '../../protocol/logs.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { isBlank, plainNumber, withoutPercent, wordsOf, type DecimalMark } from './cells.ts';
import { decimalMark, noteUse, type Table } from './csv-table.ts';
import { AmbiguousLog, type Scan } from './log.ts';

export const COLUMN_KINDS = ['steering', 'brake', 'throttle', 'ulc', 'gear'] as const;
type ColumnKind = (typeof COLUMN_KINDS)[number];

export function isColumnKind(kind: CommandKind | undefined): kind is ColumnKind {
  return COLUMN_KINDS.some((each) => each === kind);
}

/** A heading is a subject, then a ds_dbw field or nothing, then perhaps a unit. */
const SUBJECTS: Readonly<Record<ColumnKind, RegExp>> = {
  steering: /^(?:steering|steer)(?: wheel)?(?: angle)?/,
  brake: /^brake(?: pedal)?/,
  throttle: /^(?:throttle|accelerator)(?: pedal)?/,
  ulc: /^(?:ulc(?: speed| velocity)?|speed|velocity)/,
  gear: /^gear/,
};

const USUAL_HEADINGS = {
  steering: 'steering_deg',
  brake: 'brake_percent',
  throttle: 'throttle_percent',
  ulc: 'speed_mps',
  gear: 'gear',
};

interface Unit {
  readonly scale: number;
  readonly cmdType: number;
}
const angle = (scale: number): Unit => ({ scale, cmdType: SteeringCmdType.angle });
const speed = (scale: number): Unit => ({ scale, cmdType: UlcCmdType.velocity });
const pedal = (scale: number): Unit => ({ scale, cmdType: ThrottleCmdType.percent });
const PEDAL_UNITS = { percent: pedal(1), pct: pedal(1), pc: pedal(1), fraction: pedal(100) };

/** The first of each is ds_dbw's own. */
const UNITS: Readonly<Record<ColumnKind, Readonly<Record<string, Unit>>>> = {
  steering: {
    ...{ deg: angle(1), degrees: angle(1), rad: angle(180 / Math.PI), radians: angle(180 / Math.PI) },
    percent: { scale: 1, cmdType: SteeringCmdType.percent },
  },
  brake: {
    ...PEDAL_UNITS,
    bar: { scale: 1, cmdType: BrakeCmdType.pressure },
    nm: { scale: 1, cmdType: BrakeCmdType.torque },
  },
  throttle: PEDAL_UNITS,
  ulc: { mps: speed(1), kph: speed(1 / 3.6), kmh: speed(1 / 3.6), mph: speed(0.44704) },
  gear: {},
};

/** Values that never pass `largest` would make as much sense in the other unit. 10.5 rad is a Polaris's full lock. */
const PEDAL_DOUBT = { option: 'pedalUnit', largest: 1, choices: ['percent', 'fraction'] } as const;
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
  readonly #unit: Unit | undefined;
  readonly #unitWord: string | undefined;
  #largest = 0;

  constructor(table: Table, kind: ColumnKind, columns: ReadonlyMap<string, number>, unitWord?: string) {
    const doubt = DOUBTS[kind];
    this.kind = kind;
    this.#table = table;
    this.#columns = columns;
    this.#unitWord = unitWord ?? (doubt && table.options[doubt.option]);
    this.#unit = UNITS[kind][this.#unitWord ?? ''];
  }

  /** PlotJuggler leaves the NaN of an idle command empty. */
  has(cells: readonly string[]): boolean {
    const cell = (field: string): string => cells[this.#columns.get(field) ?? -1] ?? '';
    return !isBlank(cell('cmd')) || /^0([.,]0*)?$/.test(cell('cmd_type'));
  }

  reads(column: number): boolean {
    return [...this.#columns.values()].includes(column);
  }

  noteUses(): void {
    const subject = this.kind === 'ulc' ? 'speed' : this.kind;
    // Where the unit may be in doubt, the values settle it later.
    const usual = this.#columns.has('cmd_type') || DOUBTS[this.kind] ? undefined : Object.keys(UNITS[this.kind])[0];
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
    const { scale, cmdType } = this.#unit ?? Object.values(UNITS[this.kind])[0] ?? { scale: 1, cmdType: 0 };
    const message: Record<string, number> = {
      cmd: NaN,
      cmd_type: cmdType,
      enable: 1,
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
  check(): void {
    const doubt = DOUBTS[this.kind];
    if (!doubt || this.#unit || this.#columns.has('cmd_type')) return;
    const question = unitQuestion(doubt, this.#table.headings[this.#columns.get('cmd') ?? 0], this.#largest);
    if (question) throw new AmbiguousLog(this.#table.file, question);
  }

  #value(cell: string, column: number): number {
    const word = wordValue(cell, this.kind === 'gear' ? GEAR_VALUES : WORD_VALUES);
    if (word !== undefined) return word;
    const mark = this.#marks.get(column) ?? decimalMark(this.#table, column);
    this.#marks.set(column, mark);
    const isPercent = this.#unitWord === 'percent' || (this.#unit?.scale !== 100 && DOUBTS[this.kind] === PEDAL_DOUBT);
    const plain = plainNumber(isPercent ? withoutPercent(cell) : cell, mark);
    if (plain !== undefined) return Number(plain);
    const wanted = this.kind === 'gear' ? 'one of P, R, N, L and H' : `a number with a decimal ${mark}`;
    throw new BadMessage(`"${cell.slice(0, 40)}" in the column "${this.#table.headings[column]}" is not ${wanted}.`);
  }
}

/** For a file with a column or more for each subsystem, as in `steering_deg` or `ulc_limit_accel`. */
export function commandsByHeading(table: Table, warn?: Scan['warn']): CommandColumns[] {
  return COLUMN_KINDS.flatMap((kind) => {
    const [columns, fields] = [new Map<string, number>(), fieldsOf(kind)];
    let unit: string | undefined;
    let isMarkedCommand = false;
    let nearMiss: string | undefined;
    table.headings.forEach((heading, column) => {
      const words = wordsOf(heading);
      const unitWord = Object.hasOwn(UNITS[kind], words.at(-1) ?? '') ? words.pop() : undefined;
      // A row of units may repeat the heading's.
      if (words.at(-1) === unitWord) words.pop();
      const text = words.join(' ').replace(/^(?:.*\bvehicle (?=.* cmd)|cmd |command |target |desired )/, '');
      if (/^enabled?$/.test(text) && fields.includes('enable') && !columns.has('enable')) columns.set('enable', column);
      if (!SUBJECTS[kind].test(text)) return;
      const rest = text.replace(SUBJECTS[kind], '').replaceAll(' ', '_');
      const field = /^(_cmd|_command|_target)*(_value|_in)?$/.test(rest)
        ? 'cmd'
        : fields.find((name) => rest === `_${name}` || rest === `_cmd_${name}`);
      if (field === 'cmd') {
        // Beside `speed_cmd`, a plain `speed` is the measured one.
        if (isMarkedCommand) return;
        isMarkedCommand = /\b(cmd|command|target|desired)\b/.test(words.join(' '));
        if (columns.has('cmd') && !isMarkedCommand) return;
        unit = unitWord;
      }
      if (field) columns.set(field, column);
      else nearMiss ??= heading;
    });
    if (columns.has('cmd')) return [new CommandColumns(table, kind, columns, unit)];
    if (nearMiss)
      warn?.({
        file: table.file,
        message: `The column "${nearMiss}" is not read as a command. If it is one, name it ${USUAL_HEADINGS[kind]}.`,
      });
    return [];
  });
}

export function fieldsOf(kind: ColumnKind): string[] {
  const fields = definitionsOf(COMMAND_TOPICS[kind].type)[0].definitions;
  return kind === 'gear'
    ? ['cmd']
    : fields.filter((field) => !field.isConstant && !field.isComplex).map(({ name }) => name);
}
