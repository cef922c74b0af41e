import { useMemo } from 'react';
import type { Envelope, EventMark, Series } from '../../protocol/data.ts';
import { call } from '../service/call.ts';
import { useLoad, type Query } from '../service/use-query.ts';
import type { StepRange } from '../state/range.ts';
import { stepIn, type ShownRun } from '../state/shown-runs.ts';
import { useCursor, useRunVersion } from '../state/view.ts';

/** Recharts takes tens of milliseconds a chart, so a live run is redrawn less often than it is reported. */
const REDRAW_MS = 120;
const REPLAYED_REDRAW_MS = 500;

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

/** The keys are all channels, or all values that need a replay: those are slower, and must not hold up the rest. */
export function useChartData(
  runs: readonly ShownRun[],
  keys: readonly string[],
  range: StepRange,
  buckets: number,
  replayed = false,
): Query<ChartData> {
  const version = useRunVersion(
    runs.map(({ id }) => id),
    range.to * Math.max(1, ...runs.map(({ stepHz }) => stepHz / runs[0].stepHz)),
  );
  const read = async (run: ShownRun): Promise<RunSeries> => {
    const [from, to] = [range.from, range.to].map((step) => stepIn(run, step, runs[0].stepHz));
    const { envelopes, ...layout } = await call('data.series', { runId: run.id, keys: [...keys], from, to, buckets });
    return { run, ...layout, envelopes: new Map(keys.map((key, index) => [key, envelopes[index]])) };
  };
  const load = async (): Promise<ChartData> => {
    const marks = replayed ? [] : call('data.marks', { runId: runs[0].id, ...range, buckets });
    const [series, marked] = await Promise.all([Promise.all(runs.map(read)), marks]);
    return { range, series, marks: marked };
  };
  const wanted = runs.length > 0 && buckets > 0 && (keys.length > 0 || !replayed);
  return useLoad(wanted ? [runs, keys, range, buckets] : null, load, {
    version,
    intervalMs: replayed ? REPLAYED_REDRAW_MS : REDRAW_MS,
  });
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
  const subject = useMemo(() => runs.map(({ id }) => id).join(), [runs]);
  return useLoad([keys, cursor], load, { version, subject }).data ?? [];
}
