/** A layout of charts, as the window keeps it and as a .charts file holds it. It names signals and never runs. */
import { z } from 'zod';
import { InputError, messageOf } from '../errors.ts';
import { parseJsonc, type JsonPath } from '../jsonc.ts';
import { MAX_EXPRESSION_LENGTH } from '../kernel/expression.ts';
import { describeMistakes, type Mistake } from '../scenario/mistakes.ts';
import { DELIVERIES } from '../scenario/schema.ts';
import { compileDerived, isDerivedKey } from './derived.ts';

export const MAX_CHARTS = 100;
export const MAX_TRACES = 8;
export const CHART_HEIGHT_PX = { min: 40, max: 1200 };
/** What the charts can run along, other than time. Each only rises. */
export const DISTANCES = ['vehicle.distanceM', 'route.progressM'] as const;
export type Distance = (typeof DISTANCES)[number];

export const signalKey = z.string().max(MAX_EXPRESSION_LENGTH + 1);

const words = z.string().max(MAX_EXPRESSION_LENGTH + 100);
const flag = z.literal(true).optional();

const signal = z.strictObject({
  key: signalKey.min(1).superRefine((key, context) => {
    try {
      if (isDerivedKey(key)) compileDerived(key, 1);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  }),
  label: words.optional(),
  /** Of a derived signal. A channel has its own. */
  unit: z.string().max(20).optional(),
});

const trace = signal.extend({
  /** It is a backdrop to the chart's other signals, and takes no colour or dashes of its own. */
  form: z.enum(['shaded', 'limit']).optional(),
  axis: z.enum(['left', 'right']).optional(),
});

const range = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => isRange(low, high), 'Give the lower end first, and two ends that differ.')
  .optional();

export const chartSchema = z.strictObject({
  /** Unique within a layout. */
  title: words.min(1),
  traces: z.array(trace).min(1).max(MAX_TRACES),
  /** With it, the traces are plotted against this signal, over the visible range. */
  x: signal.optional(),
  /** An axis with no range fits what is in sight. */
  left: range,
  right: range,
  /** Charts without one share what is left. */
  heightPx: z.number().min(CHART_HEIGHT_PX.min).max(CHART_HEIGHT_PX.max).optional(),
  /** Seconds are shown as milliseconds. */
  inMs: flag,
  /** Its values are counts, which hold from step to step. */
  counts: flag,
  /** Each trace has a thin lane of its own. */
  lanes: flag,
  /** It is shown only while a run has this policy. */
  under: z.enum(DELIVERIES).optional(),
});

export const layoutSchema = z.strictObject({
  name: z.string().min(1).max(200),
  along: z.enum(DISTANCES).optional(),
  charts: z
    .array(chartSchema)
    .max(MAX_CHARTS)
    .refine(
      (charts) => new Set(charts.map(({ title }) => title)).size === charts.length,
      'Two charts have the same title. Change one.',
    ),
});

export type Signal = z.output<typeof signal>;
export type Trace = z.output<typeof trace>;
export type Axis = NonNullable<Trace['axis']>;
export type Chart = z.output<typeof chartSchema>;
export type ChartLayout = z.output<typeof layoutSchema>;

/** Whether an axis can have these ends: they must be far enough apart for its ticks to differ. */
export function isRange(low: number, high: number): boolean {
  return high - low < 1e30 && high - low > Math.max(1e-12, 1e-8 * Math.abs(high));
}

/** An InputError lists the first mistakes, each with its key and line. */
export function parseLayout(text: string, file?: string): ChartLayout {
  const document = parseJsonc(text, file);
  const { data, error } = layoutSchema.safeParse(document.value);
  if (data) return data;
  const mistakes = error.issues.flatMap((issue): Mistake[] => {
    const path = issue.path as JsonPath;
    if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }];
    return issue.keys.map((key) => ({ path: [...path, key], message: 'A layout has no such key. Remove it.' }));
  });
  throw new InputError(describeMistakes(mistakes, (path) => document.locate(path)));
}
