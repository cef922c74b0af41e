import { ArrowDown, ArrowUp } from 'lucide-react';
import { useImperativeHandle, useState, type ReactElement, type ReactNode, type Ref } from 'react';
import { Button } from './button.tsx';
import { formatCount } from './format.ts';
import { moveAmongRows } from './row-keys.ts';

export interface Column<Row> {
  /** Unique within the table. */
  readonly header: string;
  readonly cell: (row: Row) => ReactNode;
  /** Makes the column sortable. */
  readonly sortBy?: (row: Row) => number | string;
  /** Aligns it to the right. */
  readonly numeric?: boolean;
}

export interface TableHandle<Row> {
  sortedRows(): readonly Row[];
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  /** Called on a click, or on Enter. */
  onOpen?: (row: Row) => void;
  isSelected?: (row: Row) => boolean;
  /** Shows this many rows, after sorting, and offers more. */
  maxRows?: number;
  ref?: Ref<TableHandle<Row>>;
}

interface Sort {
  readonly header: string;
  readonly sign: 1 | -1;
}

/** The column clicked last sorts first, and those clicked before it break its ties. */
export function Table<Row>(props: TableProps<Row>): ReactElement {
  const { label, columns, rows, rowKey, onOpen, isSelected, maxRows = Infinity, ref } = props;
  const [pages, setPages] = useState(1);
  const [sorts, setSorts] = useState<readonly Sort[]>([]);
  const signOf = (header: string): number => (sorts.at(-1)?.header === header ? sorts.at(-1)!.sign : 0);
  const sortOn = (header: string): void =>
    setSorts([...sorts.filter((sort) => sort.header !== header), { header, sign: signOf(header) === 1 ? -1 : 1 }]);

  const sorted = [...rows];
  for (const { header, sign } of sorts) {
    const sortBy = columns.find((column) => column.header === header)?.sortBy;
    if (sortBy) sorted.sort((a, b) => sign * (Number(sortBy(a) > sortBy(b)) - Number(sortBy(a) < sortBy(b))));
  }

  useImperativeHandle(ref, () => ({ sortedRows: () => sorted }));
  const shown = sorted.slice(0, pages * maxRows);

  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ header, sortBy, numeric }) => (
            <th key={header} className={numeric ? 'numeric' : ''} aria-sort={ARIA_SORT[signOf(header) + 1]}>
              {sortBy ? (
                <button type="button" onClick={() => sortOn(header)}>
                  {header}
                  {signOf(header) !== 0 && (signOf(header) > 0 ? <ArrowUp /> : <ArrowDown />)}
                </button>
              ) : (
                header
              )}
            </th>
          ))}
        </tr>
      </thead>
      <tbody onKeyDown={moveAmongRows}>
        {shown.map((row) => (
          <tr
            key={rowKey(row)}
            tabIndex={onOpen && 0}
            aria-selected={isSelected?.(row)}
            onClick={() => onOpen?.(row)}
            onKeyDown={(event) => event.key === 'Enter' && event.target === event.currentTarget && onOpen?.(row)}
          >
            {columns.map(({ header, cell, numeric }) => (
              <td key={header} className={numeric ? 'numeric' : ''}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
        {shown.length < rows.length && (
          <tr>
            <td colSpan={columns.length}>
              <Button variant="link" onClick={() => setPages(pages + 1)}>
                Show more ({formatCount(rows.length - shown.length)} left)
              </Button>
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

const ARIA_SORT = ['descending', undefined, 'ascending'] as const;
