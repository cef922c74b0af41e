import { Pin, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Place } from '../../../core/analysis/compare.ts';
import { settingText } from '../../../core/analysis/wording.ts';
import type { BaselineCheck, InputChange } from '../../../protocol/compare.ts';
import type { RunInfo } from '../../../protocol/library.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { runLabel } from '../../model/library.ts';
import { attempt, Badge, Banner, Button, EmptyState, plural } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { PlaceLink, VerdictBadge } from './verdict.tsx';

export function BaselinesView(): ReactElement {
  const pinned = (useSlice('library', ({ runs }) => runs) ?? []).filter((run) => run.pinned).toReversed();
  const opened = useSlice('draft', ({ draft }) => draft.vehicleFile !== null);
  const checks = useSlice('compare', (state) => state.checks);
  const retolerated = useSlice('compare', (state) => state.retolerated);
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
        <Button
          variant="primary"
          icon={RefreshCw}
          disabled={progress !== null}
          onClick={() => void workbench.compare.checkBaselines()}
        >
          Re-run {plural(pinned.length, 'baseline')}
        </Button>
        <span className="muted truncate">
          On this build, with {opened ? 'the polaris.json that is open' : 'their vehicle files as they are now'}, under
          the saved tolerances.
        </span>
      </div>
      <TaskStatus task="baselines" />
      {retolerated && checks.length > 0 && (
        <Banner tone="warning">These verdicts are under the earlier tolerances. Re-run to apply the new ones.</Banner>
      )}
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
  const rerunId = useSlice('library', ({ byId }) => byId.get(check?.rerunId ?? '')?.id);
  const name = <span className="truncate run-name">{runLabel(run)}</span>;
  if (!check || rerunId === run.id) {
    return (
      <li className="row">
        {name}
        {check ? <Badge tone="good">Accepted</Badge> : <Badge>Not re-run yet</Badge>}
      </li>
    );
  }
  const { verdict, firstDivergence, changes, notes, passed, failures } = check;
  const show = (place: Place | null): void => {
    // The re-run may have been deleted since. The baseline alone still shows the place.
    if (!rerunId) return workbench.view.openRun(run.id, place?.step);
    workbench.compare.against(run.id, [rerunId]);
    if (!place) return;
    workbench.compare.choose({ channel: place.channel, detail: 'channels' });
    workbench.view.jumpTo(place.step);
  };
  const accept = (): Promise<void> => workbench.compare.acceptRerun(run, rerunId!);
  return (
    <li>
      <div className="row">
        {name}
        <VerdictBadge verdict={verdict} />
        {passed === false && <Badge tone="danger">Failed</Badge>}
        <span className="grow truncate muted">
          {firstDivergence && (
            <>
              First differs at <PlaceLink place={firstDivergence} onJump={show} />
            </>
          )}
        </span>
        {rerunId && <Button onClick={() => show(null)}>Compare</Button>}
        {rerunId && passed !== false && <Button onClick={() => void attempt(accept)}>Accept</Button>}
      </div>
      {changes.length > 0 && <p className="muted selectable">Changed: {changes.map(changeText).join('; ')}</p>}
      {[...failures, ...notes].map((note) => (
        <p key={note} className="muted selectable">
          {note}
        </p>
      ))}
    </li>
  );
}
