import { Table2, ZoomIn, ZoomOut } from 'lucide-react';
import { useState, type ReactElement, type WheelEvent } from 'react';
import { fixed } from '../../../core/numbers.ts';
import { useCursor, useRunVersion, useStepHz } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call } from '../../hooks/workbench.ts';
import { clamp, type StepRange } from '../../model/range.ts';
import { Banner, EmptyState, ErrorState, formatCount, IconButton, Loading, useKept, useSize } from '../../ui/index.ts';
import { RunGate } from '../../widgets/run-gate.tsx';
import { CommandTable } from './command-table.tsx';
import { commandsOf, framesOf, type CommandRecord } from './records.ts';
import { STEP_KEYS, Timeline, type TimelineData } from './timeline.tsx';
import './timeline.css';

const SPANS = [12, 24, 48, 96, 192, 384];
const REFRESH_MS = 100;
/** Commands and frames are read this far beyond each edge, so that lines which cross it are whole. */
const BLEED_STEPS = 6;

/** One notch of a mouse wheel. A touchpad sends it in many small parts. */
const NOTCH_PX = 100;

/** `zoom` is a place in SPANS, with a fraction that the wheel has gathered. */
const FIRST_LOOK = { zoom: 2, asTable: false };

export function TimelinePanel(): ReactElement {
  return (
    <RunGate
      promise="Each command is then traced here, from sent to applied."
      logLacks="when each command reached the physics"
    >
      {(runId) => <Commands runId={runId} />}
    </RunGate>
  );
}

/** The steps around the cursor. They move by thirds, so that the picture holds still while the user steps through it. */
function rangeAround(cursor: number, span: number): StepRange {
  const third = span / 3;
  const from = Math.max(0, Math.round(cursor / third) * third - 2 * third);
  return { from, to: from + span };
}

function Commands({ runId }: { runId: string }): ReactElement {
  const [{ zoom, asTable }, change] = useKept(FIRST_LOOK);
  const zoomBy = (notches: number): void =>
    change((look) => ({ zoom: clamp(look.zoom + notches, 0, SPANS.length - 1) }));
  const turnWheel = ({ deltaY }: WheelEvent): void => zoomBy(clamp(deltaY / NOTCH_PX, -1, 1));
  const [cursor, stepHz] = [useCursor(), useStepHz()];
  const [measure, size] = useSize();
  const [pointedId, setPointedId] = useState<number | null>(null);
  const span = SPANS[Math.round(zoom)];
  const range = rangeAround(cursor, span);
  const load = async (): Promise<TimelineData> => {
    const [traffic, samples] = await Promise.all([
      call('data.traffic', { runId, from: Math.max(0, range.from - BLEED_STEPS), to: range.to + BLEED_STEPS }),
      call('data.samples', { runId, keys: [...STEP_KEYS], ...range }),
    ]);
    return {
      range,
      commands: commandsOf(traffic.commands),
      frames: framesOf(traffic.frames),
      samples,
      truncated: traffic.truncated,
    };
  };
  const version = useRunVersion(runId, range.to + span);
  const { data, error, retry } = useLoad(range, load, { subject: runId, version, intervalMs: REFRESH_MS });
  const pointed = data?.commands.find(({ id }) => id === pointedId);
  const told = pointed ?? data?.commands.findLast(({ fate, step }) => fate === 'applied' && step <= cursor);

  const content = (): ReactElement => {
    if (error) return <ErrorState error={error} onRetry={retry} />;
    if (!data) return <Loading />;
    if (data.frames.length === 0)
      return <EmptyState title="No commands yet">Play or step the run to send some.</EmptyState>;
    if (asTable) return <CommandTable commands={data.commands} inForce={told} />;
    return (
      <Timeline data={data} size={size} stepHz={stepHz} cursor={cursor} highlighted={told} onPoint={setPointedId} />
    );
  };
  return (
    <div className="pane">
      {data?.truncated && <Banner tone="warning">There are too many commands here to draw them all. Zoom in.</Banner>}
      <div ref={measure} className="grow timeline" onWheel={asTable ? undefined : turnWheel}>
        {content()}
      </div>
      <div className="row footnote timeline-bar">
        <span className="grow truncate" data-testid="command-life">
          {told && <Life command={told} inForce={!pointed} />}
        </span>
        {!asTable &&
          ['fresh', 'held', 'repeated', 'timed-out'].map((state) => (
            <span key={state} className="muted step-key">
              <svg>
                <rect className={`step ${state}`} width={8} height={8} />
              </svg>
              {state.replace('-', ' ')}
            </span>
          ))}
        <IconButton label="Show more steps" icon={ZoomOut} onClick={() => zoomBy(1)} />
        <IconButton label="Show fewer steps" icon={ZoomIn} onClick={() => zoomBy(-1)} />
        <IconButton
          label="Show as a table"
          icon={Table2}
          pressed={asTable}
          onClick={() => change({ asTable: !asTable })}
        />
      </div>
    </div>
  );
}

function Life({ command, inForce }: { command: CommandRecord; inForce: boolean }): ReactElement {
  const { sequence, sentS, arrivedS, readS, step, fate } = command;
  const after = (seconds: number): string => `+${fixed(1000 * (seconds - sentS), 1)}`;
  const parts = [
    `sent ${fixed(sentS, 3)} s`,
    !Number.isNaN(arrivedS) && `arrived ${after(arrivedS)}`,
    !Number.isNaN(readS) && `read ${after(readS)} ms`,
    Number.isNaN(step) ? fate : `${fate} at ${formatCount(step)}`,
  ];
  return (
    <>
      <strong>
        {inForce ? 'In force:' : 'Command'} {formatCount(sequence)}
      </strong>{' '}
      <span className="muted">{parts.filter(Boolean).join(' · ')}</span>
    </>
  );
}
