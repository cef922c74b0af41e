import { ClipboardCopy, Download, ListRestart, Pencil, Search, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { SweepInfo } from '../../../protocol/sweep.ts';
import { useTask } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import {
  attempt,
  Button,
  Dialog,
  Field,
  formatCount,
  formatDate,
  IconButton,
  Input,
  Picker,
  plural,
  Select,
} from '../../ui/index.ts';

interface SweepToolbarProps {
  sweep: SweepInfo;
  sweeps: readonly SweepInfo[];
  /** Undefined while there is no table. */
  onCopy: (() => Promise<void>) | undefined;
}

export function SweepToolbar({ sweep, sweeps, onCopy }: SweepToolbarProps): ReactElement {
  const { id: sweepId, done, total } = sweep;
  const running = useTask('sweep').progress !== null;
  const [dialog, setDialog] = useState<'find' | 'rename' | 'delete' | null>(null);
  const close = (): void => setDialog(null);
  return (
    <div className="toolbar sweep-toolbar">
      <Select
        label="Sweep"
        value={sweepId}
        options={sweeps.map((each) => ({
          value: each.id,
          label: (
            <>
              {titleOf(each)} <span className="muted">{formatDate(each.createdAt)}</span>
            </>
          ),
        }))}
        onChange={(id) => workbench.sweep.choose({ sweepId: id })}
      />
      <IconButton label="Find a sweep…" icon={Search} onClick={() => setDialog('find')} />
      {done < total && !running && (
        <Button onClick={() => void workbench.sweep.resume(sweepId)}>Resume: {formatCount(total - done)} left</Button>
      )}
      <span className="grow" />
      <IconButton
        label="Fill the form from this sweep"
        icon={ListRestart}
        onClick={() => workbench.sweep.refill(sweep)}
      />
      <IconButton label="Rename this sweep…" icon={Pencil} onClick={() => setDialog('rename')} />
      <IconButton label="Copy table" icon={ClipboardCopy} disabled={!onCopy} onClick={() => void attempt(onCopy!)} />
      <IconButton
        label="Save every run as CSV…"
        icon={Download}
        disabled={!onCopy}
        onClick={() => void attempt(() => workbench.sweep.saveCsv(sweep))}
      />
      <IconButton label="Delete this sweep" icon={Trash2} disabled={running} onClick={() => setDialog('delete')} />
      {dialog === 'find' && <SweepPicker sweeps={sweeps} onClose={close} />}
      {dialog === 'rename' && <RenameDialog sweep={sweep} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog sweep={sweep} onClose={close} />}
    </div>
  );
}

function extentOf({ axes, done, total }: SweepInfo): string {
  const part = done < total ? `${formatCount(done)} of ` : '';
  return `${axes.map(({ key }) => key).join(' × ')}, ${part}${plural(total, 'run')}`;
}

function titleOf(sweep: SweepInfo): string {
  return `${sweep.name}: ${extentOf(sweep)}`;
}

function SweepPicker({ sweeps, onClose }: { sweeps: readonly SweepInfo[]; onClose: () => void }): ReactElement {
  const choices = sweeps.map((sweep) => ({
    label: `${sweep.name} (${sweep.id.slice(0, 6)})`,
    group: 'Sweeps',
    detail: extentOf(sweep),
    end: formatDate(sweep.createdAt),
    onSelect: () => workbench.sweep.choose({ sweepId: sweep.id }),
  }));
  return <Picker label="Find a sweep by its name or its keys" choices={choices} onClose={onClose} />;
}

interface SweepDialogProps {
  sweep: SweepInfo;
  onClose: () => void;
}

function RenameDialog({ sweep, onClose }: SweepDialogProps): ReactElement {
  const [name, setName] = useState(sweep.name);
  const run = (): Promise<void> => workbench.sweep.rename(sweep.id, name);
  return (
    <Dialog title="Rename this sweep" action={{ label: 'Rename', run, disabled: !name.trim() }} onClose={onClose}>
      <Field label="Name">
        <Input value={name} maxLength={200} onChange={setName} />
      </Field>
    </Dialog>
  );
}

function DeleteDialog({ sweep, onClose }: SweepDialogProps): ReactElement {
  const run = (): Promise<void> => workbench.sweep.delete(sweep.id);
  return (
    <Dialog title="Delete this sweep?" action={{ label: 'Delete', danger: true, run }} onClose={onClose}>
      <p>{titleOf(sweep)}. Its results go for good. Runs that were opened from it stay in the list.</p>
    </Dialog>
  );
}
