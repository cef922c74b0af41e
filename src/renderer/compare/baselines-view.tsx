import { Pin, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Place } from '../../core/analysis/compare.ts';
import { settingText } from '../../core/analysis/wording.ts';
import type { BaselineCheck, InputChange } from '../../protocol/compare.ts';
import type { RunInfo } from '../../protocol/library.ts';
import { call } from '../service/call.ts';
import { useDraft } from '../state/draft.ts';
import { refreshLibrary, runLabel, useLibrary } from '../state/runs.ts';
import { jumpTo, openRun } from '../state/view.ts';
import { TaskStatus } from '../tasks/task-status.tsx';
import { useTask } from '../tasks/tasks.ts';
import { attempt, Badge, Button, EmptyState, plural, toast } from '../ui/index.ts';
import { checkBaselines, useChecks } from './actions.ts';
import { compareWith, useCompare } from './compare-state.ts';
import { PlaceLink, VerdictBadge } from './verdict.tsx';

export function BaselinesView(): ReactElement {
  const pinned = (useLibrary(({ runs }) => runs) ?? []).filter((run) => run.pinned).toReversed();
  const opened = useDraft(({ draft }) => draft.vehicleFile !== null);
  const { checks } = useChecks();
  const { progress } = useTask('baselines');
  if (pinned.length === 0) {
    return (
      <EmptyState icon={Pin} title="No run is pinned">
        Pin runs in the list to make them baselines. After a new build or a new polaris.json, re-run them here to see
        what changed.
      </EmptyState>
    );
  }
  return (
    <div className="pane">
      <div className="toolbar compare-toolbar">
        <Button variant="primary" icon={RefreshCw} disabled={progress !== null} onClick={() => void checkBaselines()}>
          Re-run {plural(pinned.length, 'baseline')}
        </Button>
        <span className="muted truncate">
          On this build, with {opened ? 'the polaris.json that is open' : 'their vehicle files as they are now'}, under
          the saved tolerances.
        </span>
      </div>
      <TaskStatus task="baselines" />
      <ul className="verdicts baselines grow scroll" aria-label="Baselines">
        {pinned.map((run) => (
          <BaselineRow
            key={run.id}
            run={run}
            check={checks.find(({ baseline, rerunId }) => [baseline.id, rerunId].includes(run.id))}
          />
        ))}
      </ul>
    </div>
  );
}

function changeText({ key, baseline, run }: InputChange): string {
  return `${key} ${settingText(baseline)} → ${settingText(run)}`;
}

function BaselineRow({ run, check }: { run: RunInfo; check: BaselineCheck | undefined }): ReactElement {
  const rerunId = useLibrary(({ byId }) => byId.get(check?.rerunId ?? '')?.id);
  const name = <span className="truncate run-name">{runLabel(run)}</span>;
  if (!check || rerunId === run.id) {
    return (
      <li className="row">
        {name}
        {check ? <Badge tone="good">Accepted</Badge> : <Badge>Not re-run yet</Badge>}
      </li>
    );
  }
  const { verdict, firstDivergence, changes, notes } = check;
  const show = (place: Place | null): void => {
    // The re-run may have been deleted since. The baseline alone still shows the place.
    if (!rerunId) return openRun(run.id, place?.step);
    compareWith(run.id, [rerunId]);
    if (!place) return;
    useCompare.setState({ channel: place.channel, detail: 'channels' });
    jumpTo(place.step);
  };
  const accept = async (): Promise<void> => {
    await call('baselines.accept', { baselineId: run.id, rerunId: rerunId! });
    await refreshLibrary();
    toast(`The re-run is now the baseline. ${runLabel(run)} is kept, unpinned.`, { tone: 'good' });
  };
  return (
    <li>
      <div className="row">
        {name}
        <VerdictBadge verdict={verdict} />
        <span className="grow truncate muted">
          {firstDivergence && (
            <>
              First differs at <PlaceLink place={firstDivergence} onJump={show} />
            </>
          )}
        </span>
        {rerunId && <Button onClick={() => show(null)}>Compare</Button>}
        {rerunId && <Button onClick={() => void attempt(accept)}>Accept</Button>}
      </div>
      {changes.length > 0 && <p className="muted selectable">Changed: {changes.map(changeText).join('; ')}</p>}
      {notes.map((note) => (
        <p key={note} className="muted selectable">
          {note}
        </p>
      ))}
    </li>
  );
}
