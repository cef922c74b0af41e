/** One channel: every run overlaid, and below it the difference of one of them within its tolerance band. */
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import type { ChannelComparison, CompareOptions } from '../../core/analysis/compare.ts';
import type { DifferenceTrace, Line } from '../../core/analysis/difference.ts';
import type { Span } from '../../core/analysis/recording.ts';
import { signedFigure } from '../../core/analysis/wording.ts';
import type { RunComparison, RunLabel } from '../../protocol/compare.ts';
import { PLOT_LEFT, PLOT_RIGHT } from '../charts/geometry.ts';
import { scrub, turnWheel } from '../charts/gestures.ts';
import { SeriesChart, type BandPoint, type ChartLine } from '../charts/series-chart.tsx';
import { call } from '../service/call.ts';
import { useLoad } from '../service/use-query.ts';
import { cursorNow, jumpTo, setRange, useCursor, useRange } from '../state/view.ts';
import { attempt, EmptyState, ErrorState, formatCount, IconButton, Loading, toast } from '../ui/index.ts';
import { styleOf, type Lineup, type StepMap } from './state.ts';
import { ToleranceForm } from './tolerance-form.tsx';

const BUCKETS = 300;

interface Props {
  comparisons: readonly RunComparison[];
  focus: RunComparison;
  channel: ChannelComparison;
  lineup: Lineup;
  options: CompareOptions;
  steps: StepMap;
  version: string;
}

export function ChannelPlots(props: Props): ReactElement {
  const { focus, channel, options, steps } = props;
  const goToViolation = async (direction: 'next' | 'previous'): Promise<void> => {
    const step = Math.max(0, Math.round(steps.toBaseline(cursorNow())));
    const pair = { baselineId: focus.baseline.id, runId: focus.run.id, options };
    const found = await call('compare.violation', { ...pair, channel: channel.key, step, direction });
    if (found === null) toast(`No ${direction === 'next' ? 'later' : 'earlier'} violation begins in ${channel.key}.`);
    else jumpTo(steps.toActive(found));
  };
  const violationButton = (direction: 'next' | 'previous'): ReactElement => (
    <IconButton
      label={direction === 'next' ? 'Next violation' : 'Previous violation'}
      icon={direction === 'next' ? ChevronRight : ChevronLeft}
      disabled={channel.violatingSteps === 0}
      onClick={() => void attempt(() => goToViolation(direction))}
    />
  );
  return (
    <section className="pane channel-plots" aria-label="Channel">
      <div className="toolbar">
        <h3 className="truncate">{channel.key}</h3>
        <span className="muted grow">{channel.unit}</span>
        <span className="muted">{formatCount(channel.violatingSteps)} steps outside</span>
        {violationButton('previous')}
        {violationButton('next')}
      </div>
      {channel.missingFrom ? (
        <EmptyState title={`The ${channel.missingFrom} did not record this channel`} />
      ) : (
        <Plots {...props} />
      )}
      <ToleranceForm channel={channel} tolerances={options.tolerances} />
    </section>
  );
}

function Plots({ comparisons, focus, channel, lineup, options, steps, version }: Props): ReactElement {
  const range = useRange();
  const span = { first: steps.toBaseline(range.from), last: steps.toBaseline(range.to) };
  const [from, to] = [Math.max(0, Math.floor(span.first)), Math.max(0, Math.ceil(span.last))];
  const request = { baselineId: focus.baseline.id, options, channel: channel.key, from, to, buckets: BUCKETS };
  const runIds = comparisons.map(({ run }) => run.id);
  const load = (): Promise<(DifferenceTrace | null)[]> =>
    Promise.all(runIds.map((runId) => call('compare.trace', { ...request, runId })));
  const { data, error, retry } = useLoad([request, runIds], load, {
    version,
    intervalMs: 100,
    subject: [channel.key, ...runIds].join(),
  });
  const drawing = useMemo(() => data && draw(data, comparisons, focus, lineup), [data, comparisons, focus, lineup]);

  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!drawing) return <Loading />;
  const xDomain = [secondsAt(focus, span.first), secondsAt(focus, span.last)] as const;
  const { maxDifference, maxDifferenceStep, unit } = channel;
  return (
    <div className="grow plots" ref={zoomOnWheel} onPointerDown={scrub} onDoubleClick={() => setRange(null)}>
      <SeriesChart label={`${channel.key} in each run`} lines={drawing.overlay} xDomain={xDomain} />
      <p className="muted truncate">
        #{focus.run.number} minus the baseline
        {maxDifferenceStep !== null &&
          `: peak ${signedFigure(maxDifference, unit)} at step ${formatCount(maxDifferenceStep)}`}
      </p>
      <SeriesChart
        label={`Difference in ${channel.key}`}
        lines={drawing.difference}
        band={drawing.band}
        xDomain={xDomain}
        xUnit="s"
      />
      <Overlay span={span} steps={steps} violations={drawing.violations} />
    </div>
  );
}

/** The plots span the same steps as the charts, so the same gestures serve. React's own wheel listener is passive. */
function zoomOnWheel(plots: HTMLElement | null): () => void {
  const turn = (event: WheelEvent): void => turnWheel(event, plots!);
  plots?.addEventListener('wheel', turn, { passive: false });
  return () => plots?.removeEventListener('wheel', turn);
}

/** Time counts from the anchor. */
function secondsAt({ anchor, baseline }: RunComparison, step: number): number {
  return (step - (anchor?.baselineStep ?? 0)) / baseline.stepHz;
}

interface Drawing {
  readonly overlay: readonly ChartLine[];
  readonly difference: readonly ChartLine[];
  readonly band: readonly BandPoint[];
  readonly violations: readonly Span[];
}

function draw(
  traces: readonly (DifferenceTrace | null)[],
  comparisons: readonly RunComparison[],
  focus: RunComparison,
  lineup: Lineup,
): Drawing {
  const trace = traces[comparisons.indexOf(focus)];
  const lineOf = (run: RunLabel, line: Line | undefined): ChartLine[] => {
    const style = styleOf(lineup, run);
    if (!line || !style) return [];
    const points = line.steps.map((step, index) => ({ x: secondsAt(focus, step), y: line.values[index] }));
    return [{ id: run.id, color: style.color, dash: style.dash, points, stepped: trace?.discrete }];
  };
  const { steps = [], low = [], high = [] } = trace?.band ?? {};
  return {
    overlay: [
      ...lineOf(focus.baseline, trace?.baseline),
      ...comparisons.flatMap(({ run }, index) => lineOf(run, traces[index]?.run)),
    ],
    difference: lineOf(focus.run, trace?.difference),
    band: steps.map((step, index) => ({ x: secondsAt(focus, step), y: [low[index], high[index]] })),
    violations: trace?.violations ?? [],
  };
}

/** The cursor and the violations lie over both charts, so that moving the cursor redraws neither. */
function Overlay({
  span,
  steps,
  violations,
}: {
  span: Span;
  steps: StepMap;
  violations: readonly Span[];
}): ReactElement {
  const cursor = steps.toBaseline(useCursor());
  const percent = (length: number): string => `${(100 * length) / (span.last - span.first)}%`;
  return (
    <div className="plots-overlay" style={{ left: PLOT_LEFT, right: PLOT_RIGHT }}>
      {violations.map(({ first, last }) => (
        <i
          key={first}
          className="plots-violation"
          style={{ left: percent(first - span.first), width: percent(last - first) }}
        />
      ))}
      <i className="plots-cursor" style={{ left: percent(cursor - span.first) }} />
    </div>
  );
}
