import type { ReactElement } from 'react';
import { fixed } from '../../../core/numbers.ts';
import type { BridgeStatus, ClientStatus, TopicStatus } from '../../../protocol/bridge.ts';
import { formatCount, formatValue, Table, type Column } from '../../ui/index.ts';

const TOPIC_COLUMNS: readonly Column<TopicStatus>[] = [
  { header: 'Topic', cell: ({ name }) => <span className="mono selectable">{name}</span> },
  { header: 'Latest', numeric: true, cell: ({ latest }) => latest },
  { header: 'Rate', numeric: true, cell: ({ rateHz }) => (rateHz > 0 ? `${fixed(rateHz, 1)} Hz` : '–') },
  { header: 'Worst gap', numeric: true, cell: ({ worstGapMs }) => formatValue(worstGapMs || null, 'ms', 3) },
  { header: 'Messages', numeric: true, cell: ({ count }) => formatCount(count) },
];

function topicList(topics: readonly string[]): ReactElement {
  return (
    <span className="mono connection-topics">
      {topics.map((topic) => topic.replace('/vehicle/', '')).join(', ') || '–'}
    </span>
  );
}

const CLIENT_COLUMNS: readonly Column<ClientStatus>[] = [
  { header: 'Client', cell: ({ id, address }) => `${id}: ${address}` },
  { header: 'Publishes', cell: ({ publishes }) => topicList(publishes) },
  { header: 'Subscribes to', cell: ({ subscribes }) => topicList(subscribes) },
];

/** Who is connected and what they send, or else what they should send. */
export function Traffic({ status }: { status: BridgeStatus }): ReactElement {
  const { lockstep, clients, topics, trouble } = status;
  return (
    <>
      {topics.length > 0 && <Table label="Topics" columns={TOPIC_COLUMNS} rows={topics} rowKey={({ name }) => name} />}
      {clients.length > 0 && <Table label="Clients" columns={CLIENT_COLUMNS} rows={clients} rowKey={({ id }) => id} />}
      {topics.length === 0 && !trouble && (
        <p className="muted padded selectable">
          {clients.length === 0
            ? 'No client is connected. Give your controller this address. '
            : 'No command has come yet. '}
          Publish once on <code>/vehicle/enable</code>, then at 50 Hz on <code>/vehicle/steering/cmd</code> and{' '}
          <code>/vehicle/ulc/cmd</code>
          {lockstep && (
            <>
              , and call <code>/furrow/step</code> to advance
            </>
          )}
          .
        </p>
      )}
    </>
  );
}
