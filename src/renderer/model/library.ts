import { sourceOf } from '../../core/scenario/traits.ts';
import { isUnfinished, type RunInfo } from '../../protocol/library.ts';
import { latestOnly, tickets } from './order.ts';
import { Slice } from './slice.ts';

interface LibraryState {
  /** Newest first. Null until first read. */
  readonly runs: readonly RunInfo[] | null;
  readonly byId: ReadonlyMap<string, RunInfo>;
  readonly error: Error | null;
  /** Rises at each reading. A query of bookmarks or labels takes it as its version. */
  readonly version: number;
  /** Rises when no earlier answer of the service can be trusted. Every query then asks again. */
  readonly epoch: number;
}

/** What the service says about the saved runs. */
export class LibrarySlice extends Slice<LibraryState> {
  protected current: LibraryState = { runs: null, byId: new Map(), error: null, version: 0, epoch: 0 };
  readonly #ticket = tickets();

  override connect(): void {
    const enqueue = latestOnly();
    this.workbench.platform.service.on('library', () => enqueue(() => this.refresh()));
  }

  run(runId: string | null): RunInfo | undefined {
    return this.state.byId.get(runId ?? '');
  }

  async refresh(): Promise<void> {
    const isNewest = this.#ticket();
    try {
      const runs = await this.workbench.call('library.list', {});
      const byId = new Map(runs.map((run) => [run.id, run]));
      if (isNewest()) this.set({ runs, byId, error: null, version: this.state.version + 1 });
    } catch (error) {
      if (isNewest()) this.set({ error: error as Error });
    }
  }

  refreshQueries(): void {
    this.set({ epoch: this.state.epoch + 1 });
  }
}

/** As in "Hitch #12". */
export function runLabel({ name, number }: RunInfo): string {
  return `${name} #${number}`;
}

/** An outside controller's state is not saved, so its run cannot go on. A branch of it replays a tape, and can. */
export function canContinue(run: RunInfo | undefined): run is RunInfo {
  if (!run || !isUnfinished(run.summary)) return false;
  const kind = run.summary.controller;
  return !kind || !sourceOf({ controller: { kind } }).live || run.parent !== null;
}
