import { memo, useMemo, type ReactElement } from 'react';
import { CartesianGrid, ComposedChart, XAxis, YAxis } from 'recharts';
import { ticksOf } from '../../core/analysis/ticks.ts';
import { formatValue, useSize, type Size } from '../ui/index.ts';
import { labelTicks, type Tick } from './digits.ts';
import { PLOT_LEFT, PLOT_RIGHT, xTickCount } from './geometry.ts';
import { Lines, type Contents, type Frame } from './lines.tsx';
import { domainOf, type Domain } from './points.ts';

export type { ChartLine } from './lines.tsx';

/** Keep the arrays stable, or the chart is redrawn. */
export interface SeriesChartProps extends Contents {
  /** Its accessible name. */
  label: string;
  xDomain: Domain;
  /** Fits the lines and the band by default. */
  yDomain?: Domain;
  /** With it, the chart has a second axis. */
  rightDomain?: Domain;
  /** The right gutter, in pixels. */
  right?: number;
  /** The unit of x. With it, the chart has its own x axis. */
  xUnit?: string;
  /** Replaces the y ticks. */
  yTicks?: readonly Tick[];
  wholeNumbers?: boolean;
  /** Keeps the x ticks to whole numbers. */
  wholeX?: boolean;
}

const MARGIN_PX = 7;
const X_AXIS_HEIGHT = 16;
const Y_TICK_SPACING_PX = 26;

/** Lines that fill the parent element. Its plot lies between fixed gutters, so stacked charts line up. */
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

/** Where the plot lies within a chart of a given size. */
export function frameOf({ width, height }: Size, right: number, hasXAxis: boolean): Frame {
  const inner = height - 2 * MARGIN_PX - (hasXAxis ? X_AXIS_HEIGHT : 0);
  return { x: PLOT_LEFT, y: MARGIN_PX, width: Math.max(1, width - PLOT_LEFT - right), height: Math.max(1, inner) };
}

/** At least two, or the scale could not be read. */
export function yTicksOf(domain: Domain, heightPx: number, wholeNumbers = false): Tick[] {
  const counts = [Math.max(3, heightPx / Y_TICK_SPACING_PX), 5];
  const [sparse, dense] = counts.map((count) => ticksOf(domain, count, wholeNumbers ? 1 : 0));
  return labelTicks(sparse.length > 1 ? sparse : dense);
}

function Plot(props: SeriesChartProps & Size): ReactElement {
  const { lines, band, references, xDomain, rightDomain, xUnit, wholeNumbers, wholeX, width, height } = props;
  const { right = PLOT_RIGHT } = props;
  const yDomain =
    props.yDomain ??
    domainOf([...lines.flatMap(({ points }) => points.map(({ y }) => y)), ...(band ?? []).flatMap(({ y }) => y ?? [])]);
  const xTicks = ticksOf(xDomain, xTickCount(width), wholeX ? 1 : 0);
  const axes: Axes = {
    x: { domain: xDomain, ticks: xTicks.map((at) => ({ at, label: formatValue(at, xUnit, 7) })) },
    left: { domain: yDomain, ticks: props.yTicks ?? yTicksOf(yDomain, height, wholeNumbers) },
    right: rightDomain && { domain: rightDomain, ticks: yTicksOf(rightDomain, height) },
  };
  const frame = frameOf(props, right, xUnit !== undefined);
  return (
    <>
      <Graticule axes={JSON.stringify(axes)} {...{ width, height, right }} hasXAxis={xUnit !== undefined} />
      <svg width={width} height={height} style={STYLE}>
        <Lines {...{ lines, band, references, frame, xDomain, yDomain, rightDomain }} />
      </svg>
    </>
  );
}

interface Ruled {
  readonly domain: Domain;
  readonly ticks: readonly Tick[];
}

interface Axes {
  readonly x: Ruled;
  readonly left: Ruled;
  readonly right?: Ruled;
}

const STYLE = { position: 'absolute', pointerEvents: 'none' } as const;

/** Recharts recomputes everything when an axis gets a new array, so they come as JSON, which changes only if they do. */
const Graticule = memo(function Graticule(
  props: Size & { axes: string; right: number; hasXAxis: boolean },
): ReactElement {
  const { width, height, right, hasXAxis } = props;
  const axes = JSON.parse(props.axes) as Axes;
  const [x, left, second] = [useAxis(axes.x), useAxis(axes.left), useAxis(axes.right)];
  const marginRight = second ? 0 : right;
  const margin = useMemo(() => ({ top: MARGIN_PX, right: marginRight, bottom: MARGIN_PX, left: 0 }), [marginRight]);
  return (
    <ComposedChart width={width} height={height} margin={margin} accessibilityLayer={false} style={STYLE}>
      <CartesianGrid stroke="var(--grid)" syncWithTicks />
      <XAxis {...x} dataKey="x" hide={!hasXAxis} height={X_AXIS_HEIGHT} />
      <YAxis {...left} width={PLOT_LEFT} />
      {second && <YAxis {...second} yAxisId="right" orientation="right" width={right} />}
    </ComposedChart>
  );
});

const AXIS = {
  type: 'number',
  allowDataOverflow: true,
  interval: 0,
  axisLine: false,
  tickLine: false,
  tickSize: 2,
  tick: { fill: 'var(--text-muted)', fontSize: 10 },
} as const;

type AxisProps = typeof AXIS & { domain: Domain; ticks: number[]; tickFormatter: (at: number) => string };

function useAxis(ruled: Ruled | undefined): AxisProps | undefined {
  const json = JSON.stringify(ruled ?? null);
  return useMemo(() => {
    const axis = JSON.parse(json) as Ruled | null;
    if (!axis) return undefined;
    const tickFormatter = (at: number): string => axis.ticks.find((tick) => tick.at === at)?.label ?? '';
    return { ...AXIS, domain: axis.domain, ticks: axis.ticks.map(({ at }) => at), tickFormatter };
  }, [json]);
}
