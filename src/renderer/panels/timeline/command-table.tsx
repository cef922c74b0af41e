import { useEffect, useRef, type ReactElement } from 'react';
import { fixed } from '../../../core/numbers.ts';
import { workbench } from '../../hooks/workbench.ts';
import { formatCount, Table, type Column } from '../../ui/index.ts';
import type { CommandRecord } from './records.ts';

const TIMES = { Made: 'madeS', Sent: 'sentS', Arrived: 'arrivedS', Read: 'readS' } as const;

const COLUMNS: Column<CommandRecord>[] = [
  { header: 'Command', numeric: true, cell: ({ sequence }) => formatCount(sequence) },
  ...Object.entries(TIMES).map(([name, field]) => ({
    header: `${name}, s`,
    numeric: true,
    cell: (command: CommandRecord) => fixed(command[field], 4),
  })),
  { header: 'Step', numeric: true, cell: ({ step }) => (Number.isNaN(step) ? '–' : formatCount(step)) },
  {
    header: 'Fate',
    cell: ({ fate }) => <span className={fate === 'applied' ? '' : 'warning'}>{fate}</span>,
    sortBy: ({ fate }) => fate,
  },
];

interface CommandTableProps {
  commands: readonly CommandRecord[];
  /** It is marked, and kept in sight. */
  inForce: CommandRecord | undefined;
}

/** The timeline's commands as figures. A row goes to the step that took its command. */
export function CommandTable({ commands, inForce }: CommandTableProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const firstId = commands.at(0)?.id;
  useEffect(() => {
    scroller.current!.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [inForce?.id, firstId]);
  return (
    <div ref={scroller} className="scroll command-table">
      <Table
        label="Commands"
        columns={COLUMNS}
        rows={commands}
        rowKey={({ id }) => id}
        onOpen={({ step }) => Number.isNaN(step) || workbench.view.seek(step)}
        isSelected={(command) => command === inForce}
      />
    </div>
  );
}
