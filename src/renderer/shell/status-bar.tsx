import { CircleDot } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeOlderModel } from '../../core/kernel/model.ts';
import { ENDINGS, MISHAPS } from '../../core/kernel/endings.ts';
import { adviceOn, describeCheck, verdictOf } from '../../core/measure/verdict.ts';
import type { RunInfo } from '../../protocol/library.ts';
import type { SessionStatus } from '../../protocol/session.ts';
import { useCommand, useTick } from '../hooks/commands.ts';
import { useActiveRunId, useRun } from '../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../hooks/workbench.ts';
import { describeCondition, ON_TIMEOUT } from '../model/breakpoints.ts';
import { runLabel } from '../model/library.ts';
import { DriveButton } from '../panels/transport/driving.tsx';
import { FaultButtons } from '../panels/transport/faults.tsx';
import { Badge, Button, Checkbox, formatValue, plural, type Tone } from '../ui/index.ts';
import { CommandButton } from '../widgets/command-button.tsx';

export function StatusBar(): ReactElement {
  const onTimeout = useWorkbench(({ breakpoints }) => breakpoints.isArmed(ON_TIMEOUT));
  const armed = useSlice(
    'breakpoints',
    ({ breakpoints }) => breakpoints.filter((breakpoint) => breakpoint.armed).length,
  );
  useCommand('run.pauseOnTimeout', () => workbench.breakpoints.arm(ON_TIMEOUT, !onTimeout));
  useTick('run.pauseOnTimeout', onTimeout);
  return (
    <footer className="window-bar status-bar">
      <Checkbox checked={onTimeout} onChange={(checked) => workbench.breakpoints.arm(ON_TIMEOUT, checked)}>
        Pause on timeout
      </Checkbox>
      <CommandButton command="run.breakpoints" icon={CircleDot}>
        Breakpoints {armed > 0 && <Badge tone="accent">{armed}</Badge>}
      </CommandButton>
      <span className="divider" />
      <FaultButtons />
      <span className="divider" />
      <DriveButton />
      <span className="grow" />
      <RunStatus />
    </footer>
  );
}

function RunStatus(): ReactElement | undefined {
  const session = useSlice('session');
  const run = useRun(useActiveRunId());
  const simulated = useRun(workbench.session.isOpenEnded(session.runId) ? session.runId : null);
  if (session.waiting) return <Waiting warmingUp={session.waiting === 'warm-up'} />;
  if (!run) return undefined;
  const { timing, modelVersion } = run.summary;
  const olderModel = describeOlderModel(modelVersion);
  const [tone, text] =
    simulated === run ? liveState(session) : run.summary.source ? (['accent', 'Measured'] as const) : savedState(run);
  return (
    <div className="row run-status">
      {simulated && simulated !== run && (
        <Button variant="link" onClick={() => workbench.view.openRun(simulated.id)}>
          {runLabel(simulated)} is {session.state}
        </Button>
      )}
      {simulated === run && session.behindS >= NOTICEABLE_LAG_S && (
        <span className="muted" title="This computer could not keep the chosen speed. No result depends on it.">
          {formatValue(session.behindS, 's', 2)} behind
        </span>
      )}
      {olderModel && (
        <span title={olderModel}>
          <Badge tone="warning">Model {modelVersion}</Badge>
        </span>
      )}
      <Expectations run={run} />
      <span className={timing.timeoutCount > 0 ? 'danger' : 'muted'} data-testid="timeouts">
        {Number.isNaN(timing.timeoutCount) ? 'No commands' : plural(timing.timeoutCount, 'timeout')}
      </span>
      <span role="status" data-testid="run-state">
        <Badge tone={tone}>{text}</Badge>
      </span>
    </div>
  );
}

function Waiting({ warmingUp }: { warmingUp: boolean }): ReactElement {
  const { session } = workbench;
  return (
    <div className="row run-status">
      <Button
        variant="link"
        title="Lift the time limit, as for a debugger"
        onClick={() => void workbench.attempt(() => session.keepWaiting())}
      >
        Keep waiting
      </Button>
      <Button variant="link" onClick={() => void workbench.attempt(() => session.stop())}>
        Stop waiting
      </Button>
      <span role="status" data-testid="run-state">
        <Badge tone="warning">{warmingUp ? 'Warming the controller up' : 'Waiting for the controller'}</Badge>
      </span>
    </div>
  );
}

/** Names the gravest failure, and goes to its step. The tooltip has them all. */
function Expectations({ run }: { run: RunInfo }): ReactElement | undefined {
  const { passed, failures, checks } = verdictOf(run.summary);
  if (passed === null || checks.length === 0) return undefined;
  const met = checks.filter((check) => check.passed).map(describeCheck);
  const title = [...failures.map(({ text }) => text), ...met, ...adviceOn(checks)].join('\n');
  if (passed) {
    return (
      <span className="muted truncate" title={title}>
        {plural(checks.length, 'expectation')} met
      </span>
    );
  }
  const [{ text, step }, ...others] = failures;
  return (
    <Button variant="link" className="failure" title={title} onClick={() => workbench.view.jumpTo(step)}>
      <span className="danger truncate">
        Failed: {text} {others.length > 0 && `(+${others.length} more)`}
      </span>
    </Button>
  );
}

const NOTICEABLE_LAG_S = 0.1;

function liveState({ state, stoppedBy, live }: SessionStatus): [Tone, string] {
  if (state === 'running') return ['good', live ? 'Live, saving' : 'Running, saving'];
  return stoppedBy ? ['warning', `Paused on: ${describeCondition(stoppedBy)}`] : ['accent', 'Paused, saved'];
}

function savedState({ summary, paused }: RunInfo): [Tone, string] {
  if (paused) return ['accent', 'Paused, saved'];
  if (summary.status === 'interrupted') return ['warning', 'Interrupted'];
  const { ending } = summary;
  if (ending === null) return ['good', 'Saving'];
  const tone = ending === 'fault' ? 'danger' : MISHAPS.includes(ending) ? 'warning' : 'neutral';
  return [tone, `${ENDINGS[ending]}, saved`];
}
