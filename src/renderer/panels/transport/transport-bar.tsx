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
import { DELIVERIES } from '../../../core/scenario/schema.ts';
import { useActiveRunId, useIsMeasured, useRun, useShownRuns } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { EMPTY_DRAFT } from '../../model/draft.ts';
import { runLabel } from '../../model/library.ts';
import { SPEEDS } from '../../model/transport.ts';
import { attempt, Select, Swatch } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { Position } from './position.tsx';
import './transport.css';

export function TransportBar(): ReactElement {
  const playing = useWorkbench(({ transport }) => transport.isPlaying);
  const isMeasured = useIsMeasured(useActiveRunId());
  return (
    <header className="window-bar transport" aria-label="Transport">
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
      <CommandButton command={isMeasured ? 'run.replayLog' : 'run.branch'} icon={GitBranch}>
        {isMeasured ? 'Replay' : 'Branch'}
      </CommandButton>
      <span className="divider" />
      <DeliverySelect />
      <CommandButton command="run.start" variant="primary" className="run">
        Run
      </CommandButton>
      <span className="row transport-help">
        <span className="divider" />
        <CommandButton command="view.palette" icon={Command} />
        <CommandButton command="help.shortcuts" icon={Keyboard} />
      </span>
    </header>
  );
}

function RunTitle(): ReactElement {
  const run = useRun(useActiveRunId());
  const shown = useShownRuns().at(0);
  return (
    <h1 className="run-title row">
      {run && shown && <Swatch {...shown} />}
      <span className="truncate" title={run && runLabel(run)}>
        {run?.name ?? 'Furrow'}
      </span>
      {run && <span className="muted">#{run.number}</span>}
    </h1>
  );
}

const SPEED_OPTIONS = SPEEDS.map((speed) => ({ value: String(speed), label: speed === null ? 'Max' : `${speed}×` }));

function SpeedSelect(): ReactElement {
  const speed = useWorkbench(({ session }) => session.speed);
  const live = useSlice('session', (session) => session.live && session.state !== 'ended');
  const choose = (value: string): void =>
    void attempt(() => workbench.session.setSpeed(JSON.parse(value) as number | null));
  return (
    <Select label="Speed" value={String(speed)} options={SPEED_OPTIONS} onChange={choose} disabled={live} width={66} />
  );
}

/** Choosing another policy runs the draft under it. If the open run is not the draft's, it runs that one again. */
function DeliverySelect(): ReactElement {
  const drafted = useSlice('draft', ({ check }) => check?.scenario?.delivery);
  const run = useRun(useActiveRunId());
  const applied = run?.summary.delivery;
  const isOther = useWorkbench(({ draft }) => {
    const isWaiting = draft.state.runIds.length === 0 && draft.state.draft !== EMPTY_DRAFT;
    return run !== undefined && !draft.owns(run.id) && !isWaiting;
  });
  const delivery = isOther ? applied : drafted;
  const choose = (chosen: string): void => {
    if (isOther) return void attempt(() => workbench.launch.runAgain(run!.id, { delivery: chosen }));
    workbench.draft.editScenario(['delivery'], chosen);
    void workbench.commands.run('run.start');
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
