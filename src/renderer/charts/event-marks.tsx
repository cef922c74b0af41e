import type { ReactElement } from 'react';
import type { EventMark } from '../../protocol/data.ts';
import { SEVERITIES, severityOf } from '../model/events.ts';
import { box, type StepScale } from './geometry.ts';

interface EventMarksProps {
  marks: readonly EventMark[];
  scale: StepScale;
  top: number;
  height: number;
}

/** A lane of events, with the gravest on top. Each is a post where it begins, and a line for as long as it lasts. */
export function EventMarks({ marks, scale, top, height }: EventMarksProps): ReactElement[] {
  const outline = ({ step, endStep }: EventMark): string => {
    const left = scale.x(Math.max(step, scale.range.from));
    const tail = box(left, top + height - 1.5, scale.x(Math.min(endStep + 1, scale.range.to)) - left, 1.5);
    return step < scale.range.from ? tail : box(left - 1, top, 3, height) + tail;
  };
  return SEVERITIES.map((severity) => (
    <path
      key={severity}
      fill={`var(--${severity})`}
      d={marks
        .filter(({ kind }) => severityOf(kind) === severity)
        .map(outline)
        .join('')}
    />
  ));
}
