import { useEffect, useState, type PointerEvent, type ReactElement } from 'react';
import { createPortal } from 'react-dom';
import type { Chart, Trace } from '../../../core/analysis/chart-layout.ts';
import type { RunSeries } from '../../charts/data.ts';
import { readout } from '../../charts/digits.ts';
import { spanOf, type Drawing } from '../../charts/drawing.ts';
import type { AxisScale } from '../../charts/geometry.ts';
import { bucketAt, type Bucket } from '../../charts/points.ts';
import { peersOf, shownAs } from '../../charts/styles.ts';
import { workbench } from '../../hooks/workbench.ts';
import { labelOf, type Channels } from '../../model/chart-edits.ts';
import { formatCount, formatTime, Swatch } from '../../ui/index.ts';

interface HoverReadoutProps {
  chart: Chart;
  channels: Channels;
  seriesOf: (key: string) => readonly RunSeries[];
  drawing: Drawing;
  scale: AxisScale;
}

interface Pointer {
  /** Within the plot. */
  readonly x: number;
  readonly clientX: number;
  readonly clientY: number;
}

/** Lies over a plot, and tells what is drawn under the pointer without moving the cursor. */
export function HoverReadout(props: HoverReadoutProps): ReactElement {
  const { scale } = props;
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

  const at = pointer ? scale.value(pointer.x) : NaN;
  const shown = pointer && at >= scale.domain[0] && at <= scale.domain[1];
  return (
    <div onPointerMove={follow} onPointerDown={hide} onPointerLeave={hide}>
      {shown && <div className="hover-line" style={{ left: Math.round(pointer.x) }} />}
      {shown && createPortal(<Readout {...props} at={at} pointer={pointer} />, document.body)}
    </div>
  );
}

type ReadoutProps = HoverReadoutProps & { at: number; pointer: Pointer };

/** Where a pixel holds many steps it gives their least and greatest, so pointing at a spike gives its height. */
function Readout({ chart, channels, seriesOf, drawing, scale, at, pointer }: ReadoutProps): ReactElement | null {
  const runs = seriesOf(chart.traces[0].key).map(({ run }) => run);
  const rows = chart.traces.map(({ key }) =>
    runs.map(({ id }) => {
      const ofRun = seriesOf(key).find(({ run }) => run.id === id);
      return ofRun ? bucketAt(ofRun, ofRun.envelopes.get(key), at) : null;
    }),
  );
  if (rows.flat().every((bucket) => bucket === null)) return null;
  const { id, stepHz } = runs[0];
  const [first] = rows[0];
  const from = first?.from ?? Math.round(scale.step(pointer.x));
  const to = first ? Math.min(first.to, workbench.session.headOf(id)) : from;
  const extremes = (trace: Trace, bucket: Bucket | null): string => {
    if (!bucket) return '–';
    const { unit, factor } = shownAs(chart, trace, channels);
    const names = [bucket.min, bucket.max].map(
      (value) => channels.get(trace.key)?.states?.[value] ?? readout(factor * value, spanOf(drawing, trace)),
    );
    return `${[...new Set(names)].join(' to ')} ${unit}`.trim();
  };
  const { clientX: left, clientY: top } = pointer;
  const translate = `${left > innerWidth / 2 ? 'calc(-100% - 12px)' : '12px'} calc(-100% - 8px)`;
  return (
    <table className="popup hover-readout" aria-label="Under the pointer" style={{ left, top, translate }}>
      <thead>
        <tr>
          <th className="muted">
            {from === to ? `Step ${formatCount(from)}` : `Steps ${formatCount(from)} to ${formatCount(to)}`} ·{' '}
            {scale.unit === 's' ? formatTime(from, stepHz) : `${readout(at, scale.domain[1] - scale.domain[0])} m`}
          </th>
          {runs.map((run) => (
            <th key={run.id} className="numeric">
              <Swatch color={run.color} dash={peersOf(chart).length > 1 ? [] : run.dash} /> #{run.number}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {chart.traces.map((trace, row) => (
          <tr key={trace.key}>
            <th scope="row">{labelOf(trace)}</th>
            {runs.map((run, column) => (
              <td key={run.id} className="numeric">
                {extremes(trace, rows[row][column])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
