/** The desk is what the user had open: the editors' text, the active run and its overlays. It outlives the window. */
import { z } from 'zod';
import { draft } from '../../protocol/session.ts';
import { EMPTY_DRAFT, filesOf } from './draft.ts';
import { openFile } from './files.ts';
import { latestOnly } from './order.ts';
import type { Workbench } from './workbench.ts';

const SAVE_INTERVAL_MS = 250;
/** It is kept in the store, where a write survives a crash at once. The page's own storage is written lazily. */
const DESK_KEY = 'window.desk';

const desk = z.object({
  draft,
  base: draft.optional(),
  runIds: z.array(z.string()).optional(),
  files: z.array(openFile).default([]),
  /** In place of those three, 0.1.0 kept the run that had this very text. */
  ranAs: z.string().nullish(),
  runId: z.string().nullable(),
  overlayIds: z.array(z.string()),
});

/** False on a first launch. */
export async function restoreDesk(workbench: Workbench): Promise<boolean> {
  const { view, library } = workbench;
  const { data } = desk.safeParse(await workbench.call('settings.get', { key: DESK_KEY }));
  if (data) {
    await restoreDraft(workbench, data);
    // The run list is up a moment earlier, and a quick user may have opened or ticked a run already.
    const { runId, overlayIds } = view.state;
    view.arrange({ runId: runId ?? data.runId, overlayIds: [...new Set([...data.overlayIds, ...overlayIds])] });
  }
  view.forgetDeletedRuns();
  library.subscribe(() => view.forgetDeletedRuns());
  return data !== undefined;
}

/** Its files are then compared with the disk, so a change that was made meanwhile is noticed. */
async function restoreDraft(workbench: Workbench, kept: z.output<typeof desk>): Promise<void> {
  const { base = kept.ranAs ? kept.draft : EMPTY_DRAFT, runIds = kept.ranAs ? [kept.ranAs] : [], files } = kept;
  workbench.draft.restore({ draft: kept.draft, base, runIds }, files);
  const unread = filesOf(kept.draft).filter((token) => !workbench.files.file(token));
  await workbench.attempt(async () =>
    workbench.files.adopt(await Promise.all(unread.map((token) => workbench.files.read(token)))),
  );
}

export function keepDeskSaved(workbench: Workbench): void {
  const enqueue = latestOnly(SAVE_INTERVAL_MS);
  const save = (): Promise<void> => {
    const value = desk.parse({ ...workbench.draft.state, ...workbench.files.state, ...workbench.view.state });
    return workbench.attempt(() => workbench.call('settings.set', { key: DESK_KEY, value }));
  };
  workbench.draft.subscribe(
    (now, before) => (now.draft !== before.draft || now.runIds !== before.runIds) && enqueue(save),
  );
  workbench.files.subscribe(() => enqueue(save));
  workbench.view.subscribe((now, before) => {
    if (now.runId !== before.runId || now.overlayIds !== before.overlayIds) enqueue(save);
  });
}
