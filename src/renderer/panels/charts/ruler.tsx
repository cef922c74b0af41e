import { memo, type ReactElement } from 'react';
import { ticksOf } from '../../../core/analysis/ticks.ts';
import type { EventMark } from '../../../protocol/data.ts';
import { EventMarks } from '../../charts/event-marks.tsx';
import { xTickCount, type StepScale } from '../../charts/geometry.ts';

interface RulerProps {
  scale: StepScale;
  stepHz: number;
  marks: readonly EventMark[];
}

/** The one time axis, above the charts, with the active run's events along it. */
export const Ruler = memo(function Ruler({ scale, stepHz, marks }: RulerProps): ReactElement {
  const ticks = ticksOf([scale.range.from / stepHz, scale.range.to / stepHz], xTickCount(scale.width));
  return (
    <svg className="chart-svg" role="img" aria-label="Solver time and events">
      {ticks.map((seconds) => (
        <text
          key={seconds}
          x={scale.x(seconds * stepHz)}
          y={12}
          textAnchor="middle"
          fill="var(--text-muted)"
          fontSize={10}
        >
          {seconds} s
        </text>
      ))}
      <path stroke="var(--border-strong)" d={ticks.map((seconds) => `M${scale.x(seconds * stepHz)} 19v4`).join('')} />
      <EventMarks marks={marks} scale={scale} top={16} height={7} />
    </svg>
  );
});
