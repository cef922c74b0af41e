/** Looking into a recorded log, and turning it into a scenario. */
import { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import type { Disengagement } from '../core/measure/summary.ts';
import { logOptions, type LogOptions } from '../core/scenario/outside.ts';
import { fileToken, runId, step, takes } from './rpc.ts';
import type { Draft } from './session.ts';

/** Something that the file leaves open. Any one of `choices`, given as `option`, settles it. */
export interface LogQuestion {
  readonly option: keyof LogOptions;
  readonly text: string;
  readonly choices: readonly string[];
}

/** A silence on one stream. Times count from the log's first message. */
export interface Gap {
  readonly atS: number;
  readonly gapMs: number;
}

export interface StreamReport {
  readonly name: string;
  readonly type: string | null;
  /** A ds_dbw `command` can time out. A one-shot `request` and a `report` cannot. Any `other` stream might. */
  readonly role: 'command' | 'request' | 'report' | 'other';
  readonly count: number;
  /** Gaps for each second from the first message to the last. */
  readonly rateHz: number;
  readonly maxGapMs: number;
  readonly maxGapAtS: number;
  readonly firstS: number;
  readonly lastS: number;
  /** The number of gaps from each `fromMs` up to the next. */
  readonly histogram: readonly { readonly fromMs: number; readonly count: number }[];
  /** Gaps as long as the timeout, which trip it whatever their phase. A silence to the log's end is one. */
  readonly timeoutCount: number;
  /** The first thousand of them. */
  readonly timeouts: readonly Gap[];
  /** Those in which the stamps stayed regular: the commands were sent on time, and held up on the way. */
  readonly heldUpCount: number;
  /** Gaps as long, which are not counted because the command or drive-by-wire was disabled. */
  readonly disabledCount: number;
  /** The stream's last message, if it stopped for good while the log went on and that counts as a timeout. */
  readonly stoppedAtS: number | null;
  /** Gaps less than one physics step short of the timeout. Their phase decides. */
  readonly marginalCount: number;
  /** The longest gap in each of a few hundred slices of the stream, in order. */
  readonly worstGaps: readonly Gap[];
}

export function canTimeOut(role: StreamReport['role']): boolean {
  return role === 'command' || role === 'other';
}

/** How a CSV file was read. */
export interface TableReport {
  /** The program whose layout it has, if that is a known one. */
  readonly tool: string | null;
  readonly columns: readonly { readonly heading: string; readonly use: string }[];
}

export type { Disengagement };

export interface LogInspection {
  readonly format: 'mcap' | 'db3' | 'csv';
  readonly files: readonly string[];
  readonly durationS: number;
  readonly timeoutMs: number;
  readonly streams: readonly StreamReport[];
  /** Null for a bag. */
  readonly table: TableReport | null;
  /** The first thousand. */
  readonly disengagements: readonly Disengagement[];
  /** Where every topic stalled together while the stamps stayed regular. The streams' figures are without them. */
  readonly recorderStalls: readonly Gap[];
  readonly warnings: readonly Problem[];
}

/** A log that has become a run. */
export interface ImportedLog {
  readonly runId: string;
  /** The one that was given, or remembered. */
  readonly mapping: Readonly<Record<string, string>>;
  /** The columns or numeric fields that a mapping can name. */
  readonly fields: readonly string[];
  /** What each signal was made of, by its key. */
  readonly sources: Readonly<Record<string, string>>;
  /** Which columns gave the times and the commands. Null for a bag. */
  readonly table: TableReport | null;
  readonly warnings: readonly Problem[];
}

/** A replay that is ready to be continued from its start. */
export interface StartedReplay {
  readonly runId: string;
  /** The measured run to lay it over: the log's, or the part of it that is replayed. */
  readonly measuredId: string;
  readonly warnings: readonly Problem[];
}

export const DEFAULT_TIMEOUT_MS = 100;
export const timeoutMs = z.number().min(1).max(3_600_000);

export type Answer<Result> = { readonly question: LogQuestion } | { readonly result: Result };

export interface LogNotices {
  /** How far the inspection or the import has come, in whole percent. */
  'log-percent': number;
}

export const logCalls = {
  /** Cancels the inspection before it, if that is still reading. */
  'logs.inspect': takes({
    file: fileToken,
    options: logOptions,
    timeoutMs: timeoutMs.default(DEFAULT_TIMEOUT_MS),
  }).gives<Answer<LogInspection>>(),
  /** Makes a measured run. It cancels an inspection or an import before it. `map` is as `--map` takes it. */
  'logs.import': takes({
    file: fileToken,
    options: logOptions,
    map: z.array(z.string().max(2000)).max(1000).optional(),
  }).gives<Answer<ImportedLog>>(),
  /** Ends the inspection or the import, which then fails. */
  'logs.cancel': takes({}).gives(),
  'logs.replay': takes({
    runId,
    from: step,
    to: step.optional(),
    vehicleFile: fileToken.nullable(),
    settings: z.record(z.string(), z.json()),
  }).gives<StartedReplay>(),
  /** A scenario that replays the log's commands or, given `options.stream`, cruises with that stream's timing. */
  'logs.draft': takes({ file: fileToken, options: logOptions }).gives<Answer<Draft>>(),
};
