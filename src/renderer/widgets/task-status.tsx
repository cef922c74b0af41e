import type { ReactElement } from 'react';
import type { Progress, TaskKind } from '../../protocol/compare.ts';
import { useTask } from '../hooks/runs.ts';
import { workbench } from '../hooks/workbench.ts';
import { attempt, Banner, Button, formatCount } from '../ui/index.ts';
import './task-status.css';

/** A bar and a Cancel button for as long as the task runs, and afterwards why it failed. */
export function TaskStatus({ task, noun = 'runs' }: { task: TaskKind; noun?: string }): ReactElement | null {
  const { progress, error } = useTask(task);
  if (!progress) return error && <Banner tone="danger">{error.message}</Banner>;
  const { done, total } = progress;
  const text = total ? `${formatCount(Math.floor(done))} of ${formatCount(total)} ${noun}` : 'Starting…';
  return <ProgressBar {...progress} text={text} cancel={() => workbench.tasks.cancel(task)} />;
}

interface BarProps extends Progress {
  readonly text: string;
  readonly cancel: () => Promise<void>;
}

export function ProgressBar({ done, total, text, cancel }: BarProps): ReactElement {
  return (
    <div className="toolbar task-progress">
      <progress className="grow" aria-label="Progress" value={done} max={Math.max(1, total)} />
      <span className="muted">{text}</span>
      <Button disabled={total === 0} onClick={() => void attempt(cancel)}>
        Cancel
      </Button>
    </div>
  );
}
