/** One channel: every run overlaid, and below it the difference of one of them within its tolerance band. */
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, useRef, type ReactElement } from 'react';
import type { ChannelComparison, CompareOptions } from '../../../core/analysis/compare.ts';
import type { DifferenceTrace } from '../../../core/analysis/difference.ts';
import type { Span } from '../../../core/analysis/recording.ts';
import { signedFigure } from '../../../core/analysis/wording.ts';
import type { RunComparison } from '../../../protocol/compare.ts';
import { PLOT_LEFT, PLOT_RIGHT } from '../../charts/geometry.ts';
import { scrub, turnWheel } from '../../charts/gestures.ts';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { SaveFigure } from '../../figure/save-figure.tsx';
import { useCursor, useRange } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import { attempt, EmptyState, ErrorState, formatCount, IconButton, Loading, plural, toast } from '../../ui/index.ts';
import { CursorValues } from './cursor-values.tsx';
import { drawingOf, secondsAt } from './drawing.ts';
import type { Lineup } from './lineup.ts';
import type { StepMap } from './step-map.ts';
import { ToleranceForm } from './tolerance-form.tsx';

const BUCKETS = 300;

interface Props {
  comparisons: readonly RunComparison[];
  focus: RunComparison;
  channel: ChannelComparison;
  lineup: Lineup;
  options: CompareOptions;
  /** Of the active run, whose steps the cursor counts. */
  steps: StepMap;
  version: string;
}

export function ChannelPlots(props: Props): ReactElement {
  const { comparisons, focus, channel, lineup, options, steps } = props;
  const figure = useRef<HTMLDivElement>(null);
  const goToViolation = async (direction: 'next' | 'previous'): Promise<void> => {
    const step = Math.max(0, Math.round(steps.toBaseline(workbench.view.cursor)));
    const pair = { baselineId: focus.baseline.id, runId: focus.run.id, options };
    const found = await call('compare.violation', { ...pair, channel: channel.key, step, direction });
    if (found === null) toast(`No ${direction === 'next' ? 'later' : 'earlier'} violation begins in ${channel.key}.`);
    else workbench.view.jumpTo(steps.toRun(found));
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
        <span className={channel.violatingSteps > 0 ? 'danger' : 'muted'}>
          {plural(channel.violatingSteps, 'step')} outside
        </span>
        {violationButton('previous')}
        {violationButton('next')}
        <SaveFigure figure={figure} name={channel.key} caption={captionOf(props)} />
      </div>
      {channel.missingFrom ? (
        <EmptyState title={`The ${channel.missingFrom} did not record this channel`} />
      ) : !focus.anchor ? (
        <EmptyState title="The runs could not be aligned">
          Align them by step, or by an event that both have.
        </EmptyState>
      ) : (
        <div ref={figure} className="grow channel-figure">
          <CursorValues comparisons={comparisons} lineup={lineup} steps={steps} channel={channel.key} />
          <Plots {...props} />
        </div>
      )}
      <ToleranceForm channel={channel} tolerances={options.tolerances} />
    </section>
  );
}

function captionOf({ channel: { key, unit, violatingSteps }, lineup: { baseline, runs }, focus }: Props): string[] {
  const outside = `Red: the ${plural(violatingSteps, 'step')} of #${focus.run.number} outside tolerance`;
  return [
    unit ? `${key} (${unit})` : key,
    `Baseline: ${baseline?.label}`,
    ...runs.map(({ label }) => label),
    ...(violatingSteps > 0 ? [outside] : []),
  ];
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
  const drawing = useMemo(
    () => data && drawingOf(data, comparisons, focus, lineup),
    [data, comparisons, focus, lineup],
  );

  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!drawing) return <Loading />;
  const xDomain = [secondsAt(focus, span.first), secondsAt(focus, span.last)] as const;
  const { maxDifference, maxDifferenceStep, unit } = channel;
  return (
    <div
      className="grow plots"
      ref={zoomOnWheel}
      onPointerDown={(press) => scrub(press)}
      onDoubleClick={() => workbench.view.setRange(null)}
    >
      <Overlay span={span} steps={steps} violations={drawing.violations} />
      <SeriesChart label={`${channel.key} in each run`} lines={drawing.overlay} xDomain={xDomain} />
      <p className="muted truncate" data-ink>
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
    </div>
  );
}

/** The plots span the same steps as the charts, so the same gestures serve. React's own wheel listener is passive. */
function zoomOnWheel(plots: HTMLElement | null): () => void {
  const turn = (event: WheelEvent): void => turnWheel(event, plots!);
  plots?.addEventListener('wheel', turn, { passive: false });
  return () => plots?.removeEventListener('wheel', turn);
}

interface OverlayProps {
  span: Span;
  steps: StepMap;
  violations: readonly Span[];
}

/** The cursor and the violations lie over both charts, so that moving the cursor redraws neither. */
function Overlay({ span, steps, violations }: OverlayProps): ReactElement {
  const cursor = steps.toBaseline(useCursor());
  const percent = (length: number): string => `${(100 * length) / (span.last - span.first)}%`;
  return (
    <div className="plots-overlay" style={{ left: PLOT_LEFT, right: PLOT_RIGHT }}>
      {violations.map(({ first, last }) => (
        <i
          key={first}
          className="plots-violation"
          data-ink
          style={{ left: percent(first - span.first), width: percent(last - first) }}
        />
      ))}
      {cursor >= span.first && cursor <= span.last && (
        <i className="plots-cursor" data-ink style={{ left: percent(cursor - span.first) }} />
      )}
    </div>
  );
}
