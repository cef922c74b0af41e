import { useMemo, useRef, useState, type ReactElement } from 'react';
import { messageOf } from '../../../core/errors.ts';
import { headingOf } from '../../../core/scenario/figures.ts';
import { remarksOn } from '../../../core/analysis/sweep-remarks.ts';
import {
  columnFormat,
  figuresNeeded,
  GROUPINGS,
  hasSeeds,
  outcomeOf,
  tableText,
  tabulate,
  usualGrouping,
  type Grouping,
  type SweepRow,
  type SweepTable,
  type TableChoice,
} from '../../../core/analysis/sweep-table.ts';
import { escapeMarkdown, settingText, toMarkdown } from '../../../core/analysis/wording.ts';
import type { SweepInfo } from '../../../protocol/sweep.ts';
import { useTask } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { call, desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import {
  attempt,
  Badge,
  Banner,
  EmptyState,
  ErrorState,
  formatCount,
  formatValue,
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
import { TableChoices } from './table-choices.tsx';

const ROWS_AT_FIRST = 200;

export function SweepResults({ sweep, sweeps }: { sweep: SweepInfo; sweeps: readonly SweepInfo[] }): ReactElement {
  const { id: sweepId, axes, done } = sweep;
  const running = useTask('sweep').progress !== null;
  const grouping = useSlice('sweep', (state) => (hasSeeds(axes) ? (state.grouping ?? usualGrouping(axes)) : 'runs'));
  const choice = useSlice('sweep', (state) => state.tables[sweepId]);
  const { result: figures } = withSoundChoice(choice, figuresNeeded);
  const { data: runs, error, retry } = useQuery('sweep.rows', { sweepId, figures }, { version: `${done} ${running}` });
  const { result: table, problem } = useMemo(
    () => withSoundChoice(choice, (sound) => runs && tabulate(axes, runs, grouping, sound)),
    [axes, runs, grouping, choice],
  );
  const remarks = useMemo(() => (runs && !running ? remarksOn(axes, runs) : []), [axes, runs, running]);
  const where = choice?.where ?? '';
  const sorting = useRef<TableHandle<SweepRow>>(null);
  const [opened, setOpened] = useState<SweepRow | null>(null);

  const open = (row: SweepRow, metric?: string): void => {
    setOpened(row);
    void attempt(() => workbench.sweep.showRun(call('sweep.open', { sweepId, variant: row.variant, metric })));
  };
  const copy = async (): Promise<void> => {
    const markdown = toMarkdown(tableText({ ...table!, rows: sorting.current!.sortedRows() }));
    await desktop.copyText(
      `${markdown}\n\n${escapeMarkdown(captionOf(sweep, grouping, problem ? '' : where.trim()))}.`,
    );
    toast('The table is copied, as Markdown.');
  };
  return (
    <>
      <SweepToolbar sweep={sweep} sweeps={sweeps} onCopy={runs?.length ? copy : undefined} />
      {remarks.length > 0 && <Banner tone="warning">{remarks.join('\n')}</Banner>}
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
          {table.runs.length > 0 && (
            <SweepPlots sweep={sweep} runs={table.runs} table={table} grouping={grouping} onOpen={open} />
          )}
          <TableChoices
            sweepId={sweepId}
            runs={runs}
            table={table}
            grouping={hasSeeds(axes) ? grouping : null}
            where={where}
            problem={problem}
          />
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
            {table.runs.length < runs.length && (
              <p className="muted padded">The filter leaves out {plural(runs.length - table.runs.length, 'run')}.</p>
            )}
          </div>
          <OpeningNote problem={opened?.problem} />
        </>
      )}
    </>
  );
}

/** A filter that is half typed is left out, and then a column that the sweep no longer has. */
function withSoundChoice<Result>(
  choice: TableChoice = {},
  apply: (choice: TableChoice) => Result,
): { result: Result; problem: string | null } {
  let problem: string | null = null;
  for (const each of [choice, { columns: choice.columns }]) {
    try {
      return { result: apply(each), problem };
    } catch (error) {
      problem = messageOf(error);
    }
  }
  return { result: apply({}), problem };
}

/** What a reader of the pasted table needs to know of it, as in "Field radio, 120 runs, mean over seeds". */
function captionOf({ name, done, total }: SweepInfo, grouping: Grouping, where: string): string {
  const extent = `${done < total ? `${formatCount(done)} of ` : ''}${plural(total, 'run')}`;
  return [
    name,
    extent,
    ...(grouping === 'runs' ? [] : [GROUPINGS[grouping].toLowerCase()]),
    ...(where ? [`where ${where}`] : []),
  ].join(', ');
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
  const measured = metrics.map((metric): Column<SweepRow> => {
    const format = columnFormat(rows, metric);
    const cell = (row: SweepRow): ReactElement | string => {
      const spread = row.spreads?.[metric.key];
      if (!spread) return format(row);
      const [least, greatest] = [spread.least, spread.greatest].map((value) => formatValue(value, metric.unit));
      const [mean, deviation] = format(row).split(' ± ');
      return (
        <span className="sweep-spread" title={`From ${least} to ${greatest}`}>
          {mean} <span className="muted">± {deviation}</span>
        </span>
      );
    };
    return {
      header: headingOf(metric),
      numeric: true,
      cell,
      sortBy: ({ figures }) => figures?.[metric.key] ?? Infinity,
    };
  });
  return [...varied, result, ...measured];
}
