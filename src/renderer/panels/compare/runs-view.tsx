/** The shown runs against their baseline: verdicts above, and the causes and effects for one of them below. */
import { GitCompareArrows } from 'lucide-react';
import { lazy, Suspense, useState, type ReactElement } from 'react';
import type { CompareOptions, Place } from '../../../core/analysis/compare.ts';
import { leadingChannel } from '../../../core/analysis/metrics.ts';
import type { RunComparison } from '../../../protocol/compare.ts';
import { useActiveRunId, useRunVersion } from '../../hooks/runs.ts';
import { useLoad, useQuery } from '../../hooks/use-query.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { runLabel } from '../../model/library.ts';
import { Banner, Button, EmptyState, ErrorState, Loading, Picker, plural, Tabs } from '../../ui/index.ts';
import { ChannelPlots } from './channel-plots.tsx';
import { ChannelTable } from './channel-table.tsx';
import { useLineup, type Lineup } from './lineup.ts';
import { MetricTable } from './metric-table.tsx';
import { RunsToolbar } from './runs-toolbar.tsx';
import { stepMapOf, type StepMap } from './step-map.ts';
import { VerdictRow } from './verdict-row.tsx';

const InputsDiff = lazy(async () => ({ default: (await import('./inputs-diff.tsx')).InputsDiff }));

/** The least time between two comparisons of a run that is still growing. */
const REFRESH_MS = 500;

export function RunsView(): ReactElement {
  const lineup = useLineup();
  const options = useWorkbench(({ compare }) => compare.options);
  const tolerances = useLoad('tolerances', () => workbench.compare.loadTolerances());
  const { baseline, runs } = lineup;
  const runIds = runs.map(({ id }) => id);
  const request = baseline && options && runs.length > 0 ? { baselineId: baseline.id, runIds, options } : null;
  const ids = baseline ? [baseline.id, ...runIds] : [];
  const version = useRunVersion(ids);
  const query = useQuery('compare.runs', request, { version, intervalMs: REFRESH_MS, subject: ids.join() });

  if (runs.length === 0) return <NothingToCompare />;
  if (tolerances.error) {
    return <ErrorState title="The tolerances could not be read" error={tolerances.error} onRetry={tolerances.retry} />;
  }
  if (!request) return <Loading />;
  return (
    <div className="pane">
      <RunsToolbar request={request} />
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
  const others = (useSlice('library', (library) => library.runs) ?? []).filter(({ id }) => id !== activeId);
  const choices = others.map((run) => ({
    label: runLabel(run),
    group: run.pinned ? 'Pinned' : 'Runs',
    onSelect: () => {
      workbench.view.setOverlay(run.id, true);
      workbench.compare.choose({ baselineId: run.id });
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

function Results(props: ResultsProps): ReactElement {
  const { comparisons, lineup } = props;
  const focusId = useSlice('compare', (state) => state.focusId);
  const steps = stepMapOf(comparisons, useActiveRunId());
  const focus = comparisons.find(({ run }) => run.id === focusId) ?? comparisons[0];
  const jump = ({ run }: RunComparison, place: Place): void => {
    workbench.compare.choose({ focusId: run.id, channel: place.channel, detail: 'channels' });
    workbench.view.jumpTo(steps.toRun(place.step));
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
        <Details {...props} focus={focus} steps={steps} />
      </div>
    </>
  );
}

function Details(props: ResultsProps & { focus: RunComparison; steps: StepMap }): ReactElement {
  const { comparisons, focus } = props;
  const { detail, channel: chosenKey } = useSlice('compare');
  const channel =
    focus.channels.find(({ key }) => key === (chosenKey ?? leadingChannel(focus))) ?? focus.channels.at(0);
  return (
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
      onChange={(chosen) => workbench.compare.choose({ detail: chosen })}
    >
      {detail === 'inputs' ? (
        <Suspense fallback={<Loading />}>
          <InputsDiff baseline={focus.baseline} run={focus.run} />
        </Suspense>
      ) : (
        <div className="compare-detail">
          {detail === 'metrics' ? (
            <MetricTable comparisons={comparisons} focus={focus} />
          ) : (
            <ChannelTable channels={focus.channels} selected={channel} />
          )}
          {channel && <ChannelPlots {...props} channel={channel} />}
        </div>
      )}
    </Tabs>
  );
}
