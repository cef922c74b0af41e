import type { ReactElement } from 'react';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { RunSeries } from '../../charts/data.ts';
import { PLOT_LEFT, type AxisScale } from '../../charts/geometry.ts';
import { stretchesOf } from '../../charts/points.ts';
import { clamp } from '../../model/range.ts';

export const STATE_LANE_PX = 20;
const CHARACTER_PX = 6.5;

interface StateLaneProps {
  channel: Channel;
  series: readonly RunSeries[];
  scale: AxisScale;
}

/** A discrete state as named stretches, in one lane for each run. */
export function StateLane({ channel, series, scale }: StateLaneProps): ReactElement {
  const x = (value: number): number => scale.pixel(clamp(value, ...scale.domain));
  const topOf = (index: number): number => 4 + index * STATE_LANE_PX;
  const lane = (ofRun: RunSeries, index: number): ReactElement[] => {
    const envelope = ofRun.envelopes.get(channel.key);
    const { color, id } = ofRun.run;
    const top = topOf(index);
    return (envelope ? stretchesOf(ofRun, envelope) : []).map(({ start, end, value }) => {
      const name = value === null ? '' : (channel.states?.[value] ?? String(value));
      const width = x(end) - x(start);
      const opacity = value === null ? 0.9 : 0.1 + 0.14 * (value % 3);
      return (
        <g key={`${id} ${start}`}>
          <rect
            x={x(start)}
            y={top}
            width={Math.max(1, width - 1)}
            height={STATE_LANE_PX - 3}
            fill={color}
            fillOpacity={opacity}
          />
          {width > name.length * CHARACTER_PX + 8 && (
            <text x={x(start) + 5} y={top + 12} fill="var(--text)" fontSize={11}>
              {name}
            </text>
          )}
        </g>
      );
    });
  };
  return (
    <svg className="chart-svg" role="img" aria-label={channel.key}>
      {series.map(lane)}
      {series.length > 1 &&
        series.map(({ run }, index) => (
          <text key={run.id} x={PLOT_LEFT - 4} y={topOf(index) + 12} textAnchor="end" fill={run.color} fontSize={10}>
            #{run.number}
          </text>
        ))}
    </svg>
  );
}
