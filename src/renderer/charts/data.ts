/** What the charts read of the shown runs. */
import type { Chart, Distance } from '../../core/analysis/chart-layout.ts';
import type { Curve, PlacedSeries } from '../../protocol/charts.ts';
import type { Envelope } from '../../protocol/data.ts';
import { call } from '../hooks/workbench.ts';
import type { StepRange } from '../model/range.ts';
import { stepIn, type ShownRun } from '../model/shown-runs.ts';
import { placeInTime, type Domain } from './points.ts';

/** An XY plot has up to four points in each. */
const CURVE_BUCKETS = 400;

export interface RunSeries extends Omit<PlacedSeries, 'envelopes'> {
  readonly run: ShownRun;
  readonly envelopes: ReadonlyMap<string, Envelope | null>;
}

/** Which runs, over which of the first one's steps, and lined up by what. */
export interface Scope {
  readonly runs: readonly ShownRun[];
  readonly range: StepRange;
  /** By time without it. */
  readonly along: Distance | undefined;
}

export interface ChartData extends Scope {
  /** In seconds or metres. Everything is drawn against what was read, so the charts and the cursor move as one. */
  readonly domain: Domain;
  readonly series: readonly RunSeries[];
}

export async function readSeries(scope: Scope, keys: string[], buckets: number): Promise<ChartData> {
  const { runs, range, along } = scope;
  const inTime = async (run: ShownRun): Promise<PlacedSeries> => {
    const [from, to] = [range.from, range.to].map((step) => stepIn(run, step, runs[0].stepHz));
    return placeInTime(await call('data.series', { runId: run.id, keys, from, to, buckets }), run.stepHz);
  };
  const { domain, series } = along
    ? await call('charts.along', { runIds: runs.map(({ id }) => id), along, keys, ...range, buckets })
    : {
        domain: [range.from / runs[0].stepHz, range.to / runs[0].stepHz] as const,
        series: await Promise.all(runs.map(inTime)),
      };
  const byKey = ({ envelopes, ...places }: PlacedSeries, index: number): RunSeries => ({
    run: runs[index],
    ...places,
    envelopes: new Map(keys.map((key, place) => [key, envelopes[place]])),
  });
  return { ...scope, domain, series: series.map(byKey) };
}

/** Each run's step at the time, or the distance, of a step of the first. Null where a run never came that far. */
export async function stepsAt({ runs, along }: Omit<Scope, 'range'>, step: number): Promise<(number | null)[]> {
  if (!along || runs.length < 2) return runs.map((run) => stepIn(run, step, runs[0].stepHz));
  return call('charts.stepsAlong', { runIds: runs.map(({ id }) => id), along, step });
}

/** The range in each run's own steps. It is empty where a run never came that far. */
export async function rangesOf(scope: Scope): Promise<StepRange[]> {
  const [froms, tos] = await Promise.all([stepsAt(scope, scope.range.from), stepsAt(scope, scope.range.to)]);
  return froms.map((from, index) =>
    from === null ? { from: 1, to: 0 } : { from, to: tos[index] ?? Number.MAX_SAFE_INTEGER },
  );
}

export interface RunCurves {
  readonly run: ShownRun;
  readonly curves: ReadonlyMap<string, Curve | null>;
}

/** For an XY plot. */
export async function readCurves(scope: Scope, { x, traces }: Chart): Promise<RunCurves[]> {
  const keys = traces.map(({ key }) => key);
  const ranges = await rangesOf(scope);
  const read = async (run: ShownRun, index: number): Promise<RunCurves> => {
    const request = { runId: run.id, x: x!.key, keys, ...ranges[index], buckets: CURVE_BUCKETS };
    const curves = await call('charts.curves', request);
    return { run, curves: new Map(keys.map((key, place) => [key, curves[place]])) };
  };
  return Promise.all(scope.runs.map(read));
}
