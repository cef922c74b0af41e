/** A live run with no window. It uses the same simulation thread, so it behaves the same. */
import type { RunSetup } from '../../core/run/setup.ts';
import type { BridgeStatus } from '../../protocol/bridge.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { prepareRun } from '../run/prepare.ts';
import { SimulationSupervisor } from '../session/supervisor.ts';
import type { Store } from '../store/store.ts';

export interface ServeOptions {
  /** Ends the run where it is. */
  readonly signal?: AbortSignal;
  /** First called once controllers can connect. */
  readonly onStatus?: (status: BridgeStatus) => void;
}

/** Saves a run for each /furrow/reset, and gives the summary of the last. */
export async function serve(
  store: Store,
  setup: RunSetup,
  { signal, onStatus }: ServeOptions = {},
): Promise<RunSummary> {
  const over = Promise.withResolvers<void>();
  let switching: Promise<void> | null = null;
  let runId = '';

  const begin = async (): Promise<void> => {
    const before = await supervisor.order({ kind: 'stop' });
    if (before.runId !== null && before.step === 0) store.discard([before.runId]);
    const prepared = prepareRun(store, { setup });
    runId = prepared.writer.id;
    await supervisor.begin(prepared, false).catch((error: unknown) => {
      store.discard([runId]);
      throw error;
    });
  };
  const switchRun = (): Promise<void> => {
    switching = begin().finally(() => {
      switching = null;
      if (supervisor.status.state === 'ended') over.resolve();
    });
    return switching;
  };
  const supervisor: SimulationSupervisor = new SimulationSupervisor(
    ({ state }) => state === 'ended' && !switching && over.resolve(),
    {
      status: (status) => status && onStatus?.(status),
      reset: switchRun,
    },
  );

  const stop = (): void => over.resolve();
  signal?.addEventListener('abort', stop);
  try {
    await switchRun();
    if (!signal?.aborted) await over.promise;
    await switching;
    const { error } = await supervisor.order({ kind: 'stop' });
    const summary = store.run(runId).summary();
    if (error !== null && summary.status !== 'faulted') throw new Error(error);
    return summary;
  } finally {
    signal?.removeEventListener('abort', stop);
    await supervisor.close();
  }
}
