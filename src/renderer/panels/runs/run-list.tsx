import { ArrowUpDown, Check, Ellipsis, History, SearchX } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { RunInfo } from '../../../protocol/library.ts';
import { useCommand, useCommandItem } from '../../hooks/commands.ts';
import { useActiveRunId, useRun } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { INCOMING } from '../../model/runs.ts';
import {
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  IconButton,
  Loading,
  Menu,
  plural,
  SearchInput,
  type MenuItem,
} from '../../ui/index.ts';
import { BinDialog } from './bin-dialog.tsx';
import { formatBytes, totalBytes } from './format.ts';
import { RunDetails } from './run-details.tsx';
import { RunTree } from './run-tree.tsx';
import { SORTS, treeRows, type Sort } from '../../model/run-tree.ts';
import { Unfinished } from './unfinished.tsx';
import { useRunCommands } from './use-run-commands.ts';
import './runs.css';

export function RunList(): ReactElement {
  const { runs, error } = useSlice('library');
  const sort = useSlice('runs', (state) => state.sort);
  const search = useSlice('runs', (state) => state.search);
  const setSearch = (text: string): void => workbench.runs.searchFor(text);
  const [showsBin, setShowsBin] = useState(false);
  const [editingId, setEditingId] = useState<string | null>(null);
  const editing = useRun(editingId);
  const active = useRun(useActiveRunId());
  const rows = useMemo(() => treeRows(runs ?? [], search, sort), [runs, search, sort]);
  useRunCommands(active, setEditingId);
  useCommand('run.bin', () => setShowsBin(true));

  let content = <RunTree rows={rows} onEdit={setEditingId} />;
  if (error)
    content = (
      <ErrorState
        title="The saved runs cannot be read"
        error={error}
        onRetry={() => void workbench.library.refresh()}
      />
    );
  else if (!runs) content = <Loading />;
  else if (runs.length === 0) {
    content = (
      <EmptyState icon={History} title="No runs yet">
        Every run is saved here as it goes. Pick an example, or drop a colleague's bundle on the window.
      </EmptyState>
    );
  } else if (rows.length === 0) {
    content = (
      <EmptyState
        icon={SearchX}
        title="No run matches"
        action={<Button onClick={() => setSearch('')}>Show all</Button>}
      >
        The search covers names, tags, notes, bookmarks, numbers, status and delivery.
      </EmptyState>
    );
  }

  return (
    <section className="pane" aria-label="Runs">
      <div className="toolbar run-toolbar">
        <SearchInput label="Search runs" value={search} onChange={setSearch} />
        <SortMenu sort={sort} />
        <ListMenu shown={rows.map((row) => row.run)} />
      </div>
      {content}
      <Unfinished />
      {runs && <Totals runs={runs} shown={rows.length} />}
      {editing && <RunDetails run={editing} onClose={() => setEditingId(null)} />}
      {showsBin && <BinDialog onClose={() => setShowsBin(false)} />}
    </section>
  );
}

function SortMenu({ sort }: { sort: Sort }): ReactElement {
  const items = (Object.keys(SORTS) as Sort[]).map((choice) => ({
    label: SORTS[choice].label,
    icon: choice === sort ? Check : undefined,
    onSelect: () => workbench.runs.sortBy(choice),
  }));
  return (
    <Menu items={items}>
      <IconButton icon={ArrowUpDown} label="Sort the runs" />
    </Menu>
  );
}

function ListMenu({ shown }: { shown: readonly RunInfo[] }): ReactElement {
  const overlayIds = useSlice('view', (view) => view.overlayIds);
  const ticked = useSlice('library', ({ runs }) => runs)?.filter((run) => overlayIds.includes(run.id)) ?? [];
  const deleting = (runs: readonly RunInfo[], which: string): MenuItem => ({
    label: `Delete ${plural(runs.length, `${which} run`)}`,
    danger: true,
    disabled: runs.length === 0,
    onSelect: () => workbench.bin.delete(runs),
  });
  const items: MenuItem[] = [
    useCommandItem('file.import'),
    { label: 'Untick all', disabled: ticked.length === 0, onSelect: () => workbench.view.clearOverlays() },
    'separator',
    deleting(ticked, 'ticked'),
    deleting(shown, 'listed'),
    'separator',
    useCommandItem('run.undelete'),
    useCommandItem('run.bin'),
  ];
  return (
    <Menu items={items}>
      <IconButton icon={Ellipsis} label="More actions on runs" />
    </Menu>
  );
}

function Totals({ runs, shown }: { runs: readonly RunInfo[]; shown: number }): ReactElement {
  const importing = useSlice('runs', ({ busy }) => busy[INCOMING]);
  const binned = useSlice('bin', (bin) => bin.runs);
  const count = `${shown < runs.length ? `${formatCount(shown)} of ` : ''}${plural(runs.length, 'run')}`;
  const bytes = totalBytes(runs) + totalBytes(binned);
  return (
    <footer className="footnote row muted">
      <span className="grow truncate">{importing ? `${importing}…` : count}</span>
      {binned.length > 0 && (
        <Button variant="link" onClick={() => void workbench.commands.run('run.bin')}>
          {formatCount(binned.length)} in the bin
        </Button>
      )}
      {bytes > 0 && <span title="On disk, with the bin">{formatBytes(bytes)}</span>}
    </footer>
  );
}
