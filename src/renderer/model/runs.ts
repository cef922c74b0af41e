import { isDerivedKey } from '../../core/analysis/derived.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { Verification } from '../../protocol/data.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import {
  BAG_WARNING,
  EXPORT_EXTENSIONS,
  matchesRun,
  type CsvTable,
  type ExportFormat,
  type RunInfo,
} from '../../protocol/library.ts';
import { formatCount } from '../ui/format.ts';
import { keysOf } from './chart-edits.ts';
import { runLabel } from './library.ts';
import { neighbourOf, treeRows, type Sort } from './run-tree.ts';
import { Slice } from './slice.ts';

interface RunsState {
  readonly sort: Sort;
  readonly search: string;
  /** The run that is being taken to its end beside the session. */
  readonly finishingId: string | null;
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
  protected current: RunsState = { sort: 'newest', search: '', finishingId: null, busy: {}, verdicts: {} };
  #finished: Promise<unknown> = Promise.resolve();

  override connect(): void {
    this.remember('run-sort', ['sort']);
    this.workbench.library.subscribe((_now, before) => this.#openNeighbour(before.runs ?? []));
  }

  /** The ticked runs that the list shows. With none but baselines, which stay ticked for comparing, the active one. */
  get chosen(): RunInfo[] {
    const { library, view } = this.workbench;
    const { overlayIds, runId } = view.state;
    const listed = (library.state.runs ?? []).filter((run) => matchesRun(run, this.state.search));
    const ticked = listed.filter(({ id }) => overlayIds.includes(id));
    return ticked.some((run) => !run.pinned) ? ticked : listed.filter(({ id }) => id === runId);
  }

  searchFor(search: string): void {
    this.set({ search });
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

  /** Takes an unfinished run to its end as fast as it will go, and leaves the session to the run that it has. */
  async finish({ id: runId }: RunInfo): Promise<void> {
    if (this.state.finishingId !== null) throw new Error('Another run is being finished. Wait for it, or pause it.');
    const finished = this.workbench.call('library.finish', { runId });
    this.#finished = finished.catch(() => undefined);
    this.set({ finishingId: runId });
    await finished.finally(() => this.set({ finishingId: null }));
  }

  /** Resolves once this window no longer adds to the run. */
  async stop(runId: string): Promise<void> {
    const { session, tasks } = this.workbench;
    if (session.isOpenEnded(runId)) await session.stop();
    else if (runId === this.state.finishingId) await Promise.all([tasks.cancel('finish'), this.#finished]);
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
    const derived = keysOf(workbench.charts.visible).filter(isDerivedKey);
    const saved = workbench.signals.state.byRun.get(runId)?.map(({ key }) => key);
    const keys = saved && derived.length > 0 ? [...saved, ...derived] : undefined;
    return workbench.saveWith('csv', `${name} ${number}, steps ${from}-${to}.csv`, (file) =>
      workbench.call('library.export', { runId, format: 'csv', file: file.token, from, to, keys }),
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
    const importing = workbench.call('library.import', { file: token });
    const { run, remark } = await this.#busyWith(INCOMING, `Importing ${name}`, importing);
    const [[bookmark]] = await Promise.all([workbench.call('bookmarks.list', { runId: run.id }), library.refresh()]);
    view.openRun(run.id, bookmark?.step ?? run.summary.steps);
    const reach = BOOKMARK_REACH_S * run.summary.stepHz;
    view.setRange(bookmark ? { from: bookmark.step - reach, to: bookmark.step + reach } : null);
    if (bookmark) layout.showPanel('bookmarks');
    const verified = run.summary.source === 'log' ? Promise.resolve() : this.verify(run);
    await verified.finally(() => remark && workbench.toast(remark, { lasting: true }));
  }

  /** When the active run goes, the one that takes its place in the list is opened. */
  #openNeighbour(before: readonly RunInfo[]): void {
    const { library, view } = this.workbench;
    const { runId } = view.state;
    if (runId === null || library.run(runId)) return;
    const rows = treeRows(before, this.state.search, this.state.sort);
    const neighbour = neighbourOf(rows, runId, (run) => library.state.byId.has(run.id));
    if (neighbour) view.openRun(neighbour.id);
  }

  #busyWith<Result>(runId: string, label: string, work: Promise<Result>): Promise<Result> {
    const mark = (text?: string): void => this.set({ busy: { ...this.state.busy, [runId]: text } });
    mark(label);
    return work.finally(() => mark());
  }
}
