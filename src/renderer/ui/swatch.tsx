import type { ReactElement } from 'react';
import type { LineStyle } from '../state/line-style.ts';

/** A sample of a line, for a legend. */
export function Swatch({ color, dash }: LineStyle): ReactElement {
  return (
    <svg width={20} height={8} style={{ flex: 'none' }} aria-hidden>
      <path d="M0 4h20" stroke={color} strokeWidth={2} strokeDasharray={dash.join(' ')} />
    </svg>
  );
}
