import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { moveAmongRows } from './row-keys.ts';

const ROW_HEIGHT = 24;

interface VirtualListProps {
  label: string;
  count: number;
  row: (index: number) => ReactNode;
  /** A row to keep in sight. */
  reveal?: number;
  onScrolledTo?: (firstIndex: number) => void;
}

/** A list of one-line rows, of which only those in sight exist. */
export function VirtualList({ label, count, row, reveal, onScrolledTo }: VirtualListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- The warning concerns the React compiler, which is not used.
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const items = list.getVirtualItems();
  const first = items[0]?.index ?? 0;
  useEffect(() => onScrolledTo?.(first), [first, onScrolledTo]);
  useEffect(() => {
    if (reveal !== undefined && reveal >= 0) list.scrollToIndex(reveal);
  }, [reveal, list]);
  return (
    <div ref={scroller} className="grow scroll">
      <div
        role="list"
        aria-label={label}
        style={{ height: list.getTotalSize(), paddingTop: first * ROW_HEIGHT }}
        onKeyDown={moveAmongRows}
      >
        {items.map(({ index }) => (
          <div key={index} role="listitem" style={{ height: ROW_HEIGHT }}>
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
