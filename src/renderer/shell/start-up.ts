/** Connects the window to the service and the desktop, and brings back what the user had open. */
import { z } from 'zod';
import type { DesktopEvent, FileGrant } from '../../protocol/desktop.ts';
import { draft, type SessionStatus } from '../../protocol/session.ts';
import { sendBreakpoints, useBreakpoints } from '../breakpoints/breakpoints.ts';
import { deliverFile } from '../commands/files.ts';
import { listenForKeys } from '../commands/keyboard.ts';
import { runCommand } from '../commands/registry.ts';
import { openIntoDraft } from '../editor/draft-files.ts';
import { call, desktop, onNotice } from '../service/call.ts';
import { latestOnly } from '../service/latest.ts';
import { refreshQueries } from '../service/use-query.ts';
import { EMPTY_DRAFT, followActiveRun, useDraft } from '../state/draft.ts';
import { runAfresh, runDraft } from '../state/launch.ts';
import { showPanel } from '../state/layout.ts';
import { refreshLibrary, useLibrary, useSession } from '../state/runs.ts';
import { jumpTo, openRun, useView } from '../state/view.ts';
import { attempt, toast } from '../ui/toast.ts';
import { PANELS } from './panels.ts';

const CHECK_INTERVAL_MS = 150;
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

export async function startUp(): Promise<void> {
  const readLibrary = latestOnly();
  onNotice('library', () => readLibrary(refreshLibrary));
  onNotice('session', acceptStatus);
  listenForKeys();
  keepDraftChecked();
  useBreakpoints.subscribe(() => void attempt(sendBreakpoints));
  useLibrary.subscribe(forgetDeletedRuns);
  try {
    const [files, restored] = await Promise.all([desktop.launchFiles(), restoreDesk(), reconnect()]);
    keepDeskSaved();
    const scenario = files.find(({ kind }) => kind === 'scenario');
    files.filter((file) => file !== scenario).forEach(openFile);
    if (scenario) await openIntoDraft(scenario).then(runDraft);
    if (files.length === 0 && !restored && useView.getState().runId === null) {
      const [first] = await call('draft.examples', {});
      // A quick user may have picked something already.
      if (useDraft.getState().draft === EMPTY_DRAFT) await runAfresh(first.draft);
    }
  } finally {
    desktop.onEvent(acceptEvent);
  }
}

function openFile(file: FileGrant): void {
  const panel = PANELS.centre.find(({ opens }) => opens?.includes(file.kind));
  if (panel) showPanel(panel.id);
  deliverFile(file);
}

async function reconnect(): Promise<void> {
  const [status] = await Promise.all([call('session.status', {}), refreshLibrary(), sendBreakpoints()]);
  acceptStatus(status);
}

function acceptStatus(status: SessionStatus): void {
  const before = useSession.getState();
  useSession.setState(status);
  if (status.state !== before.state) void desktop.setRunning(status.state === 'running');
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
      return void attempt(() => reconnect().then(refreshQueries));
  }
}

async function restoreDesk(): Promise<boolean> {
  const { data } = desk.safeParse(await call('settings.get', { key: DESK_KEY }));
  if (data) {
    useDraft.setState({ draft: data.draft, ranAs: data.ranAs, unrelated: data.unrelated });
    useView.setState({ runId: data.runId, overlayIds: data.overlayIds });
  }
  forgetDeletedRuns();
  return data !== undefined;
}

function keepDeskSaved(): void {
  const save = latestOnly(SAVE_INTERVAL_MS);
  useDraft.subscribe((now, before) => (now.draft !== before.draft || now.ranAs !== before.ranAs) && save(saveDesk));
  useView.subscribe((now, before) => {
    if (now.runId !== before.runId) void attempt(followActiveRun);
    if (now.runId !== before.runId || now.overlayIds !== before.overlayIds) save(saveDesk);
  });
  void attempt(followActiveRun);
}

function saveDesk(): Promise<void> {
  const value = desk.parse({ ...useDraft.getState(), ...useView.getState() });
  return attempt(() => call('settings.set', { key: DESK_KEY, value }));
}

function keepDraftChecked(): void {
  const enqueue = latestOnly(CHECK_INTERVAL_MS);
  const check = async (): Promise<void> => {
    const { draft: checked } = useDraft.getState();
    const verdict = await call('draft.check', { draft: checked });
    if (useDraft.getState().draft === checked) useDraft.setState({ check: verdict });
  };
  useDraft.subscribe((now, before) => now.draft !== before.draft && enqueue(() => attempt(check)));
  // The files that the draft names may have been edited in another program.
  addEventListener('focus', () => enqueue(() => attempt(check)));
}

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
