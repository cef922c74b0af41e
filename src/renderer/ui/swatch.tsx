import type { ReactElement } from 'react';

/** A sample of a line, for a legend. */
export function Swatch({ color, dash }: { color: string; dash: readonly number[] }): ReactElement {
  return (
    <svg width={20} height={8} style={{ flex: 'none' }} aria-hidden>
      <path d="M0 4h20" stroke={color} strokeWidth={2} strokeDasharray={dash.join(' ')} />
    </svg>
  );
}
