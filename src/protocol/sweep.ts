/** Many runs of one scenario: sweeps, and the search for a margin. */
import { z } from 'zod';
import type { Bracket, Probe } from '../core/analysis/bisect.ts';
import { MAX_VARIANTS, type Axis } from '../core/analysis/sweep-plan.ts';
import type { SweepRow } from '../core/analysis/sweep-table.ts';
import type { Expect } from '../core/measure/verdict.ts';
import { scenarioSchema } from '../core/scenario/schema.ts';
import { fileToken, takes } from './rpc.ts';
import { draft } from './session.ts';

export interface SweepInfo {
  /** A hash of the model, the scenario, its files and the axes, so every shard of a sweep has the same one. */
  readonly id: string;
  /** The scenario's, unless it was given another. */
  readonly name: string;
  /** When its results began to be made, or were imported. ISO 8601, in UTC. */
  readonly createdAt: string;
  readonly axes: readonly Axis[];
  /** Variants with a result, and all of them. */
  readonly done: number;
  readonly total: number;
}

export interface Margin extends Bracket {
  readonly key: string;
  /** The answer in a sentence. */
  readonly text: string;
  /** What a run was held to, in words and as bounds. */
  readonly criterion: string;
  readonly expect: Expect;
  /** How often the outcome was seen to change across the range. */
  readonly flips: number;
  /** Every value that was tried, in order. */
  readonly probes: readonly Probe[];
}

/** A saved run, and its worst step. */
export interface Opened {
  readonly runId: string;
  readonly step: number;
}

export const sweepName = z.string().trim().min(1).max(200);

const sweepId = z.string().min(1).max(64);
/** As `--vary` takes it. */
const vary = z.string().max(100_000);

const seeds = z.int().min(1).max(MAX_VARIANTS).optional();
const key = z.string().max(200);

export const sweepCalls = {
  /** Newest first. */
  'sweep.list': takes({}).gives<SweepInfo[]>(),
  /** Stores the plan. If the same sweep is there already, its results are kept. */
  'sweep.create': takes({
    draft,
    vary: z.array(vary).max(31),
    seeds,
    name: sweepName.optional(),
  }).gives<SweepInfo & { warnings: string[] }>(),
  /** Runs the variants that have no result yet, or with `again` all, as the task `sweep`. */
  'sweep.run': takes({ sweepId, again: z.boolean().optional() }).gives<SweepInfo & { remark: string | null }>(),
  /** Each has the usual figures, the scenario's own, and those that `figures` names. */
  'sweep.rows': takes({ sweepId, figures: z.array(key).max(1000).optional() }).gives<SweepRow[]>(),
  'sweep.rename': takes({ sweepId, name: sweepName }).gives(),
  /** Saves a variant in full, unless that was done before, and finds its worst step, by `metric` if one is given. */
  'sweep.open': takes({ sweepId, variant: z.int().min(0), metric: key.optional() }).gives<Opened>(),
  'sweep.csv': takes({ sweepId, file: fileToken }).gives(),
  'sweep.delete': takes({ sweepId }).gives(),
  'sweep.import': takes({ file: fileToken }).gives<SweepInfo>(),

  /** The task `margin`. Null if it was cancelled. */
  'margin.find': takes({
    draft,
    vary,
    seeds,
    resolution: z.number().positive().optional(),
    criterion: z.string().max(10_000).optional(),
  }).gives<Margin | null>(),
  /** Saves one of its runs in full. */
  'margin.open': takes({
    draft,
    key,
    value: z.number(),
    seed: z.int().optional(),
    expect: scenarioSchema.shape.expect.optional(),
  }).gives<Opened>(),
};
