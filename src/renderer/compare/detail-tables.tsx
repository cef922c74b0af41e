import { useState, type ReactElement } from 'react';
import type { ChannelComparison } from '../../core/analysis/compare.ts';
import { headingOf, METRICS, type MetricDelta } from '../../core/analysis/metrics.ts';
import { figure, settingText, signedFigure } from '../../core/analysis/wording.ts';
import type { InputChange, RunComparison } from '../../protocol/compare.ts';
import { Badge, Checkbox, formatCount, SearchInput, Table, type Column } from '../ui/index.ts';
import { useCompare } from './state.ts';
import { VerdictBadge } from './verdict.tsx';

/** The Inputs tab has them all. */
const MAX_CHANGES_SHOWN = 8;

function Key({ text }: { text: string }): ReactElement {
  return (
    <div className="truncate key-cell" title={text}>
      {text}
    </div>
  );
}

/** The causes, then the effects. */
export function MetricTables({
  comparisons,
  focus,
}: {
  comparisons: readonly RunComparison[];
  focus: RunComparison;
}): ReactElement {
  const deltaOf = ({ metrics }: RunComparison, key: string): MetricDelta | undefined =>
    metrics.find((metric) => metric.key === key);
  const rows = METRICS.flatMap(({ key }) =>
    comparisons.flatMap((comparison) => deltaOf(comparison, key) ?? []).slice(0, 1),
  );
  // Several runs leave room only for their changes.
  const values: Column<MetricDelta>[] =
    comparisons.length > 1 ? [] : [{ header: `#${focus.run.number}`, numeric: true, cell: ({ run }) => figure(run) }];
  const columns: Column<MetricDelta>[] = [
    { header: 'Metric', cell: headingOf },
    { header: 'Baseline', numeric: true, cell: ({ baseline }) => figure(baseline) },
    ...values,
    ...comparisons.map((comparison) => ({
      header: `Δ #${comparison.run.number}`,
      numeric: true,
      cell: ({ key, baseline }: MetricDelta) => (
        <Delta {...(deltaOf(comparison, key) ?? { baseline, run: baseline, delta: baseline })} />
      ),
    })),
  ];
  return (
    <div className="scroll selectable">
      <Changes changes={focus.changes} />
      <Table label="Metrics" columns={columns} rows={rows} rowKey={({ key }) => key} />
    </div>
  );
}

/** A change too small to show in the values themselves is played down. */
function Delta({ baseline, run, delta }: Pick<MetricDelta, 'baseline' | 'run' | 'delta'>): ReactElement {
  const text = signedFigure(delta);
  return figure(baseline) === figure(run) ? <span className="muted">{text}</span> : <strong>{text}</strong>;
}

function Changes({ changes }: { changes: readonly InputChange[] }): ReactElement {
  if (changes.length === 0) return <p className="changes muted">The inputs are the same.</p>;
  return (
    <ul className="changes" aria-label="Changed inputs">
      {changes.slice(0, MAX_CHANGES_SHOWN).map(({ key, baseline, run, fromStep }) => (
        <li key={key}>
          <code>{key}</code> {settingText(baseline)} → <strong>{settingText(run)}</strong>
          {fromStep > 0 && <span className="muted"> from step {formatCount(fromStep)}</span>}
        </li>
      ))}
      {changes.length > MAX_CHANGES_SHOWN && (
        <li className="muted">and {changes.length - MAX_CHANGES_SHOWN} more under Inputs</li>
      )}
    </ul>
  );
}

const CHANNEL_COLUMNS: readonly Column<ChannelComparison>[] = [
  { header: 'Channel', cell: ({ key }) => <Key text={key} />, sortBy: ({ key }) => key },
  {
    header: 'Verdict',
    cell: ({ excluded, verdict }) => (excluded ? <Badge>Left out</Badge> : <VerdictBadge verdict={verdict} short />),
  },
  {
    header: 'From',
    numeric: true,
    cell: ({ firstDifferenceStep: step }) => (step === null ? '–' : formatCount(step)),
    sortBy: ({ firstDifferenceStep }) => firstDifferenceStep ?? Infinity,
  },
  {
    header: 'Max Δ',
    numeric: true,
    cell: ({ maxDifference }) => signedFigure(maxDifference),
    sortBy: ({ share }) => -share,
  },
];

export function ChannelTable({
  channels,
  selected,
}: {
  channels: readonly ChannelComparison[];
  selected?: ChannelComparison;
}): ReactElement {
  const [search, setSearch] = useState('');
  const [all, setAll] = useState(false);
  const rows = channels.filter(({ key, verdict }) =>
    search ? key.toLowerCase().includes(search.toLowerCase()) : all || verdict !== 'identical',
  );
  return (
    <div className="pane">
      <div className="toolbar">
        <SearchInput label="Find a channel" value={search} onChange={setSearch} />
        <Checkbox checked={all} onChange={setAll}>
          Identical too
        </Checkbox>
      </div>
      <div className="grow scroll">
        <Table
          label="Channels"
          columns={CHANNEL_COLUMNS}
          rows={rows}
          rowKey={({ key }) => key}
          isSelected={(row) => row === selected}
          onOpen={({ key }) => useCompare.setState({ channel: key })}
        />
        {rows.length === 0 && <p className="padded muted">{search ? 'No channel matches.' : 'No channel differs.'}</p>}
      </div>
    </div>
  );
}
