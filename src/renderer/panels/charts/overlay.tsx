import { memo, type CSSProperties, type PointerEvent, type ReactElement } from 'react';
import type { EventMark } from '../../../protocol/data.ts';
import type { AxisScale } from '../../charts/geometry.ts';
import { stepUnder, trackDrag } from '../../charts/gestures.ts';
import { useBookmarks, useCursor } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { clamp } from '../../model/range.ts';
import { formatCount } from '../../ui/index.ts';

interface OverlayProps {
  runId: string;
  scale: AxisScale;
  marks: readonly EventMark[];
}

/** The cursors, the selection, the timeouts and the bookmarks, across all the charts. Moving them redraws none. */
export function Overlay({ runId, scale, marks }: OverlayProps): ReactElement {
  const cursor = useCursor();
  const selection = useSlice('view', (view) => view.selection);
  const second = useSlice('charts', (charts) => charts.second);
  const { from, to } = scale.range;
  const span = (start: number, end: number): CSSProperties => {
    const [left, right] = [start, end].map((step) => scale.x(clamp(step, from, to)));
    return { left, width: right - left };
  };
  const at = (step: number): CSSProperties => ({ translate: `${Math.round(scale.x(step))}px` });
  const dragSecond = (press: PointerEvent): void => {
    const { left } = press.currentTarget.getBoundingClientRect();
    const offset = scale.x(second!) - (press.clientX - left);
    trackDrag(press, (x) => workbench.charts.setSecondCursor(stepUnder(scale, offset + x)));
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
      <Bookmarks runId={runId} scale={scale} />
      {second !== null && second >= from && second <= to && (
        <div className="second-cursor" style={at(second)} title="The second cursor" onPointerDown={dragSecond} />
      )}
      {cursor >= from && cursor <= to && <div className="cursor" style={at(cursor)} />}
    </div>
  );
}

const NOTE_PX = 140;

/** Each note reaches as far as the next bookmark, so none is written over another. */
const Bookmarks = memo(function Bookmarks({ runId, scale }: Omit<OverlayProps, 'marks'>): ReactElement[] {
  const { from, to } = scale.range;
  const inSight = (useBookmarks(runId).data ?? []).filter(({ step }) => step >= from && step <= to);
  return inSight.map(({ step, note }, index) => {
    const left = Math.round(scale.x(step));
    const end = index + 1 < inSight.length ? scale.x(inSight[index + 1].step) : scale.width;
    // The last one turns round if it is against the edge.
    const before = left - (index > 0 ? scale.x(inSight[index - 1].step) + NOTE_PX : 0);
    const turned = index + 1 === inSight.length && end - left < NOTE_PX && before > end - left;
    return (
      <div key={step} className="bookmark" style={{ left }}>
        <button
          type="button"
          className="truncate"
          tabIndex={-1}
          title={`Step ${formatCount(step)}${note && `: ${note}`}`}
          style={{ maxWidth: Math.min(NOTE_PX, turned ? before : end - left - 1), [turned ? 'right' : 'left']: 0 }}
          onClick={() => workbench.view.jumpTo(step)}
        >
          {note || 'Bookmark'}
        </button>
      </div>
    );
  });
});
