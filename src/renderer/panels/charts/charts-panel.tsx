import { useEffect, useMemo, useRef, type CSSProperties, type ReactElement, type RefObject } from 'react';
import { PLOT_LEFT, PLOT_RIGHT, stepScale } from '../../charts/geometry.ts';
import { scrub, turnWheel } from '../../charts/gestures.ts';
import { savePicture } from '../../charts/picture.ts';
import { useCommand } from '../../hooks/commands.ts';
import { useChannels, useRange, useShownRuns } from '../../hooks/runs.ts';
import { useWorkbench, workbench } from '../../hooks/workbench.ts';
import { keysOf, type Chart } from '../../model/charts.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { EmptyState, ErrorState, moveAmongRows, useSize } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { LegendHeading, MAX_VALUE_COLUMNS } from './chart-legend.tsx';
import { ChartRow } from './chart-row.tsx';
import { ChartsBar } from './charts-bar.tsx';
import { Overlay } from './overlay.tsx';
import { Ruler } from './ruler.tsx';
import { isReplayed, useChartData } from './use-chart-data.ts';
import './charts.css';

/** Narrower buckets only turn a 50 Hz sawtooth into moire. */
const BUCKET_PX = 3;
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
  const channels = useChannels();
  const [measure, { width }] = useSize();
  const wanted = useRange();
  const buckets = Math.max(0, Math.round((width - PLOT_LEFT - PLOT_RIGHT) / BUCKET_PX));
  const keys = keysOf(charts);
  const saved = useChartData(runs, keys, wanted, buckets, 'saved');
  const replayed = useChartData(runs, keys, wanted, buckets, 'replayed');
  const range = saved.data?.range ?? wanted;
  const scale = useMemo(() => stepScale(range, width), [range, width]);
  const marks = saved.data?.marks ?? NONE;

  const stack = useRef<HTMLDivElement>(null);
  const rows = useRef<HTMLDivElement>(null);
  useCommand('file.savePng', () => savePicture(stack.current!, runs, 'png'));
  useCommand('file.saveSvg', () => savePicture(stack.current!, runs, 'svg'));
  useWheel(stack);
  useScrollToAddedChart(rows);

  const row = (chart: Chart): ReactElement => {
    const query = isReplayed(chart.traces[0].key) ? replayed : saved;
    return <ChartRow key={chart.title} chart={chart} channels={channels} runs={runs} query={query} scale={scale} />;
  };
  const columns = { '--value-columns': Math.min(runs.length, MAX_VALUE_COLUMNS) } as CSSProperties;
  return (
    <div ref={stack} className="grow chart-stack" style={columns} tabIndex={-1}>
      <div className="chart-ruler">
        <LegendHeading runs={runs} />
        <div
          ref={measure}
          className="chart-plot"
          onPointerDown={scrub}
          data-testid="ruler"
          data-range={`${range.from}-${range.to}`}
        >
          {width > 0 && <Ruler scale={scale} stepHz={runs[0].stepHz} marks={marks} />}
        </div>
      </div>
      <div ref={rows} className="grow chart-rows" onKeyDown={moveAmongRows}>
        {saved.error ? (
          <ErrorState error={saved.error} onRetry={saved.retry} />
        ) : charts.length > 0 ? (
          charts.map(row)
        ) : (
          <NoCharts />
        )}
      </div>
      {width > 0 && !saved.error && <Overlay scale={scale} marks={marks} />}
    </div>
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
      Any channel can be charted, and so can any number in the Inspector.
    </EmptyState>
  );
}

/** React's own wheel listeners are passive, and could not keep the stack from scrolling too. */
function useWheel(stack: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const listening = new AbortController();
    const onWheel = (event: WheelEvent): void => {
      const plot = (event.target as Element).closest('.chart-plot');
      if (plot) turnWheel(event, plot);
    };
    stack.current!.addEventListener('wheel', onWheel, { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, [stack]);
}

function useScrollToAddedChart(rows: RefObject<HTMLElement | null>): void {
  useEffect(
    () =>
      workbench.charts.subscribe((now, before) => {
        const added = !before.charts.includes(now.charts.at(-1)!);
        if (added) requestAnimationFrame(() => rows.current?.lastElementChild?.scrollIntoView());
      }),
    [rows],
  );
}
