import { memo, useMemo, type ReactElement } from 'react';
import type { EventMark, Series } from '../../../protocol/data.ts';
import { EventMarks } from '../../charts/event-marks.tsx';
import { box, stepScale, type StepScale } from '../../charts/geometry.ts';
import { trackDrag } from '../../charts/gestures.ts';
import {
  useActiveRunId,
  useBookmarks,
  useCursor,
  useHead,
  useRange,
  useRunVersion,
  useStepHz,
} from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { formatCount, formatTime, useSize } from '../../ui/index.ts';
import './overview.css';

const COLUMN_PX = 3;
const REDRAW_MS = 250;
const HEIGHT = 34;
const EVENTS_PX = 5;
/** The command age, as a share of the timeout, that fills a column. */
const FULL_SCALE = 1.25;
const NEAR_MISS = 0.75;

/** The whole run in one strip. Each column is the worst command age in it, against the timeout. */
export function Overview(): ReactElement {
  const runId = useActiveRunId();
  const [measure, { width }] = useSize();
  const extent = useWorkbench(({ view }) => view.extent);
  const stepHz = useStepHz();
  return (
    <section className="overview" aria-label="Overview">
      <span className="muted">Worst age</span>
      <div ref={measure} className="grow">
        {runId !== null && width > 0 && <Strip runId={runId} extent={extent} width={width} />}
      </div>
      <span className="muted">{runId !== null && formatTime(extent, stepHz).replace(/\.?0+ /, ' ')}</span>
    </section>
  );
}

function Strip({ runId, extent, width }: { runId: string; extent: number; width: number }): ReactElement {
  const scale = useMemo(() => stepScale({ from: 0, to: extent }, width, 1, 1), [extent, width]);
  const [cursor, head, range] = [useCursor(), useHead(runId), useRange()];
  const zoomed = useSlice('view', ({ zoom }) => zoom !== null);
  const bookmarks = useBookmarks(runId).data ?? [];
  const load = (): Promise<[Series, EventMark[]]> => {
    const query = { runId, to: extent, buckets: Math.ceil(width / COLUMN_PX) };
    return Promise.all([
      call('data.series', { ...query, keys: ['timing.commandAgeS', 'timing.timeoutS'] }),
      call('data.marks', query),
    ]);
  };
  const { data, error } = useLoad([extent, width], load, {
    subject: runId,
    version: useRunVersion(runId),
    intervalMs: REDRAW_MS,
  });
  return (
    <svg
      width={width}
      height={HEIGHT}
      role="slider"
      tabIndex={0}
      aria-label="Cursor"
      aria-valuemin={0}
      aria-valuemax={head}
      aria-valuenow={cursor}
      aria-valuetext={`Step ${formatCount(cursor)} of ${formatCount(head)}`}
      onPointerDown={(press) => press.button === 0 && trackDrag(press, (x) => workbench.view.jumpTo(scale.step(x)))}
    >
      <rect width={scale.x(head)} height={HEIGHT} fill="var(--surface)" />
      {data && <Columns series={data[0]} marks={data[1]} scale={scale} />}
      {error && (
        <text x={10} y={HEIGHT / 2 + 4} fill="var(--danger)">
          {error.message}
        </text>
      )}
      {zoomed && (
        <rect
          className="overview-window"
          x={scale.x(range.from)}
          y={0.5}
          width={scale.x(range.to) - scale.x(range.from)}
          height={HEIGHT - 1}
        />
      )}
      <path fill="var(--accent)" d={bookmarks.map(({ step }) => `M${scale.x(step) - 4} 0h8v11l-4 -3l-4 3z`).join('')} />
      <rect x={Math.round(scale.x(cursor)) - 1} width={2} height={HEIGHT} fill="var(--cursor)" />
    </svg>
  );
}

const Columns = memo(function Columns({
  series,
  marks,
  scale,
}: {
  series: Series;
  marks: EventMark[];
  scale: StepScale;
}): ReactElement {
  const [age, timeout] = series.envelopes;
  const paths = { 'border-strong': '', caution: '', danger: '' };
  const width = scale.x(series.bucketSteps) - scale.x(0);
  age?.max.forEach((worst, bucket) => {
    const share = worst / (timeout?.min[bucket] ?? NaN);
    if (!(share > 0)) return;
    const height = (Math.min(share, FULL_SCALE) / FULL_SCALE) * (HEIGHT - EVENTS_PX - 2);
    const color = share > 0.9999 ? 'danger' : share >= NEAR_MISS ? 'caution' : 'border-strong';
    paths[color] += box(scale.x(series.firstStep + bucket * series.bucketSteps), HEIGHT - height, width + 0.5, height);
  });
  return (
    <>
      {Object.entries(paths).map(([color, path]) => (
        <path key={color} fill={`var(--${color})`} d={path} shapeRendering="crispEdges" />
      ))}
      <EventMarks marks={marks} scale={scale} top={0} height={EVENTS_PX} />
    </>
  );
});
