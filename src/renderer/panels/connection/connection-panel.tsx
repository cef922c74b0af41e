import { Cable, Copy, Power, PowerOff, Unplug } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { CONTROLLER_GONE, describeCounts, type BridgeStatus } from '../../../protocol/bridge.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { call, desktop, onNotice, useSlice } from '../../hooks/workbench.ts';
import { attempt, Badge, Banner, Button, EmptyState, ErrorState, IconButton, Loading, toast } from '../../ui/index.ts';
import { StartForm } from './start-form.tsx';
import { Traffic } from './traffic.tsx';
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
        Run the scenario in the editor with your own controller, on the ds_dbw topics, over rosbridge or ROS 2.
      </EmptyState>
    </div>
  );
}

function Connection({ status }: { status: BridgeStatus }): ReactElement {
  const { address, mode, lockstep, dbwEnabled, hints, caution, notes = [], trouble } = status;
  const isOver = useSlice('session', ({ state, live }) => !live || state === 'ended');
  const enable = (enabled: boolean): void => void attempt(() => call('bridge.enable', { enabled }));
  const copy = async (): Promise<void> => {
    await desktop.copyText(address);
    toast('Copied the address.');
  };
  return (
    <div className="pane">
      <div className="toolbar connection-toolbar">
        <span className="muted">{mode === 'server' ? 'Listening on' : 'Vehicle on'}</span>
        <code className="selectable truncate">{address}</code>
        {mode !== 'relay' && <IconButton label="Copy the address" icon={Copy} onClick={() => void attempt(copy)} />}
        <Badge>{lockstep ? 'lockstep' : 'real time'}</Badge>
        <span className="grow" />
        <Badge tone={dbwEnabled ? 'good' : 'neutral'}>Drive-by-wire {dbwEnabled ? 'enabled' : 'disabled'}</Badge>
        <Button icon={Power} disabled={isOver} onClick={() => enable(true)}>
          Enable
        </Button>
        <Button icon={PowerOff} disabled={isOver} onClick={() => enable(false)}>
          Disable
        </Button>
        <IconButton
          label="End the run and close the connection"
          icon={Unplug}
          onClick={() => void attempt(() => call('bridge.close', {}))}
        />
      </div>
      <div className="grow scroll" role="group" aria-label="Traffic" tabIndex={0}>
        {isOver && <Banner>The live run has ended. Clients stay connected for the next one.</Banner>}
        {status.controller === 'gone' && !isOver && <Banner tone="danger">{CONTROLLER_GONE}</Banner>}
        {trouble && <Banner tone="danger">{trouble}</Banner>}
        {notes.map((note) => (
          <Banner key={note}>{note}</Banner>
        ))}
        {[...(caution ? [{ id: 'caution', text: caution }] : []), ...hints].map(({ id, text }) => (
          <Banner key={id} tone="warning">
            {text}
          </Banner>
        ))}
        <Refusals status={status} />
        <Traffic status={status} />
      </div>
    </div>
  );
}

function Refusals({ status: { counts, lastError } }: { status: BridgeStatus }): ReactElement | null {
  const text = `${describeCounts(counts)} ${lastError ? `Last error: ${lastError}` : ''}`.trim();
  return text === '' ? null : <Banner tone={lastError ? 'warning' : 'neutral'}>{text}</Banner>;
}
