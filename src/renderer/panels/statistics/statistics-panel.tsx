import { Download, X, ZoomIn } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { LATENCY_PARTS, type CommandStatistics, type LatencyPart } from '../../../protocol/data.ts';
import { useRunVersion, useStepHz } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { keysOf } from '../../model/chart-edits.ts';
import {
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  formatTime,
  formatValue,
  IconButton,
  Loading,
  Table,
  type Column,
} from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { Histogram } from './histogram.tsx';
import { Measures } from './measures.tsx';
import { REFRESH_MS, SignalTable } from './signal-table.tsx';
import './statistics.css';

const PART_NAMES: Record<LatencyPart, string> = {
  total: 'Total',
  link: 'Link',
  frame: 'Wait for a frame',
  queue: 'Queue',
};

export function StatisticsPanel(): ReactElement {
  return (
    <RunGate promise="Drag across the charts to measure a range of it.">
      {(runId) => <Statistics runId={runId} />}
    </RunGate>
  );
}

/** Of the selection, or else of the whole run. Everything here comes from the raw samples and the command records. */
function Statistics({ runId }: { runId: string }): ReactElement {
  const selection = useSlice('view', (view) => view.selection);
  const stepHz = useStepHz();
  const pastEnd = useWorkbench(() => selection !== null && selection.from > workbench.session.headOf(runId));
  // What the charts are about comes first.
  const isTiming = useWorkbench(({ charts }) => keysOf(charts.visible).some((key) => key.startsWith('timing.')));
  // A log does not show what became of each command.
  const isMeasured = useWorkbench(({ library }) => library.run(runId)?.summary.source === 'log');
  const version = useRunVersion(runId, selection?.to);
  const { data, error, retry } = useQuery(
    'data.statistics',
    { runId, keys: [], ...selection },
    { version, intervalMs: REFRESH_MS },
  );
  return (
    <div className="pane">
      <div className="toolbar">
        {selection ? (
          <span className="grow truncate">
            Steps {formatCount(selection.from)} to {formatCount(selection.to)}{' '}
            <span className="muted">{formatTime(selection.to - selection.from, stepHz)}</span>
          </span>
        ) : (
          <span className="grow truncate">
            Whole run <span className="muted">Drag on the charts to narrow it.</span>
          </span>
        )}
        {selection && (
          <>
            <IconButton
              label="Zoom to the selection"
              icon={ZoomIn}
              onClick={() => workbench.view.setRange(selection)}
            />
            <CommandButton command="file.exportRange" icon={Download} />
            <IconButton label="Clear the selection" icon={X} onClick={() => workbench.view.setSelection(null)} />
          </>
        )}
      </div>
      {error && <ErrorState error={error} onRetry={retry} />}
      {!error && !data && <Loading />}
      {data && pastEnd && (
        <EmptyState title="This run ends before the selection">Clear it, or drag out another.</EmptyState>
      )}
      {data && !pastEnd && (
        <div className="grow scroll statistics selectable">
          {!selection && <Measures runId={runId} />}
          {!isTiming && <SignalTable />}
          {!isMeasured && <Latency {...data.commands} />}
          {!isMeasured && <Counts commands={data.commands} timeouts={data.events.timeout ?? 0} />}
          {isTiming && <SignalTable />}
        </div>
      )}
    </div>
  );
}

function Latency({ latency, fates }: CommandStatistics): ReactElement {
  const [part, setPart] = useState<LatencyPart>('total');
  if (fates.applied === 0) return <p className="padded muted">No command was applied in this range.</p>;
  const columns: Column<LatencyPart>[] = [
    { header: 'Latency, ms', cell: (row) => PART_NAMES[row] },
    ...(['p50', 'p95', 'p99', 'max'] as const).map((header) => ({
      header,
      numeric: true,
      cell: (row: LatencyPart) => latency[row][`${header}Ms`].toFixed(1),
    })),
  ];
  return (
    <>
      <Table
        label="Latency"
        columns={columns}
        rows={LATENCY_PARTS}
        rowKey={String}
        onOpen={setPart}
        isSelected={(row) => row === part}
      />
      <Histogram label={`Histogram of latency: ${PART_NAMES[part]}`} distribution={latency[part]} />
    </>
  );
}

function Counts({
  commands: { sent, fates, longestGap },
  timeouts,
}: {
  commands: CommandStatistics;
  timeouts: number;
}): ReactElement {
  const counts = [
    ['sent', sent] as const,
    ...Object.entries(fates).filter(([, count]) => count > 0),
    ['timeouts', timeouts] as const,
  ];
  return (
    <dl className="counts">
      {counts.map(([name, count]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd>{formatCount(count)}</dd>
        </div>
      ))}
      {longestGap && (
        <div>
          <dt className="muted">longest gap</dt>
          <dd>
            <Button variant="link" onClick={() => workbench.view.jumpTo(longestGap.step)}>
              {formatValue(longestGap.ms, 'ms')}
            </Button>
          </dd>
        </div>
      )}
    </dl>
  );
}
