/** Looking into a recorded log, and turning it into a scenario. */
import { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import { logOptions, type LogOptions } from '../core/scenario/outside.ts';
import { fileToken, takes } from './rpc.ts';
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
  /** A ds_dbw `command` that can time out, a one-shot `request` that cannot, or any `other` stream. */
  readonly role: 'command' | 'request' | 'other';
  readonly count: number;
  /** Gaps for each second from the first message to the last. */
  readonly rateHz: number;
  readonly maxGapMs: number;
  readonly maxGapAtS: number;
  readonly firstS: number;
  readonly lastS: number;
  /** The number of gaps from each `fromMs` up to the next. */
  readonly histogram: readonly { readonly fromMs: number; readonly count: number }[];
  /** Gaps as long as the timeout, which trip it whatever their phase. */
  readonly timeoutCount: number;
  /** The first thousand of them. */
  readonly timeouts: readonly Gap[];
  /** Gaps less than one physics step short of the timeout. Their phase decides. */
  readonly marginalCount: number;
  /** The longest gap in each of a few hundred slices of the stream, in order. */
  readonly worstGaps: readonly Gap[];
}

export interface LogInspection {
  readonly format: 'mcap' | 'db3' | 'csv';
  readonly files: readonly string[];
  readonly durationS: number;
  readonly timeoutMs: number;
  readonly streams: readonly StreamReport[];
  readonly warnings: readonly Problem[];
}

export const DEFAULT_TIMEOUT_MS = 100;
export const timeoutMs = z.number().min(1).max(3_600_000);

export type Answer<Result> = { readonly question: LogQuestion } | { readonly result: Result };

export const logCalls = {
  /** Cancels the inspection before it, if that is still reading. */
  'logs.inspect': takes({
    file: fileToken,
    options: logOptions,
    timeoutMs: timeoutMs.default(DEFAULT_TIMEOUT_MS),
  }).gives<Answer<LogInspection>>(),
  /** A scenario that replays the log's commands or, given `options.stream`, cruises with that stream's timing. */
  'logs.draft': takes({ file: fileToken, options: logOptions }).gives<Answer<Draft>>(),
};
