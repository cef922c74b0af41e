import {
  Bookmark,
  ChevronLeft,
  ChevronRight,
  ChevronsLeft,
  ChevronsRight,
  Command,
  FolderOpen,
  GitBranch,
  Keyboard,
  Pause,
  Play,
  RotateCcw,
  SkipBack,
  SkipForward,
  Square,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { DELIVERIES } from '../../core/scenario/schema.ts';
import { runCommand } from '../commands/registry.ts';
import { call } from '../service/call.ts';
import { useQuery } from '../service/use-query.ts';
import { editScenario, useDraft } from '../state/draft.ts';
import { runLabel, useRun, useSession } from '../state/runs.ts';
import { runStyle } from '../state/shown-runs.ts';
import { useActiveRunId, useCursor, useHead, useStepHz } from '../state/view.ts';
import { attempt, CommandButton, formatCount, formatTime, Select, Swatch } from '../ui/index.ts';
import { SPEEDS, useIsPlaying } from './transport.ts';

export function TransportBar(): ReactElement {
  const playing = useIsPlaying();
  return (
    <header className="transport" role="toolbar" aria-label="Transport">
      <CommandButton command="file.open" icon={FolderOpen} />
      <RunTitle />
      <span className="divider" />
      <CommandButton command="go.start" icon={SkipBack} />
      <CommandButton command="go.backFrame" icon={ChevronsLeft} />
      <CommandButton command="go.backTick" icon={ChevronLeft} />
      <CommandButton
        command="run.toggle"
        label={playing ? 'Pause' : 'Play'}
        icon={playing ? Pause : Play}
        className="play"
      />
      <CommandButton command="run.stepTick" icon={ChevronRight} />
      <CommandButton command="run.stepFrame" icon={ChevronsRight} />
      <CommandButton command="go.head" icon={SkipForward} />
      <SpeedSelect />
      <CommandButton command="run.stop" icon={Square} />
      <CommandButton command="run.reset" icon={RotateCcw} />
      <span className="divider" />
      <Position />
      <span className="grow" />
      <CommandButton command="go.bookmark" icon={Bookmark} />
      <CommandButton command="run.branch" icon={GitBranch}>
        Branch
      </CommandButton>
      <span className="divider" />
      <DeliverySelect />
      <CommandButton command="run.start" variant="primary" className="run">
        Run
      </CommandButton>
      <span className="divider" />
      <CommandButton command="view.palette" icon={Command} />
      <CommandButton command="help.shortcuts" icon={Keyboard} />
    </header>
  );
}

function RunTitle(): ReactElement {
  const run = useRun(useActiveRunId());
  return (
    <h1 className="run-title row">
      <title>{run ? `${runLabel(run)} - Furrow` : 'Furrow'}</title>
      {run && <Swatch {...runStyle(run, true)} />}
      <span className="truncate" title={run && runLabel(run)}>
        {run?.name ?? 'Furrow'}
      </span>
      {run && <span className="muted">#{run.number}</span>}
    </h1>
  );
}

function Position(): ReactElement {
  const runId = useActiveRunId();
  const [step, head, stepHz] = [useCursor(), useHead(runId), useStepHz()];
  const { data } = useQuery('data.values', runId === null ? null : { runId, step, keys: ['host.frame'] });
  const frame = data?.['host.frame'];
  return (
    <CommandButton command="go.to" className="position numeric">
      <span className="position-step" data-testid="position">
        <span className={step < head ? 'warning' : 'muted'}>{step < head ? 'viewing' : 'step'}</span>{' '}
        <strong>{formatCount(step)}</strong> <span className="muted">of {formatCount(head)}</span>
      </span>
      <strong className="position-time">{formatTime(step, stepHz)}</strong>
      <span className="position-frame muted">frame {frame === undefined ? '–' : formatCount(frame)}</span>
    </CommandButton>
  );
}

const SPEED_OPTIONS = SPEEDS.map((speed) => ({ value: String(speed), label: speed === null ? 'Max' : `${speed}×` }));

function SpeedSelect(): ReactElement {
  const speed = useSession((session) => session.speed);
  const live = useSession((session) => session.live && session.state !== 'ended');
  const choose = (value: string): void =>
    void attempt(() => call('session.speed', { speed: JSON.parse(value) as number | null }));
  return (
    <Select label="Speed" value={String(speed)} options={SPEED_OPTIONS} onChange={choose} disabled={live} width={66} />
  );
}

/** The draft's policy. Choosing another runs the draft under it. */
function DeliverySelect(): ReactElement {
  const delivery = useDraft(({ check }) => check?.scenario?.delivery);
  const applied = useRun(useActiveRunId())?.summary.delivery;
  const choose = (chosen: string): void => {
    editScenario(['delivery'], chosen);
    void runCommand('run.start');
  };
  return (
    <>
      <span className="muted optional">Delivery</span>
      <Select
        label="Delivery"
        value={delivery ?? applied ?? DELIVERIES[0]}
        options={DELIVERIES}
        onChange={choose}
        disabled={!delivery}
        width={98}
      />
    </>
  );
}
