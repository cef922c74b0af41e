import { Cable, Copy, Power, PowerOff, Unplug } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { describeCounts, type BridgeStatus, type ClientStatus, type TopicStatus } from '../../protocol/bridge.ts';
import { call, desktop, onNotice } from '../service/call.ts';
import { useQuery } from '../service/use-query.ts';
import { useSession } from '../state/runs.ts';
import {
  attempt,
  Badge,
  Banner,
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  formatValue,
  IconButton,
  Loading,
  Table,
  toast,
  type Column,
} from '../ui/index.ts';
import { StartForm } from './start-form.tsx';
import './connection.css';

/** Where an outside controller finds the vehicle, what it sends, and what it seems to be getting wrong. */
export function ConnectionPanel(): ReactElement {
  const [notices, setNotices] = useState(0);
  const { data: status, error, retry } = useQuery('bridge.status', {}, { version: notices });
  useEffect(() => onNotice('bridge', () => setNotices((count) => count + 1)), []);
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (status === undefined) return <Loading />;
  if (status) return <Connection status={status} />;
  return (
    <div className="pane scroll">
      <EmptyState icon={Cable} title="No controller can connect yet" action={<StartForm />}>
        Run the scenario in the editor with your own controller, over rosbridge and the ds_dbw topics.
      </EmptyState>
    </div>
  );
}

function Connection({ status }: { status: BridgeStatus }): ReactElement {
  const { address, mode, lockstep, dbwEnabled, clients, topics, hints, caution, trouble } = status;
  const isOver = useSession(({ state, live }) => !live || state === 'ended');
  const copy = async (): Promise<void> => {
    await desktop.copyText(address);
    toast('Copied the address.');
  };
  return (
    <div className="pane">
      <div className="toolbar connection-toolbar">
        <span className="muted">{mode === 'server' ? 'Listening on' : 'Vehicle on'}</span>
        <code className="selectable truncate">{address}</code>
        <IconButton label="Copy the address" icon={Copy} onClick={() => void attempt(copy)} />
        <Badge>{lockstep ? 'lockstep' : 'real time'}</Badge>
        <span className="grow" />
        <Badge tone={dbwEnabled ? 'good' : 'neutral'}>Drive-by-wire {dbwEnabled ? 'enabled' : 'disabled'}</Badge>
        <Button
          icon={Power}
          disabled={isOver}
          onClick={() => void attempt(() => call('bridge.enable', { enabled: true }))}
        >
          Enable
        </Button>
        <Button
          icon={PowerOff}
          disabled={isOver}
          onClick={() => void attempt(() => call('bridge.enable', { enabled: false }))}
        >
          Disable
        </Button>
        <IconButton
          label="End the run and close the connection"
          icon={Unplug}
          onClick={() => void attempt(() => call('bridge.close', {}))}
        />
      </div>
      <div className="grow scroll">
        {isOver && <Banner>The live run has ended. Clients stay connected for the next one.</Banner>}
        {trouble && <Banner tone="danger">{trouble}</Banner>}
        {[...(caution ? [{ id: 'caution', text: caution }] : []), ...hints].map(({ id, text }) => (
          <Banner key={id} tone="warning">
            {text}
          </Banner>
        ))}
        <Refusals status={status} />
        {topics.length > 0 && (
          <Table label="Topics" columns={TOPIC_COLUMNS} rows={topics} rowKey={({ name }) => name} />
        )}
        {clients.length > 0 && (
          <Table label="Clients" columns={CLIENT_COLUMNS} rows={clients} rowKey={({ id }) => id} />
        )}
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
      </div>
    </div>
  );
}

function Refusals({ status: { counts, lastError } }: { status: BridgeStatus }): ReactElement | null {
  const text = `${describeCounts(counts)} ${lastError ? `Last error: ${lastError}` : ''}`.trim();
  return text === '' ? null : <Banner tone={lastError ? 'warning' : 'neutral'}>{text}</Banner>;
}

const TOPIC_COLUMNS: readonly Column<TopicStatus>[] = [
  { header: 'Topic', cell: ({ name }) => <span className="mono selectable">{name}</span> },
  { header: 'Latest', numeric: true, cell: ({ latest }) => latest },
  { header: 'Rate', numeric: true, cell: ({ rateHz }) => (rateHz > 0 ? `${rateHz.toFixed(1)} Hz` : '–') },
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
