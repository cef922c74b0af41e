import { ClipboardCopy, Download, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { GROUPINGS, isSeeded, type Grouping } from '../../../core/analysis/sweep-table.ts';
import type { SweepInfo } from '../../../protocol/sweep.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { attempt, Button, Dialog, formatCount, IconButton, plural, Select } from '../../ui/index.ts';

interface SweepToolbarProps {
  sweep: SweepInfo;
  sweeps: readonly SweepInfo[];
  /** Undefined while there is no table. */
  onCopy: (() => Promise<void>) | undefined;
}

export function SweepToolbar({ sweep, sweeps, onCopy }: SweepToolbarProps): ReactElement {
  const { id: sweepId, axes, done, total } = sweep;
  const running = useTask('sweep').progress !== null;
  const grouping = useSlice('sweep', (state) => state.grouping);
  const [deleting, setDeleting] = useState(false);
  return (
    <div className="toolbar sweep-toolbar">
      <Select
        label="Sweep"
        value={sweepId}
        options={sweeps.map((each) => ({ value: each.id, label: titleOf(each) }))}
        onChange={(id) => workbench.sweep.choose({ sweepId: id })}
      />
      {done < total && !running && (
        <Button onClick={() => void workbench.sweep.resume(sweepId)}>Resume: {formatCount(total - done)} left</Button>
      )}
      <span className="grow" />
      {isSeeded(axes) && (
        <Select
          label="Rows"
          value={grouping}
          options={Object.entries(GROUPINGS).map(([value, label]) => ({ value: value as Grouping, label }))}
          onChange={(chosen) => workbench.sweep.choose({ grouping: chosen })}
        />
      )}
      <Button variant="quiet" icon={ClipboardCopy} disabled={!onCopy} onClick={() => void attempt(onCopy!)}>
        Copy table
      </Button>
      <IconButton
        label="Save every run as CSV…"
        icon={Download}
        disabled={!onCopy}
        onClick={() => void attempt(() => workbench.sweep.saveCsv(sweep))}
      />
      <IconButton label="Delete this sweep" icon={Trash2} disabled={running} onClick={() => setDeleting(true)} />
      {deleting && <DeleteDialog sweep={sweep} onClose={() => setDeleting(false)} />}
    </div>
  );
}

function titleOf({ name, axes, total }: SweepInfo): string {
  return `${name}: ${axes.map(({ key }) => key).join(' × ')}, ${plural(total, 'run')}`;
}

function DeleteDialog({ sweep, onClose }: { sweep: SweepInfo; onClose: () => void }): ReactElement {
  const run = (): Promise<void> => workbench.sweep.delete(sweep.id);
  return (
    <Dialog title="Delete this sweep?" action={{ label: 'Delete', danger: true, run }} onClose={onClose}>
      <p>{titleOf(sweep)}. Its results go for good. Runs that were opened from it stay in the list.</p>
    </Dialog>
  );
}
