/** Finds the commands in a file that has a column or more for each subsystem, as in `steering_deg` or `ulc_limit_accel`. */
import { wordsOf } from './cells.ts';
import { CMD_TYPES, COLUMN_KINDS, CommandColumns, fieldsOf, type ColumnKind } from './csv-commands.ts';
import type { Table } from './csv-table.ts';
import type { Scan } from './log.ts';
import { endingOf, splitUnit } from './units.ts';

/** A heading is a subject, then a ds_dbw field or nothing, then perhaps a unit. */
const SUBJECTS: Readonly<Record<ColumnKind, RegExp>> = {
  steering: /^(?:steering|steer)(?: wheel)?(?: angle)?/,
  brake: /^brake(?: pedal)?/,
  throttle: /^(?:throttle|accelerator)(?: pedal)?/,
  ulc: /^(?:ulc(?: speed| velocity)?|speed|velocity)/,
  gear: /^gear/,
};

const REMEDIES = {
  steering: "give the steering wheel's angle in degrees, under steering_cmd_deg",
  brake: 'give it in percent, under brake_cmd_percent',
  throttle: 'give it in percent, under throttle_cmd_percent',
  ulc: 'give it in m/s, under speed_cmd_mps',
  gear: 'name it gear_cmd',
};

/** Beside `speed_ref` or `setpoint_speed`, a plain `speed` may well be the measured one. */
const SET_POINT = /^(command(ed)?|cmd|target|set(point)?|sp|ref(erence)?|des(ired)?|demand|req(uest(ed)?)?)$/;

/** `warn` is told of the columns that were passed over, and yet may be commands. */
export function commandsByHeading(table: Table, warn?: Scan['warn']): CommandColumns[] {
  const { file, headings } = table;
  const passOver = (heading: string, remedy: string): void =>
    warn?.({ file, message: `The column "${heading}" is not read as a command. If it is one, ${remedy}.` });
  const commands = COLUMN_KINDS.flatMap((kind) => {
    const { columns, unit, missed } = columnsOf(headings, kind);
    if (missed) passOver(missed, REMEDIES[kind]);
    return columns.has('cmd') ? [new CommandColumns(table, kind, columns, unit)] : [];
  });
  const names = headings.map((heading) => wordsOf(heading).join(' '));
  const flags = [...names.keys()].filter((column) => /\b(enable|engage)d?\b/.test(names[column]));
  const isRead = (column: number): boolean =>
    names[column] === 'dbw enabled' || commands.some((each) => each.reads(column));
  if (commands.length > 0 && flags.length > 0 && !flags.some(isRead)) passOver(headings[flags[0]], 'name it enable');
  return commands;
}

interface Found {
  /** By field. */
  readonly columns: Map<string, number>;
  /** As the heading of `cmd` gives it. */
  readonly unit: string | undefined;
  readonly missed: string | undefined;
}

function columnsOf(headings: readonly string[], kind: ColumnKind): Found {
  const [columns, fields] = [new Map<string, number>(), fieldsOf(kind)];
  let [unit, nearMiss]: (string | undefined)[] = [];
  let isMarkedCommand = false;
  headings.forEach((heading, column) => {
    const [name] = splitUnit(heading);
    const { words, unit: unitWord } = endingOf(kind === 'gear' ? name : heading, Object.keys(CMD_TYPES[kind]));
    const text = words.join(' ').replace(/^(?:.*\bvehicle (?=.* cmd)|cmd |command |target |desired )/, '');
    if ([text, name].some((each) => /^enabled?$/i.test(each)) && fields.includes('enable') && !columns.has('enable'))
      columns.set('enable', column);
    if (!SUBJECTS[kind].test(text)) {
      if (kind === 'steering' && /\bsteer(ing)?\b/.test(text)) nearMiss ??= heading;
      return;
    }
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
  const read = new Set(columns.values());
  const setPoint = headings.find(
    (heading, column) => !isMarkedCommand && !read.has(column) && isSetPoint(heading, kind),
  );
  return { columns, unit, missed: setPoint ?? (columns.has('cmd') ? undefined : nearMiss) };
}

function isSetPoint(heading: string, kind: ColumnKind): boolean {
  const words = wordsOf(heading);
  return words.some((word) => SET_POINT.test(word)) && words.some((word) => SUBJECTS[kind].exec(word)?.[0] === word);
}
