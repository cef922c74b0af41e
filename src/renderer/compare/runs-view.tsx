/** The shown runs against their baseline: verdicts above, and the causes and effects for one of them below. */
import { FileDown, GitCompareArrows, Map as MapIcon } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactElement } from 'react';
import type { Alignment } from '../../core/analysis/alignment.ts';
import type { CompareOptions, Place } from '../../core/analysis/compare.ts';
import { leadingChannel } from '../../core/analysis/metrics.ts';
import { signedFigure } from '../../core/analysis/wording.ts';
import { EVENT_KINDS, type EventKind } from '../../core/simulation/events.ts';
import type { RunComparison } from '../../protocol/compare.ts';
import { call } from '../service/call.ts';
import { saveWith } from '../service/save.ts';
import { useQuery } from '../service/use-query.ts';
import { showPanel } from '../state/layout.ts';
import { runLabel, useLibrary } from '../state/runs.ts';
import { useShownRuns } from '../state/shown-runs.ts';
import { jumpTo, setOverlay, useActiveRunId, useRunVersion } from '../state/view.ts';
import {
  attempt,
  Banner,
  Button,
  Checkbox,
  EmptyState,
  ErrorState,
  Input,
  Loading,
  Picker,
  plural,
  Select,
  Swatch,
  Tabs,
} from '../ui/index.ts';
import { ChannelPlots } from './channel-plots.tsx';
import { ChannelTable, MetricTables } from './detail-tables.tsx';
import { loadTolerances, stepMapOf, styleOf, useCompare, useLineup, useOptions, type Lineup } from './state.ts';
import { PlaceLink, VerdictBadge } from './verdict.tsx';

const InputsDiff = lazy(async () => ({ default: (await import('./inputs-diff.tsx')).InputsDiff }));

/** The least time between two comparisons of a run that is still growing. */
const REFRESH_MS = 500;

export function RunsView(): ReactElement {
  const lineup = useLineup();
  const options = useOptions();
  useEffect(() => void attempt(loadTolerances), []);
  const { baseline, runs } = lineup;
  const runIds = runs.map(({ id }) => id);
  const request = baseline && options && runs.length > 0 ? { baselineId: baseline.id, runIds, options } : null;
  const ids = baseline ? [baseline.id, ...runIds] : [];
  const version = useRunVersion(ids);
  const query = useQuery('compare.runs', request, { version, intervalMs: REFRESH_MS, subject: ids.join() });

  if (runs.length === 0) return <NothingToCompare />;
  if (!request) return <Loading />;
  return (
    <div className="pane">
      <Toolbar {...request} />
      {query.error ? (
        <ErrorState title="The runs could not be compared" error={query.error} onRetry={query.retry} />
      ) : query.data ? (
        <Results comparisons={query.data} lineup={lineup} options={request.options} version={version} />
      ) : (
        <Loading label="Comparing…" />
      )}
    </div>
  );
}

function NothingToCompare(): ReactElement {
  const [picking, setPicking] = useState(false);
  const activeId = useActiveRunId();
  const others = (useLibrary((library) => library.runs) ?? []).filter(({ id }) => id !== activeId);
  const choices = others.map((run) => ({
    label: runLabel(run),
    group: run.pinned ? 'Pinned' : 'Runs',
    onSelect: () => {
      setOverlay(run.id, true);
      useCompare.setState({ baselineId: run.id });
    },
  }));
  const choose = others.length > 0 && <Button onClick={() => setPicking(true)}>Choose a baseline…</Button>;
  return (
    <>
      <EmptyState icon={GitCompareArrows} title="Compare two or more runs" action={choose}>
        Tick other runs in the list, or change a value and run again.
      </EmptyState>
      {picking && <Picker label="Choose a baseline" choices={choices} onClose={() => setPicking(false)} />}
    </>
  );
}

const ALIGNMENTS = [
  { value: 'step', label: 'Step' },
  { value: 'time', label: 'Time' },
  ...Object.entries(EVENT_KINDS).map(([value, label]) => ({ value, label })),
];

function Toolbar(request: { baselineId: string; runIds: string[]; options: CompareOptions }): ReactElement {
  const shown = useShownRuns();
  const { alignment, overlapOnly } = request.options;
  const alignBy = (choice: string): void => {
    const chosen: Alignment =
      choice === 'step' || choice === 'time'
        ? { by: choice }
        : { by: 'event', event: choice as EventKind, occurrence: 1 };
    useCompare.setState({ alignment: chosen });
  };
  const saveReport = (): Promise<void> =>
    saveWith('html', 'comparison.html', ({ token }) => call('compare.report', { ...request, file: token }));
  return (
    <div className="toolbar compare-toolbar">
      <span className="muted">Baseline</span>
      <Select
        label="Baseline"
        width={170}
        value={request.baselineId}
        options={shown.map(({ id, label }) => ({ value: id, label }))}
        onChange={(baselineId) => useCompare.setState({ baselineId })}
      />
      <span className="muted">Align by</span>
      <Select
        label="Align by"
        value={alignment.by === 'event' ? alignment.event : alignment.by}
        options={ALIGNMENTS}
        onChange={alignBy}
      />
      {alignment.by === 'event' && (
        <Input
          type="number"
          className="short-input"
          aria-label="Which occurrence"
          title="Which occurrence"
          min={1}
          value={alignment.occurrence}
          onChange={(text) =>
            useCompare.setState({ alignment: { ...alignment, occurrence: Math.max(1, parseInt(text) || 1) } })
          }
        />
      )}
      <Checkbox checked={overlapOnly} onChange={(checked) => useCompare.setState({ overlapOnly: checked })}>
        Overlap only
      </Checkbox>
      <span className="grow" />
      <Button variant="quiet" icon={MapIcon} onClick={() => showPanel('map')}>
        Paths
      </Button>
      <Button variant="quiet" icon={FileDown} onClick={() => void attempt(saveReport)}>
        Report…
      </Button>
    </div>
  );
}

const DETAILS = [
  { value: 'metrics', label: 'Metrics' },
  { value: 'channels', label: 'Channels' },
  { value: 'inputs', label: 'Inputs' },
] as const;

interface ResultsProps {
  comparisons: readonly RunComparison[];
  lineup: Lineup;
  options: CompareOptions;
  version: string;
}

function Results({ comparisons, lineup, options, version }: ResultsProps): ReactElement {
  const { focusId, detail, channel: chosenKey } = useCompare();
  const steps = stepMapOf(comparisons, useActiveRunId());
  const focus = comparisons.find(({ run }) => run.id === focusId) ?? comparisons[0];
  const channel =
    focus.channels.find(({ key }) => key === (chosenKey ?? leadingChannel(focus))) ?? focus.channels.at(0);
  const jump = ({ run }: RunComparison, place: Place): void => {
    useCompare.setState({ focusId: run.id, channel: place.channel, detail: 'channels' });
    jumpTo(steps.toActive(place.step));
  };
  return (
    <>
      <ul className="verdicts scroll" aria-label="Verdicts">
        {comparisons.map((comparison) => (
          <VerdictRow
            key={comparison.run.id}
            comparison={comparison}
            lineup={lineup}
            focused={comparisons.length > 1 ? comparison === focus : undefined}
            onJump={(place) => jump(comparison, place)}
          />
        ))}
      </ul>
      {lineup.leftOut > 0 && (
        <Banner tone="warning">{plural(lineup.leftOut, 'ticked run')} did not fit in this comparison.</Banner>
      )}
      {focus.notes.length > 0 && (
        <Banner tone={focus.verdict === 'identical' ? 'neutral' : 'warning'}>{focus.notes.join('\n')}</Banner>
      )}
      <div className="grow">
        <Tabs
          label="Details"
          tabs={DETAILS}
          value={detail}
          actions={
            detail === 'inputs' && (
              <span className="muted">
                − baseline #{focus.baseline.number}, + run #{focus.run.number}
              </span>
            )
          }
          onChange={(chosen) => useCompare.setState({ detail: chosen })}
        >
          {detail === 'inputs' ? (
            <Suspense fallback={<Loading />}>
              <InputsDiff baseline={focus.baseline} run={focus.run} />
            </Suspense>
          ) : (
            <div className="compare-detail">
              {detail === 'metrics' ? (
                <MetricTables comparisons={comparisons} focus={focus} />
              ) : (
                <ChannelTable channels={focus.channels} selected={channel} />
              )}
              {channel && <ChannelPlots {...{ comparisons, focus, channel, lineup, options, steps, version }} />}
            </div>
          )}
        </Tabs>
      </div>
    </>
  );
}

interface VerdictRowProps {
  comparison: RunComparison;
  lineup: Lineup;
  /** Undefined where there is only one run to look at. */
  focused: boolean | undefined;
  onJump: (place: Place) => void;
}

function VerdictRow({ comparison, lineup, focused, onJump }: VerdictRowProps): ReactElement {
  const { run, verdict, headline, firstDivergence, firstViolation, anchor } = comparison;
  const style = styleOf(lineup, run);
  const focus = (): void => useCompare.setState({ focusId: run.id });
  return (
    <li aria-current={focused} onClick={focus}>
      <div className="row">
        {focused !== undefined && (
          <Checkbox
            type="radio"
            name="focus"
            aria-label={`Details of ${style?.label}`}
            checked={focused}
            onChange={focus}
          />
        )}
        {style && <Swatch {...style} />}
        <span className="truncate run-name">{style?.label}</span>
        <VerdictBadge verdict={verdict} />
        <strong className="truncate selectable">{headline}</strong>
      </div>
      <div className="row findings muted">
        {firstDivergence && (
          <span>
            First differs at <PlaceLink place={firstDivergence} onJump={onJump} />
          </span>
        )}
        {firstViolation && firstViolation.step !== firstDivergence?.step && (
          <span>
            First outside at <PlaceLink place={firstViolation} onJump={onJump} />
          </span>
        )}
        {anchor && anchor.baselineStep + anchor.runStep > 0 && (
          <span>
            Offset {signedFigure(anchor.offsetS, 's')}: step {anchor.runStep} beside {anchor.baselineStep}
          </span>
        )}
      </div>
    </li>
  );
}
