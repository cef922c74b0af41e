import { Lock } from 'lucide-react';
import { use, type ReactElement } from 'react';
import type { Chart, Trace } from '../../../core/analysis/chart-layout.ts';
import { readout, signedReadout } from '../../charts/digits.ts';
import { draggable } from '../../charts/drag.ts';
import { spanOf, type Drawing } from '../../charts/drawing.ts';
import { shownAs, styleOf, swatchOf } from '../../charts/styles.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { labelOf, unitOf, type Channels } from '../../model/chart-edits.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { Button, formatValue, Swatch } from '../../ui/index.ts';
import { CursorValues } from './cursor-values.tsx';

interface ChartLegendProps {
  chart: Chart;
  channels: Channels;
  runs: readonly ShownRun[];
  /** How many of the runs have room for their values. */
  columns: number;
  /** Its axes decide the digits. */
  drawing: Drawing | undefined;
}

/** A chart's signals by name, each with its raw value at the cursor in every run. */
export function ChartLegend({ chart, channels, runs, columns, drawing }: ChartLegendProps): ReactElement {
  const line = (trace: Trace, span: number, role?: 'x'): ReactElement => {
    const { unit, factor } = role ? { unit: unitOf(trace, channels), factor: 1 } : shownAs(chart, trace, channels);
    const swatch = role ? null : swatchOf(chart, trace, runs);
    const colors = runs.slice(0, columns).map((run) => styleOf(chart, trace, run, runs.length).color);
    const { meaning, states } = channels.get(trace.key) ?? {};
    const note = [!trace.form && unit, role ? '(x)' : trace.axis === 'right' && '(right)'].filter(Boolean).join(' ');
    return (
      <div
        key={`${role} ${trace.key}`}
        className="trace"
        data-testid={trace.key}
        data-trace={role ? undefined : trace.key}
      >
        <span
          className={trace.form ? 'trace-name muted' : 'trace-name'}
          title={[trace.key, meaning, 'Drag it to another chart, or right-click it.'].filter(Boolean).join('\n')}
          {...draggable({ signal: trace, chart: role ? undefined : chart })}
        >
          {trace.form === 'shaded' ? <span className="shade" /> : swatch && <Swatch {...swatch} />}
          {labelOf(trace).replaceAll('.', '.\u200b')}
          {note && <span className="muted"> {note}</span>}
        </span>
        <Values signal={trace.key} {...{ colors, span, factor, unit, states }} />
      </div>
    );
  };
  return (
    <div className={chart.lanes ? 'chart-legend in-lanes' : 'chart-legend'}>
      {chart.traces.map((trace) => line(trace, drawing ? spanOf(drawing, trace) : 0))}
      {chart.x && line(chart.x, drawing ? drawing.xDomain[1] - drawing.xDomain[0] : 0, 'x')}
      {(chart.left ?? chart.right) && (
        <Button
          variant="link"
          icon={Lock}
          className="fixed-range"
          onClick={() => workbench.charts.change(chart, { left: undefined, right: undefined })}
        >
          Release the range
        </Button>
      )}
    </div>
  );
}

interface ValuesProps {
  signal: string;
  /** Of each run that is listed. */
  colors: readonly string[];
  span: number;
  factor: number;
  unit: string;
  states: readonly string[] | undefined;
}

/** With a second cursor, each has beneath it how much it has changed from there. */
function Values({ signal, colors, span, factor, unit, states }: ValuesProps): ReactElement[] {
  const { cursor, second } = use(CursorValues);
  const relative = useSlice('charts', (charts) => charts.relative);
  // Times go by whole steps, so a third digit is plenty.
  const digits = factor === 1 ? 4 : 3;
  const valueOf = (values: typeof cursor, column: number): number => values[column]?.[signal] ?? NaN;
  const difference = (value: number, other: number): string => signedReadout(factor * (value - other), span, digits);
  return colors.map((color, column) => {
    const value = valueOf(cursor, column);
    const own = relative && column > 0 ? difference(value, valueOf(cursor, 0)) : readout(factor * value, span, digits);
    return (
      <span key={column} className="trace-cell numeric" style={{ color }}>
        <span
          className="trace-value"
          onPointerEnter={({ currentTarget }) => (currentTarget.title = formatValue(factor * value, unit, 7))}
        >
          {states?.[value] ?? own}
        </span>
        {second && (
          <span className="trace-change">
            {states?.[valueOf(second, column)] ?? difference(value, valueOf(second, column))}
          </span>
        )}
      </span>
    );
  });
}
