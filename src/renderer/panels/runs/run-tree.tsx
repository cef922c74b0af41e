import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { useActiveRunId } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { attempt } from '../../ui/index.ts';
import { ROW_HEIGHT, rowId, RunRow } from './run-row.tsx';
import type { TreeRow } from '../../model/run-tree.ts';

interface RunTreeProps {
  rows: readonly TreeRow[];
  onEdit: (runId: string) => void;
}

/** Draws only the rows in sight. Up and Down open a run, Enter ticks it, and Delete deletes the ticked ones, or it. */
export function RunTree({ rows, onEdit }: RunTreeProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const activeId = useActiveRunId();
  const activeIndex = rows.findIndex((row) => row.run.id === activeId);
  // eslint-disable-next-line react-hooks/incompatible-library -- The warning concerns the React compiler, which is not used.
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  useEffect(() => {
    if (activeIndex >= 0) list.scrollToIndex(activeIndex);
  }, [list, activeIndex]);

  const onKeyDown = (event: KeyboardEvent): void => {
    // Menus are children here too, and have keys of their own.
    if (!(event.target as Element).matches('[role=tree]') || event.ctrlKey || event.metaKey) return;
    const active = rows[activeIndex]?.run;
    const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8 }[event.key];
    if (move) workbench.view.openRun(rows[Math.max(0, Math.min(rows.length - 1, activeIndex + move))].run.id);
    else if (active && event.key === 'Enter')
      workbench.view.setOverlay(active.id, !workbench.view.state.overlayIds.includes(active.id));
    else if (['Delete', 'Backspace'].includes(event.key) && !event.repeat)
      void attempt(() => workbench.bin.deleteChosen());
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={scroller}
      className="run-tree grow scroll"
      role="tree"
      aria-label="Saved runs"
      aria-activedescendant={activeIndex >= 0 ? rowId(rows[activeIndex].run.id) : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      // A tick that kept the focus would take it away when its row is deleted.
      onFocus={({ target, currentTarget }) => target.matches('[type=checkbox]') && currentTarget.focus()}
    >
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <RunRow key={rows[index].run.id} row={rows[index]} top={start} onEdit={onEdit} />
        ))}
      </div>
    </div>
  );
}
