import type { ReactElement } from 'react';
import { ticksOf } from '../../../core/analysis/ticks.ts';
import type { Distribution } from '../../../protocol/data.ts';
import { box } from '../../charts/geometry.ts';
import { useSize } from '../../ui/index.ts';

const BARS_PX = 40;
const INSET_PX = 10;

/** Heights follow the logarithm of the count, because the rare slow command is the one that matters. */
export function Histogram({
  label,
  distribution: { binMs, counts },
}: {
  label: string;
  distribution: Distribution;
}): ReactElement {
  const [measure, { width }] = useSize();
  const binPx = (width - 2 * INSET_PX) / Math.max(1, counts.length);
  const tallest = Math.log1p(Math.max(1, ...counts));
  const bar = (count: number, bin: number): string => {
    const height = (BARS_PX * Math.log1p(count)) / tallest;
    return box(INSET_PX + bin * binPx, BARS_PX - height, Math.max(1, binPx - 1), height);
  };
  const ticks = width > 0 && counts.length > 0 ? ticksOf([0, counts.length * binMs * 0.95], width / 50) : [];
  return (
    <div ref={measure} className="histogram">
      <svg width={width} height={BARS_PX + 15} role="img" aria-label={label} fill="var(--text-muted)" fontSize={10}>
        <title>{label}. The heights are logarithmic.</title>
        <path d={counts.map(bar).join('')} fill="var(--accent)" />
        <path d={`M${INSET_PX} ${BARS_PX + 0.5}H${width - INSET_PX}`} stroke="var(--border-strong)" />
        {ticks.map((ms) => (
          <text
            key={ms}
            x={INSET_PX + (ms / binMs) * binPx}
            y={BARS_PX + 12}
            textAnchor={ms === 0 ? 'start' : 'middle'}
          >
            {ms === 0 ? '0 ms' : ms}
          </text>
        ))}
      </svg>
    </div>
  );
}
