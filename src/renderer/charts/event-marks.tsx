import type { ReactElement } from 'react';
import type { EventMark } from '../../protocol/data.ts';
import { SEVERITIES, severityOf } from '../events/kinds.ts';
import { box, type StepScale } from './geometry.ts';

interface EventMarksProps {
  marks: readonly EventMark[];
  scale: StepScale;
  top: number;
  height: number;
}

/** A lane of events, with the gravest on top. An event of one step is still two pixels wide. */
export function EventMarks({ marks, scale, top, height }: EventMarksProps): ReactElement[] {
  const outline = ({ step, endStep }: EventMark): string => {
    const left = scale.x(Math.max(step, scale.range.from));
    return box(left, top, Math.max(2, scale.x(Math.min(endStep + 1, scale.range.to)) - left), height);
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
