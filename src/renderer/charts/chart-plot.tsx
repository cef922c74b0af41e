import { memo, useMemo, type ReactElement } from 'react';
import type { Channel } from '../../core/channel.ts';
import { GHOST_OPACITY } from '../state/shown-runs.ts';
import { formatValue } from '../ui/index.ts';
import type { Chart, Trace } from './chart-list.ts';
import type { StepScale } from './geometry.ts';
import { domainOf, pointsOf, type Point } from './points.ts';
import { SeriesChart, type ChartLine, type SeriesChartProps } from './series-chart.tsx';
import { StateLane } from './state-lane.tsx';
import type { RunSeries } from './use-chart-data.ts';

/** The depth at which a buffered queue is trimmed. */
const TRIM_DEPTH = 10;
/** How much of a lane's height its tallest spike takes. */
const LANE_FILL = 0.8;
/** Steps are drawn as stairs once each is this wide. */
const STAIR_PX = 3;

interface ChartPlotProps {
  chart: Chart;
  /** Of its first trace. */
  channel: Channel | undefined;
  series: readonly RunSeries[];
  scale: StepScale;
}

export const ChartPlot = memo(function ChartPlot({ chart, channel, series, scale }: ChartPlotProps): ReactElement {
  const { key } = chart.traces[0];
  const drawing = useMemo(() => draw(chart, channel, series, scale), [chart, channel, series, scale]);
  if (series.length > 0 && series.every(({ envelopes }) => envelopes.get(key) === null)) {
    return <div className="chart-missing muted">This run has no {key}.</div>;
  }
  if (channel?.states) return <StateLane channel={channel} series={series} scale={scale} />;
  return <SeriesChart label={chart.title} {...drawing} />;
});

function draw(
  chart: Chart,
  channel: Channel | undefined,
  series: readonly RunSeries[],
  scale: StepScale,
): Omit<SeriesChartProps, 'label'> {
  const stepHz = series[0]?.run.stepHz ?? 1;
  const counts = chart.counts ?? (channel?.aggregate === 'count' || channel?.aggregate === 'state');
  const stepped = counts || (chart.inMs && scale.x(1) - scale.x(0) >= STAIR_PX);
  const byTrace = chart.traces.map((trace) =>
    series.map((ofRun): ChartLine => {
      const envelope = ofRun.envelopes.get(trace.key);
      const points = envelope ? pointsOf(ofRun, envelope, 1 / ofRun.run.stepHz) : [];
      return { ...styleOf(trace, ofRun), stepped, points: chart.inMs ? mapY(points, (y) => y * 1000) : points };
    }),
  );
  const xDomain = [scale.range.from / stepHz, scale.range.to / stepHz] as const;
  if (chart.lanes) return { xDomain, ...inLanes(byTrace) };

  const lines = byTrace.flat();
  const trimmed = chart.traces[0].key === 'timing.queueDepth' && series.some(({ run }) => run.delivery === 'buffered');
  if (!trimmed) return { xDomain, lines, wholeNumbers: counts };
  const yDomain = domainOf([0, TRIM_DEPTH + 1, ...valuesOf(lines)]);
  return { xDomain, yDomain, lines, wholeNumbers: true, references: [{ y: TRIM_DEPTH, label: 'trim depth' }] };
}

function styleOf({ key, form }: Trace, { run }: RunSeries): Omit<ChartLine, 'points'> {
  const line = {
    id: `${key} ${run.id}`,
    color: run.color,
    dash: run.dash,
    opacity: run.role === 'ghost' ? GHOST_OPACITY : 1,
  };
  if (form === 'limit') return { ...line, color: 'var(--danger)', width: 1 };
  return form === 'shaded' ? { ...line, filled: true, width: 0.6 } : line;
}

/** Stacks the traces from the top down, each scaled to its own peak, which labels it. */
function inLanes(byTrace: readonly ChartLine[][]): Pick<SeriesChartProps, 'lines' | 'yDomain' | 'yTicks'> {
  const lanes = byTrace.map((lines, index) => {
    const floor = byTrace.length - 1 - index;
    const peak = Math.max(0, ...valuesOf(lines));
    const placed = lines.map((line) => ({
      ...line,
      points: mapY(line.points, (y) => floor + (LANE_FILL * y) / (peak || 1)),
    }));
    return { placed, tick: { y: floor, label: peak > 0 ? `≤ ${formatValue(peak)}` : '0' } };
  });
  return {
    lines: lanes.flatMap(({ placed }) => placed),
    yDomain: [0, byTrace.length - 1 + LANE_FILL],
    yTicks: lanes.map(({ tick }) => tick),
  };
}

function mapY(points: readonly Point[], map: (y: number) => number): Point[] {
  return points.map(({ x, y }) => ({ x, y: y === null ? null : map(y) }));
}

function valuesOf(lines: readonly ChartLine[]): number[] {
  return lines.flatMap(({ points }) => points.map(({ y }) => y ?? 0));
}
