/** The desk is what the user had open: the editors' text, the active run and its overlays. It outlives the window. */
import { z } from 'zod';
import { draft } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { latestOnly } from '../service/latest.ts';
import { loadDraft, useDraft } from '../state/draft.ts';
import { useLibrary } from '../state/runs.ts';
import { openRun, useView } from '../state/view.ts';
import { attempt } from '../ui/toast.ts';

const SAVE_INTERVAL_MS = 250;

/** It is kept in the store, where a write survives a crash at once. The page's own storage is written lazily. */
const DESK_KEY = 'window.desk';
const desk = z.object({
  draft,
  ranAs: z.string().nullable(),
  unrelated: z.boolean(),
  runId: z.string().nullable(),
  overlayIds: z.array(z.string()),
});

/** False on a first launch. */
export async function restoreDesk(): Promise<boolean> {
  const { data } = desk.safeParse(await call('settings.get', { key: DESK_KEY }));
  if (data) {
    loadDraft(data.draft, data.ranAs);
    useDraft.setState({ unrelated: data.unrelated });
    // The run list is up a moment earlier, and a quick user may have opened or ticked a run already.
    useView.setState(({ runId, overlayIds }) => ({
      runId: runId ?? data.runId,
      overlayIds: [...new Set([...data.overlayIds, ...overlayIds])],
    }));
  }
  forgetDeletedRuns();
  useLibrary.subscribe(forgetDeletedRuns);
  return data !== undefined;
}

export function keepDeskSaved(): void {
  const save = latestOnly(SAVE_INTERVAL_MS);
  useDraft.subscribe((now, before) => (now.draft !== before.draft || now.ranAs !== before.ranAs) && save(saveDesk));
  useView.subscribe((now, before) => {
    if (now.runId !== before.runId || now.overlayIds !== before.overlayIds) save(saveDesk);
  });
}

function saveDesk(): Promise<void> {
  const value = desk.parse({ ...useDraft.getState(), ...useView.getState() });
  return attempt(() => call('settings.set', { key: DESK_KEY, value }));
}

/** The newest run takes the place of an active one that is gone. */
function forgetDeletedRuns(): void {
  const { runs, byId } = useLibrary.getState();
  const { runId, overlayIds } = useView.getState();
  if (runs === null) return;
  if (!overlayIds.every((id) => byId.has(id)))
    useView.setState({ overlayIds: overlayIds.filter((id) => byId.has(id)) });
  if (runId !== null && byId.has(runId)) return;
  if (runs.length > 0) openRun(runs[0].id);
  else if (runId !== null) useView.setState({ runId: null });
}
