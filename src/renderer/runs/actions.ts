/** What the user can do to saved runs. Each action reports its own outcome; a failure is thrown. */
import { create } from 'zustand';
import type { Verification } from '../../protocol/data.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { EXPORT_EXTENSIONS, type ExportFormat, type RunInfo } from '../../protocol/library.ts';
import { call, desktop } from '../service/call.ts';
import { saveWith } from '../service/save.ts';
import { loadDraftOfRun } from '../state/draft.ts';
import { showPanel } from '../state/layout.ts';
import { isOpenEnded, refreshLibrary, runLabel } from '../state/runs.ts';
import { openRun, setRange } from '../state/view.ts';
import { formatCount, plural, toast } from '../ui/index.ts';

interface Activity {
  /** What is being done to a run, by its id, such as "Verifying". */
  readonly busy: Readonly<Record<string, string | undefined>>;
  /** The outcome of each verification since the window opened. */
  readonly verdicts: Readonly<Record<string, Verification | undefined>>;
}

/** How much of an imported run is shown on either side of its bookmark. */
const BOOKMARK_REACH_S = 2;

/** The key in `busy` of a run that is not in the store yet. */
export const INCOMING = '';

export const useActivity = create((): Activity => ({ busy: {}, verdicts: {} }));

async function busyWith<Result>(runId: string, label: string, work: Promise<Result>): Promise<Result> {
  const set = (text?: string): void => useActivity.setState(({ busy }) => ({ busy: { ...busy, [runId]: text } }));
  set(label);
  return work.finally(() => set());
}

export async function verifyRun(run: RunInfo): Promise<void> {
  const verdict = await busyWith(run.id, 'Verifying', call('data.verify', { runId: run.id }));
  useActivity.setState(({ verdicts }) => ({ verdicts: { ...verdicts, [run.id]: verdict } }));
  if (!verdict.firstDivergence) {
    return toast(`Replay verified: ${runLabel(run)} gives the same result at every step.`, { tone: 'good' });
  }
  const { step, channel } = verdict.firstDivergence;
  toast(
    `${runLabel(run)} does not replay here: ${channel} first differs at step ${formatCount(step)}. ` +
      'What was recorded can still be viewed.',
    { tone: 'warning', action: { label: 'Go there', run: () => openRun(run.id, step) } },
  );
}

export async function duplicateRun(run: RunInfo): Promise<void> {
  openRun(run.id);
  await loadDraftOfRun(run.id);
  showPanel('scenario', 'editor');
  toast(`The editors now hold the scenario, overrides and seed of ${runLabel(run)}.`);
}

export async function setPinned(run: RunInfo, pinned: boolean): Promise<void> {
  await call('library.edit', { runId: run.id, labels: { pinned } });
}

/** Pinned runs among several are passed over. A pinned run on its own is refused, with the reason. */
export async function deleteRuns(runs: readonly RunInfo[]): Promise<void> {
  const unpinned = runs.filter((run) => !run.pinned);
  const doomed = unpinned.length > 0 ? unpinned : runs;
  const runIds = doomed.map((run) => run.id);
  if (unpinned.some((run) => isOpenEnded(run.id))) await call('session.stop', {});
  await call('library.delete', { runIds });

  const undo = async (): Promise<void> => {
    await call('library.undelete', { runIds });
    await refreshLibrary();
    openRun(runIds[0]);
  };
  const what = doomed.length === 1 ? runLabel(doomed[0]) : plural(doomed.length, 'run');
  const kept = doomed.length < runs.length ? ` Kept ${plural(runs.length - doomed.length, 'pinned run')}.` : '';
  toast(`Deleted ${what}.${kept}`, { action: { label: 'Undo', run: undo } });
}

export async function exportRun(run: RunInfo, format: ExportFormat): Promise<void> {
  const stem = `${run.name} ${run.number}`.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-/, '');
  await saveWith(format, `${stem}.${EXPORT_EXTENSIONS[format]}`, (file) =>
    busyWith(run.id, 'Exporting', call('library.export', { runId: run.id, format, file: file.token })),
  );
}

export async function chooseBundle(): Promise<void> {
  const file = await desktop.openFile('bundle');
  if (file) await importBundle(file);
}

/** Opens the run on its first bookmark, which is what the sender wanted seen, and checks that it replays here. */
export async function importBundle(file: FileGrant): Promise<void> {
  const run = await busyWith(INCOMING, `Importing ${file.name}`, call('library.import', { file: file.token }));
  const [[bookmark]] = await Promise.all([call('bookmarks.list', { runId: run.id }), refreshLibrary()]);
  openRun(run.id, bookmark?.step ?? run.summary.steps);
  const reach = BOOKMARK_REACH_S * run.summary.stepHz;
  setRange(bookmark ? { from: bookmark.step - reach, to: bookmark.step + reach } : null);
  if (bookmark) showPanel('bookmarks', 'events');
  await verifyRun(run);
}
