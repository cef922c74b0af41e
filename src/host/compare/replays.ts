/** For work that saves several runs in turn. */
import type { Progress } from '../runs/progress.ts';
import type { Store } from '../store/store.ts';

/** The progress of run `index` of `count`, reported as that of them all. */
export function partOf({ signal, onProgress }: Progress, index: number, count: number): Progress {
  onProgress?.(index, count);
  return { signal, onProgress: (done, total) => onProgress?.(index + done / total, count) };
}

/** Frees a run that proved not to be needed. Those that the user deleted keep their time for undo. */
export function discard(store: Store, runId: string): void {
  store.remove([runId], { undoable: false });
  store.purge(0);
}
