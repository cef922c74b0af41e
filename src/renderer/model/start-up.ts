import type { DesktopEvent, FileGrant } from '../../protocol/desktop.ts';
import { keepDeskSaved, restoreDesk } from './desk.ts';
import { EMPTY_DRAFT } from './draft.ts';
import { keepViewpoint, readViewpoint } from './viewpoint.ts';
import type { Workbench } from './workbench.ts';

/** Joins the service and the desktop, and brings back what the user had open. */
export async function startUp(workbench: Workbench): Promise<void> {
  const { library, platform } = workbench;
  try {
    const [files] = await Promise.all([platform.desktop.launchFiles(), library.refresh()]);
    if (library.state.error) resumeOnceStoreOpens(workbench, files);
    else await resume(workbench, files);
  } finally {
    platform.desktop.onEvent((event) => acceptEvent(workbench, event));
  }
}

/** Brings back the desk, and opens the files of the command line. A first launch runs an example. */
async function resume(workbench: Workbench, files: readonly FileGrant[]): Promise<void> {
  const { session, draft, view, launch, commands } = workbench;
  const [restored, viewpoint] = await Promise.all([restoreDesk(workbench), readViewpoint(workbench), session.rejoin()]);
  keepDeskSaved(workbench);
  keepViewpoint(workbench, viewpoint);

  const scenario = files.find(({ kind }) => kind === 'scenario');
  for (const file of files) if (file !== scenario) commands.deliverFile(file);
  if (scenario) await draft.openFile(scenario).then(() => launch.runDraft());
  if (files.length === 0 && !restored && view.state.runId === null) {
    const [first] = await workbench.call('draft.examples', {});
    // A quick user may have picked something already.
    if (draft.state.draft === EMPTY_DRAFT) await launch.runAfresh(first.draft);
  }
}

/** Meanwhile the panels say what is wrong with the store, and offer to try again. */
function resumeOnceStoreOpens(workbench: Workbench, files: readonly FileGrant[]): void {
  const stop = workbench.library.subscribe(({ error }) => {
    if (error) return;
    stop();
    workbench.library.refreshQueries();
    void workbench.attempt(() => resume(workbench, files));
  });
}

function acceptEvent(workbench: Workbench, event: DesktopEvent): void {
  const { commands, session, library } = workbench;
  switch (event.type) {
    case 'command':
      return void commands.run(event.id);
    case 'open':
      return commands.deliverFile(event.file);
    case 'warning':
      return workbench.toast(event.message, { tone: 'warning' });
    case 'service-restarted':
      workbench.toast(event.message, { tone: 'danger', lasting: true });
      return void workbench.attempt(async () => {
        await Promise.all([session.rejoin(), library.refresh(), workbench.files.refresh()]);
        library.refreshQueries();
      });
  }
}
