import { useEffect, useState } from 'react';
import type { Envelope, EventMark, Series } from '../../../protocol/data.ts';
import { useCursor, useRunVersion } from '../../hooks/runs.ts';
import { useLoad, type Query } from '../../hooks/use-query.ts';
import { call, useWorkbench, workbench } from '../../hooks/workbench.ts';
import type { StepRange } from '../../model/range.ts';
import { stepIn, type ShownRun } from '../../model/shown-runs.ts';

/** Recharts takes tens of milliseconds a chart, so a live run is redrawn less often than it is reported. */
const REDRAW_MS = 120;
const REPLAYED_REDRAW_MS = 500;
const REST_MS = 600;

export interface RunSeries extends Omit<Series, 'envelopes'> {
  readonly run: ShownRun;
  readonly envelopes: ReadonlyMap<string, Envelope | null>;
}

export interface ChartData {
  /** The range that was asked for. Everything is drawn against it, so the charts and the cursor move as one. */
  readonly range: StepRange;
  /** The active run is first. */
  readonly series: readonly RunSeries[];
  readonly marks: readonly EventMark[];
}

export function isReplayed(key: string): boolean {
  return key.startsWith('state.');
}

/** Reads those of the keys that come from `source`. Replayed values are slower, and must not hold up the saved ones. */
export function useChartData(
  runs: readonly ShownRun[],
  chartedKeys: readonly string[],
  range: StepRange,
  buckets: number,
  source: 'saved' | 'replayed',
): Query<ChartData> {
  const replayed = source === 'replayed';
  const keys = chartedKeys.filter((key) => isReplayed(key) === replayed);
  const version = useVisibleGrowth(runs, range, buckets);
  const read = async (run: ShownRun): Promise<RunSeries> => {
    const [from, to] = [range.from, range.to].map((step) => stepIn(run, step, runs[0].stepHz));
    const { envelopes, ...layout } = await call('data.series', { runId: run.id, keys, from, to, buckets });
    return { run, ...layout, envelopes: new Map(keys.map((key, index) => [key, envelopes[index]])) };
  };
  const load = async (): Promise<ChartData> => {
    const marks = replayed ? [] : call('data.marks', { runId: runs[0].id, ...range, buckets });
    const [series, marked] = await Promise.all([Promise.all(runs.map(read)), marks]);
    await nextPaint();
    return { range, series, marks: marked };
  };
  const wanted = runs.length > 0 && buckets > 0 && (keys.length > 0 || !replayed);
  return useLoad(wanted ? [runs, keys, range, buckets] : null, load, {
    version,
    // A replay takes seconds, which is too long for the lines of other runs to stand in.
    subject: replayed ? runs.map(({ id }) => id).join() : '',
    intervalMs: replayed ? REPLAYED_REDRAW_MS : REDRAW_MS,
  });
}

/** A version that changes at once when a run grows by a bucket, and otherwise when stepping comes to rest. */
function useVisibleGrowth(runs: readonly ShownRun[], { from, to }: StepRange, buckets: number): string {
  const finest = Math.max(1, ...runs.map(({ stepHz }) => stepHz / runs[0].stepHz));
  const exact = useRunVersion(
    runs.map(({ id }) => id),
    to * finest,
  );
  const coarse = useWorkbench(() =>
    runs
      .map(({ id }) => Math.floor((Math.min(workbench.session.headOf(id), to * finest) * buckets) / (to - from)))
      .join(),
  );
  const [settled, setSettled] = useState(exact);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(exact), REST_MS);
    return () => clearTimeout(timer);
  }, [exact]);
  return `${coarse} ${settled}`;
}

/** The cursor and the readouts are quick to draw, so they go first. A hidden window never paints, and so draws no charts. */
function nextPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** The raw values at the cursor, by key, for each run in turn. */
export function useCursorValues(runs: readonly ShownRun[], keys: readonly string[]): readonly Record<string, number>[] {
  const cursor = useCursor();
  const version = useRunVersion(
    runs.map(({ id }) => id),
    cursor,
  );
  const load = (): Promise<Record<string, number>[]> =>
    Promise.all(
      runs.map((run) =>
        call('data.values', { runId: run.id, step: stepIn(run, cursor, runs[0].stepHz), keys: [...keys] }),
      ),
    );
  const subject = runs.map(({ id }) => id).join();
  return useLoad([keys, cursor], load, { version, subject }).data ?? [];
}
