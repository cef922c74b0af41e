import { X } from 'lucide-react';
import { use, type ReactElement } from 'react';
import { DISTANCES, type Distance } from '../../../core/analysis/chart-layout.ts';
import { fixed } from '../../../core/numbers.ts';
import { useCursor } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { formatCount, formatTime, formatValue, IconButton, plural, Select } from '../../ui/index.ts';
import { CursorValues } from './cursor-values.tsx';

const AXES: Record<Distance | 'time', string> = {
  time: 'Solver time',
  'vehicle.distanceM': 'Distance driven',
  'route.progressM': 'Along the route',
};

const { charts } = workbench;

/** Chooses the x axis, and heads the columns of values with their runs' numbers. */
export function LegendHeading({
  runs,
  along,
}: {
  runs: readonly ShownRun[];
  along: Distance | undefined;
}): ReactElement {
  const relative = useSlice('charts', (state) => state.relative);
  const offered = useWorkbench(() => DISTANCES.filter((distance) => charts.canRunAlong(distance)));
  return (
    <div className="trace legend-heading">
      <Select
        label="X axis"
        value={along ?? 'time'}
        options={(['time', ...offered] as const).map((value) => ({ value, label: AXES[value] }))}
        onChange={(value) => charts.setAlong(value === 'time' ? undefined : value)}
      />
      <span className="grow" />
      {runs.length > 1 && (
        <IconButton
          label={`Show differences from #${runs[0].number}`}
          pressed={relative}
          onClick={() => charts.setRelative(!relative)}
        >
          Δ
        </IconButton>
      )}
      {runs.map(({ id, number, label, color }, column) => (
        <span key={id} className="trace-cell numeric" style={{ color }} title={label}>
          {relative && column > 0 && 'Δ'}#{number}
        </span>
      ))}
    </div>
  );
}

/** How far the cursor is from the second one. */
export function CursorGap({ stepHz }: { stepHz: number }): ReactElement | null {
  const [cursor, second] = [useCursor(), useSlice('charts', (state) => state.second)];
  const values = use(CursorValues);
  if (second === null) return null;
  const [here, there] = [values.cursor, values.second].map((ofRuns) => ofRuns?.[0]?.['vehicle.distanceM'] ?? NaN);
  const steps = Math.abs(cursor - second);
  const parts = [
    formatTime(cursor - second, stepHz),
    plural(steps, 'step'),
    Number.isFinite(here - there) && `${fixed(here - there, 3)} m driven`,
    steps > 0 && formatValue(stepHz / steps, 'Hz', 3),
  ];
  return (
    <div className="row cursor-gap" role="group" aria-label="From the second cursor">
      <span className="grow truncate selectable">
        <span className="muted">From the second cursor, at step {formatCount(second)}:</span>{' '}
        {parts.filter(Boolean).join(' · ')}
      </span>
      <IconButton label="Remove the second cursor" icon={X} onClick={() => charts.setSecondCursor(null)} />
    </div>
  );
}
