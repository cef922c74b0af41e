import { ChartLine, ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import type { Channel } from '../../core/kernel/channel.ts';
import type { Inspection } from '../../protocol/data.ts';
import { addChart, chartOf } from '../charts/chart-list.ts';
import { useQuery } from '../service/use-query.ts';
import { RunGate } from '../shell/run-gate.tsx';
import { useChannels } from '../state/applied.ts';
import { useCursor } from '../state/view.ts';
import {
  Banner,
  Button,
  Checkbox,
  EmptyState,
  ErrorState,
  formatCount,
  formatValue,
  Loading,
  SearchInput,
} from '../ui/index.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import './inspector.css';
import { hasChanged, outline, type Filter, type Line, type Reading } from './outline.ts';

const REFRESH_MS = 60;

const useFilter = create((): Filter => ({ search: '', changedOnly: false, open: ['timing'] }));

export function InspectorPanel(): ReactElement {
  return (
    <RunGate promise="The whole state at the cursor is shown here.">{(runId) => <Inspector runId={runId} />}</RunGate>
  );
}

function Inspector({ runId }: { runId: string }): ReactElement {
  const { data, error, retry } = useQuery('data.inspect', { runId, step: useCursor() }, { intervalMs: REFRESH_MS });
  const filter = useFilter();
  return (
    <div className="pane">
      <div className="toolbar inspector-bar">
        <SearchInput
          label="Search the state"
          value={filter.search}
          onChange={(search) => useFilter.setState({ search })}
        />
        <Checkbox checked={filter.changedOnly} onChange={(changedOnly) => useFilter.setState({ changedOnly })}>
          Changed
        </Checkbox>
      </div>
      {error && <ErrorState error={error} onRetry={retry} />}
      {data ? <Readings inspection={data} filter={filter} /> : !error && <Loading />}
    </div>
  );
}

function Readings({ inspection, filter }: { inspection: Inspection; filter: Filter }): ReactElement {
  const channels = new Map(useChannels()?.map((channel) => [channel.key, channel]));
  const { step, stateHash, warning, readings } = inspection;
  const lines = outline(readings, filter);
  const showAll = (): void => useFilter.setState({ search: '', changedOnly: false });
  const row = (index: number): ReactElement => {
    const line = lines[index];
    return 'reading' in line ? (
      <ReadingRow {...line} channel={channels.get(line.reading.key)} />
    ) : (
      <GroupRow {...line} />
    );
  };
  return (
    <>
      {warning && <Banner tone="warning">{warning}</Banner>}
      {lines.length > 0 ? (
        <VirtualList label="State" count={lines.length} row={row} />
      ) : (
        <EmptyState title="Nothing matches" action={<Button onClick={showAll}>Show all</Button>}>
          The search covers the keys, such as timing.queueDepth.
        </EmptyState>
      )}
      <div className="row footnote muted">
        <span className="grow">After step {formatCount(step)}</span>
        {stateHash && (
          <code className="selectable truncate" title="The hash of the whole state">
            {stateHash}
          </code>
        )}
      </div>
    </>
  );
}

function GroupRow({ group, open, changed }: Extract<Line, { open: boolean }>): ReactElement {
  const toggle = (): void =>
    useFilter.setState((filter) => ({
      open: open ? filter.open.filter((other) => other !== group) : [...filter.open, group],
    }));
  return (
    <button type="button" className="list-row reading-group" aria-expanded={open} onClick={toggle}>
      {open ? <ChevronDown /> : <ChevronRight />}
      <span className="grow truncate">{group}</span>
      {changed > 0 && <span className="muted">{changed} changed</span>}
    </button>
  );
}

function ReadingRow({
  name,
  reading,
  channel,
}: {
  name: string;
  reading: Reading;
  channel: Channel | undefined;
}): ReactElement {
  const { key, value, before, unit } = reading;
  const show = (shown: Reading['value']): string =>
    typeof shown === 'number' ? (channel?.states?.[shown] ?? formatValue(shown, '', 6)) : String(shown);
  const changed = hasChanged(reading);
  const plottable = channel !== undefined || typeof value !== 'string';
  const title = [
    `${key} = ${value}`,
    channel?.meaning,
    changed && before !== null && `One step earlier: ${show(before)}`,
    plottable && 'Click to plot it.',
  ];
  return (
    <button
      type="button"
      className="list-row reading"
      title={title.filter(Boolean).join('\n')}
      data-testid={`reading ${key}`}
      onClick={() => plottable && addChart(chartOf(key))}
    >
      <ChartLine visibility={plottable ? undefined : 'hidden'} />
      <span className="reading-name truncate">{name}</span>
      <span className={`reading-value numeric truncate ${changed ? 'changed' : ''}`}>{show(value)}</span>
      <span className="reading-unit muted truncate">{unit}</span>
    </button>
  );
}
