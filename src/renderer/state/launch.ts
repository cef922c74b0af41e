/** Starting runs. Each becomes the active run. */
import type { ParametersOf } from '../../protocol/api.ts';
import type { Draft, SessionStatus } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { loadDraft, useDraft, withOpenVehicle } from './draft.ts';
import { refreshLibrary, useSession } from './runs.ts';
import { cursorNow, useView, type View } from './view.ts';

const FRESH_VIEW = { ghostId: null, parkedAt: null, zoom: null, selection: null };

async function show({ runId }: SessionStatus, view: Partial<View>, draft?: Draft): Promise<void> {
  await refreshLibrary();
  if (useDraft.getState().draft === draft) useDraft.setState({ ranAs: runId, unrelated: false });
  useView.setState({ ...view, runId });
}

/** Runs what is in the editors. After an edit the cursor and the zoom stay, and the run before remains as a ghost. */
export async function runDraft(): Promise<void> {
  const { draft, unrelated } = useDraft.getState();
  const view = unrelated ? FRESH_VIEW : { ghostId: useView.getState().runId };
  await show(await call('session.start', { draft }), view, draft);
}

/** Loads a draft, such as an example, and runs it. */
export async function runAfresh(draft: Draft): Promise<void> {
  loadDraft(withOpenVehicle(draft));
  await runDraft();
}

/** The parent remains as a ghost. A cursor beyond the branch stays, so that the same step is seen under the change. */
export async function branchRun(branch: ParametersOf<'session.branch'>): Promise<void> {
  const parkedAt = cursorNow() > branch.step ? cursorNow() : null;
  await show(await call('session.branch', branch), { ghostId: branch.runId, parkedAt }, branch.draft);
}

export async function continueRun(runId: string): Promise<void> {
  await show(await call('session.continue', { runId }), { ghostId: null, parkedAt: null });
}

/** The active run's setup afresh, paused at step 0. */
export async function resetRun(runId: string): Promise<void> {
  const status =
    runId === useSession.getState().runId
      ? await call('session.reset', {})
      : await call('session.start', { draft: await call('draft.ofRun', { runId }), paused: true });
  const { draft, ranAs } = useDraft.getState();
  await show(status, { ghostId: null, parkedAt: null }, ranAs === runId ? draft : undefined);
}
