/**
 * A bundle is gzipped lines of JSON: a header, a `run` record, the run's contents, and an `end` record. It holds data
 * only, and a reader trusts none of it until it has passed these schemas.
 */
import { z } from 'zod';
import { isSoundAnswer } from '../../core/control/program/answer.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { ENDINGS, type Ending } from '../../core/kernel/endings.ts';
import { FATES } from '../../core/kernel/fates.ts';
import type { Turn } from '../../core/kernel/tape.ts';
import { REDUCERS } from '../../core/scenario/measures.ts';
import { DELIVERIES, scenarioSchema } from '../../core/scenario/schema.ts';
import type { Snapshot } from '../../core/kernel/snapshot.ts';
import { CAUSES, EVENT_KINDS, LOG_CAUSES, type EventKind, type RunEvent } from '../../core/kernel/events.ts';
import { FAULTS, type RunInput, type RunSetup } from '../../core/run/setup.ts';
import { surveySchema } from '../../core/scenario/survey.ts';
import type { Summary } from '../../core/measure/summary.ts';
import { bookmark, runLabels } from '../../protocol/library.ts';
import { step } from '../../protocol/rpc.ts';
import { RUN_ID } from '../store/new-run.ts';
import { CHUNK_ROWS, TABLE_NAMES } from '../store/table.ts';
import { PIECE_TURNS } from '../store/transcript.ts';
import { withoutAddresses } from './foreign.ts';

export const BUNDLE_NAME = 'furrow-run';

/** Rises when an older reader would misread a bundle. Every older format stays readable. */
export const BUNDLE_FORMAT = 2;

/** Events or inputs in one record. */
export const LIST_ITEMS = 1000;

const MAX_CHANNELS = 2000;

/** A faulted run has figures that are not finite. */
const figure = z.custom<number>((value) => typeof value === 'number', 'Expected a number.');
const words = z.string().max(100_000);
const doubles = z.instanceof(Float64Array);
const bytes = z.instanceof(Uint8Array);

function figures<Key extends string>(...keys: Key[]): z.ZodObject<Record<Key, typeof figure>, z.core.$loose> {
  return z.looseObject(Object.fromEntries(keys.map((key) => [key, figure])) as Record<Key, typeof figure>);
}

const cause = z.enum([...CAUSES, ...LOG_CAUSES]);
const percentiles = figures('p50Ms', 'p95Ms', 'p99Ms', 'maxMs');
const silences = z.array(
  figures('startS', 'durationS', 'step').extend({
    cause,
    subsystems: z.array(words),
    needed: z.array(z.enum(CAUSES)).optional(),
    explanation: words,
    cure: words,
  }),
);

const stop = figures('distanceM', 'timeS', 'peakDecelerationMps2', 'entrySpeedMps', 'step').extend({
  hardestStep: figure.optional(),
  calledOff: z.literal(true).optional(),
});
const measureDetail = figures('samples', 'lowStep', 'highStep').extend({
  by: z.enum(REDUCERS),
  unit: words,
  least: figure.optional(),
  missing: words.optional(),
});
const check = z.looseObject({
  key: words,
  value: figure.nullable(),
  least: figure.optional(),
  min: figure.optional(),
  max: figure.optional(),
  passed: z.boolean(),
  step: step.optional(),
  missing: words.optional(),
});

export const summarySchema: z.ZodType<Summary> = z.looseObject({
  name: runLabels.shape.name,
  source: z.literal('log').optional(),
  disengagements: z.array(z.object({ timeS: z.number(), reason: words, explanation: words })).optional(),
  status: z.enum(['running', 'finished', 'interrupted', 'faulted']),
  ending: z.enum(Object.keys(ENDINGS) as Ending[]).nullable(),
  reset: z.literal(true).optional(),
  lostStep: step.optional(),
  lostBy: z.enum(['disengagement', 'silence']).optional(),
  neverEnabled: z.literal(true).optional(),
  error: words.optional(),
  steps: step,
  stepHz: z.number().positive(),
  timeS: z.number(),
  delivery: z.enum(DELIVERIES),
  controller: scenarioSchema.shape.controller.unwrap().shape.kind.unwrap().optional(),
  modelVersion: z.int(),
  stateHash: words,
  stateLayout: words.optional(),
  program: z
    .object({ cycles: step, digest: words.nullable(), commit: words.nullable(), notes: z.array(words) })
    .optional(),
  timing: figures(
    ...(['sent', 'timeoutCount', 'maxCommandAgeS', 'worstStep', 'maxQueueDepth', 'lowWater'] as const),
    ...(['repeatedTicks', 'skippedCommands', 'skippedCycles', 'discardedS'] as const),
  ).extend({
    timeoutS: figure.optional(),
    fates: figures(...FATES),
    timeouts: silences,
    hiddenSilences: silences,
    latency: z.looseObject({ total: percentiles, link: percentiles, frame: percentiles, queue: percentiles }),
  }),
  vehicle: figures('distanceM', 'speedMps', 'maxSpeedMps', 'xM', 'yM', 'yawRad'),
  path: figures('rmsErrorM', 'maxErrorM'),
  farm: figures('crushedM2', 'maxRutM'),
  energy: figures('fuelJ', 'slipJ', 'lateralJ', 'soilJ', 'groundJ', 'residualJ'),
  unmeasured: z.array(words).optional(),
  peakSteps: z.record(words, step).optional(),
  stop: stop.nullish(),
  unfinishedStop: stop.optional(),
  measures: z.record(words, figure.nullable()).optional(),
  measureDetails: z.record(words, measureDetail).optional(),
  checks: z.array(check),
  passed: z.boolean().nullish(),
  failures: z.array(words).optional(),
});

const channel: z.ZodType<Channel> = z.looseObject({
  key: z.string().max(200),
  unit: z.string().max(50),
  meaning: words,
  aggregate: z.enum(['level', 'count', 'total', 'state']),
  states: z.array(words).optional(),
  wallClock: z.literal(true).optional(),
  firstStep: step.optional(),
});

const scenario = scenarioSchema.transform(withoutAddresses);

const code = z.object({ digest: words, files: z.array(words).readonly(), commit: words.nullable() });

/** It drops `vehiclePath` and `programFolder`, as it does every key that it does not list. */
export const setupSchema: z.ZodType<RunSetup> = z.object({
  scenario,
  modelVersion: z.int().default(1),
  parameters: z.record(z.string(), z.number()),
  terrain: z
    .object({
      columns: z.int().min(2),
      rows: z.int().min(2),
      cellXM: z.number().positive(),
      cellYM: z.number().positive(),
      heightsM: z.instanceof(Float32Array),
    })
    .refine((grid) => grid.heightsM.length === grid.columns * grid.rows, 'The grid has the wrong size.')
    .nullable(),
  trace: doubles.nullable(),
  cadence: doubles.nullable(),
  code: code.optional(),
  survey: surveySchema.optional(),
  chartsText: z.string().max(1_000_000).optional(),
});

const input: z.ZodType<RunInput> = z.discriminatedUnion('kind', [
  z.looseObject({
    kind: z.literal('amend'),
    step,
    scenario,
    taped: z.boolean(),
    label: words,
    lastStep: step.optional(),
  }),
  z.looseObject({ kind: z.literal('fault'), step, fault: z.enum(FAULTS), atS: z.number(), ms: z.number() }),
  z.looseObject({ kind: z.literal('driver'), step, driver: figures('steering', 'throttle', 'brake', 'gear') }),
  z.looseObject({ kind: z.literal('code'), step, code }),
  z.looseObject({ kind: z.literal('sleep'), step, seconds: z.number() }),
]);

const event: z.ZodType<RunEvent> = z
  .looseObject({
    index: z.int().min(0),
    kind: z.enum(Object.keys(EVENT_KINDS) as EventKind[]),
    step,
    endStep: step,
    title: words,
    why: z
      .looseObject({
        cause,
        text: words,
        facts: z.array(z.object({ step, text: words })),
        cure: z.object({ text: words, settings: z.record(z.string(), z.json()), step: step.optional() }),
        needed: z.array(z.enum(CAUSES)).optional(),
        trials: z.array(z.object({ text: words, timesOut: z.boolean() })).optional(),
      })
      .optional(),
    subsystems: z.array(words).optional(),
    silenceS: figure.optional(),
  })
  .refine(({ kind, why }) => why || !['timeout', 'hidden-silence'].includes(kind), { path: ['why'] });

const turn: z.ZodType<Turn> = z.object({
  step,
  answer: z.unknown().refine(isSoundAnswer).optional(),
  failure: words.optional(),
  log: z.array(words).optional(),
  note: words.optional(),
  present: z.boolean().optional(),
  tookMs: z.number().optional(),
});

const keyframe: z.ZodType<Snapshot> = z.object({
  step,
  stateHash: words,
  words: doubles,
  pages: z.array(z.object({ key: z.int(), bytes: bytes.refine((page) => page.length % 4 === 0) })),
});

export const bundleHeader = z.object({ bundle: z.literal(BUNDLE_NAME), format: z.int().min(1) });

export const bundleRecord = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('run'),
    id: z.string().regex(RUN_ID),
    notes: runLabels.shape.notes,
    tags: runLabels.shape.tags,
    createdAt: z.iso.datetime(),
    runtime: z.string().max(200),
    parent: z.object({ id: z.string().regex(RUN_ID), step }).nullable(),
    totalSteps: step,
    summary: summarySchema,
    channels: z.array(channel).min(1).max(MAX_CHANNELS).readonly(),
    setup: setupSchema,
    source: z.object({ scenarioText: z.string(), overridesText: z.string() }).nullable(),
    bookmarks: z.array(bookmark),
  }),
  z.object({ kind: z.literal('inputs'), inputs: z.array(input).max(LIST_ITEMS) }),
  z.object({ kind: z.literal('events'), events: z.array(event).max(LIST_ITEMS) }),
  z.object({ kind: z.literal('rows'), table: z.enum(TABLE_NAMES), rows: z.int().min(1).max(CHUNK_ROWS), block: bytes }),
  z.object({ kind: z.literal('turns'), turns: z.array(turn).max(PIECE_TURNS).readonly() }),
  z.object({ kind: z.literal('keyframe'), keyframe }),
  z.object({ kind: z.literal('end') }),
]);
export type BundleRecord = z.output<typeof bundleRecord>;
