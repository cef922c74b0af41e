import { BadgeCheck, CornerDownRight, Ellipsis, Pin, StickyNote } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunInfo } from '../../../protocol/library.ts';
import { useRunStyle } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { canContinue, runLabel } from '../../model/library.ts';
import { Button, ContextMenu, formatCount, Menu, Swatch, type MenuItem } from '../../ui/index.ts';
import { formatBytes } from './format.ts';
import { matchingNote, type TreeRow } from '../../model/run-tree.ts';
import { useFigures } from './use-figures.ts';

export const ROW_HEIGHT = 40;

const INDENT = 10;
const MAX_INDENTS = 4;

export function rowId(runId: string): string {
  return `run-${runId}`;
}

interface RunRowProps {
  row: TreeRow;
  top: number;
  onEdit: (runId: string) => void;
}

export function RunRow({ row: { run, depth, title }, top, onEdit }: RunRowProps): ReactElement {
  const active = useSlice('view', (view) => view.runId === run.id);
  const ticked = useSlice('view', (view) => view.overlayIds.includes(run.id));
  const verified = useSlice('runs', ({ verdicts }) => verdicts[run.id]?.verified);
  const style = useRunStyle(run);
  const note = useSlice('runs', ({ search }) => search && matchingNote(run, search));
  const hasTicks = useWorkbench(({ view, library }) => view.state.overlayIds.some((id) => !library.run(id)?.pinned));
  const items = menuOf(run, onEdit, hasTicks);
  const label = runLabel(run);
  const figures = useFigures(run);
  const origin = run.parent && `Branched at step ${formatCount(run.parent.step)}`;

  return (
    <div
      id={rowId(run.id)}
      className="run-row"
      role="treeitem"
      aria-label={[label, ...figures.map(({ text }) => text), formatBytes(run.bytes)].join(', ')}
      aria-level={depth + 1}
      aria-selected={active}
      aria-checked={ticked}
      style={{ top, height: ROW_HEIGHT }}
    >
      <label className="checkbox run-tick" title="Overlay on the charts">
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Overlay ${label}`}
          checked={ticked}
          onChange={(event) => workbench.view.setOverlay(run.id, event.target.checked)}
        />
      </label>
      <ContextMenu items={items}>
        <div
          className="run-text grow"
          style={{ paddingLeft: INDENT * Math.max(0, Math.min(depth, MAX_INDENTS) - 1) }}
          title={[label, origin, run.tags.join(', '), run.notes].filter(Boolean).join('\n')}
          onClick={() => workbench.view.openRun(run.id)}
          onDoubleClick={() => onEdit(run.id)}
        >
          {depth > 0 && <CornerDownRight className="run-elbow muted" />}
          <div className="grow">
            <div className="row">
              <span className="run-name truncate">{title}</span> <span className="muted">#{run.number}</span>{' '}
              {run.pinned && <Pin role="img" aria-label="Pinned" />}
              {run.notes && <StickyNote role="img" aria-label="Has notes" />}
              {verified && <BadgeCheck className="good" role="img" aria-label="Replay verified" />}
              <span className="grow" />
              <Swatch {...style} />
            </div>
            <div className="run-figures row muted">
              {note ? (
                <span className="run-match grow truncate">{note}</span>
              ) : (
                <span className="run-parts grow">
                  {figures.map(({ tone, text }, index) => (
                    <span key={index} className={tone}>
                      {`${text} `}
                    </span>
                  ))}
                </span>
              )}
              <span className="run-size">{formatBytes(run.bytes)}</span>
            </div>
          </div>
        </div>
      </ContextMenu>
      <Menu items={items}>
        <Button
          variant="quiet"
          icon={Ellipsis}
          className="run-more"
          tabIndex={active ? 0 : -1}
          aria-label={`Actions for ${label}`}
        />
      </Menu>
    </div>
  );
}

function menuOf(run: RunInfo, onEdit: (runId: string) => void, hasTicks: boolean): MenuItem[] {
  const goingOn = [
    { label: 'Continue', onSelect: () => workbench.launch.continue(run.id) },
    { label: 'Finish in the background', onSelect: () => workbench.runs.finish(run) },
  ];
  return [
    ...(canContinue(run) ? goingOn : []),
    { label: 'Name, tags and notes…', accelerator: 'F2', onSelect: () => onEdit(run.id) },
    {
      label: run.pinned ? 'Unpin' : 'Pin as a baseline',
      onSelect: () => workbench.runs.label(run, { pinned: !run.pinned }),
    },
    { label: 'Duplicate into the editors', onSelect: () => workbench.runs.duplicate(run) },
    { label: 'Verify the replay', onSelect: () => workbench.runs.verify(run) },
    'separator',
    { label: 'Export as a bundle…', onSelect: () => workbench.runs.export(run, 'bundle') },
    { label: 'Export as CSV…', onSelect: () => workbench.runs.export(run, 'csv') },
    { label: 'Export as MCAP…', onSelect: () => workbench.runs.export(run, 'mcap') },
    'separator',
    {
      label: 'Delete',
      // The key would take the ticked runs, and not this one.
      accelerator: hasTicks ? undefined : 'Delete',
      danger: true,
      disabled: run.pinned,
      onSelect: () => workbench.bin.delete([run]),
    },
  ];
}
