import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { fixed } from '../../../core/numbers.ts';
import { formatValue, Table, useKept, type Column } from '../../ui/index.ts';
import { queueOf, type QueueRow, type Reading } from './outline.ts';

const FOLDED = { open: false };

const FIELDS: readonly (readonly [field: string, header: string, write: (value: number) => string])[] = [
  ['sequence', 'Command', formatValue],
  ['sentS', 'Sent (s)', (seconds) => fixed(seconds, 3)],
  ['arrivedS', 'Arrived (s)', (seconds) => fixed(seconds, 3)],
  ['steering', 'Steering', formatValue],
  ['brake', 'Brake', formatValue],
  ['throttle', 'Throttle', formatValue],
  ['ulc', 'ULC', formatValue],
];

/** The commands that wait to be applied, the next one first. */
export function QueueTable({ readings }: { readings: readonly Reading[] }): ReactElement {
  const [{ open }, change] = useKept(FOLDED);
  const rows = queueOf(readings);
  const columns = FIELDS.filter(([field], index) => index === 0 || rows.some((row) => field in row)).map(
    ([field, header, write], index): Column<QueueRow> => ({
      header,
      numeric: true,
      cell: (row) => (field in row ? write(Number(row[field])) : index === 0 ? 'a repeat' : '–'),
    }),
  );
  return (
    <section className="queue" aria-label="Queue">
      <button
        type="button"
        className="list-row reading-group"
        aria-expanded={open}
        onClick={() => change({ open: !open })}
      >
        {open ? <ChevronDown /> : <ChevronRight />}
        <span className="grow">Queue</span>
        <span className="muted">{rows.length === 0 ? 'empty' : `${rows.length} listed`}</span>
      </button>
      {open && rows.length > 0 && (
        <div className="scroll" tabIndex={0}>
          <Table label="Queued commands" columns={columns} rows={rows} rowKey={(row) => rows.indexOf(row)} />
        </div>
      )}
    </section>
  );
}
