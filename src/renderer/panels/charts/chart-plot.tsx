import { memo, useMemo, type ReactElement } from 'react';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { StepScale } from '../../charts/geometry.ts';
import { domainOf, narrowRamps, outlineOf } from '../../charts/points.ts';
import { SeriesChart, type ChartLine, type SeriesChartProps } from '../../charts/series-chart.tsx';
import type { Chart, Trace } from '../../model/charts.ts';
import { GHOST_OPACITY } from '../../model/shown-runs.ts';
import { formatValue } from '../../ui/index.ts';
import { StateLane } from './state-lane.tsx';
import type { RunSeries } from './use-chart-data.ts';

/** The depth at which a buffered queue is trimmed. */
const TRIM_DEPTH = 10;
/** The queue's axis reaches at least this far, so that a healthy depth of one or two looks small. */
const QUIET_DEPTH = 6;
/** How much of a lane's height its tallest spike takes. */
const LANE_FILL = 0.8;

/** Ends a line. It also keeps Recharts from marking a run's only sample with a dot. */
const BREAK = { x: 0, y: null };

type Drawing = Omit<SeriesChartProps, 'label'>;

interface ChartPlotProps {
  chart: Chart;
  /** Of its first trace. */
  channel: Channel | undefined;
  series: readonly RunSeries[];
  scale: StepScale;
}

export const ChartPlot = memo(function ChartPlot({ chart, channel, series, scale }: ChartPlotProps): ReactElement {
  const { key } = chart.traces[0];
  // One more step seldom changes the picture, and comparing it costs far less than having Recharts draw it again.
  const json = JSON.stringify(draw(chart, channel, series, scale));
  const drawing = useMemo(() => JSON.parse(json) as Drawing, [json]);
  if (series.every(({ envelopes }) => envelopes.get(key) === null)) {
    return <div className="chart-missing muted">This run has no {key}.</div>;
  }
  if (channel?.states) return <StateLane channel={channel} series={series} scale={scale} />;
  return <SeriesChart label={chart.title} {...drawing} />;
});

function draw(chart: Chart, channel: Channel | undefined, series: readonly RunSeries[], scale: StepScale): Drawing {
  const stepHz = series[0].run.stepHz;
  const counts = chart.counts ?? (channel?.aggregate === 'count' || channel?.aggregate === 'state');
  const stepped = counts || chart.inMs === true;
  const linesOf = (trace: Trace, y: (value: number) => number): ChartLine[] =>
    series.map((ofRun) => lineOf(trace, ofRun, stepped, y));
  const xDomain = [scale.range.from / stepHz, scale.range.to / stepHz] as const;
  if (chart.lanes) {
    // The lanes stack from the top down. Each is scaled to its own peak, which labels it.
    const lanes = chart.traces.map((trace, index) => {
      const floor = chart.traces.length - 1 - index;
      const peak = peakOf(trace, series);
      const lines = linesOf(trace, (value) => floor + (LANE_FILL * value) / (peak || 1));
      return { lines, y: floor, label: peak > 0 ? `≤ ${formatValue(peak)}` : '0' };
    });
    return {
      xDomain,
      yDomain: [0, lanes[0].y + LANE_FILL],
      yTicks: lanes.map(({ y, label }) => ({ y, label })),
      lines: lanes.flatMap(({ lines }) => lines),
    };
  }

  const lines = chart.traces.flatMap((trace) => linesOf(trace, (value) => (chart.inMs ? 1000 * value : value)));
  if (chart.traces[0].key !== 'timing.queueDepth') return { xDomain, lines, wholeNumbers: counts };
  const trimmed = series.some(({ run }) => run.delivery === 'buffered');
  const yDomain = domainOf([0, trimmed ? TRIM_DEPTH + 2 : QUIET_DEPTH, peakOf(chart.traces[0], series)]);
  return {
    xDomain,
    yDomain,
    lines,
    wholeNumbers: true,
    references: trimmed ? [{ y: TRIM_DEPTH, label: 'trim depth' }] : [],
  };
}

function lineOf({ key, form }: Trace, ofRun: RunSeries, stepped: boolean, y: (value: number) => number): ChartLine {
  const { run, firstStep, bucketSteps, envelopes } = ofRun;
  const { color, dash, stepHz } = run;
  const line = { id: `${key} ${run.id}`, color, dash, stepped, opacity: run.role === 'ghost' ? GHOST_OPACITY : 1 };
  const envelope = envelopes.get(key);
  if (!envelope) return { ...line, points: [] };

  const middle = stepped ? 0 : (bucketSteps - 1) / 2;
  const x = (bucket: number): number => (firstStep + bucket * bucketSteps + middle) / stepHz;
  const { upper, lower, spread } = outlineOf(stepped ? envelope : narrowRamps(envelope), x, y);
  if (form === 'limit') return { ...line, points: [...upper, BREAK], color: 'var(--danger)', width: 1 };
  if (form === 'shaded') {
    // The least low water is the one that matters. Only the active run's is shaded, or it would bury the rest.
    const points = outlineOf({ min: envelope.min, max: envelope.min }, x, y).upper;
    return {
      ...line,
      points: [...points, BREAK],
      width: 0.75,
      ...(run.role === 'active' && { filled: true, color: 'var(--ghost)' }),
    };
  }
  return { ...line, points: [...upper, BREAK, ...lower], spread };
}

function peakOf({ key }: Trace, series: readonly RunSeries[]): number {
  return Math.max(
    0,
    ...series.flatMap(({ envelopes }) => [...(envelopes.get(key)?.max ?? [])].filter(Number.isFinite)),
  );
}
