/** What a scenario takes from a log: its commands, or the timing of one stream. */
import { InputError, messageOf, type Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import { plural } from '../../core/wording.ts';
import {
  BadMessage,
  commandRow,
  isStreamed,
  OBEYED_TYPES,
  type CommandKind,
  type RosMessage,
} from '../../core/ros/commands.ts';
import { isObject } from '../../core/ros/check.ts';
import { GEAR_NAMES } from '../../core/vehicle/command.ts';
import { GEAR_NUMBERS } from './csv-commands.ts';
import { LIMITS } from './limits.ts';
import { AmbiguousLog, type Scan } from './log.ts';
import { MessageRows, toNanosecond } from './message-rows.ts';
import { readLog, type Entry, type Pass, type Reader } from './read.ts';
import { withSpool, type Spool } from './spool.ts';
import { commandOf, rooted } from './streams.ts';
import type { LogTape } from './tape.ts';
import { Track } from './track.ts';

export interface LogCommands {
  /** In order, with times from 0. */
  readonly tape: LogTape;
  /** Ends before the silence after the last command could time out. */
  readonly durationS: number;
  readonly warnings: Problem[];
}

export interface LogCadence {
  /** In order, from 0. */
  readonly timesS: Float64Array;
  readonly warnings: Problem[];
}

/** The ds_dbw commands of a bag or a CSV file, at their recorded times. */
export function readLogCommands(path: string, options: LogOptions): Promise<LogCommands> {
  return withSpool((spool) => gatherCommands(path, options, spool));
}

async function gatherCommands(path: string, options: LogOptions, spool: Spool): Promise<LogCommands> {
  const { reader, warnings, engagements } = await readPart(path, { options, needsCommands: true }, () => {
    const [dropped, sets, types] = [new Tally(), new Map<string, MessageRows>(), new Set<string | null>()];
    const listen: Reader['listen'] = (stream) => {
      const command = commandOf(stream);
      types.add(stream.type);
      if (!command || command.namespace !== rooted(options.namespace ?? command.namespace)) return undefined;
      const rows = sets.get(command.namespace) ?? new MessageRows(path, spool);
      const note = (why: string): void => dropped.add(`${stream.name}: ${why}`);
      sets.set(command.namespace, rows);
      return (entry) => rows.add(entry.timeNs, decodeRow(command.kind, entry, note));
    };
    return { dropped, sets, types, listen };
  });
  warnings.push(...reader.dropped.problems(path));

  const driving = [...reader.sets].filter(([, rows]) => rows.lastStreamedNs > -Infinity);
  if (driving.length === 0)
    throw new InputError([...warnings, { file: path, message: noCommands(reader.types, options) }]);
  if (driving.length > 1) {
    const choices = driving.map(([namespace]) => namespace);
    throw new AmbiguousLog(path, { option: 'namespace', text: 'The log has more than one set of commands.', choices });
  }
  const [[namespace, rows]] = driving;
  return {
    ...rows.finish(engagements.of(namespace), (message) => warnings.push({ file: path, message })),
    warnings,
  };
}

/** The times of one stream of a log, for a built-in controller to send at. */
export function readLogCadence(path: string, options: LogOptions): Promise<LogCadence> {
  return withSpool((spool) => gatherCadence(path, options, spool));
}

async function gatherCadence(path: string, options: LogOptions, spool: Spool): Promise<LogCadence> {
  const { reader, warnings } = await readPart(path, { options }, () => {
    const [names, streams] = [new Set<string>(), new Map<string, Track>()];
    const listen: Reader['listen'] = ({ name }) => {
      names.add(name);
      if (rooted(name) !== rooted(options.stream ?? name)) return undefined;
      const times = streams.get(name) ?? new Track(spool, 0);
      streams.set(name, times);
      return ({ timeNs }) => times.addRow(timeNs, []);
    };
    return { names, streams, listen };
  });

  const { names, streams } = reader;
  const usable = [...streams].filter(([, times]) => times.spanNs() > 0);
  if (usable.length > 1) {
    const choices = usable.map(([name]) => name);
    throw new AmbiguousLog(path, { option: 'stream', text: 'More than one stream could lend its timing.', choices });
  }
  if (usable.length === 0) {
    const message =
      options.stream !== undefined && streams.size === 0
        ? `There is no stream "${options.stream}". ${didYouMean(options.stream, names)}`
        : 'A stream needs messages at two different times to lend its timing.';
    throw new InputError([...warnings, { file: path, message }]);
  }
  const [[name, times]] = usable;
  const timesS = new Float64Array(Math.min(times.count, LIMITS.lentTimes));
  const cursor = times.cursor();
  const firstS = cursor.timeNs / 1e9;
  for (let i = 0; i < timesS.length; i++, cursor.next()) timesS[i] = toNanosecond(cursor.timeNs / 1e9 - firstS);
  if (times.count > timesS.length) {
    const lent = `Only the first ${plural(timesS.length, 'message')} of ${name} lend their timing, which repeats after ${Math.round(timesS.at(-1)!)} s.`;
    warnings.push({ file: path, message: `${lent} Choose a later part with controller.log.fromS.` });
  }
  return { timesS, warnings };
}

/** Reads the part of the log between `fromS` and `toS`, which count from its earliest message as an inspection does. */
function readPart<Kind extends Reader>(
  path: string,
  { options, needsCommands }: Pick<Scan, 'options' | 'needsCommands'>,
  create: () => Kind,
): Promise<Pass<Kind>> {
  const { fromS = -Infinity, toS = Infinity } = options;
  const begin = (earlier?: Pass<Kind>): Kind => {
    const reader = create();
    if (fromS === -Infinity && toS === Infinity) return reader;
    if (!earlier) return { ...reader, listen: () => undefined, needsAnother: () => true };
    const listen: Reader['listen'] = (stream) => {
      const listener = reader.listen(stream);
      return (entry) => {
        const timeS = (entry.timeNs - earlier.startNs) / 1e9;
        if (timeS >= fromS && timeS <= toS) listener?.(entry);
      };
    };
    return { ...reader, listen };
  };
  return readLog(path, { options, needsCommands, begin });
}

/** A cell that is not a value stops the reading, for the user can mend it. A bad message in a bag is only left out. */
export function decodeRow(kind: CommandKind, entry: Entry, note: (why: string) => void): Float64Array | null {
  let message: RosMessage | undefined;
  try {
    message = kind === 'enable' || kind === 'disable' ? {} : entry.message();
    const type = Number(message.cmd_type ?? 0);
    if (isStreamed(kind) && !OBEYED_TYPES[kind].includes(type))
      note(`cmd_type ${type} is not simulated, and counts as CMD_NONE.`);
    const gear = kind === 'gear' && isObject(message.cmd) ? Number(message.cmd.value) : 0;
    if (!(gear in GEAR_NAMES)) note(`There is no gear ${gear}, so nothing shifts. ${GEAR_NUMBERS}`);
    return commandRow(kind, message);
  } catch (error) {
    if (error instanceof InputError || (error instanceof BadMessage && !message)) throw error;
    note(`${message ? '' : 'A message cannot be decoded. '}${messageOf(error)} It is left out.`);
    return null;
  }
}

/** Counts each kind of trouble, so that ten thousand bad messages make one warning. */
export class Tally {
  readonly #counts = new Map<string, number>();

  add(text: string): void {
    if (this.#counts.has(text) || this.#counts.size < 20) this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1);
  }

  problems(file: string): Problem[] {
    return [...this.#counts].map(([text, count]) => ({ file, message: `${text} (${plural(count, 'message')})` }));
  }
}

function noCommands(types: ReadonlySet<string | null>, { namespace, fromS, toS }: LogOptions): string {
  if ([...types].some((type) => type?.startsWith('dbw_polaris_msgs/'))) {
    return 'The log has commands for the older dbw_polaris interface, which Furrow does not speak. A built-in controller can still take their timing: give it this file and controller.log.stream.';
  }
  const where =
    (namespace === undefined ? '' : ` under ${namespace}`) +
    ((fromS ?? toS) === undefined ? '' : ' between fromS and toS');
  return `The log has no steering, brake, throttle or speed commands${where}. In CSV, name their columns steering_deg, brake_percent, throttle_percent or speed_mps. To use only its timing, keep the file and set controller.kind to cruise.`;
}
