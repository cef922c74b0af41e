import type { CSSProperties, ReactElement } from 'react';
import type { EventMark } from '../../../protocol/data.ts';
import type { StepScale } from '../../charts/geometry.ts';
import { useCursor } from '../../hooks/runs.ts';
import { useSlice } from '../../hooks/workbench.ts';
import { clamp } from '../../model/range.ts';

/** The cursor, the selection and the timeouts, across all the charts. Moving them redraws none. */
export function Overlay({ scale, marks }: { scale: StepScale; marks: readonly EventMark[] }): ReactElement {
  const cursor = useCursor();
  const selection = useSlice('view', (view) => view.selection);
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
