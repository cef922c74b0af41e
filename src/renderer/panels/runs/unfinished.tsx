import type { ReactElement } from 'react';
import { statusOf } from '../../../protocol/library.ts';
import { useActiveRunId, useRun, useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { canContinue } from '../../model/library.ts';
import { attempt, Banner, Button, formatCount, type Tone } from '../../ui/index.ts';

/** One line under the list, about the run that could go on: the ghost, or else the active one. */
export function Unfinished(): ReactElement | null {
  const { runs, launch } = workbench;
  const active = useRun(useActiveRunId());
  const ghost = useRun(useSlice('view', (view) => view.ghostId));
  const finishing = useRun(useSlice('runs', (state) => state.finishingId));
  const { progress } = useTask('finish');

  if (finishing) {
    const share = progress?.total ? `, ${Math.floor((100 * progress.done) / progress.total)}%` : '';
    return <Offer text={`Finishing #${finishing.number}${share}`} label="Pause" run={() => runs.stop(finishing.id)} />;
  }
  if (canContinue(active)) {
    const status = statusOf(active);
    const text = `#${active.number} was ${status} at step ${formatCount(active.summary.steps)}.`;
    const tone = status === 'interrupted' ? 'warning' : 'neutral';
    return <Offer tone={tone} text={text} label="Continue" run={() => launch.continue(active.id)} />;
  }
  if (!canContinue(ghost)) return null;
  const text = `The ghost, #${ghost.number}, ends at step ${formatCount(ghost.summary.steps)}.`;
  return <Offer text={text} label="Finish it" run={() => runs.finish(ghost)} />;
}

function Offer({
  tone,
  text,
  label,
  run,
}: {
  tone?: Tone;
  text: string;
  label: string;
  run: () => unknown;
}): ReactElement {
  const action = (
    <Button variant="link" onClick={() => void attempt(run)}>
      {label}
    </Button>
  );
  return (
    <Banner tone={tone} action={action}>
      {text}
    </Banner>
  );
}
