/** A live run with no window. It uses the same simulation thread, so it behaves the same. */
import type { RunSetup } from '../../../core/run/setup.ts';
import { RESET_GRACE_S, type BridgeStatus } from '../../../protocol/bridge.ts';
import type { RunSummary } from '../../../protocol/library.ts';
import type { Store } from '../../store/store.ts';
import { prepareRun } from '../prepare.ts';
import { SimulationSupervisor } from './supervisor.ts';

export interface ServeOptions {
  /** Ends the run where it is. */
  readonly signal?: AbortSignal;
  /** How long after a run's end a client that is still connected may ask for another. */
  readonly graceS?: number;
  /** First called once controllers can connect. */
  readonly onStatus?: (status: BridgeStatus) => void;
  /** Given each saved run but the last, in order, once serving is over. */
  readonly onEarlierRun?: (summary: RunSummary) => void;
}

/** Saves a run for each /furrow/reset, and gives the summary of the last. */
export async function serve(
  store: Store,
  setup: RunSetup,
  { signal, onStatus, onEarlierRun, graceS = RESET_GRACE_S }: ServeOptions = {},
): Promise<RunSummary> {
  const over = Promise.withResolvers<void>();
  /** While a run is being begun, the end of the one before is not the end of serving. */
  let beginning: Promise<unknown> | null = null;
  let grace: NodeJS.Timeout | undefined;
  const endIfOver = (): void => {
    if (beginning || supervisor.status.state !== 'ended') return;
    if (supervisor.status.error !== null || !supervisor.bridge?.clients.length) over.resolve();
    grace ??= setTimeout(over.resolve, 1000 * graceS);
  };
  const runIds = new Set<string | null>();
  const begin = (): Promise<unknown> =>
    (beginning = supervisor
      .switchTo(() => prepareRun(store, { setup }), false)
      .finally(() => {
        beginning = null;
        endIfOver();
      }));
  const supervisor: SimulationSupervisor = new SimulationSupervisor(store, {
    status: (status) => {
      runIds.add(status.runId);
      endIfOver();
    },
    bridge: (status) => {
      if (status) onStatus?.(status);
      endIfOver();
    },
    reset: () => {
      clearTimeout(grace);
      grace = undefined;
      return begin();
    },
  });

  const stop = (): void => over.resolve();
  signal?.addEventListener('abort', stop);
  try {
    await begin();
    if (!signal?.aborted) await over.promise;
    await beginning;
    const { runId, error } = await supervisor.order({ kind: 'stop' });
    const summary = store.run(runId!).summary();
    if (error !== null && summary.status !== 'faulted') throw new Error(error);
    // One that never took a step was not kept.
    const earlier = store.list().filter(({ id }) => runIds.has(id) && id !== runId);
    for (const { id } of earlier.reverse()) onEarlierRun?.(store.run(id).summary());
    return summary;
  } finally {
    signal?.removeEventListener('abort', stop);
    await supervisor.close();
    clearTimeout(grace);
  }
}
