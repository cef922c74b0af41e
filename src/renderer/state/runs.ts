/** What the service says about the saved runs, and about the one that is being simulated. */
import { create } from 'zustand';
import type { RunInfo } from '../../protocol/library.ts';
import { IDLE_SESSION, type SessionStatus } from '../../protocol/session.ts';
import { call } from '../service/call.ts';

interface Library {
  /** Newest first. Null until first read. */
  readonly runs: readonly RunInfo[] | null;
  readonly byId: ReadonlyMap<string, RunInfo>;
  readonly error: Error | null;
  /** Rises at each reading. A query of bookmarks or labels takes it as its version. */
  readonly version: number;
}

export const useLibrary = create((): Library => ({ runs: null, byId: new Map(), error: null, version: 0 }));

export const useSession = create((): SessionStatus => IDLE_SESSION);

export async function refreshLibrary(): Promise<void> {
  try {
    const runs = await call('library.list', {});
    const byId = new Map(runs.map((run) => [run.id, run]));
    useLibrary.setState(({ version }) => ({ runs, byId, error: null, version: version + 1 }));
  } catch (error) {
    useLibrary.setState({ error: error as Error });
  }
}

export function useRun(runId: string | null): RunInfo | undefined {
  return useLibrary(({ byId }) => byId.get(runId ?? ''));
}

/** The last saved step of a run. */
export function headOf(runId: string | null): number {
  const session = useSession.getState();
  if (runId !== null && runId === session.runId) return session.step;
  return useLibrary.getState().byId.get(runId ?? '')?.summary.steps ?? 0;
}

/** Whether the session can still add steps to a run. */
export function isOpenEnded(runId: string | null): boolean {
  const session = useSession.getState();
  return runId === session.runId && (session.state === 'running' || session.state === 'paused');
}

/** As in "Hitch #12". */
export function runLabel({ name, number }: RunInfo): string {
  return `${name} #${number}`;
}
