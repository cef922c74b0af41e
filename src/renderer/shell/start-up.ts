/** Connects the window to the service and the desktop, and brings back what the user had open. */
import type { DesktopEvent, FileGrant } from '../../protocol/desktop.ts';
import type { SessionStatus } from '../../protocol/session.ts';
import { sendBreakpoints, useBreakpoints } from '../breakpoints/breakpoints.ts';
import { deliverFile } from '../commands/files.ts';
import { listenForKeys } from '../commands/keyboard.ts';
import { runCommand } from '../commands/registry.ts';
import { openIntoDraft } from '../editor/draft-files.ts';
import { call, desktop, onNotice } from '../service/call.ts';
import { latestOnly } from '../service/latest.ts';
import { refreshQueries } from '../service/use-query.ts';
import { EMPTY_DRAFT, keepDraftChecked, keepDraftFollowing, useDraft } from '../state/draft.ts';
import { runAfresh, runDraft } from '../state/launch.ts';
import { showPanel } from '../state/layout.ts';
import { refreshLibrary, useLibrary, useSession } from '../state/runs.ts';
import { jumpTo, useView } from '../state/view.ts';
import { attempt, toast } from '../ui/toast.ts';
import { keepDeskSaved, restoreDesk } from './desk.ts';
import { PANELS } from './panels.ts';

export async function startUp(): Promise<void> {
  const readLibrary = latestOnly();
  onNotice('library', () => readLibrary(refreshLibrary));
  onNotice('session', acceptStatus);
  listenForKeys();
  keepDraftChecked();
  useBreakpoints.subscribe(() => void attempt(sendBreakpoints));
  try {
    const [files] = await Promise.all([desktop.launchFiles(), refreshLibrary()]);
    if (useLibrary.getState().error) resumeOnceStoreOpens(files);
    else await resume(files);
  } finally {
    desktop.onEvent(acceptEvent);
  }
}

/** Brings back the desk, and opens the files of the command line. A first launch runs an example. */
async function resume(files: readonly FileGrant[]): Promise<void> {
  const [restored] = await Promise.all([restoreDesk(), rejoinSession()]);
  keepDeskSaved();
  keepDraftFollowing();
  const scenario = files.find(({ kind }) => kind === 'scenario');
  files.filter((file) => file !== scenario).forEach(openFile);
  if (scenario) await openIntoDraft(scenario).then(runDraft);
  if (files.length === 0 && !restored && useView.getState().runId === null) {
    const [first] = await call('draft.examples', {});
    // A quick user may have picked something already.
    if (useDraft.getState().draft === EMPTY_DRAFT) await runAfresh(first.draft);
  }
}

/** Meanwhile the panels say what is wrong with the store, and offer to try again. */
function resumeOnceStoreOpens(files: readonly FileGrant[]): void {
  const stop = useLibrary.subscribe(({ error }) => {
    if (error) return;
    stop();
    refreshQueries();
    void attempt(() => resume(files));
  });
}

function openFile(file: FileGrant): void {
  const panel = PANELS.centre.find(({ opens }) => opens?.includes(file.kind));
  if (panel) showPanel(panel.id);
  deliverFile(file);
}

async function rejoinSession(): Promise<void> {
  const [status] = await Promise.all([call('session.status', {}), sendBreakpoints()]);
  acceptStatus(status);
}

function acceptStatus(status: SessionStatus): void {
  const before = useSession.getState();
  useSession.setState(status);
  if (status.state !== before.state) void attempt(() => desktop.setRunning(status.state === 'running'));
  if (status.error !== null && status.error !== before.error) toast(status.error, { tone: 'danger', lasting: true });
  if (status.live && status.runId !== before.runId) showLiveRun(status, before);
  const hitBreakpoint = status.stoppedBy !== null && (before.stoppedBy === null || before.step !== status.step);
  if (hitBreakpoint && status.runId === useView.getState().runId) jumpTo(status.step);
}

/** A controller may begin a run by itself, with /furrow/reset. */
function showLiveRun({ runId }: SessionStatus, before: SessionStatus): void {
  if (!before.live) showPanel('connection');
  else if (runId !== null && before.runId === useView.getState().runId) {
    void attempt(() => refreshLibrary().then(() => useView.setState({ runId })));
  }
}

function acceptEvent(event: DesktopEvent): void {
  switch (event.type) {
    case 'command':
      return void runCommand(event.id);
    case 'open':
      return openFile(event.file);
    case 'warning':
      return toast(event.message, { tone: 'warning' });
    case 'service-restarted':
      toast(event.message, { tone: 'danger', lasting: true });
      return void attempt(() => Promise.all([rejoinSession(), refreshLibrary()]).then(refreshQueries));
  }
}
