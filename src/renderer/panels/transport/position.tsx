import type { ReactElement } from 'react';
import { useActiveRunId, useCursor, useHead, useStepHz } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, useWorkbench } from '../../hooks/workbench.ts';
import { formatCount, formatTime } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';

/** From here on the figures need more room than a small screen has to spare. */
const LONG_RUN_STEPS = 100_000;

/** Where the cursor is, as a step, a time and a frame. */
export function Position(): ReactElement {
  const runId = useActiveRunId();
  const now = { step: useCursor(), head: useHead(runId) };
  const load = async (): Promise<typeof now & { frame?: number }> => {
    const values = await call('data.values', { runId: runId!, step: now.step, keys: ['host.frame'] });
    return { ...now, frame: values['host.frame'] };
  };
  const { data } = useLoad(runId === null ? null : now, load, { subject: runId ?? '' });
  // The frame comes from the store, by when a playing run is far ahead. So then the step waits for it, and they agree.
  const playing = useWorkbench(({ transport }) => transport.isPlaying);
  const { step, head } = (playing && data) || now;
  return (
    <CommandButton
      command="go.to"
      className={head < LONG_RUN_STEPS ? 'position numeric' : 'position numeric long'}
      aria-label={undefined}
    >
      <span className="position-step" data-testid="position">
        <span className={step < head ? 'warning' : 'muted'}>{step < head ? 'viewing' : 'step'}</span>{' '}
        <strong>{formatCount(step)}</strong> <span className="muted">of {formatCount(head)}</span>
      </span>
      <strong className="position-time">{formatTime(step, useStepHz())}</strong>
      <span className="position-frame muted">frame {data?.frame === undefined ? '–' : formatCount(data.frame)}</span>
    </CommandButton>
  );
}
