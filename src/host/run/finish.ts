import type { Store } from '../store/store.ts';
import { prepareContinue } from './prepare.ts';
import type { Progress } from './progress.ts';
import { runToEnd } from './run.ts';

/** Takes an unfinished run to its end. Only the user aborts this, so the run is then paused and not interrupted. */
export async function finishRun(store: Store, runId: string, progress: Progress): Promise<void> {
  await runToEnd(prepareContinue(store, runId), progress, 'paused');
}
