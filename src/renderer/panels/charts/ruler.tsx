import { memo, type ReactElement } from 'react';
import { ticksOf } from '../../../core/analysis/ticks.ts';
import type { EventMark } from '../../../protocol/data.ts';
import { EventMarks } from '../../charts/event-marks.tsx';
import { xTickCount, type AxisScale } from '../../charts/geometry.ts';
import { formatValue } from '../../ui/index.ts';

interface RulerProps {
  scale: AxisScale;
  marks: readonly EventMark[];
}

/** The one axis of time or distance, above the charts, with the active run's events along it. */
export const Ruler = memo(function Ruler({ scale, marks }: RulerProps): ReactElement {
  const ticks = ticksOf(scale.domain, xTickCount(scale.width));
  return (
    <svg className="chart-svg" role="img" aria-label={`${scale.unit === 's' ? 'Solver time' : 'Distance'} and events`}>
      {ticks.map((tick) => (
        <text key={tick} x={scale.pixel(tick)} y={12} textAnchor="middle" fill="var(--text-muted)" fontSize={10}>
          {formatValue(tick, scale.unit, 8)}
        </text>
      ))}
      <path stroke="var(--border-strong)" d={ticks.map((tick) => `M${scale.pixel(tick)} 19v4`).join('')} />
      <EventMarks marks={marks} scale={scale} top={16} height={7} />
    </svg>
  );
});
