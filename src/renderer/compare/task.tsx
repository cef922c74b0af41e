/** Long work in the service, whose progress outlives the tab that started it. */
import type { ReactElement } from 'react';
import { create } from 'zustand';
import type { Progress, TaskKind } from '../../protocol/compare.ts';
import { call, onNotice } from '../service/call.ts';
import { attempt, Button, formatCount } from '../ui/index.ts';
import './compare.css';

interface TaskState {
  /** Null unless it is running. A total of 0 is not yet known. */
  readonly progress: Progress | null;
  readonly error: Error | null;
}

const IDLE: TaskState = { progress: null, error: null };
const useTasks = create((): Partial<Record<TaskKind, TaskState>> => ({}));

onNotice('progress', ({ task, progress }) => useTasks.setState({ [task]: { progress, error: null } }));

export function useTask(task: TaskKind): TaskState {
  return useTasks((tasks) => tasks[task] ?? IDLE);
}

/** A failure is kept for `useTask` to show. */
export async function runTask(task: TaskKind, work: () => Promise<void>): Promise<void> {
  if (useTasks.getState()[task]?.progress) return;
  useTasks.setState({ [task]: { progress: { done: 0, total: 0 }, error: null } });
  try {
    await work();
    useTasks.setState({ [task]: IDLE });
  } catch (error) {
    useTasks.setState({ [task]: { progress: null, error } });
  }
}

/** A bar and a Cancel button, for as long as the task runs. */
export function TaskProgress({ task }: { task: TaskKind }): ReactElement | null {
  const { progress } = useTask(task);
  if (!progress) return null;
  const { done, total } = progress;
  return (
    <div className="toolbar task-progress">
      <progress className="grow" aria-label="Progress" value={done} max={Math.max(1, total)} />
      <span className="muted">
        {total ? `${formatCount(Math.floor(done))} of ${formatCount(total)} runs` : 'Starting…'}
      </span>
      <Button disabled={total === 0} onClick={() => void attempt(() => call('task.cancel', { task }))}>
        Cancel
      </Button>
    </div>
  );
}
