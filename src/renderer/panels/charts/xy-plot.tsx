import { use, useMemo, type PointerEvent, type ReactElement } from 'react';
import { drawCurves } from '../../charts/drawing.ts';
import { trackDrag } from '../../charts/gestures.ts';
import { frameOf, SeriesChart } from '../../charts/series-chart.tsx';
import { shownAs, styleOf } from '../../charts/styles.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import type { Trace } from '../../../core/analysis/chart-layout.ts';
import { Loading } from '../../ui/index.ts';
import { ChartLegend } from './chart-legend.tsx';
import { Absent, PlotError, type PlotProps } from './chart-plot.tsx';
import { CursorValues } from './cursor-values.tsx';
import { PlotArea } from './plot-area.tsx';
import { useCurves } from './use-chart-data.ts';
import type { Plotted } from './y-gestures.ts';

/** How much a run must grow before the plot is redrawn, as buckets of the visible range. */
const GROWTH_BUCKETS = 200;

/** The legend and the plot of signals against another, over the visible range. A click goes to the nearest sample. */
export function XyPlot({
  chart,
  scope,
  scale,
  columns,
  inSight,
  channels,
  heightPx,
  highlighted,
}: PlotProps): ReactElement {
  const query = useCurves(scope, chart, inSight ? GROWTH_BUCKETS : 0);
  const { data } = query;
  const drawing = useMemo(
    () => data && drawCurves(chart, data, { channels, heightPx, highlighted }),
    [chart, data, channels, heightPx, highlighted],
  );
  const legend = <ChartLegend {...{ chart, channels, columns, drawing }} runs={scope.runs} />;
  if (query.error)
    return (
      <>
        {legend}
        <PlotError {...query} />
      </>
    );

  const isAbsent = data?.every(({ curves }) => [...curves.values()].every((curve) => curve === null));
  const frame = frameOf({ width: scale.width, height: heightPx }, scale.right, true);
  const plotted = drawing && !isAbsent ? { chart, drawing, frame } : null;
  const place = (trace: Trace, x: number, y: number): [number, number] =>
    pixelOf(plotted!, trace, x, y * shownAs(chart, trace, channels).factor);
  const seekNearest = (left: number, top: number): void => {
    let nearest = { distance: Infinity, step: 0 };
    for (const trace of chart.traces) {
      const { steps = [], xs = [], ys = [] } = data?.[0].curves.get(trace.key) ?? {};
      steps.forEach((step, index) => {
        const [x, y] = place(trace, xs[index], ys[index]);
        if (Math.hypot(x - left, y - top) < nearest.distance)
          nearest = { distance: Math.hypot(x - left, y - top), step };
      });
    }
    if (nearest.distance < Infinity) workbench.view.seek(nearest.step);
  };
  return (
    <>
      {legend}
      <PlotArea
        plotted={plotted}
        scale={null}
        onPress={(press: PointerEvent) => plotted && trackDrag(press, seekNearest)}
      >
        {plotted && <SeriesChart label={chart.title} {...plotted.drawing} xUnit="" right={scale.right} />}
        {plotted && <CursorDots plotted={plotted} runs={scope.runs} place={place} />}
        {isAbsent && <Absent chart={chart} scope={scope} />}
        {!data && inSight && <Loading />}
      </PlotArea>
    </>
  );
}

function pixelOf({ drawing, frame }: Plotted, { axis }: Trace, x: number, y: number): [number, number] {
  const [left, right] = drawing.xDomain;
  const [bottom, top] = (axis === 'right' && drawing.rightDomain) || drawing.yDomain;
  return [frame.x + (frame.width * (x - left)) / (right - left), frame.y + (frame.height * (top - y)) / (top - bottom)];
}

interface CursorDotsProps {
  plotted: Plotted;
  runs: readonly ShownRun[];
  place: (trace: Trace, x: number, y: number) => [number, number];
}

function CursorDots({ plotted: { chart }, runs, place }: CursorDotsProps): ReactElement {
  const { cursor } = use(CursorValues);
  const dots = (values: (typeof cursor)[number], column: number): (ReactElement | false)[] =>
    chart.traces.map((trace) => {
      const [x, y] = place(trace, values[chart.x!.key] ?? NaN, values[trace.key] ?? NaN);
      const { color } = styleOf(chart, trace, runs[column], runs.length);
      return (
        Number.isFinite(x + y) && <circle key={trace.key} cx={x} cy={y} r={4} fill={color} stroke="var(--surface)" />
      );
    });
  return (
    <svg className="chart-svg" aria-hidden>
      {cursor.slice(0, runs.length).map(dots)}
    </svg>
  );
}
