/** One metric of a sweep: a line over one numeric key, and otherwise a heat map over the first two keys. */
import { Fragment, useMemo, type ReactElement } from 'react';
import { headingOf, type Metric } from '../../core/analysis/metrics.ts';
import type { Axis } from '../../core/analysis/sweep-plan.ts';
import { groupRows, type Grouping, type SweepRow, type SweepTable } from '../../core/analysis/sweep-table.ts';
import { figure, settingText } from '../../core/analysis/wording.ts';
import { SeriesChart, type ChartLine } from '../charts/series-chart.tsx';
import { Select, Swatch } from '../ui/index.ts';
import { useSweep } from './state.ts';

const MAX_HEAT_CELLS = 2500;

interface PlotProps {
  axes: readonly Axis[];
  runs: readonly SweepRow[];
  grouping: Grouping;
  onOpen: (row: SweepRow) => void;
}

export function SweepPlot({ table, ...props }: PlotProps & { table: SweepTable }): ReactElement | null {
  const { metrics } = table;
  const chosenKey = useSweep((state) => state.metricKey);
  const varying = props.axes.filter(({ values }) => values.length > 1);
  const axes = varying.length > 1 ? varying.filter(({ key }) => key !== 'seed') : varying;
  if (axes.length === 0) return null;
  const timedOut = props.runs.some(({ figures }) => figures?.[metrics[0].key]);
  const metric = metrics.find(({ key }) => key === chosenKey) ?? metrics.at(timedOut ? 0 : 1) ?? metrics[0];
  const isLine = axes.length === 1 && axes[0].values.every((value) => typeof value === 'number');
  const joined = varying.length > Math.min(2, axes.length);
  const how = props.grouping === 'worst' ? 'worst' : 'mean';
  return (
    <section className="sweep-plot" aria-label="Plot">
      <div className="row">
        <Select
          label="Plotted metric"
          value={metric.key}
          options={metrics.map((each) => ({ value: each.key, label: headingOf(each) }))}
          onChange={(metricKey) => useSweep.setState({ metricKey })}
        />
        <span className="muted truncate grow">
          against {axes[0].key}
          {axes.length > 1 && ` (across) and ${axes[1].key} (down)`}
          {joined && !isLine && `, the ${how} of each cell's runs`}
        </span>
        {joined &&
          isLine &&
          LINES.map(({ id, ...style }) => (
            <span key={id} className="row muted">
              <Swatch {...style} />
              {id}
            </span>
          ))}
      </div>
      {isLine ? (
        <Lines axis={axes[0]} runs={props.runs} metric={metric} />
      ) : (
        <HeatMap {...props} axes={axes} how={how} metric={metric} />
      )}
    </section>
  );
}

const LINES = [
  { id: 'mean', color: 'var(--series-0)', dash: [] },
  { id: 'worst', color: 'var(--series-1)', dash: [5, 3] },
] as const;

function Lines({ axis, runs, metric }: { axis: Axis; runs: readonly SweepRow[]; metric: Metric }): ReactElement {
  const lines = useMemo((): ChartLine[] => {
    const pointOf = ({ varied, figures }: SweepRow): { x: number; y: number | null } => ({
      x: Number(varied[axis.key]),
      y: figures?.[metric.key] ?? null,
    });
    return LINES.map((line) => ({
      ...line,
      width: 1.75,
      points: groupRows(runs, [axis.key], line.id)
        .map(pointOf)
        .sort((a, b) => a.x - b.x),
    }));
  }, [axis.key, runs, metric]);
  const xs = axis.values as number[];
  return (
    <SeriesChart
      label={`${metric.label} against ${axis.key}`}
      lines={lines}
      xDomain={[Math.min(...xs), Math.max(...xs)]}
      xUnit=""
      wholeX={xs.every(Number.isInteger)}
    />
  );
}

function HeatMap({
  axes,
  runs,
  how,
  metric,
  onOpen,
}: PlotProps & { how: 'mean' | 'worst'; metric: Metric }): ReactElement {
  const [across, down] = [axes[0], axes.at(1)];
  const rows = down?.values ?? [undefined];
  if (across.values.length * rows.length > MAX_HEAT_CELLS)
    return <p className="padded muted">There are too many values for a heat map.</p>;
  const keys = axes.slice(0, 2).map(({ key }) => key);
  const cells = new Map(
    groupRows(runs, keys, how).map((row) => [JSON.stringify([row.varied[keys[0]], row.varied[keys[1]]]), row]),
  );
  const values = [...cells.values()].flatMap(({ figures }) => figures?.[metric.key] ?? []);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const cell = (x: unknown, y: unknown): ReactElement => {
    const row = cells.get(JSON.stringify([x, y]));
    const value = row?.figures?.[metric.key] ?? null;
    const heat = value === null || high === low ? 0 : Math.abs(value - (metric.lowIsBad ? high : low)) / (high - low);
    const place = [x, y].slice(0, keys.length).map((each, index) => `${keys[index]} ${settingText(each)}`);
    return (
      <button
        key={JSON.stringify(x)}
        type="button"
        title={`${place.join(', ')}: ${figure(value, metric.unit)}`}
        disabled={!row}
        style={{ background: `color-mix(in srgb, var(--series-1) ${Math.round(55 * heat)}%, var(--surface-sunken))` }}
        onClick={() => onOpen(row!)}
      >
        {figure(value)}
      </button>
    );
  };
  return (
    <div
      className="heat-map scroll"
      role="group"
      aria-label="Heat map"
      style={{ gridTemplateColumns: `auto repeat(${across.values.length}, minmax(48px, 1fr))` }}
    >
      <span />
      {across.values.map((x) => (
        <span key={JSON.stringify(x)} className="truncate muted">
          {settingText(x)}
        </span>
      ))}
      {rows.map((y, index) => (
        <Fragment key={index}>
          <span className="truncate muted">{down && settingText(y)}</span>
          {across.values.map((x) => cell(x, y))}
        </Fragment>
      ))}
    </div>
  );
}
