import type { Progress, TaskKind } from '../../protocol/compare.ts';
import { Slice } from './slice.ts';

export interface TaskState {
  /** Null unless it is running. A total of 0 is not yet known. */
  readonly progress: Progress | null;
  readonly error: Error | null;
}

type TasksState = Readonly<Partial<Record<TaskKind, TaskState>>>;

const IDLE: TaskState = { progress: null, error: null };

/** Long work in the service, whose progress outlives the tab that started it. */
export class TasksSlice extends Slice<TasksState> {
  protected current: TasksState = {};

  override connect(): void {
    this.workbench.platform.service.on('progress', ({ task, progress }) =>
      this.set({ [task]: { progress, error: null } }),
    );
  }

  of(task: TaskKind): TaskState {
    return this.state[task] ?? IDLE;
  }

  /** Does nothing while such a task is running. A failure is kept for `TaskStatus` to show. */
  async run(task: TaskKind, work: () => Promise<void>): Promise<void> {
    if (this.of(task).progress) return;
    this.set({ [task]: { progress: { done: 0, total: 0 }, error: null } });
    try {
      await work();
      this.set({ [task]: IDLE });
    } catch (error) {
      this.set({ [task]: { progress: null, error } });
    }
  }

  async cancel(task: TaskKind): Promise<void> {
    await this.workbench.call('task.cancel', { task });
  }
}
