import { useMemo, useRef, useState, type ReactElement } from 'react';
import { headingOf } from '../../../core/scenario/figures.ts';
import {
  columnFormat,
  GROUPINGS,
  isSeeded,
  outcomeOf,
  tableText,
  tabulate,
  type Grouping,
  type SweepRow,
  type SweepTable,
} from '../../../core/analysis/sweep-table.ts';
import { escapeMarkdown, settingText, toMarkdown } from '../../../core/analysis/wording.ts';
import type { SweepInfo } from '../../../protocol/sweep.ts';
import { useTask } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { call, desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import {
  attempt,
  Badge,
  EmptyState,
  ErrorState,
  formatCount,
  Loading,
  plural,
  Table,
  toast,
  type Column,
  type TableHandle,
} from '../../ui/index.ts';
import { OpeningNote } from './opening-note.tsx';
import { SweepPlots } from './sweep-plots.tsx';
import { SweepToolbar } from './sweep-toolbar.tsx';

const ROWS_AT_FIRST = 200;

export function SweepResults({ sweep, sweeps }: { sweep: SweepInfo; sweeps: readonly SweepInfo[] }): ReactElement {
  const { id: sweepId, axes, done } = sweep;
  const running = useTask('sweep').progress !== null;
  const grouping = useSlice('sweep', (state) => (isSeeded(axes) ? state.grouping : 'runs'));
  const { data: runs, error, retry } = useQuery('sweep.rows', { sweepId }, { version: `${done} ${running}` });
  const table = useMemo(() => runs && tabulate(axes, runs, grouping), [axes, runs, grouping]);
  const sorting = useRef<TableHandle<SweepRow>>(null);
  const [opened, setOpened] = useState<SweepRow | null>(null);

  const open = (row: SweepRow, metric?: string): void => {
    setOpened(row);
    void attempt(() => workbench.sweep.showRun(call('sweep.open', { sweepId, variant: row.variant, metric })));
  };
  const copy = async (): Promise<void> => {
    const markdown = toMarkdown(tableText({ ...table!, rows: sorting.current!.sortedRows() }));
    await desktop.copyText(`${markdown}\n\n${escapeMarkdown(captionOf(sweep, grouping))}.`);
    toast('The table is copied, as Markdown.');
  };
  return (
    <>
      <SweepToolbar sweep={sweep} sweeps={sweeps} onCopy={runs?.length ? copy : undefined} />
      {error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : !runs || !table ? (
        <Loading />
      ) : runs.length === 0 ? (
        <EmptyState title="No results yet">
          {running ? 'Each run is listed as it ends.' : 'Press Resume to run this sweep.'}
        </EmptyState>
      ) : (
        <>
          <SweepPlots sweep={sweep} runs={runs} table={table} grouping={grouping} onOpen={open} />
          <div className="grow scroll sweep-table">
            <Table
              ref={sorting}
              label="Variants"
              columns={columnsOf(table)}
              rows={table.rows}
              maxRows={ROWS_AT_FIRST}
              rowKey={({ varied }) => JSON.stringify(varied)}
              isSelected={({ variant }) => variant === opened?.variant}
              onOpen={(row) => open(row)}
            />
          </div>
          <OpeningNote problem={opened?.problem} />
        </>
      )}
    </>
  );
}

/** What a reader of the pasted table needs to know of it, as in "Field radio, 120 runs, mean over seeds". */
function captionOf({ name, done, total }: SweepInfo, grouping: Grouping): string {
  const extent = `${done < total ? `${formatCount(done)} of ` : ''}${plural(total, 'run')}`;
  return [name, extent, ...(grouping === 'runs' ? [] : [GROUPINGS[grouping].toLowerCase()])].join(', ');
}

function columnsOf({ keys, metrics, rows }: SweepTable): Column<SweepRow>[] {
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
    cell: columnFormat(rows, metric),
    sortBy: ({ figures }) => figures?.[metric.key] ?? Infinity,
  }));
  return [...varied, result, ...measured];
}
