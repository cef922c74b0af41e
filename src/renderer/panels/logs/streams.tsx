import type { ReactElement } from 'react';
import type { LogInspection, StreamReport } from '../../../protocol/logs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Badge, Banner, formatCount, formatValue, Table, type Column } from '../../ui/index.ts';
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
  if (role === 'request' || count < 2) return '–';
  return timeoutCount === 0 ? (
    '0'
  ) : (
    <Badge tone={role === 'command' ? 'danger' : 'neutral'}>{formatCount(timeoutCount)}</Badge>
  );
}

export function Streams({ inspection: { streams, warnings, timeoutMs } }: { inspection: LogInspection }): ReactElement {
  const chosen = useSlice('log', ({ stream }) => stream);
  const stream = streams.find(({ name }) => name === chosen);
  return (
    <>
      <div className="log-warnings scroll">
        {warnings.map(({ line, message }, index) => (
          <Banner key={index} tone="warning">
            {line === undefined ? message : `Line ${line}: ${message}`}
          </Banner>
        ))}
      </div>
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
