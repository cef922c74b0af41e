/** Saved runs set against each other: a comparison, the four delivery policies, and the pinned baselines. */
import { z } from 'zod';
import { compareOptions, type Comparison } from '../core/analysis/compare.ts';
import type { DifferenceTrace } from '../core/analysis/difference.ts';
import type { MetricDelta } from '../core/analysis/metrics.ts';
import type { PolicyOutcome } from '../core/analysis/policies.ts';
import { tolerancesSchema, type Tolerances } from '../core/analysis/tolerance.ts';
import { COLOUR_SLOTS, type RunInfo } from './library.ts';
import { fileToken, runId, step, takes } from './rpc.ts';

/** Besides the baseline. More would have to share a colour. */
export const MAX_COMPARED_RUNS = COLOUR_SLOTS - 1;

export type RunLabel = Pick<RunInfo, 'id' | 'number' | 'colour' | 'name'> & { readonly stepHz: number };

/** One input that differs. A side is left out where that run has no such key. */
export interface InputChange {
  /** A `--set` key, or `recorded.` and the kind of data, whose value is a digest. */
  readonly key: string;
  readonly baseline?: unknown;
  readonly run?: unknown;
  /** 0 unless the values parted in mid-run. */
  readonly fromStep: number;
}

export interface RunComparison extends Comparison {
  readonly baseline: RunLabel;
  readonly run: RunLabel;
  /** The chief effect and its cause, as in "Stopping distance +1.8 m, from 2 changed values." */
  readonly headline: string;
  readonly changes: readonly InputChange[];
  readonly metrics: readonly MetricDelta[];
}

export interface BaselineCheck {
  readonly baseline: RunLabel;
  readonly verdict: Comparison['verdict'];
  readonly firstDivergence: Comparison['firstDivergence'];
  readonly firstViolation: Comparison['firstViolation'];
  /** Of the re-run, by the rule for any run. One that fails does so however like its baseline it is. */
  readonly passed: boolean | null;
  readonly failures: readonly string[];
  /** Null if the re-run was identical, and so was not kept, or could not start. */
  readonly rerunId: string | null;
  readonly changes: readonly InputChange[];
  readonly notes: readonly string[];
}

/** Long work in the service. One of each kind runs at a time. */
export const TASKS = ['finish', 'what-if', 'baselines', 'sweep', 'margin', 'hunt', 'fit'] as const;
export type TaskKind = (typeof TASKS)[number];

const pair = { baselineId: runId, runId, options: compareOptions };
const several = { baselineId: runId, runIds: z.array(runId).min(1).max(MAX_COMPARED_RUNS), options: compareOptions };
const channel = z.string().max(200);

export const compareCalls = {
  'compare.runs': takes(several).gives<RunComparison[]>(),
  /** Every resolved input of a run, one a line, for a diff. */
  'compare.inputs': takes({ runId }).gives<string>(),
  /** These two count in the baseline's steps, and give null if the runs do not align or one lacks the channel. */
  'compare.trace': takes({
    ...pair,
    channel,
    from: step,
    to: step,
    buckets: z.int().min(1).max(5000),
  }).gives<DifferenceTrace | null>(),
  'compare.violation': takes({ ...pair, channel, step, direction: z.enum(['next', 'previous']) }).gives<
    number | null
  >(),
  'compare.report': takes({ ...several, file: fileToken }).gives(),
  /** The command line judges by the same ones. */
  'compare.tolerances': takes({}).gives<Tolerances>(),
  'compare.saveTolerances': takes({ tolerances: tolerancesSchema }).gives(),

  'compare.whatIf': takes({ runId }).gives<PolicyOutcome[]>(),
  /** Re-runs every pinned run, with this polaris.json if one is given. */
  'baselines.check': takes({ vehicleFile: fileToken.nullable() }).gives<BaselineCheck[]>(),
  /** Moves the pin and the labels to the re-run. The old baseline is kept, unpinned. */
  'baselines.accept': takes({ baselineId: runId, rerunId: runId }).gives(),

  /** The task's own call then answers with what it had finished. */
  'task.cancel': takes({ task: z.enum(TASKS) }).gives(),
};

/** Both count runs, and `done` may be a fraction. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

export interface CompareNotices {
  /** About ten times a second while a task runs, and with null when it ends. */
  progress: { readonly task: TaskKind; readonly progress: Progress | null };
}
