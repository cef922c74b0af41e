import type { ProgramSources } from '../../protocol/program.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';

interface ProgramState extends ProgramSources {
  /** The run whose files these are. */
  readonly runId: string | null;
}

const NONE: ProgramState = { runId: null, files: [], obstacle: null };

/** The source files of the active run's program. They are kept open, so that a save in any editor offers a new run. */
export class ProgramSlice extends Slice<ProgramState> {
  protected current = NONE;
  readonly #ticket = tickets();
  /** A run is about to begin with what is being saved, so there is nothing to offer. */
  #launching = false;

  override connect(): void {
    const { files, view, library } = this.workbench;
    let followed = '';
    this.workbench.subscribe(() => {
      const run = library.run(view.state.runId);
      const runId = run?.summary.program ? run.id : null;
      const now = runId === null ? '' : `${runId} ${library.state.epoch}`;
      if (now === followed) return;
      followed = now;
      void this.workbench.attempt(() => this.#follow(runId));
    });
    files.subscribe((now, before) => {
      const wasSaved = ({ token, saved }: (typeof now.files)[number]): boolean =>
        this.owns(token) && before.files.some((file) => file.token === token && file.saved !== saved);
      const saved = now.files.find(wasSaved);
      if (saved && !this.#launching) this.#offerRun(saved.name);
    });
  }

  owns(token: string): boolean {
    return this.state.files.some((file) => file.token === token);
  }

  /** Begins a run with the code as it is in the editor, which the program can read only once it is on disk. */
  withSaved<Result>(begin: () => Promise<Result>): Promise<Result> {
    const { files } = this.workbench;
    const edited = this.state.files.filter(({ token }) => files.isModified(token));
    if (edited.length === 0) return begin();
    this.#launching = true;
    return Promise.all(edited.map(({ token }) => files.save(token)))
      .finally(() => (this.#launching = false))
      .then(() => {
        const unsaved = edited.find(({ token }) => files.isModified(token));
        if (unsaved) throw new Error(`Nothing was run, since ${unsaved.name} is not saved.`);
        return begin();
      });
  }

  async runFromStart(): Promise<void> {
    const { launch, view } = this.workbench;
    if (view.state.runId !== null) await launch.runAgain(view.state.runId, {});
  }

  async runFromCursor(): Promise<void> {
    const { launch, view } = this.workbench;
    const { runId } = view.state;
    if (runId !== null) await launch.branch({ runId, step: view.cursor, sameArrivals: false });
  }

  #offerRun(name: string): void {
    this.workbench.toast(`${name} has changed. Run it again`, {
      action: { label: 'from the start', run: () => this.runFromStart() },
      alternative: { label: 'from the cursor', run: () => this.runFromCursor() },
    });
  }

  async #follow(runId: string | null): Promise<void> {
    const { files } = this.workbench;
    const isNewest = this.#ticket();
    const sources = runId === null ? NONE : await this.workbench.call('program.sources', { runId });
    await Promise.all(sources.files.map(({ token }) => files.open(token)));
    if (!isNewest()) return;
    const before = this.state.files;
    this.set({ ...sources, runId });
    for (const { token } of before) if (!this.owns(token) && !files.isModified(token)) files.close(token);
  }
}
