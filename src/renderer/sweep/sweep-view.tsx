import { ClipboardCopy, Grid3x3, Trash2 } from 'lucide-react';
import { useMemo, useRef, useState, type ReactElement } from 'react';
import { headingOf } from '../../core/analysis/metrics.ts';
import {
  GROUPINGS,
  isSeeded,
  outcomeOf,
  tableText,
  tabulate,
  type Grouping,
  type SweepRow,
  type SweepTable,
} from '../../core/analysis/sweep-table.ts';
import { figure, settingText, toMarkdown } from '../../core/analysis/wording.ts';
import type { SweepInfo } from '../../protocol/sweep.ts';
import { TaskProgress, useTask } from '../compare/task.tsx';
import { call, desktop } from '../service/call.ts';
import { refreshQueries, useQuery } from '../service/use-query.ts';
import {
  attempt,
  Badge,
  Banner,
  Button,
  Dialog,
  EmptyState,
  ErrorState,
  formatCount,
  IconButton,
  Loading,
  plural,
  Select,
  Table,
  toast,
  type Column,
  type TableHandle,
} from '../ui/index.ts';
import { runSweep, showRun, useSweep } from './state.ts';
import { SweepForm } from './sweep-form.tsx';
import { SweepPlot } from './sweep-plot.tsx';

const REFRESH_MS = 1000;
const ROWS_AT_FIRST = 200;

export function SweepView(): ReactElement {
  const { progress, error } = useTask('sweep');
  const chosenId = useSweep((state) => state.sweepId);
  const version = `${chosenId} ${progress?.done}`;
  const list = useQuery('sweep.list', {}, { version, intervalMs: progress ? REFRESH_MS : 0 });
  const sweep = list.data?.find(({ id }) => id === chosenId) ?? list.data?.at(0);
  return (
    <div className="pane">
      <SweepForm />
      <TaskProgress task="sweep" />
      {error && <Banner tone="danger">{error.message}</Banner>}
      {list.error ? (
        <ErrorState error={list.error} onRetry={list.retry} />
      ) : !list.data ? (
        <Loading />
      ) : sweep ? (
        <Results key={sweep.id} sweep={sweep} sweeps={list.data} />
      ) : (
        <EmptyState icon={Grid3x3} title="Run one scenario over many values">
          Name a scenario key or a vehicle parameter, and the values to try. Variants with the same seed meet the same
          link faults, so what differs comes from the values.
        </EmptyState>
      )}
    </div>
  );
}

function titleOf({ name, axes, total }: SweepInfo): string {
  return `${name}: ${axes.map(({ key }) => key).join(' × ')}, ${plural(total, 'run')}`;
}

function Results({ sweep, sweeps }: { sweep: SweepInfo; sweeps: readonly SweepInfo[] }): ReactElement {
  const { id: sweepId, axes, done, total } = sweep;
  const running = useTask('sweep').progress !== null;
  const seeded = isSeeded(axes);
  const grouping = useSweep((state) => (seeded ? state.grouping : 'runs'));
  const { data: runs, error, retry } = useQuery('sweep.rows', { sweepId }, { version: `${done} ${running}` });
  const table = useMemo(() => runs && tabulate(axes, runs, grouping), [axes, runs, grouping]);
  const sorting = useRef<TableHandle<SweepRow>>(null);
  const [opened, setOpened] = useState<number | null>(null);
  const [deleting, setDeleting] = useState(false);

  const open = ({ variant }: SweepRow): void => {
    setOpened(variant);
    void attempt(() => showRun(call('sweep.open', { sweepId, variant })));
  };
  const copy = async (): Promise<void> => {
    await desktop.copyText(toMarkdown(tableText({ ...table!, rows: sorting.current!.sortedRows() })));
    toast('The table is copied, as Markdown.');
  };
  return (
    <>
      <div className="toolbar sweep-toolbar">
        <Select
          label="Sweep"
          value={sweepId}
          options={sweeps.map((each) => ({ value: each.id, label: titleOf(each) }))}
          onChange={(id) => useSweep.setState({ sweepId: id })}
        />
        {done < total && !running && (
          <Button onClick={() => void runSweep(async () => sweep)}>Resume: {formatCount(total - done)} left</Button>
        )}
        <span className="grow" />
        {seeded && (
          <Select
            label="Rows"
            value={grouping}
            options={Object.entries(GROUPINGS).map(([value, label]) => ({ value: value as Grouping, label }))}
            onChange={(chosen) => useSweep.setState({ grouping: chosen })}
          />
        )}
        <Button variant="quiet" icon={ClipboardCopy} disabled={!table?.rows.length} onClick={() => void attempt(copy)}>
          Copy table
        </Button>
        <IconButton label="Delete this sweep" icon={Trash2} disabled={running} onClick={() => setDeleting(true)} />
      </div>
      {error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : !runs || !table ? (
        <Loading />
      ) : runs.length === 0 ? (
        <EmptyState title="No results yet" />
      ) : (
        <>
          <SweepPlot axes={axes} runs={runs} table={table} grouping={grouping} onOpen={open} />
          <div className="grow scroll">
            <Table
              ref={sorting}
              label="Variants"
              columns={columnsOf(table)}
              rows={table.rows}
              maxRows={ROWS_AT_FIRST}
              rowKey={({ varied }) => JSON.stringify(varied)}
              isSelected={({ variant }) => variant === opened}
              onOpen={open}
            />
          </div>
        </>
      )}
      {deleting && <DeleteDialog sweep={sweep} onClose={() => setDeleting(false)} />}
    </>
  );
}

function columnsOf({ keys, metrics }: SweepTable): Column<SweepRow>[] {
  const varied = keys.map((key): Column<SweepRow> => ({
    header: key,
    cell: (row) => settingText(row.varied[key]),
    sortBy: ({ varied: { [key]: value } }) => (typeof value === 'number' ? value : settingText(value)),
  }));
  const result: Column<SweepRow> = {
    header: 'Result',
    cell: (row) => (
      <span title={row.problem ?? undefined}>
        <Badge tone={row.failed ? 'danger' : row.checked ? 'good' : 'neutral'}>
          {row.figures ? outcomeOf(row) : 'could not start'}
        </Badge>
      </span>
    ),
    sortBy: ({ failed }) => failed,
  };
  const measured = metrics.map((metric): Column<SweepRow> => ({
    header: headingOf(metric),
    numeric: true,
    cell: ({ figures }) => figure(figures?.[metric.key] ?? null),
    sortBy: ({ figures }) => figures?.[metric.key] ?? Infinity,
  }));
  return [...varied, result, ...measured];
}

function DeleteDialog({ sweep, onClose }: { sweep: SweepInfo; onClose: () => void }): ReactElement {
  const run = async (): Promise<void> => {
    await call('sweep.delete', { sweepId: sweep.id });
    refreshQueries();
  };
  return (
    <Dialog title="Delete this sweep?" action={{ label: 'Delete', danger: true, run }} onClose={onClose}>
      <p>{titleOf(sweep)}. Its results go for good. Runs that were opened from it stay in the list.</p>
    </Dialog>
  );
}
