import { ChevronLeft, ChevronRight, Download, CircleCheck } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { RunEvent } from '../../../core/kernel/events.ts';
import { useCursor, useIsMeasured, useRunVersion, useStepHz } from '../../hooks/runs.ts';
import { useLoad, useQuery } from '../../hooks/use-query.ts';
import { call, useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { FILTERS, listedKinds, severityOf } from '../../model/events.ts';
import { Button, EmptyState, ErrorState, formatTime, Loading, plural, Select } from '../../ui/index.ts';
import { VirtualList } from '../../ui/virtual-list.tsx';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { Why } from './why.tsx';
import './events.css';

/** Two pages are read at a time, so the rows in sight are always among them. */
const PAGE = 100;
const REFRESH_MS = 200;

export function EventsPanel(): ReactElement {
  return (
    <RunGate promise="Its timeouts and other events are listed here.">
      {(runId) => <Events key={runId} runId={runId} />}
    </RunGate>
  );
}

function Events({ runId }: { runId: string }): ReactElement {
  const event = useSlice('events', ({ asked }) => asked);
  return event ? (
    <Why runId={runId} event={event} onBack={() => workbench.events.closeWhy()} />
  ) : (
    <EventList runId={runId} />
  );
}

function EventList({ runId }: { runId: string }): ReactElement {
  const { filter } = useSlice('events');
  const kinds = listedKinds(filter);
  const [firstRow, setFirstRow] = useState(0);
  const offset = Math.floor(firstRow / PAGE) * PAGE;
  const cursor = useCursor();
  const options = { version: useRunVersion(runId), intervalMs: REFRESH_MS, subject: filter };
  const { data, error, retry } = useLoad(
    [offset, kinds],
    async () => ({ offset, ...(await call('data.events', { runId, kinds, offset, limit: 2 * PAGE })) }),
    options,
  );
  const passed = useQuery('data.events', { runId, kinds, to: cursor, limit: 0 }, options).data?.total ?? 0;

  const timeWidth = formatTime(data?.events.at(-1)?.step ?? 0, useStepHz()).length;

  const row = (index: number): ReactElement | undefined => {
    const event = data?.events[index - data.offset];
    return (
      event && (
        <EventRow event={event} current={event.step <= cursor && cursor <= event.endStep} timeWidth={timeWidth} />
      )
    );
  };
  return (
    <div className="pane">
      <div className="toolbar">
        <Select
          label="Events to list"
          value={filter}
          options={FILTERS}
          onChange={(chosen) => workbench.events.setFilter(chosen)}
        />
        <span className="grow muted event-count">{data && plural(data.total, 'event')}</span>
        <CommandButton command="file.exportEvents" icon={Download} />
        <CommandButton command="go.previousEvent" icon={ChevronLeft} />
        <CommandButton command="go.nextEvent" icon={ChevronRight} />
      </div>
      {error && <ErrorState error={error} onRetry={retry} />}
      {!error && !data && <Loading />}
      {data?.total === 0 && <NoEvents runId={runId} filtered={filter !== 'all'} />}
      {data && data.total > 0 && (
        <VirtualList label="Events" count={data.total} row={row} reveal={passed - 1} onScrolledTo={setFirstRow} />
      )}
    </div>
  );
}

function NoEvents({ runId, filtered }: { runId: string; filtered: boolean }): ReactElement {
  const takesFaults = useWorkbench(({ session }) => session.isOpenEnded(runId));
  const isMeasured = useIsMeasured(runId);
  if (filtered) {
    const showAll = <Button onClick={() => workbench.events.setFilter('all')}>Show all events</Button>;
    return <EmptyState icon={CircleCheck} title="None of this kind" action={showAll} />;
  }
  if (isMeasured) {
    return (
      <EmptyState icon={CircleCheck} title="No events">
        The log shows no disengagement, timeout or gap.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title="No events">
      No timeout, repeat or skip was seen. To see a fault explained,{' '}
      {takesFaults ? 'inject' : 'branch from this run and inject'} one from the bar below.
    </EmptyState>
  );
}

interface EventRowProps {
  event: RunEvent;
  current: boolean;
  /** In characters: that of the latest time, so that the column lines up in a long run. */
  timeWidth: number;
}

function EventRow({ event, current, timeWidth }: EventRowProps): ReactElement {
  const severity = severityOf(event.kind);
  return (
    <div className="list-row" aria-current={current}>
      <button
        type="button"
        className="list-row-main"
        title={event.title}
        onClick={() => workbench.view.jumpTo(event.step)}
      >
        <span className="event-time numeric muted" style={{ width: `${timeWidth - 1}ch` }}>
          {formatTime(event.step, useStepHz())}
        </span>
        <span className="event-dot" style={{ background: `var(--${severity})` }} />
        <span className={severity === 'danger' ? 'truncate danger' : 'truncate'}>{event.title}</span>
      </button>
      {event.why && (
        <Button
          variant="link"
          title="Y explains the one nearest to the cursor"
          onClick={() => workbench.events.askWhy(event)}
        >
          Why?
        </Button>
      )}
    </div>
  );
}
