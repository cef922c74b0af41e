import { Download, LocateFixed, Plus, Scan, X, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useRef, type CSSProperties, type ReactElement } from 'react';
import type { EventMark } from '../../protocol/data.ts';
import { useCommand } from '../commands/registry.ts';
import { RunGate } from '../shell/run-gate.tsx';
import { useChannels } from '../state/applied.ts';
import { clamp } from '../state/range.ts';
import { useShownRuns, type ShownRun } from '../state/shown-runs.ts';
import { openRun, setOverlay, setRange, useCursor, useRange, useView } from '../state/view.ts';
import { CommandButton, EmptyState, IconButton, Menu, Swatch, useSize } from '../ui/index.ts';
import { ChartActions, ChartLegend, MAX_VALUE_COLUMNS } from './chart-legend.tsx';
import { keysOf, useCharts, useVisibleCharts, type Chart } from './chart-list.ts';
import { ChartPlot } from './chart-plot.tsx';
import './charts.css';
import { PLOT_LEFT, PLOT_RIGHT, stepScale, type StepScale } from './geometry.ts';
import { pressPlot, scrub, turnWheel } from './gestures.ts';
import { savePicture } from './picture.ts';
import { Ruler } from './ruler.tsx';
import { STATE_LANE_PX } from './state-lane.tsx';
import { isReplayed, useChartData } from './use-chart-data.ts';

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

function ChartsBar({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const follow = useView((view) => view.follow);
  const hide = ({ id }: ShownRun): void => {
    setOverlay(id, false);
    useView.setState(({ ghostId }) => ({ ghostId: ghostId === id ? null : ghostId }));
  };
  return (
    <div className="toolbar heading">
      <ul className="grow row run-legend" aria-label="Shown runs">
        {runs.map((run) => (
          <li key={run.id} className="row">
            <button type="button" className="list-row-main" title={run.label} onClick={() => openRun(run.id)}>
              <Swatch {...run} />
              <span className={run.role === 'active' ? 'truncate' : 'truncate muted'}>
                {run.role === 'ghost' && 'Ghost: '}
                {run.label}
              </span>
            </button>
            {run.role !== 'active' && <IconButton label={`Hide ${run.label}`} icon={X} onClick={() => hide(run)} />}
          </li>
        ))}
      </ul>
      <CommandButton command="view.follow" icon={LocateFixed} pressed={follow}>
        Follow
      </CommandButton>
      <CommandButton command="view.zoomOut" icon={ZoomOut} />
      <CommandButton command="view.zoomIn" icon={ZoomIn} />
      <CommandButton command="view.fit" icon={Scan} />
      <span className="divider" />
      <CommandButton command="view.addChart" icon={Plus} />
      <Menu items={['file.savePng', 'file.saveSvg', 'file.exportRange']}>
        <IconButton label="Save the charts or their data" icon={Download} />
      </Menu>
    </div>
  );
}

function ChartStack({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const charts = useVisibleCharts();
  const channelList = useChannels();
  const channels = useMemo(() => new Map(channelList?.map((channel) => [channel.key, channel])), [channelList]);
  const [measure, { width }] = useSize();
  const wanted = useRange();
  const buckets = Math.max(0, Math.round((width - PLOT_LEFT - PLOT_RIGHT) / BUCKET_PX));
  const keys = keysOf(charts);
  const saved = useChartData(
    runs,
    keys.filter((key) => !isReplayed(key)),
    wanted,
    buckets,
  );
  const replayed = useChartData(runs, keys.filter(isReplayed), wanted, buckets, true);
  const range = saved.data?.range ?? wanted;
  const scale = useMemo(() => stepScale(range, width), [range, width]);
  const marks = saved.data?.marks ?? NONE;

  const stack = useRef<HTMLDivElement>(null);
  const rows = useRef<HTMLDivElement>(null);
  useCommand('file.savePng', () => savePicture(stack.current!, runs, 'png'));
  useCommand('file.saveSvg', () => savePicture(stack.current!, runs, 'svg'));
  useEffect(() => {
    const listening = new AbortController();
    const onWheel = (event: WheelEvent): void => {
      const plot = (event.target as Element).closest('.chart-plot');
      if (plot) turnWheel(event, plot);
    };
    stack.current!.addEventListener('wheel', onWheel, { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);
  useEffect(
    () =>
      useCharts.subscribe((now, before) => {
        const added = !before.charts.includes(now.charts.at(-1)!);
        if (added) requestAnimationFrame(() => rows.current?.lastElementChild?.scrollIntoView());
      }),
    [],
  );

  const row = (chart: Chart): ReactElement => {
    const { key } = chart.traces[0];
    const { data, error } = isReplayed(key) ? replayed : saved;
    const channel = channels.get(key);
    const style = channel?.states ? { flex: 'none', minHeight: 6 + STATE_LANE_PX * runs.length } : undefined;
    return (
      <div
        key={chart.title}
        className={`chart-row traces-${chart.traces.length}`}
        role="group"
        aria-label={chart.title}
        style={style}
      >
        <ChartLegend chart={chart} channels={channels} runs={runs} />
        <div className="chart-plot" onPointerDown={pressPlot} onDoubleClick={() => setRange(null)}>
          {error ? (
            <div className="chart-missing danger">{error.message}</div>
          ) : (
            <ChartPlot chart={chart} channel={channel} series={data?.series ?? NONE} scale={scale} />
          )}
        </div>
        <ChartActions chart={chart} />
      </div>
    );
  };

  const columns = { '--value-columns': Math.min(runs.length, MAX_VALUE_COLUMNS) } as CSSProperties;
  return (
    <div ref={stack} className="grow chart-stack" style={columns} tabIndex={-1}>
      <div className="chart-ruler">
        <span className="muted">Solver time, events</span>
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
      <div ref={rows} className="grow chart-rows">
        {charts.map(row)}
        {charts.length === 0 && (
          <EmptyState title="No charts">Add one with the + above, or from the Inspector.</EmptyState>
        )}
      </div>
      {width > 0 && <Overlay scale={scale} marks={marks} />}
    </div>
  );
}

/** The cursor, the selection and the timeouts, across all the charts. Moving them redraws none. */
function Overlay({ scale, marks }: { scale: StepScale; marks: readonly EventMark[] }): ReactElement {
  const cursor = useCursor();
  const selection = useView((view) => view.selection);
  const { from, to } = scale.range;
  const span = (start: number, end: number): CSSProperties => {
    const [left, right] = [start, end].map((step) => scale.x(clamp(step, from, to)));
    return { left, width: right - left };
  };
  return (
    <div className="chart-overlay">
      {marks.map(
        ({ kind, step, endStep }) =>
          kind === 'timeout' && <div key={step} className="timed-out" style={span(step, endStep + 1)} />,
      )}
      {selection && selection.to >= from && selection.from <= to && (
        <div className="selection" style={span(selection.from, selection.to)} />
      )}
      {cursor >= from && cursor <= to && <div className="cursor" style={{ left: Math.round(scale.x(cursor)) }} />}
    </div>
  );
}
