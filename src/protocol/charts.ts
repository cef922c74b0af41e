/** What the charts ask beyond the series of one run. Where several runs are named, steps are those of the first. */
import { z } from 'zod';
import { DISTANCES, signalKey, type ChartLayout } from '../core/analysis/chart-layout.ts';
import { buckets, keys, range, type ChannelStatistics, type Envelope } from './data.ts';
import { fileToken, runId, step, takes } from './rpc.ts';

/** Buckets of any size. Bucket `i` holds the steps from `steps[i]` up to the next, and begins at `xs[i]` on the axis. */
export interface PlacedSeries {
  /** These two have one more item than there are buckets. */
  readonly steps: readonly number[];
  readonly xs: readonly number[];
  /** In the order of the keys. Null where the run has no such value. */
  readonly envelopes: readonly (Envelope | null)[];
}

/** The samples that give one signal's shape against another, in order of step. NaN breaks the line. */
export interface Curve {
  readonly steps: readonly number[];
  readonly xs: readonly number[];
  readonly ys: readonly number[];
}

const together = { runIds: z.array(runId).min(1).max(1000), along: z.enum(DISTANCES) };

export const chartCalls = {
  /** Each run over the same stretch of distance. */
  'charts.along': takes({ ...together, keys, ...range, buckets }).gives<{
    domain: [number, number];
    series: PlacedSeries[];
  }>(),
  /** Where each run had first gone as far as the first had by `step`. Null if it never did. */
  'charts.stepsAlong': takes({ ...together, step }).gives<(number | null)[]>(),
  'charts.curves': takes({ runId, x: signalKey, keys, ...range, buckets }).gives<(Curve | null)[]>(),
  'charts.statistics': takes({ runId, keys, ...range }).gives<(ChannelStatistics | null)[]>(),

  /** The layout that a run's scenario asks for: a name, the contents of a file, or none. */
  'charts.layoutOf': takes({ runId }).gives<string | ChartLayout | null>(),
  'charts.readLayout': takes({ file: fileToken }).gives<ChartLayout>(),
};
