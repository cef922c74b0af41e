import type { ReactElement } from 'react';
import type { LogQuestion } from '../../../protocol/logs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Banner, Button } from '../../ui/index.ts';

const CHOICE_LABELS: Readonly<Partial<Record<LogQuestion['option'], Record<string, string>>>> = {
  timeUnit: {
    s: 'Seconds',
    ms: 'Milliseconds',
    us: 'Microseconds',
    ns: 'Nanoseconds',
    days: 'Days',
    hhmmss: 'Time of day, as hhmmss',
  },
  streamColumn: { none: 'None: it is one stream' },
  decimal: { point: 'Point (1.5)', comma: 'Comma (1,5)' },
  dateOrder: { dmy: 'Day first', mdy: 'Month first' },
  steeringUnit: { deg: 'Degrees', rad: 'Radians' },
  pedalUnit: { percent: 'Percent (0 to 100)', fraction: 'Fraction (0 to 1)' },
};

/** What the log leaves open, such as the unit of a column. */
export function Question({ question: { option, text, choices } }: { question: LogQuestion }): ReactElement {
  return (
    <Banner tone="accent">
      {text}
      <div className="row log-choices" role="group" aria-label="Answers">
        {choices.map((choice, index) => (
          <Button key={choice} autoFocus={index === 0} onClick={() => void workbench.log.answer(choice)}>
            {CHOICE_LABELS[option]?.[choice] ?? (/^\d+$/.test(choice) ? `Column ${choice}` : choice)}
          </Button>
        ))}
      </div>
    </Banner>
  );
}
