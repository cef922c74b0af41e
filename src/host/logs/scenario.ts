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
import { LIMITS, pastLimit } from './limits.ts';
import { AmbiguousLog } from './log.ts';
import { CHOOSE_A_PART, MessageRows, toNanosecond } from './message-rows.ts';
import { readLog, type Entry, type Pass, type Reader } from './read.ts';
import { Spool } from './spool.ts';
import { commandOf, rooted } from './streams.ts';
import { IN_MEMORY, type Keeping } from './tape.ts';

export interface LogCommands<Rows = Float64Array> {
  /** Rows as in core/link/message.ts, in order, with times from 0. */
  readonly messages: Rows;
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
export async function readLogCommands<Rows = Float64Array>(
  path: string,
  options: LogOptions,
  keeping = IN_MEMORY as Keeping<Rows>,
): Promise<LogCommands<Rows>> {
  const spool = new Spool();
  return gatherCommands(path, options, keeping, spool).finally(() => spool.close());
}

async function gatherCommands<Rows>(
  path: string,
  options: LogOptions,
  keeping: Keeping<Rows>,
  spool: Spool,
): Promise<LogCommands<Rows>> {
  const reading = { options, needsCommands: true, maxMessages: keeping.maxMessages };
  const { reader, warnings, engagements } = await readPart(path, reading, (count) => {
    const [dropped, sets, types] = [new Tally(), new Map<string, MessageRows>(), new Set<string | null>()];
    const listen: Reader['listen'] = (stream) => {
      const command = commandOf(stream);
      types.add(stream.type);
      if (!command || command.namespace !== rooted(options.namespace ?? command.namespace)) return undefined;
      const rows = sets.get(command.namespace) ?? new MessageRows(path, spool);
      const note = (why: string): void => dropped.add(`${stream.name}: ${why}`);
      sets.set(command.namespace, rows);
      return (entry) => {
        count();
        rows.add(entry.timeNs, decodeRow(command.kind, entry, note));
      };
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
    ...rows.finish(engagements.of(namespace), keeping, (message) => warnings.push({ file: path, message })),
    warnings,
  };
}

/** The times of one stream of a log, for a built-in controller to send at. */
export async function readLogCadence(path: string, options: LogOptions): Promise<LogCadence> {
  const reading = { options, needsCommands: false, maxMessages: LIMITS.messages };
  const { reader, warnings } = await readPart(path, reading, (count) => {
    const [names, streams] = [new Set<string>(), new Map<string, number[]>()];
    const listen: Reader['listen'] = ({ name }) => {
      names.add(name);
      if (rooted(name) !== rooted(options.stream ?? name)) return undefined;
      const times = streams.get(name) ?? [];
      streams.set(name, times);
      return ({ timeNs }) => {
        count();
        times.push(timeNs / 1e9);
      };
    };
    return { names, streams, listen };
  });

  const { names, streams } = reader;
  const usable = [...streams].filter(([, times]) => times.some((timeS) => timeS !== times[0]));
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
  const times = Float64Array.from(usable[0][1]).sort();
  return { timesS: times.map((timeS) => toNanosecond(timeS - times[0])), warnings };
}

/**
 * Reads the part of the log between `fromS` and `toS`, which count from its earliest message as an inspection does.
 * A reader calls `count` before it keeps a message.
 */
function readPart<Kind extends Reader>(
  path: string,
  { options, needsCommands, maxMessages }: { options: LogOptions; needsCommands: boolean; maxMessages: number },
  create: (count: () => void) => Kind,
): Promise<Pass<Kind>> {
  const { fromS = -Infinity, toS = Infinity } = options;
  const check = (count: number): void => {
    if (count <= maxMessages) return;
    throw pastLimit(
      path,
      `This would hold more than ${plural(maxMessages, 'message')} of the log in memory`,
      CHOOSE_A_PART,
    );
  };
  const begin = (earlier?: Pass<Kind>): Kind => {
    let [kept, expected] = [0, 0];
    const reader = create(() => check(++kept));
    const expect: Reader['expect'] = (stream, count) => check(reader.listen(stream) ? (expected += count) : 0);
    if (fromS === -Infinity && toS === Infinity) return maxMessages < Infinity ? { ...reader, expect } : reader;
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
