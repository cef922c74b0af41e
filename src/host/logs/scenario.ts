/** What a scenario takes from a log: its commands, or the timing of one stream. */
import { plural } from '../../core/wording.ts';
import { InputError, messageOf, type Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import {
  BadMessage,
  commandRow,
  isStreamed,
  OBEYED_TYPES,
  type CommandKind,
  type RosMessage,
} from '../ros/commands.ts';
import { AmbiguousLog, commandOf, type LogStream } from './log.ts';
import { MessageRows, toNanosecond } from './message-rows.ts';
import { scanLog } from './scan.ts';

export interface LogCommands {
  /** Rows as in core/link/message.ts, in order, with times from 0. */
  readonly messages: Float64Array;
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
export async function readLogCommands(path: string, options: LogOptions): Promise<LogCommands> {
  const warnings: Problem[] = [];
  const dropped = new Tally();
  const sets = new Map<string, MessageRows>();
  const types = new Set<string | null>();
  await scanWindow(path, options, warnings, (stream) => {
    const command = commandOf(stream);
    types.add(stream.type);
    if (!command || (options.namespace !== undefined && command.namespace !== rooted(options.namespace)))
      return undefined;
    const rows = sets.get(command.namespace) ?? new MessageRows(path);
    sets.set(command.namespace, rows);
    return (timeS, decode) =>
      rows.add(
        timeS,
        decodeRow(command.kind, decode, (why) => dropped.add(`${stream.name}: ${why}`)),
      );
  });
  warnings.push(...dropped.problems(path));

  const driving = [...sets].filter(([, rows]) => rows.lastStreamedS > -Infinity);
  if (driving.length === 0) throw new InputError([...warnings, { file: path, message: noCommands(types, options) }]);
  if (driving.length > 1) {
    const choices = driving.map(([namespace]) => namespace);
    throw new AmbiguousLog(path, { option: 'namespace', text: 'The log has more than one set of commands.', choices });
  }
  return { ...driving[0][1].finish(), warnings };
}

/** The times of one stream of a log, for a built-in controller to send at. */
export async function readLogCadence(path: string, options: LogOptions): Promise<LogCadence> {
  const warnings: Problem[] = [];
  const names = new Set<string>();
  const wanted = options.stream === undefined ? undefined : rooted(options.stream);
  const streams = new Map<string, number[]>();
  await scanWindow(path, options, warnings, ({ name }) => {
    names.add(name);
    if (wanted !== undefined && rooted(name) !== wanted) return undefined;
    const times = streams.get(name) ?? [];
    streams.set(name, times);
    return (timeS) => times.push(timeS);
  });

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

type WindowListener = (timeS: number, decode: () => RosMessage) => void;

/** Scans the part of the log between `fromS` and `toS`, which count from its first message as an inspection does. */
async function scanWindow(
  path: string,
  options: LogOptions,
  warnings: Problem[],
  listen: (stream: LogStream) => WindowListener | undefined,
): Promise<void> {
  let originNs: bigint | undefined;
  if (options.fromS !== undefined || options.toS !== undefined) {
    const lower = (timeNs: bigint): void =>
      void (originNs = originNs === undefined || timeNs < originNs ? timeNs : originNs);
    await scanLog(path, { options, warn: () => undefined, listen: () => lower });
  }
  const { fromS = -Infinity, toS = Infinity } = options;
  await scanLog(path, {
    options,
    warn: (problem) => warnings.push(problem),
    listen(stream) {
      const listener = listen(stream);
      if (!listener) return undefined;
      return (timeNs, decode) => {
        const timeS = Number(timeNs - (originNs ??= timeNs)) / 1e9;
        if (timeS >= fromS && timeS <= toS) listener(timeS, decode);
      };
    },
  });
}

/** A cell that is not a value stops the reading, for the user can mend it. A bad message in a bag is only left out. */
function decodeRow(kind: CommandKind, decode: () => RosMessage, note: (why: string) => void): Float64Array | null {
  let message: RosMessage | undefined;
  try {
    message = kind === 'enable' || kind === 'disable' ? {} : decode();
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
class Tally {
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

function rooted(name: string): string {
  return `/${name.replace(/^\/|\/$/g, '')}`;
}
