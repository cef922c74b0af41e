import type { Channel } from '../../core/kernel/channel.ts';
import type { Draft, DraftCheck } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { useLoad, useQuery } from '../service/use-query.ts';
import { useActiveRunId } from './view.ts';

/** What the active run was started with. */
export function useApplied(): (DraftCheck & { readonly draft: Draft }) | undefined {
  const runId = useActiveRunId();
  const load = async (): Promise<DraftCheck & { draft: Draft }> => {
    const draft = await call('draft.ofRun', { runId: runId! });
    return { draft, ...(await call('draft.check', { draft })) };
  };
  return useLoad(runId, load, { subject: runId ?? '' }).data;
}

/** The channels that the active run was saved with. Those of the run before stand in while they load. */
export function useChannels(): readonly Channel[] | undefined {
  const runId = useActiveRunId();
  return useQuery('data.channels', runId === null ? null : { runId }, { subject: '' }).data;
}
