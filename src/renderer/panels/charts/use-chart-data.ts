import { useEffect, useState } from 'react';
import type { Chart } from '../../../core/analysis/chart-layout.ts';
import type { EventMark } from '../../../protocol/data.ts';
import { readCurves, readSeries, type ChartData, type RunCurves, type Scope } from '../../charts/data.ts';
import { useRunVersion } from '../../hooks/runs.ts';
import { useLoad, type Query } from '../../hooks/use-query.ts';
import { call, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { keysOf } from '../../model/chart-edits.ts';

/** A live run is redrawn less often than it is reported. */
const REDRAW_MS = 120;
const REPLAYED_REDRAW_MS = 500;
const REST_MS = 600;

export interface MarkedData extends ChartData {
  readonly marks: readonly EventMark[];
}

/** A value of the Inspector, or a signal that is derived from one. */
export function isReplayed(key: string): boolean {
  return /(^|[^\w.])state\./.test(key);
}

/** Reads those of the keys that come from `source`. Replayed values are slower, and must not hold up the saved ones. */
export function useChartData(
  scope: Scope,
  chartedKeys: readonly string[],
  buckets: number,
  source: 'saved' | 'replayed',
): Query<MarkedData> {
  const { runs, range } = scope;
  const replayed = source === 'replayed';
  const keys = chartedKeys.filter((key) => isReplayed(key) === replayed);
  const version = useVisibleGrowth(scope, buckets);
  const load = async (): Promise<MarkedData> => {
    const marking = replayed ? [] : call('data.marks', { runId: runs[0].id, ...range, buckets });
    const [data, marks] = await Promise.all([readSeries(scope, keys, buckets), marking]);
    await nextPaint();
    return { ...data, marks };
  };
  const wanted = buckets > 0 && (keys.length > 0 || !replayed);
  return useLoad(wanted ? [scope, keys, buckets] : null, load, {
    version,
    // A replay takes seconds, which is too long for the lines of other runs to stand in.
    subject: replayed ? `${runs.map(({ id }) => id).join()} ${scope.along}` : '',
    intervalMs: replayed ? REPLAYED_REDRAW_MS : REDRAW_MS,
  });
}

/** For an XY plot. Nothing is read while there are no buckets. */
export function useCurves(scope: Scope, chart: Chart, buckets: number): Query<RunCurves[]> {
  return useLoad(buckets > 0 ? scope : null, () => readCurves(scope, chart), {
    version: useVisibleGrowth(scope, buckets),
    subject: keysOf([chart]).join(),
    intervalMs: REDRAW_MS,
  });
}

/** A version that changes at once when a run grows by a bucket, and otherwise when stepping comes to rest. */
function useVisibleGrowth({ runs, range: { from, to } }: Scope, buckets: number): string {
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
