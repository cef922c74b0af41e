import type { ReactElement } from 'react';
import { canTimeOut, type LogInspection, type StreamReport } from '../../../protocol/logs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Badge, formatCount, formatValue, Table, type Column } from '../../ui/index.ts';
import { Findings } from './findings.tsx';
import { StreamDetail } from './stream-detail.tsx';

const COLUMNS: readonly Column<StreamReport>[] = [
  { header: 'Stream', cell: ({ name }) => <span className="mono">{name}</span>, sortBy: ({ name }) => name },
  { header: 'Messages', numeric: true, cell: ({ count }) => formatCount(count), sortBy: ({ count }) => count },
  {
    header: 'Rate',
    numeric: true,
    cell: ({ count, rateHz }) => formatValue(count > 1 ? rateHz : null, 'Hz'),
    sortBy: ({ rateHz }) => rateHz,
  },
  {
    header: 'Longest gap',
    numeric: true,
    cell: ({ count, maxGapMs }) => formatValue(count > 1 ? maxGapMs : null, 'ms'),
    sortBy: ({ maxGapMs }) => maxGapMs,
  },
  { header: 'Timeouts', numeric: true, cell: timeoutCell, sortBy: ({ timeoutCount }) => timeoutCount },
];

function timeoutCell({ role, count, timeoutCount }: StreamReport): ReactElement | string {
  if (!canTimeOut(role) || count + timeoutCount < 2) return '–';
  return timeoutCount === 0 ? (
    '0'
  ) : (
    <Badge tone={role === 'command' ? 'danger' : 'neutral'}>{formatCount(timeoutCount)}</Badge>
  );
}

export function Streams({ inspection }: { inspection: LogInspection }): ReactElement {
  const { streams, timeoutMs } = inspection;
  const chosen = useSlice('log', ({ stream }) => stream);
  const stream = streams.find(({ name }) => name === chosen);
  return (
    <>
      <Findings inspection={inspection} />
      <div className="log-streams scroll">
        <Table
          label="Streams"
          columns={COLUMNS}
          rows={streams}
          rowKey={({ name }) => name}
          isSelected={(row) => row === stream}
          onOpen={({ name }) => workbench.log.chooseStream(name)}
        />
      </div>
      {stream && <StreamDetail stream={stream} timeoutMs={timeoutMs} />}
    </>
  );
}
