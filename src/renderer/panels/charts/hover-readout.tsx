import { useEffect, useState, type PointerEvent, type ReactElement } from 'react';
import { createPortal } from 'react-dom';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { StepScale } from '../../charts/geometry.ts';
import { bucketAt, type Bucket } from '../../charts/points.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { Chart } from '../../model/charts.ts';
import { stepIn } from '../../model/shown-runs.ts';
import { formatCount, formatTime, formatValue, Swatch } from '../../ui/index.ts';
import type { RunSeries } from './use-chart-data.ts';

interface HoverReadoutProps {
  chart: Chart;
  channels: ReadonlyMap<string, Channel>;
  series: readonly RunSeries[];
  scale: StepScale;
}

interface Pointer {
  /** Within the plot. */
  readonly x: number;
  readonly clientX: number;
  readonly clientY: number;
}

/** Lies over a plot, and tells what is drawn under the pointer without moving the cursor. */
export function HoverReadout({ scale, ...plot }: HoverReadoutProps): ReactElement {
  const [pointer, setPointer] = useState<Pointer | null>(null);
  const hide = (): void => setPointer(null);
  const follow = ({ clientX, clientY, buttons, currentTarget }: PointerEvent): void =>
    setPointer(buttons ? null : { x: clientX - currentTarget.getBoundingClientRect().left, clientX, clientY });
  // Whoever steps by keyboard reads the cursor's values, and this would be in the way.
  useEffect(() => {
    const onKey = (): void => setPointer(null);
    addEventListener('keydown', onKey, true);
    return () => removeEventListener('keydown', onKey, true);
  }, []);

  const step = pointer ? Math.round(scale.step(pointer.x)) : NaN;
  const shown = pointer && step >= scale.range.from && step <= scale.range.to;
  return (
    <div onPointerMove={follow} onPointerDown={hide} onPointerLeave={hide}>
      {shown && <div className="hover-line" style={{ left: Math.round(scale.x(step)) }} />}
      {shown && createPortal(<Readout {...plot} step={step} pointer={pointer} />, document.body)}
    </div>
  );
}

type ReadoutProps = Omit<HoverReadoutProps, 'scale'> & { step: number; pointer: Pointer };

/** Where a pixel holds many steps it gives their least and greatest, so pointing at a spike gives its height. */
function Readout({ chart, channels, series, step, pointer }: ReadoutProps): ReactElement | null {
  const { id, stepHz } = series[0].run;
  const columns = series.map((ofRun) =>
    chart.traces.map(({ key }) => bucketAt(ofRun, ofRun.envelopes.get(key), stepIn(ofRun.run, step, stepHz))),
  );
  if (columns.flat().every((bucket) => bucket === null)) return null;
  const from = columns[0][0]?.from ?? step;
  const to = columns[0][0] ? Math.min(columns[0][0].to, workbench.session.headOf(id)) : step;
  const extremes = (key: string, bucket: Bucket | null): string => {
    if (!bucket) return '–';
    const { states, unit = '' } = channels.get(key) ?? {};
    const names = [bucket.min, bucket.max].map(
      (value) => states?.[value] ?? formatValue(chart.inMs ? 1000 * value : value),
    );
    return `${[...new Set(names)].join(' to ')} ${chart.inMs ? 'ms' : chart.counts ? '' : unit}`.trim();
  };
  const { clientX: left, clientY: top } = pointer;
  const translate = `${left > innerWidth / 2 ? 'calc(-100% - 12px)' : '12px'} calc(-100% - 8px)`;
  return (
    <table className="popup hover-readout" aria-label="Under the pointer" style={{ left, top, translate }}>
      <thead>
        <tr>
          <th className="muted">
            {from === to ? `Step ${formatCount(from)}` : `Steps ${formatCount(from)} to ${formatCount(to)}`} ·{' '}
            {formatTime(from, stepHz)}
          </th>
          {series.map(({ run }) => (
            <th key={run.id} className="numeric">
              <Swatch color={run.color} dash={run.dash} /> #{run.number}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {chart.traces.map(({ key, label }, row) => (
          <tr key={key}>
            <th scope="row">{label}</th>
            {series.map(({ run }, column) => (
              <td key={run.id} className="numeric">
                {extremes(key, columns[column][row])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
