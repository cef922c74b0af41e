import { Fragment, memo, useMemo, type ReactElement } from 'react';
import { Area, CartesianGrid, ComposedChart, DefaultZIndexes, Line, ReferenceLine, XAxis, YAxis } from 'recharts';
import { ticksOf } from '../../core/analysis/ticks.ts';
import type { LineStyle } from '../model/line-style.ts';
import { formatValue, useSize } from '../ui/index.ts';
import { PLOT_LEFT, PLOT_RIGHT, xTickCount } from './geometry.ts';
import { domainOf, type BandPoint, type Domain, type Point } from './points.ts';

export interface ChartLine extends LineStyle {
  readonly id: string;
  /** About a thousand at most. */
  readonly points: readonly Point[];
  /** Each value holds until the next, as counts do. */
  readonly stepped?: boolean;
  /** Shaded between the least and greatest values, where many samples share a few pixels. */
  readonly spread?: readonly BandPoint[];
  /** Shaded down to zero. */
  readonly filled?: boolean;
  readonly width?: number;
  readonly opacity?: number;
}

export interface SeriesChartProps {
  /** Its accessible name. */
  label: string;
  /** Keep this and the other arrays stable, or the chart is redrawn. */
  lines: readonly ChartLine[];
  xDomain: Domain;
  /** Fits the lines and the band by default. */
  yDomain?: Domain;
  band?: readonly BandPoint[];
  /** Dashed horizontal lines, which show only when they are within the domain. */
  references?: readonly { readonly y: number; readonly label: string }[];
  /** The unit of x. With it, the chart has its own x axis. */
  xUnit?: string;
  /** Replaces the y ticks. */
  yTicks?: readonly { readonly y: number; readonly label: string }[];
  wholeNumbers?: boolean;
  /** Keeps the x ticks to whole numbers. */
  wholeX?: boolean;
}

const MARGIN = { top: 7, right: PLOT_RIGHT, bottom: 7, left: 0 };
const TICK = { fill: 'var(--text-muted)', fontSize: 10 };
const X_AXIS_HEIGHT = 16;

/** Lines that fill the parent element. Its plot lies between PLOT_LEFT and PLOT_RIGHT, so stacked charts line up. */
export const SeriesChart = memo(function SeriesChart(props: SeriesChartProps): ReactElement {
  const [ref, { width, height }] = useSize();
  return (
    <div
      ref={ref}
      role="img"
      aria-label={props.label}
      style={{ position: 'relative', height: '100%', overflow: 'hidden' }}
    >
      {width > 0 && height > 0 && <Plot {...props} width={width} height={height} />}
    </div>
  );
});

function Plot(props: SeriesChartProps & { width: number; height: number }): ReactElement {
  const { lines, band, references, xDomain, xUnit, yTicks, wholeNumbers, wholeX, width, height } = props;
  const fitted = useMemo(
    () =>
      domainOf([
        ...lines.flatMap(({ points }) => points.map(({ y }) => y)),
        ...(band ?? []).flatMap(({ y }) => y ?? []),
      ]),
    [lines, band],
  );
  const [yLow, yHigh] = props.yDomain ?? fitted;
  const [xLow, xHigh] = xDomain;

  // Recharts recomputes everything when an axis gets a new array, so the axes are rebuilt only when they move.
  const xAxis = useMemo(() => {
    const ticks = ticksOf([xLow, xHigh], xTickCount(width), wholeX ? 1 : 0);
    const format = (x: number): string => formatValue(x, xUnit, 7);
    return (
      <XAxis
        {...AXIS}
        dataKey="x"
        allowDataOverflow
        domain={[xLow, xHigh]}
        ticks={ticks}
        tickFormatter={format}
        hide={xUnit === undefined}
        height={X_AXIS_HEIGHT}
      />
    );
  }, [xLow, xHigh, xUnit, wholeX, width]);
  const yAxis = useMemo(() => {
    const ticks = yTicks?.map(({ y }) => y) ?? ticksOf([yLow, yHigh], Math.max(3, height / 26), wholeNumbers ? 1 : 0);
    const format = (y: number, index: number): string => yTicks?.[index]?.label ?? formatTick(y);
    return <YAxis {...AXIS} domain={[yLow, yHigh]} ticks={ticks} tickFormatter={format} width={PLOT_LEFT} />;
  }, [yLow, yHigh, yTicks, wholeNumbers, height]);

  return (
    <ComposedChart width={width} height={height} margin={MARGIN} accessibilityLayer={false} style={STYLE}>
      <CartesianGrid stroke="var(--grid)" syncWithTicks />
      {xAxis}
      {yAxis}
      {band && <Area {...SERIES} data={band as BandPoint[]} stroke="none" fill="var(--good)" fillOpacity={0.14} />}
      {references?.map(({ y, label }) => (
        <ReferenceLine
          key={label}
          y={y}
          stroke="var(--text-muted)"
          strokeDasharray="3 3"
          label={{ ...TICK, value: label, position: 'insideBottomRight' }}
        />
      ))}
      {lines.map(drawLine)}
    </ComposedChart>
  );
}

const STYLE = { position: 'absolute', pointerEvents: 'none' } as const;
const AXIS = {
  type: 'number',
  interval: 0,
  axisLine: false,
  tickLine: false,
  tickSize: 2,
  tick: TICK,
} as const;
const SERIES = { dataKey: 'y', dot: false, activeDot: false, isAnimationActive: false } as const;

function drawLine(line: ChartLine): ReactElement {
  const { id, points, spread = [], color, dash, stepped, filled, width = 1.25, opacity = 1 } = line;
  const shape = { ...SERIES, name: id, type: stepped ? 'stepAfter' : 'linear' } as const;
  const stroke = {
    stroke: color,
    strokeWidth: width,
    strokeOpacity: opacity,
    strokeDasharray: dash.join(' ') || undefined,
  };
  // Dashes lie over a solid line, so that both show where they agree. A faint line lies under both.
  const zIndex = DefaultZIndexes.line + (opacity < 1 ? -1 : Math.sign(dash.length));
  const fill = { fill: color, fillOpacity: 0.24 * opacity };
  return (
    <Fragment key={id}>
      {spread.length > 0 && <Area {...shape} {...fill} stroke="none" data={spread as BandPoint[]} />}
      {filled ? (
        <Area {...shape} {...stroke} {...fill} data={points as Point[]} />
      ) : (
        <Line {...shape} {...stroke} zIndex={zIndex} data={points as Point[]} />
      )}
    </Fragment>
  );
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

function formatTick(value: number): string {
  return Math.abs(value) >= 10_000 ? compact.format(value) : formatValue(value, '', 5);
}
