import type { DeletedRun, RunInfo } from '../../protocol/library.ts';
import { plural } from '../ui/format.ts';
import { runLabel } from './library.ts';
import { latestOnly, oneByOne, tickets } from './order.ts';
import { Slice } from './slice.ts';

/** The library changes twice a second while a run grows, and the bin need not be read so often. */
const REFRESH_INTERVAL_MS = 1000;

/** Each message about the bin takes the place of the one before. */
const TOPIC = 'bin';

interface BinState {
  /** The last to be deleted come first. */
  readonly runs: readonly DeletedRun[];
  /** Deletions and restorations that have been asked for, and are not done yet. */
  readonly pending: number;
}

/** Deleting runs, and bringing them back. The bin is in the store, so a deletion can be undone after a restart. */
export class BinSlice extends Slice<BinState> {
  protected current: BinState = { runs: [], pending: 0 };
  readonly #ticket = tickets();
  /** Each press of a key acts on the list as the press before left it. */
  readonly #queue = oneByOne();
  /** The runs that were ticked when they were deleted. */
  readonly #ticked = new Set<string>();

  override connect(): void {
    const enqueue = latestOnly(REFRESH_INTERVAL_MS);
    // Why the store cannot be read is the library's to say.
    const refresh = (): Promise<void> => this.#refresh().catch(() => undefined);
    this.workbench.library.subscribe((now, before) => now.version !== before.version && enqueue(refresh));
  }

  get canUndo(): boolean {
    return this.state.runs.length + this.state.pending > 0;
  }

  /** What the Delete key does: see `RunsSlice.chosen`. */
  deleteChosen(): Promise<void> {
    return this.#inTurn(() => this.#delete(this.workbench.runs.chosen));
  }

  /** Pinned runs among several are passed over. A pinned run on its own is refused, with the reason. */
  delete(runs: readonly RunInfo[]): Promise<void> {
    return this.#inTurn(() => this.#delete(runs));
  }

  /** Restores the runs that were deleted last. */
  undo(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#refresh();
      const { runs } = this.state;
      await this.#restore(runs.filter(({ deletedAt }) => deletedAt === runs[0].deletedAt));
    });
  }

  restore(runs: readonly RunInfo[]): Promise<void> {
    return this.#inTurn(() => this.#restore(runs));
  }

  /** Takes the runs that the user saw, so that one which another program has just deleted does not go with them. */
  empty(runs: readonly RunInfo[]): Promise<void> {
    return this.#inTurn(async () => {
      await this.workbench.call('library.emptyBin', { runIds: idsOf(runs) });
      this.workbench.toast(`Deleted ${nameOf(runs)} for good.`, { topic: TOPIC });
    });
  }

  async #delete(runs: readonly RunInfo[]): Promise<void> {
    const { workbench } = this;
    const unpinned = runs.filter((run) => !run.pinned);
    const doomed = unpinned.length > 0 ? unpinned : runs;
    if (doomed.length === 0) return;
    for (const { id } of doomed) {
      if (workbench.view.state.overlayIds.includes(id)) this.#ticked.add(id);
      else this.#ticked.delete(id);
    }
    for (const { id } of unpinned) await workbench.runs.stop(id);
    await workbench.call('library.delete', { runIds: idsOf(doomed) });
    await workbench.library.refresh();
    const kept = doomed.length < runs.length ? ` Kept ${plural(runs.length - doomed.length, 'pinned run')}.` : '';
    const action = { label: 'Undo', run: () => this.restore(doomed) };
    workbench.toast(`Moved ${nameOf(doomed)} to the bin.${kept}`, { topic: TOPIC, action });
  }

  async #restore(runs: readonly RunInfo[]): Promise<void> {
    const { workbench } = this;
    if (runs.length === 0) return;
    await workbench.call('library.undelete', { runIds: idsOf(runs) });
    await workbench.library.refresh();
    const ticked = runs.filter(({ id }) => this.#ticked.delete(id));
    for (const { id } of ticked) workbench.view.setOverlay(id, true);
    if (ticked.length === 0) workbench.view.openRun(runs[0].id);
    workbench.toast(`Restored ${nameOf(runs)}.`, { topic: TOPIC });
  }

  async #refresh(): Promise<void> {
    const isNewest = this.#ticket();
    const runs = await this.workbench.call('library.bin', {});
    if (isNewest()) this.set({ runs });
  }

  #inTurn(action: () => Promise<void>): Promise<void> {
    this.set({ pending: this.state.pending + 1 });
    return this.#queue(() => action().finally(() => this.#refresh())).finally(() =>
      this.set({ pending: this.state.pending - 1 }),
    );
  }
}

function idsOf(runs: readonly RunInfo[]): string[] {
  return runs.map(({ id }) => id);
}

function nameOf(runs: readonly RunInfo[]): string {
  return runs.length === 1 ? runLabel(runs[0]) : plural(runs.length, 'run');
}
