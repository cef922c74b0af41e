import { useCallback, useMemo, type ReactElement } from 'react';
import type { Chart } from '../../../core/analysis/chart-layout.ts';
import type { RunSeries, Scope } from '../../charts/data.ts';
import { drawChart, type Setting } from '../../charts/drawing.ts';
import type { AxisScale } from '../../charts/geometry.ts';
import { frameOf, SeriesChart } from '../../charts/series-chart.tsx';
import type { Query } from '../../hooks/use-query.ts';
import { labelOf } from '../../model/chart-edits.ts';
import { Button, Loading } from '../../ui/index.ts';
import { ChartLegend } from './chart-legend.tsx';
import { HoverReadout } from './hover-readout.tsx';
import { PlotArea } from './plot-area.tsx';
import { StateLane } from './state-lane.tsx';
import { isReplayed } from './use-chart-data.ts';

export interface PlotProps extends Setting {
  chart: Chart;
  scope: Scope;
  scale: AxisScale;
  /** How many of the runs have room for their values. */
  columns: number;
  inSight: boolean;
  saved: readonly RunSeries[] | undefined;
  replayed: readonly RunSeries[] | undefined;
  /** The replay, if it failed. */
  failed: Query<unknown> | undefined;
}

/** A discrete state that has a chart to itself is drawn as named stretches. */
export function isStateLane({ traces, x }: Chart, channels: Setting['channels']): boolean {
  return !x && traces.length === 1 && channels.get(traces[0].key)?.states !== undefined;
}

/** The legend and the plot of a chart that lies along the shared axis. */
export function ChartPlot(props: PlotProps): ReactElement {
  const { chart, scope, scale, columns, inSight, channels, heightPx, highlighted } = props;
  const { saved, replayed, failed } = props;
  const seriesOf = useCallback(
    (key: string): readonly RunSeries[] => (isReplayed(key) ? replayed : saved) ?? [],
    [saved, replayed],
  );
  const keys = chart.traces.map(({ key }) => key);
  const awaited = keys.filter((key) => !seriesOf(key)[0]?.envelopes.has(key));
  const isReady = inSight && heightPx > 0 && awaited.length < keys.length;
  const drawing = useMemo(
    () => (isReady ? drawChart(chart, seriesOf, scale.domain, { channels, heightPx, highlighted }) : undefined),
    [isReady, chart, seriesOf, scale.domain, channels, heightPx, highlighted],
  );
  const legend = <ChartLegend {...{ chart, channels, columns, drawing }} runs={scope.runs} />;
  if (keys.some(isReplayed) && failed)
    return (
      <>
        {legend}
        <PlotError {...failed} />
      </>
    );

  const isAbsent = keys.every((key) => seriesOf(key).every(({ envelopes }) => envelopes.get(key) === null));
  const isLane = isStateLane(chart, channels);
  const frame = frameOf({ width: scale.width, height: heightPx }, scale.right, false);
  const picture = (): ReactElement | false => {
    if (!drawing) return inSight && <Loading label={awaited.some(isReplayed) ? 'Replaying the run…' : undefined} />;
    if (isAbsent) return <Absent chart={chart} scope={scope} />;
    if (isLane) return <StateLane channel={channels.get(keys[0])!} series={seriesOf(keys[0])} scale={scale} />;
    return <SeriesChart label={chart.title} {...drawing} right={scale.right} />;
  };
  return (
    <>
      {legend}
      <PlotArea plotted={drawing && !isLane && !isAbsent ? { chart, drawing, frame } : null} scale={scale}>
        {picture()}
        {drawing && <HoverReadout {...{ chart, channels, seriesOf, drawing, scale }} />}
      </PlotArea>
    </>
  );
}

export function Absent({ chart, scope }: Pick<PlotProps, 'chart' | 'scope'>): ReactElement {
  const signals = [
    chart.traces.map(({ key }) => labelOf({ key })).join(' or '),
    chart.x && labelOf({ key: chart.x.key }),
  ];
  const needsRoute = signals.join().includes('route.');
  return (
    <div className="chart-missing muted">
      {scope.runs.length > 1 ? 'These runs have' : 'This run has'} no {signals.filter(Boolean).join(' against ')}.
      {needsRoute && ' That needs a scenario with a route.'}
    </div>
  );
}

export function PlotError({ error, retry }: Query<unknown>): ReactElement {
  return (
    <div className="row chart-error">
      <span className="danger" title={error?.message}>
        {error?.message}
      </span>
      <Button onClick={retry}>Try again</Button>
    </div>
  );
}
