import { Save } from 'lucide-react';
import { useMemo, useRef, useState, type ReactElement } from 'react';
import type { Fit, FittedValue, FitTrace } from '../../../core/analysis/fit/fit.ts';
import { figure } from '../../../core/numbers.ts';
import type { Point } from '../../charts/points.ts';
import { SeriesChart, type ChartLine } from '../../charts/series-chart.tsx';
import { SaveFigure } from '../../figure/save-figure.tsx';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { attempt, Badge, Banner, Button, Select, Swatch, Table, type Column } from '../../ui/index.ts';

const LINES = [
  { id: 'measured', color: 'var(--text-muted)', dash: [], width: 3, opacity: 0.55 },
  { id: 'before', color: 'var(--series-1)', dash: [5, 3] },
  { id: 'after', color: 'var(--series-0)', dash: [] },
] as const;

const MOST_POINTS = 1000;

const COLUMNS: Column<[string, FittedValue]>[] = [
  { header: 'Parameter', cell: ([key]) => <span className="mono">{key}</span> },
  { header: 'Before', numeric: true, cell: ([, { before }]) => figure(before) },
  { header: 'Fitted', numeric: true, cell: ([, { value, unit }]) => figure(value, unit) },
  {
    header: 'Interval',
    cell: ([, { low, high, determined, note }]) => (
      <>
        {determined ? `${figure(low)} to ${figure(high)}` : <Badge tone="warning">not determined</Badge>}
        {note && <p className="fit-note muted">{note}</p>}
      </>
    ),
  },
];

export function ErrorTrend(): ReactElement {
  const errors = useSlice('fit', (state) => state.errors);
  const lines = useMemo(() => [{ ...LINES[2], points: errors.map((share, x) => ({ x, y: 100 * share })) }], [errors]);
  return (
    <section className="fit-plot">
      <p className="muted">The error is at {figure(100 * (errors.at(-1) ?? 1), '%', 2)} of what it was.</p>
      <SeriesChart
        label="Error by step"
        lines={lines}
        xDomain={[0, Math.max(4, errors.length)]}
        yDomain={[0, 100]}
        xUnit=""
        wholeX
      />
    </section>
  );
}

export function FitResult({ fit }: { fit: Fit }): ReactElement {
  const stale = useWorkbench((bench) => bench.fit.isStale);
  const warnings = stale ? ['This result is for the choices that were made before. Fit again.'] : fit.warnings;
  return (
    <div className="grow scroll">
      {warnings.map((warning) => (
        <Banner key={warning} tone="warning">
          {warning}
        </Banner>
      ))}
      <Traces fit={fit} />
      <Table
        label="Fitted parameters"
        columns={COLUMNS}
        rows={Object.entries(fit.parameters)}
        rowKey={([key]) => key}
      />
    </div>
  );
}

function Traces({ fit: { traces, heldOut } }: { fit: Fit }): ReactElement {
  const plot = useRef<HTMLElement>(null);
  const [key, setKey] = useState<string>();
  const gain = ({ key: each }: FitTrace): number => (heldOut[each].before ?? 0) / ((heldOut[each].after ?? 0) + 1e-4);
  const trace = traces.find((each) => each.key === key) ?? traces.toSorted((a, b) => gain(b) - gain(a))[0];
  const lines = useMemo(
    () => LINES.map((line): ChartLine => ({ ...line, points: pointsOf(trace, trace[line.id]) })),
    [trace],
  );
  const { before, after } = heldOut[trace.key];
  return (
    <section ref={plot} className="fit-plot">
      <div className="fit-keys">
        <Select label="Signal" value={trace.key} options={traces.map((each) => each.key)} onChange={setKey} />
        <span className="grow selectable">
          Held-out RMS error: {figure(before, '', 3)} before, <strong>{figure(after, '', 3)}</strong> after
        </span>
        <Button icon={Save} onClick={() => void attempt(() => workbench.fit.saveAndUse())}>
          Save and use…
        </Button>
      </div>
      <SeriesChart
        label={`${trace.key}: measured, before and after`}
        lines={lines}
        xDomain={[trace.timesS[0], trace.timesS.at(-1)!]}
        xUnit="s"
      />
      <div className="row">
        {LINES.map(({ id, color, dash }) => (
          <span key={id} className="row muted">
            <Swatch color={color} dash={dash} />
            {id}
          </span>
        ))}
        <SaveFigure figure={plot} name="fit" caption={[trace.key]} />
      </div>
    </section>
  );
}

/** The line breaks where a piece was not used. */
function pointsOf({ timesS }: FitTrace, values: Float64Array): Point[] {
  const stride = Math.ceil(timesS.length / MOST_POINTS);
  const longestS = 2 * stride * (timesS[1] - timesS[0]);
  const points: Point[] = [];
  for (let i = 0; i < timesS.length; i += stride) {
    const broken = Number.isNaN(values[i]) || timesS[i] - timesS[i - stride] > longestS;
    points.push({ x: timesS[i], y: broken ? null : values[i] });
  }
  return points;
}
