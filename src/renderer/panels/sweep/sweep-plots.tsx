/** Two metrics as lines over one numeric key, so that a trade-off shows. Any other sweep is a heat map of one. */
import { useMemo, useRef, type ReactElement } from 'react';
import { headingOf, OWN, type Metric } from '../../../core/scenario/figures.ts';
import type { Axis } from '../../../core/analysis/sweep-plan.ts';
import {
  groupRows,
  plottedValue,
  type Grouping,
  type SweepRow,
  type SweepTable,
} from '../../../core/analysis/sweep-table.ts';
import type { SweepInfo } from '../../../protocol/sweep.ts';
import { SeriesChart, type ChartLine } from '../../charts/series-chart.tsx';
import { SaveFigure } from '../../figure/save-figure.tsx';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Select, Swatch } from '../../ui/index.ts';
import { HeatMap } from './heat-map.tsx';

const LINES = [
  { id: 'mean', color: 'var(--series-0)', dash: [] },
  { id: 'worst', color: 'var(--series-1)', dash: [5, 3] },
  { id: 'best', color: 'var(--series-2)', dash: [2, 3] },
] as const;

interface SweepPlotsProps {
  sweep: SweepInfo;
  runs: readonly SweepRow[];
  table: SweepTable;
  grouping: Grouping;
  onOpen: (row: SweepRow, metric: string) => void;
}

export function SweepPlots({ sweep, runs, table, grouping, onOpen }: SweepPlotsProps): ReactElement | null {
  const figure = useRef<HTMLDivElement>(null);
  const metricKeys = useSlice('sweep', (state) => state.metricKeys);
  const { metrics } = table;
  const varying = sweep.axes.filter(({ values }) => values.length > 1);
  const axes = varying.length > 1 ? varying.filter(({ key }) => key !== 'seed') : varying;
  if (axes.length === 0) return null;

  const isLine = axes.length === 1 && axes[0].values.every((value) => typeof value === 'number');
  const joined = varying.length > Math.min(2, axes.length);
  const how = grouping === 'worst' ? 'worst' : 'mean';
  const plotted = suggested(table)
    .slice(0, isLine ? 2 : 1)
    .map((metric, index) => metrics.find(({ key }) => key === metricKeys[index]) ?? metric);
  const against = axes.length > 1 ? `${axes[0].key} (across) and ${axes[1].key} (down)` : axes[0].key;
  return (
    <section className="sweep-plots" aria-label="Plots">
      <div ref={figure} className="grow columns">
        {plotted.map((metric, index) => (
          <div key={index} className="sweep-plot">
            <div className="row">
              <Select
                label={index === 0 ? 'Plotted metric' : 'Second plotted metric'}
                value={metric.key}
                options={metrics.map((each) => ({ value: each.key, label: headingOf(each) }))}
                onChange={(key) => workbench.sweep.choose({ metricKeys: metricKeys.with(index, key) })}
              />
              {joined && isLine && <LineLegend />}
              {!isLine && (
                <span className="muted truncate">{`against ${against}${joined ? `, the ${how} of each cell's runs` : ''}`}</span>
              )}
            </div>
            {isLine ? (
              <Lines axis={axes[0]} runs={runs} metric={metric} joined={joined} />
            ) : (
              <HeatMap axes={axes.slice(0, 2)} runs={runs} how={how} metric={metric} onOpen={onOpen} />
            )}
          </div>
        ))}
      </div>
      <SaveFigure figure={figure} name={`${sweep.name} sweep`} caption={[sweep.name]} />
    </section>
  );
}

/** What to plot until the user chooses: their own measure, or timeouts if they set some rows apart, or else the next metric; then latency. */
function suggested({ metrics, rows }: SweepTable): Metric[] {
  const [timeouts, ...others] = metrics;
  // Columns that the user chose are plotted in their order.
  if (timeouts.key !== 'timing.timeoutCount') return [...metrics];
  const outcomes = new Set(rows.map(({ figures }) => Boolean(figures?.[timeouts.key])));
  const [first, ...rest] = others[0]?.key.startsWith(OWN)
    ? [...others, timeouts]
    : outcomes.size > 1 || others.length === 0
      ? metrics
      : others;
  return [first, ...rest.filter(({ key }) => key.includes('latency')), ...rest];
}

function heightOf(row: SweepRow, metric: Metric, line: (typeof LINES)[number]['id']): number | null {
  const [mean, spread] = [plottedValue(row, metric), row.spreads?.[metric.key]];
  if (mean === null || !spread || line === 'mean') return mean;
  return (line === 'worst') === Boolean(metric.lowIsBad) ? spread.least : spread.greatest;
}

function LineLegend(): ReactElement[] {
  return LINES.map(({ id, ...style }) => (
    <span key={id} className="row muted">
      <Swatch {...style} />
      <span>{id}</span>
    </span>
  ));
}

interface LinesProps {
  axis: Axis;
  runs: readonly SweepRow[];
  metric: Metric;
  /** Each value was run with several seeds. */
  joined: boolean;
}

function Lines({ axis, runs, metric, joined }: LinesProps): ReactElement {
  const lines = useMemo(
    (): ChartLine[] =>
      LINES.slice(0, joined ? 3 : 1).map((line) => ({
        ...line,
        width: 1.75,
        points: groupRows(runs, [axis.key], 'spread')
          .map((row) => ({ x: Number(row.varied[axis.key]), y: heightOf(row, metric, line.id) }))
          .sort((a, b) => a.x - b.x),
      })),
    [axis.key, runs, metric, joined],
  );
  const xs = axis.values as number[];
  return (
    <>
      <SeriesChart
        label={`${metric.label} against ${axis.key}`}
        lines={lines}
        xDomain={[Math.min(...xs), Math.max(...xs)]}
        xUnit=""
        wholeX={xs.every(Number.isInteger)}
      />
      <p className="muted truncate">{axis.key}</p>
    </>
  );
}
