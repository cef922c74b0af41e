import type { ReactElement } from 'react';
import type { Channel } from '../../../core/kernel/channel.ts';
import { keysOf, type Chart } from '../../model/charts.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { formatValue } from '../../ui/index.ts';
import { useCursorValues } from './use-chart-data.ts';

/** Beyond this many runs, the others' lines are drawn but their values are not listed. */
export const MAX_VALUE_COLUMNS = 4;

/** A smaller value does not fit its column. Its tooltip has it. */
const LEAST_SHOWN = 1e-3;

const FORMS = {
  limit: { y: 4, height: 1, fill: 'var(--danger)' },
  shaded: { height: 8, fill: 'var(--ghost)', fillOpacity: 0.4 },
};

interface ChartLegendProps {
  chart: Chart;
  channels: ReadonlyMap<string, Channel>;
  runs: readonly ShownRun[];
}

/** A chart's traces by name, each with its raw value at the cursor in every run. */
export function ChartLegend({ chart, channels, runs }: ChartLegendProps): ReactElement {
  const listed = runs.slice(0, MAX_VALUE_COLUMNS);
  const values = useCursorValues(listed, keysOf([chart]));
  const show = (key: string, value = NaN): string => {
    const shown = chart.inMs ? 1000 * value : value;
    return (
      channels.get(key)?.states?.[value] ??
      (shown !== 0 && Math.abs(shown) < LEAST_SHOWN ? '≈0' : formatValue(shown, '', 3))
    );
  };
  return (
    <div className={chart.lanes ? 'chart-legend in-lanes' : 'chart-legend'}>
      {chart.traces.map(({ key, label, form }, index) => {
        const unit = chart.inMs ? 'ms' : chart.counts ? '' : channels.get(key)?.unit;
        return (
          <div
            key={key}
            className="trace"
            title={[key, channels.get(key)?.meaning].filter(Boolean).join('\n')}
            data-testid={key}
          >
            {form && (
              <svg className="trace-form">
                <rect width={12} {...FORMS[form]} />
              </svg>
            )}
            <span className={form ? 'trace-name muted' : 'trace-name'}>
              {label.replaceAll('.', '.\u200b')}
              {index === 0 && unit && <span className="muted"> {unit}</span>}
            </span>
            {listed.map((run, column) => (
              <span
                key={run.id}
                className="trace-value numeric"
                style={{ color: run.color }}
                title={`${run.label}: ${formatValue(values[column]?.[key], channels.get(key)?.unit, 7)}`}
              >
                {show(key, values[column]?.[key])}
              </span>
            ))}
          </div>
        );
      })}
    </div>
  );
}

/** Heads the columns of values with their runs' numbers, so that colour is not all that tells them apart. */
export function LegendHeading({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  return (
    <div className="trace legend-heading">
      <span className="grow muted">Solver time, events</span>
      {runs.slice(0, MAX_VALUE_COLUMNS).map(({ id, number, label, color }) => (
        <span key={id} className="trace-value numeric" style={{ color }} title={label}>
          #{number}
        </span>
      ))}
    </div>
  );
}
