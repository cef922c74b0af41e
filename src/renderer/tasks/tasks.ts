/** Long work in the service, whose progress outlives the tab that started it. */
import { create } from 'zustand';
import type { Progress, TaskKind } from '../../protocol/compare.ts';
import { onNotice } from '../service/call.ts';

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

/** A failure is kept for `TaskStatus` to show. */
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
