import { Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { DeletedRun } from '../../../protocol/library.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { runLabel } from '../../model/library.ts';
import {
  attempt,
  Button,
  Dialog,
  EmptyState,
  IconButton,
  plural,
  Table,
  type Column,
  formatDate,
} from '../../ui/index.ts';
import { formatBytes, totalBytes } from './format.ts';

const ROWS_AT_ONCE = 100;

/** The deleted runs. Deleting one for good is the only thing here that asks first. */
export function BinDialog({ onClose }: { onClose: () => void }): ReactElement {
  const runs = useSlice('bin', (bin) => bin.runs);
  const [doomed, setDoomed] = useState<readonly DeletedRun[] | null>(null);
  const restore = (chosen: readonly DeletedRun[]): void => void attempt(() => workbench.bin.restore(chosen));

  const columns: Column<DeletedRun>[] = [
    { header: 'Run', cell: (run) => <span className="bin-name">{runLabel(run)}</span>, sortBy: (run) => run.number },
    { header: 'Deleted', cell: (run) => formatDate(run.deletedAt), sortBy: (run) => run.deletedAt },
    { header: 'Size', cell: (run) => formatBytes(run.bytes), sortBy: (run) => run.bytes, numeric: true },
    {
      header: 'Actions',
      cell: (run) => (
        <span className="row">
          <Button variant="link" aria-label={`Restore ${runLabel(run)}`} onClick={() => restore([run])}>
            Restore
          </Button>
          <IconButton icon={Trash2} label={`Delete ${runLabel(run)} for good`} onClick={() => setDoomed([run])} />
        </span>
      ),
    },
  ];
  const footer = (
    <>
      <Button disabled={runs.length === 0} onClick={() => restore(runs)}>
        Restore all
      </Button>
      <Button disabled={runs.length === 0} onClick={() => setDoomed(runs)}>
        Empty the bin…
      </Button>
    </>
  );
  return (
    <Dialog title="Bin" width={620} onClose={onClose} footer={footer}>
      {runs.length === 0 ? (
        <EmptyState icon={Trash2} title="The bin is empty">
          Deleted runs wait here until you empty it.
        </EmptyState>
      ) : (
        <Table label="Deleted runs" columns={columns} rows={runs} rowKey={(run) => run.id} maxRows={ROWS_AT_ONCE} />
      )}
      {doomed && <LastChance runs={doomed} onClose={() => setDoomed(null)} />}
    </Dialog>
  );
}

function LastChance({ runs, onClose }: { runs: readonly DeletedRun[]; onClose: () => void }): ReactElement {
  const action = { label: 'Delete for good', danger: true, run: () => workbench.bin.empty(runs) };
  return (
    <Dialog title={`Delete ${plural(runs.length, 'run')} for good?`} onClose={onClose} action={action}>
      <p>This frees {formatBytes(totalBytes(runs))}, and cannot be undone.</p>
    </Dialog>
  );
}
