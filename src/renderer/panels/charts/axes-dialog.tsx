import { useState, type ReactElement } from 'react';
import { isRange, type Axis, type Chart } from '../../../core/analysis/chart-layout.ts';
import { InputError } from '../../../core/errors.ts';
import { workbench } from '../../hooks/workbench.ts';
import { labelOf } from '../../model/chart-edits.ts';
import { Dialog, Field, Input } from '../../ui/index.ts';

type Ends = readonly [low: string, high: string];

function rangeOf(axis: Axis, ends: Ends): [number, number] | undefined {
  if (ends.every((end) => end.trim() === '')) return undefined;
  const [low, high] = ends.map((end) => (end.trim() === '' ? NaN : Number(end.replace('−', '-'))));
  if (isRange(low, high)) return [low, high];
  throw new InputError(
    `Give the ${axis} axis two numbers, the lower first, such as -0.5 and 0.5. Or leave both empty.`,
  );
}

/** A chart's title, the names of its signals, and the range of each axis. */
export function AxesDialog({ chart, onClose }: { chart: Chart; onClose: () => void }): ReactElement {
  const endsOf = (axis: Axis): Ends => [String(chart[axis]?.[0] ?? ''), String(chart[axis]?.[1] ?? '')];
  const [title, setTitle] = useState(chart.title);
  const [labels, setLabels] = useState(chart.traces.map(labelOf));
  const [ends, setEnds] = useState({ left: endsOf('left'), right: endsOf('right') });
  const axes: Axis[] = chart.lanes
    ? []
    : chart.traces.some(({ axis }) => axis === 'right')
      ? ['left', 'right']
      : ['left'];
  const run = (): void =>
    workbench.charts.change(chart, {
      title: title.trim() || chart.title,
      traces: chart.traces.map((trace, index) => ({ ...trace, label: labels[index].trim() || undefined })),
      left: rangeOf('left', ends.left),
      right: rangeOf('right', ends.right),
    });
  return (
    <Dialog title={`Range and names of ${chart.title}`} onClose={onClose} action={{ label: 'Apply', run }}>
      {axes.map((axis) => (
        <div key={axis} className="row">
          {['from', 'to'].map((word, end) => (
            <Field key={word} label={`${axis === 'left' ? 'Left' : 'Right'} axis, ${word}`}>
              <Input
                value={ends[axis][end]}
                placeholder="Fit what is in sight"
                onChange={(text) => setEnds({ ...ends, [axis]: ends[axis].with(end, text) })}
              />
            </Field>
          ))}
        </div>
      ))}
      <Field label="Title" hint="It labels the axis of a figure with several signals.">
        <Input value={title} onChange={setTitle} maxLength={200} />
      </Field>
      {chart.traces.map(({ key }, index) => (
        <Field key={key} label={`Name of ${labelOf({ key })}`}>
          <Input value={labels[index]} onChange={(text) => setLabels(labels.with(index, text))} maxLength={200} />
        </Field>
      ))}
    </Dialog>
  );
}
