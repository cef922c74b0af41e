import type { ParametersOf } from '../../protocol/api.ts';
import type { Verification } from '../../protocol/data.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import {
  BAG_WARNING,
  EXPORT_EXTENSIONS,
  type CsvTable,
  type ExportFormat,
  type RunInfo,
} from '../../protocol/library.ts';
import { formatCount, plural } from '../ui/format.ts';
import { runLabel } from './library.ts';
import { Slice } from './slice.ts';

export type Sort = 'newest' | 'oldest' | 'name' | 'timeouts' | 'size';

interface RunsState {
  readonly sort: Sort;
  /** What is being done to a run, by its id, such as "Verifying". */
  readonly busy: Readonly<Record<string, string | undefined>>;
  /** The outcome of each verification since the window opened. */
  readonly verdicts: Readonly<Record<string, Verification | undefined>>;
}

/** How much of an imported run is shown on either side of its bookmark. */
const BOOKMARK_REACH_S = 2;

/** The key in `busy` of a run that is not in the store yet. */
export const INCOMING = '';

function stemOf({ name, number }: RunInfo): string {
  return `${name} ${number}`.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-/, '');
}

/** What the user can do to saved runs. Each action reports its own outcome; a failure is thrown. */
export class RunsSlice extends Slice<RunsState> {
  protected current: RunsState = { sort: 'newest', busy: {}, verdicts: {} };

  override connect(): void {
    this.remember('run-sort', ['sort']);
  }

  sortBy(sort: Sort): void {
    this.set({ sort });
  }

  async verify(run: RunInfo): Promise<void> {
    const { workbench } = this;
    const verdict = await this.#busyWith(run.id, 'Verifying', workbench.call('data.verify', { runId: run.id }));
    this.set({ verdicts: { ...this.state.verdicts, [run.id]: verdict } });
    if (!verdict.firstDivergence) {
      return workbench.toast(`Replay verified: ${runLabel(run)} gives the same result at every step.`, {
        tone: 'good',
      });
    }
    const { step, channel } = verdict.firstDivergence;
    workbench.toast(
      `${runLabel(run)} does not replay here: ${channel} first differs at step ${formatCount(step)}. ` +
        'What was recorded can still be viewed.',
      { tone: 'warning', action: { label: 'Go there', run: () => workbench.view.openRun(run.id, step) } },
    );
  }

  async duplicate(run: RunInfo): Promise<void> {
    const { view, draft, layout } = this.workbench;
    view.openRun(run.id);
    await draft.loadOfRun(run.id);
    layout.showPanel('scenario');
    this.workbench.toast(`The editors now hold the scenario, overrides and seed of ${runLabel(run)}.`);
  }

  label(run: RunInfo, labels: ParametersOf<'library.edit'>['labels']): Promise<void> {
    return this.workbench.call('library.edit', { runId: run.id, labels });
  }

  /** Pinned runs among several are passed over. A pinned run on its own is refused, with the reason. */
  async delete(runs: readonly RunInfo[]): Promise<void> {
    const { workbench } = this;
    const unpinned = runs.filter((run) => !run.pinned);
    const doomed = unpinned.length > 0 ? unpinned : runs;
    const runIds = doomed.map((run) => run.id);
    if (unpinned.some((run) => workbench.session.isOpenEnded(run.id))) await workbench.session.stop();
    await workbench.call('library.delete', { runIds });

    const undo = async (): Promise<void> => {
      await workbench.call('library.undelete', { runIds });
      await workbench.library.refresh();
      workbench.view.openRun(runIds[0]);
    };
    const what = doomed.length === 1 ? runLabel(doomed[0]) : plural(doomed.length, 'run');
    const kept = doomed.length < runs.length ? ` Kept ${plural(runs.length - doomed.length, 'pinned run')}.` : '';
    workbench.toast(`Deleted ${what}.${kept}`, { action: { label: 'Undo', run: undo } });
  }

  export(run: RunInfo, format: ExportFormat): Promise<void> {
    return this.workbench.saveWith(format, `${stemOf(run)}.${EXPORT_EXTENSIONS[format]}`, async (file) => {
      await this.#write(run, format, file);
      if (format === 'mcap') this.#warnOfBag(run, file);
    });
  }

  exportTable(run: RunInfo, table: CsvTable): Promise<void> {
    return this.workbench.saveWith('csv', `${stemOf(run)}-${table}.csv`, (file) =>
      this.workbench.call('library.export', { runId: run.id, format: 'csv', table, file: file.token }),
    );
  }

  #write({ id: runId }: RunInfo, format: ExportFormat, file: FileGrant, namespace?: string): Promise<void> {
    const writing = this.workbench.call('library.export', { runId, format, file: file.token, namespace });
    return this.#busyWith(runId, 'Exporting', writing);
  }

  #warnOfBag(run: RunInfo, file: FileGrant): void {
    const move = async (): Promise<void> => {
      await this.#write(run, 'mcap', file, '/sim');
      this.workbench.toast(`${file.name} now has its commands and reports under /sim.`, { tone: 'good' });
    };
    this.workbench.toast(BAG_WARNING, {
      tone: 'warning',
      lasting: true,
      action: { label: 'Use /sim instead', run: move },
    });
  }

  /** Every signal of the active run at full rate, over the selection, or else over what is in sight. */
  exportRange(): Promise<void> {
    const { workbench } = this;
    const { view, library } = workbench;
    const range = view.state.selection ?? view.range;
    const [from, to] = [range.from, range.to].map((step) => Math.min(step, view.head));
    const { id: runId, name, number } = library.run(view.state.runId)!;
    return workbench.saveWith('csv', `${name} ${number}, steps ${from}-${to}.csv`, (file) =>
      workbench.call('library.export', { runId, format: 'csv', file: file.token, from, to }),
    );
  }

  async chooseBundle(): Promise<void> {
    const file = await this.workbench.platform.desktop.openFile('bundle');
    if (file) await this.importBundle(file);
  }

  /** Opens the run on its first bookmark, which is what the sender wanted seen, and checks that it replays here. */
  async importBundle({ name, token }: FileGrant): Promise<void> {
    const { workbench } = this;
    const { library, view, layout } = workbench;
    const run = await this.#busyWith(INCOMING, `Importing ${name}`, workbench.call('library.import', { file: token }));
    const [[bookmark]] = await Promise.all([workbench.call('bookmarks.list', { runId: run.id }), library.refresh()]);
    view.openRun(run.id, bookmark?.step ?? run.summary.steps);
    const reach = BOOKMARK_REACH_S * run.summary.stepHz;
    view.setRange(bookmark ? { from: bookmark.step - reach, to: bookmark.step + reach } : null);
    if (bookmark) layout.showPanel('bookmarks');
    await this.verify(run);
  }

  #busyWith<Result>(runId: string, label: string, work: Promise<Result>): Promise<Result> {
    const mark = (text?: string): void => this.set({ busy: { ...this.state.busy, [runId]: text } });
    mark(label);
    return work.finally(() => mark());
  }
}
