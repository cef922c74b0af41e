/** What a scenario takes from a log. */
import { InputError, type Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';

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
export async function readLogCommands(path: string, _options: LogOptions): Promise<LogCommands> {
  throw new InputError([{ file: path, message: 'Logs cannot be read yet.' }]);
}

/** The times of one stream of a log, for a built-in controller to send at. */
export async function readLogCadence(path: string, _options: LogOptions): Promise<LogCadence> {
  throw new InputError([{ file: path, message: 'Logs cannot be read yet.' }]);
}
