import { ChartLine, ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { Inspection } from '../../../protocol/data.ts';
import { draggable } from '../../charts/drag.ts';
import { useChannels, useCursor } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { workbench } from '../../hooks/workbench.ts';
import { chartOf } from '../../model/chart-edits.ts';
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
  useKept,
} from '../../ui/index.ts';
import { VirtualList } from '../../ui/virtual-list.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { hasChanged, outline, type Filter, type Line, type Reading } from './outline.ts';
import { QueueTable } from './queue-table.tsx';
import './inspector.css';

const REFRESH_MS = 60;

const FIRST_FILTER: Filter = { search: '', changedOnly: false, open: ['timing'] };

export function InspectorPanel(): ReactElement {
  return (
    <RunGate promise="The whole state at the cursor is shown here.">{(runId) => <Inspector runId={runId} />}</RunGate>
  );
}

function Inspector({ runId }: { runId: string }): ReactElement {
  const { data, error, retry } = useQuery('data.inspect', { runId, step: useCursor() }, { intervalMs: REFRESH_MS });
  const [filter, change] = useKept(FIRST_FILTER);
  return (
    <div className="pane">
      <div className="toolbar inspector-bar">
        <SearchInput label="Search the state" value={filter.search} onChange={(search) => change({ search })} />
        <Checkbox checked={filter.changedOnly} onChange={(changedOnly) => change({ changedOnly })}>
          Changed
        </Checkbox>
      </div>
      {error && <ErrorState error={error} onRetry={retry} />}
      {data ? <Readings inspection={data} filter={filter} change={change} /> : !error && <Loading />}
    </div>
  );
}

interface ReadingsProps {
  inspection: Inspection;
  filter: Filter;
  change: (changes: Partial<Filter>) => void;
}

function Readings({ inspection, filter, change }: ReadingsProps): ReactElement {
  const channels = useChannels();
  const { step, stateHash, warning, readings } = inspection;
  const lines = outline(readings, filter);
  const showAll = (): void => change({ search: '', changedOnly: false });
  const toggle = (group: string, open: boolean): void =>
    change({ open: open ? filter.open.filter((other) => other !== group) : [...filter.open, group] });
  const row = (index: number): ReactElement => {
    const line = lines[index];
    return 'reading' in line ? (
      <ReadingRow {...line} channel={channels.get(line.reading.key)} />
    ) : (
      <GroupRow {...line} toggle={() => toggle(line.group, line.open)} />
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
      {stateHash && <QueueTable readings={readings} />}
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

function GroupRow({
  group,
  open,
  changed,
  toggle,
}: Extract<Line, { open: boolean }> & { toggle: () => void }): ReactElement {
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
    plottable && 'Click to plot it, or drag it onto a chart.',
  ];
  return (
    <button
      type="button"
      className="list-row reading"
      title={title.filter(Boolean).join('\n')}
      data-testid={`reading ${key}`}
      {...(plottable && draggable({ signal: { key } }))}
      onClick={() => plottable && workbench.charts.add(chartOf(key))}
    >
      <ChartLine visibility={plottable ? undefined : 'hidden'} />
      <span className="reading-name truncate">{name}</span>
      <span className={`reading-value numeric truncate ${changed ? 'changed' : ''}`}>{show(value)}</span>
      <span className="reading-unit muted truncate">{unit}</span>
    </button>
  );
}
