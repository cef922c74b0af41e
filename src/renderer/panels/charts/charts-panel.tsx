import { useEffect, useMemo, useRef, useState, type CSSProperties, type ReactElement, type RefObject } from 'react';
import type { Chart } from '../../../core/analysis/chart-layout.ts';
import type { Scope } from '../../charts/data.ts';
import { axisScale, PLOT_LEFT, PLOT_RIGHT, SECOND_AXIS_PX } from '../../charts/geometry.ts';
import { saveCharts } from '../../figure/save-charts.tsx';
import { useCommand } from '../../hooks/commands.ts';
import { useChannels, useRange, useShownRuns } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { keysOf } from '../../model/chart-edits.ts';
import { clamp } from '../../model/range.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { EmptyState, ErrorState, moveAmongRows, useSize } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { scrub } from '../../charts/gestures.ts';
import { ChartDialogs } from './chart-dialogs.tsx';
import { ChartRow } from './chart-row.tsx';
import { ChartsBar } from './charts-bar.tsx';
import { CursorValuesProvider } from './cursor-values.tsx';
import { CursorGap, LegendHeading } from './legend-heading.tsx';
import { Overlay } from './overlay.tsx';
import { PlotArea } from './plot-area.tsx';
import { Ruler } from './ruler.tsx';
import { useChartData } from './use-chart-data.ts';
import { useDrop } from './use-drop.ts';
import './charts.css';
import './legend.css';
import './overlay.css';

/** Narrower buckets only turn a 50 Hz sawtooth into moire. */
const BUCKET_PX = { least: 3, most: 7 };
const POINT_BUDGET = 5000;
const NAMES_PX = 140;
/** A column of values. With many runs it is narrower, and a long value takes room from the name. */
const VALUE_PX = { few: 58, many: 48 };
/** The legend takes at most this much of the panel, so in a narrow one the last runs have no values. */
const LEGEND_SHARE = 0.58;
/** A chart this near to being scrolled into sight is drawn already. */
const AHEAD_PX = 80;
const NONE: readonly never[] = [];

export function ChartsPanel(): ReactElement {
  const runs = useShownRuns();
  return (
    <section className="pane" aria-label="Charts">
      <ChartsBar runs={runs} />
      <RunGate promise="Its timing is charted here as it runs.">
        {() => runs.length > 0 && <ChartStack runs={runs} />}
      </RunGate>
    </section>
  );
}

function ChartStack({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const charts = useWorkbench(({ charts }) => charts.visible);
  const along = useWorkbench(({ charts }) => charts.along);
  const highlighted = useSlice('charts', (state) => state.highlighted);
  const channels = useChannels();
  const scope: Scope = { runs, range: useRange(), along };
  const [measureStack, stack] = useSize();
  const [measurePlot, { width }] = useSize();
  const rows = useRef<HTMLDivElement>(null);
  const hidden = useHiddenRows(rows, charts);

  const right = charts.some(({ traces }) => traces.some(({ axis }) => axis === 'right')) ? SECOND_AXIS_PX : PLOT_RIGHT;
  const keys = keysOf(charts.filter(({ title, x }) => !x && !hidden.has(title)));
  const buckets = bucketsFor(width - PLOT_LEFT - right, keys.length * runs.length);
  const saved = useChartData(scope, keys, buckets, 'saved');
  const replayed = useChartData(scope, keys, buckets, 'replayed');
  const { data } = saved;
  const scale = useMemo(
    () =>
      axisScale(
        data?.range ?? { from: 0, to: 1 },
        data?.domain ?? [0, 1],
        data?.along ? data.series[0] : null,
        width,
        right,
      ),
    [data, width, right],
  );
  const marks = data?.marks ?? NONE;
  useCommand('file.savePng', () => saveCharts(scope, 'png'));
  useCommand('file.saveSvg', () => saveCharts(scope, 'svg'));
  useScrollToAddedChart(rows);

  const valuePx = runs.length > 3 ? VALUE_PX.many : VALUE_PX.few;
  const columns = Math.max(1, Math.min(runs.length, Math.floor((LEGEND_SHARE * stack.width - NAMES_PX) / valuePx)));
  const namesPx = Math.max(0.6 * NAMES_PX, Math.min(0.4 * stack.width, Math.max(NAMES_PX, 0.19 * stack.width)));
  const widths = {
    '--value-width': `${valuePx}px`,
    '--legend-width': `${Math.round(namesPx) + columns * valuePx}px`,
  } as CSSProperties;
  // The rows follow what has been read, so a zoom renders them once, and not again as it is asked for.
  const drawn = useMemo(() => ({ runs, along, range: scale.range }), [runs, along, scale]);
  const read = { saved: data?.series, replayed: replayed.data?.series, failed: replayed.error && replayed };
  const shared = { channels, scope: drawn, scale, columns, highlighted, ...read };
  const row = (chart: Chart): ReactElement => (
    <ChartRow key={chart.title} chart={chart} inSight={!!data && !hidden.has(chart.title)} {...shared} />
  );
  return (
    <CursorValuesProvider runs={runs.slice(0, columns)} along={along} keys={[...keysOf(charts), 'vehicle.distanceM']}>
      <div ref={measureStack} className="grow chart-stack" style={widths} tabIndex={-1}>
        <div className="chart-ruler">
          <LegendHeading runs={runs.slice(0, columns)} along={along} />
          <div
            ref={measurePlot}
            className="ruler"
            data-testid="ruler"
            data-range={`${(data ?? scope).range.from}-${(data ?? scope).range.to}`}
          >
            <PlotArea plotted={null} scale={scale} onPress={(press) => scrub(press, scale)}>
              {width > 0 && data && <Ruler scale={scale} marks={marks} />}
            </PlotArea>
          </div>
        </div>
        {saved.error && <ErrorState error={saved.error} onRetry={saved.retry} />}
        <div ref={rows} hidden={!!saved.error} className="grow chart-rows" onKeyDown={moveAmongRows} {...useDrop()}>
          {charts.length > 0 ? charts.map(row) : <NoCharts />}
        </div>
        {width > 0 && data && <Overlay runId={runs[0].id} scale={scale} marks={marks} />}
      </div>
      <CursorGap stepHz={runs[0].stepHz} />
      <ChartDialogs scope={scope} />
    </CursorValuesProvider>
  );
}

/** Many lines share a budget of points. Wider buckets lose no extreme, and only place it less exactly. */
function bucketsFor(plotPx: number, lines: number): number {
  return Math.max(
    0,
    Math.round(clamp(POINT_BUDGET / Math.max(1, lines), plotPx / BUCKET_PX.most, plotPx / BUCKET_PX.least)),
  );
}

function NoCharts(): ReactElement {
  const add = (
    <CommandButton command="view.addChart" variant="default">
      Add a chart
    </CommandButton>
  );
  return (
    <EmptyState title="No charts" action={add}>
      Drag a signal here from the Signals tab or the Inspector.
    </EmptyState>
  );
}

/** The titles of the charts that are scrolled out of sight, which are neither read nor drawn. */
function useHiddenRows(rows: RefObject<HTMLElement | null>, charts: readonly Chart[]): ReadonlySet<string> {
  const [hidden, setHidden] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    const note = (entries: IntersectionObserverEntry[]): void =>
      setHidden((before) => {
        const now = new Set(before);
        for (const { target, isIntersecting } of entries)
          now[isIntersecting ? 'delete' : 'add'](target.ariaLabel ?? '');
        return now.size === before.size && [...now].every((title) => before.has(title)) ? before : now;
      });
    const observer = new IntersectionObserver(note, { root: rows.current, rootMargin: `${AHEAD_PX}px` });
    rows.current?.querySelectorAll('.chart-row').forEach((row) => observer.observe(row));
    return () => observer.disconnect();
  }, [rows, charts]);
  return hidden;
}

function useScrollToAddedChart(rows: RefObject<HTMLElement | null>): void {
  useEffect(
    () =>
      workbench.charts.subscribe((now, before) => {
        if (now.name !== before.name || now.charts.length !== before.charts.length + 1) return;
        const added = now.charts.find((chart) => !before.charts.includes(chart));
        const reveal = (): void =>
          [...(rows.current?.children ?? [])]
            .find((row) => row.ariaLabel === added?.title)
            ?.scrollIntoView({ block: 'nearest' });
        requestAnimationFrame(reveal);
      }),
    [rows],
  );
}
