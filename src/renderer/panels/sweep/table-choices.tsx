/** What the table of a sweep shows: which rows, how seeds are joined, and which columns. */
import { Columns3 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import {
  GROUPINGS,
  offeredMetrics,
  type Grouping,
  type SweepRow,
  type SweepTable,
} from '../../../core/analysis/sweep-table.ts';
import { headingOf } from '../../../core/scenario/figures.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Button, Checkbox, Dialog, IconButton, SearchInput, Select } from '../../ui/index.ts';

interface TableChoicesProps {
  sweepId: string;
  runs: readonly SweepRow[];
  table: SweepTable;
  /** Null where there is only one seed. */
  grouping: Grouping | null;
  where: string;
  /** Why the filter is not applied. */
  problem: string | null;
}

export function TableChoices({ sweepId, runs, table, grouping, where, problem }: TableChoicesProps): ReactElement {
  const [choosing, setChoosing] = useState(false);
  return (
    <>
      <div className="toolbar sweep-choices">
        <SearchInput
          label="Filter the rows"
          placeholder="Filter, as in failed > 0"
          title="An expression over the varied keys, the figures and failed"
          aria-invalid={problem !== null}
          value={where}
          onChange={(text) => workbench.sweep.chooseTable(sweepId, { where: text })}
        />
        {grouping && (
          <Select
            label="Rows"
            value={grouping}
            options={Object.entries(GROUPINGS).map(([value, label]) => ({ value: value as Grouping, label }))}
            onChange={(chosen) => workbench.sweep.choose({ grouping: chosen })}
          />
        )}
        <IconButton label="Choose the columns…" icon={Columns3} onClick={() => setChoosing(true)} />
        {choosing && <ColumnsDialog sweepId={sweepId} runs={runs} table={table} onClose={() => setChoosing(false)} />}
      </div>
      {problem && (
        <p className="danger truncate sweep-problem" role="alert" title={problem}>
          {problem}
        </p>
      )}
    </>
  );
}

type ColumnsDialogProps = Pick<TableChoicesProps, 'sweepId' | 'runs' | 'table'> & { onClose: () => void };

function ColumnsDialog({ sweepId, runs, table, onClose }: ColumnsDialogProps): ReactElement {
  const [offered] = useState(() => offeredMetrics(runs));
  const [keys, setKeys] = useState(table.metrics.map(({ key }) => key));
  const [search, setSearch] = useState('');
  const choose = (columns?: string[]): void => {
    workbench.sweep.chooseTable(sweepId, { columns });
    onClose();
  };
  const found = offered.filter(({ key, label }) => `${label} ${key}`.toLowerCase().includes(search.toLowerCase()));
  return (
    <Dialog
      title="Columns"
      width={560}
      action={{ label: 'Show', run: () => choose(keys), disabled: keys.length === 0 }}
      footer={<Button onClick={() => choose()}>Those that differ</Button>}
      onClose={onClose}
    >
      <SearchInput label="Find a figure" value={search} onChange={setSearch} />
      <div className="scroll sweep-columns">
        {found.map((metric) => (
          <Checkbox
            key={metric.key}
            checked={keys.includes(metric.key)}
            onChange={(on) => setKeys(on ? [...keys, metric.key] : keys.filter((key) => key !== metric.key))}
          >
            <span className="grow truncate">{headingOf(metric)}</span>
            <span className="muted mono">{metric.key}</span>
          </Checkbox>
        ))}
      </div>
    </Dialog>
  );
}
