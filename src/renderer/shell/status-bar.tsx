import { CircleDot } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Ending } from '../../core/simulation/summary.ts';
import type { RunInfo } from '../../protocol/library.ts';
import type { SessionStatus } from '../../protocol/session.ts';
import {
  describeCondition,
  ON_TIMEOUT,
  setBreakpoint,
  useBreakpoints,
  useIsArmed,
} from '../breakpoints/breakpoints.ts';
import { useCommand } from '../commands/registry.ts';
import { isOpenEnded, runLabel, useRun, useSession } from '../state/runs.ts';
import { openRun, useActiveRunId } from '../state/view.ts';
import { DriveButton } from '../transport/driving.tsx';
import { FaultButtons } from '../transport/faults.tsx';
import { Badge, Button, Checkbox, CommandButton, formatValue, plural, type Tone } from '../ui/index.ts';

export function StatusBar(): ReactElement {
  const onTimeout = useIsArmed(ON_TIMEOUT);
  const armed = useBreakpoints(({ breakpoints }) => breakpoints.filter((breakpoint) => breakpoint.armed).length);
  useCommand('run.pauseOnTimeout', () => setBreakpoint(ON_TIMEOUT, !onTimeout));
  return (
    <footer className="window-bar status-bar">
      <Checkbox checked={onTimeout} onChange={(checked) => setBreakpoint(ON_TIMEOUT, checked)}>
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
  const session = useSession();
  const run = useRun(useActiveRunId());
  const simulated = useRun(isOpenEnded(session.runId) ? session.runId : null);
  if (!run) return undefined;
  const { timing, checks, status } = run.summary;
  const failed = checks.filter((check) => !check.passed);
  const [tone, text] = simulated === run ? liveState(session) : savedState(run);
  return (
    <div className="row run-status">
      {simulated && simulated !== run && (
        <Button variant="link" onClick={() => openRun(simulated.id)}>
          {runLabel(simulated)} is {session.state}
        </Button>
      )}
      {simulated === run && session.behindS >= NOTICEABLE_LAG_S && (
        <span className="muted" title="This computer could not keep the chosen speed. No result depends on it.">
          {formatValue(session.behindS, 's', 2)} behind
        </span>
      )}
      {status === 'finished' && failed.length > 0 && (
        <span
          className="danger truncate"
          title={failed.map(({ key, value }) => `${key} is ${formatValue(value)}`).join('\n')}
        >
          {plural(failed.length, 'expectation')} not met
        </span>
      )}
      <span className={timing.timeoutCount > 0 ? 'danger' : 'muted'} data-testid="timeouts">
        {plural(timing.timeoutCount, 'timeout')}
      </span>
      <span role="status" data-testid="run-state">
        <Badge tone={tone}>{text}</Badge>
      </span>
    </div>
  );
}

const NOTICEABLE_LAG_S = 0.1;

const ENDINGS: Record<Ending, [Tone, string]> = {
  duration: ['neutral', 'Finished, saved'],
  stopped: ['neutral', 'Stopped, saved'],
  'left-map': ['warning', 'Left the map, saved'],
  rollover: ['warning', 'Rolled over, saved'],
  fault: ['danger', 'Faulted, saved'],
};

function liveState({ state, stoppedBy, live }: SessionStatus): [Tone, string] {
  if (state === 'running') return ['good', live ? 'Live, saving' : 'Running, saving'];
  return stoppedBy ? ['warning', `Paused on: ${describeCondition(stoppedBy)}`] : ['accent', 'Paused, saved'];
}

function savedState({ summary }: RunInfo): [Tone, string] {
  if (summary.status === 'interrupted') return ['warning', 'Interrupted'];
  return summary.ending === null ? ['good', 'Saving'] : ENDINGS[summary.ending];
}
