import type { ReactElement } from 'react';
import type { ShownRun } from '../model/shown-runs.ts';
import { Swatch } from '../ui/index.ts';
import { RunName } from '../widgets/run-name.tsx';

export interface LegendEntry {
  readonly label: string;
  /** A CSS background. */
  readonly fill: string;
}

interface LegendProps {
  runs: readonly ShownRun[];
  entries: readonly LegendEntry[];
}

export function Legend({ runs, entries }: LegendProps): ReactElement {
  return (
    <ul className="stage-card stage-legend" aria-label="Legend">
      {runs.map(({ id, label, color, dash }) => (
        <li key={id} className="row">
          <Swatch color={color} dash={dash} />
          <RunName label={label} />
        </li>
      ))}
      {entries.map(({ label, fill }) => (
        <li key={label} className="row muted">
          <span className="stage-chip" style={{ background: fill }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
