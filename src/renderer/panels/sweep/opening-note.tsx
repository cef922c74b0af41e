import type { ReactElement } from 'react';
import { useSlice } from '../../hooks/workbench.ts';

/** The line under a table whose rows open runs. `problem` is why the chosen row failed. */
export function OpeningNote({ problem }: { problem?: string | null }): ReactElement {
  const busy = useSlice('sweep', ({ opening }) => opening !== null);
  return (
    <p className="footnote row muted" role="status">
      <span className="truncate">
        {busy
          ? 'Simulating that run in full…'
          : (problem ?? 'Choose a row to save its run and open it at its worst step.')}
      </span>
    </p>
  );
}
