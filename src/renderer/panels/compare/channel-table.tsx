import { useState, type ReactElement } from 'react';
import type { ChannelComparison } from '../../../core/analysis/compare.ts';
import { signedFigure } from '../../../core/analysis/wording.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Badge, Checkbox, formatCount, SearchInput, Table, type Column } from '../../ui/index.ts';
import { VerdictBadge } from './verdict.tsx';

function Key({ text }: { text: string }): ReactElement {
  return (
    <div className="truncate key-cell" title={text}>
      {text}
    </div>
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

interface ChannelTableProps {
  channels: readonly ChannelComparison[];
  selected: ChannelComparison | undefined;
}

export function ChannelTable({ channels, selected }: ChannelTableProps): ReactElement {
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
          onOpen={({ key }) => workbench.compare.choose({ channel: key })}
        />
        {rows.length === 0 && <p className="padded muted">{search ? 'No channel matches.' : 'No channel differs.'}</p>}
      </div>
    </div>
  );
}
