import type { Channel } from '../../core/kernel/channel.ts';
import { latestOnly } from './order.ts';
import { Slice } from './slice.ts';

/** The least time between two readings of a growing run's list. */
const REFRESH_MS = 250;

interface SignalsState {
  /** By the id of each shown run. Those of the runs before stand in while they load. */
  readonly byRun: ReadonlyMap<string, readonly Channel[]>;
  /** Every signal that some shown run has, by key, with the active run's first. */
  readonly byKey: ReadonlyMap<string, Channel>;
}

/** The signals of the shown runs. Each run has its own, and may gain more as it goes. */
export class SignalsSlice extends Slice<SignalsState> {
  protected current: SignalsState = { byRun: new Map(), byKey: new Map() };
  /** The version of each run at which its list was read. */
  readonly #readAt = new Map<string, string>();

  override connect(): void {
    const enqueue = latestOnly(REFRESH_MS);
    let wanted = '';
    this.workbench.subscribe(() => {
      const now = this.workbench.view.shown.map(({ id }) => this.#versionOf(id)).join();
      if (now !== wanted) enqueue(() => this.#read());
      wanted = now;
    });
  }

  #versionOf(runId: string): string {
    return `${runId} ${this.workbench.session.headOf(runId)} ${this.workbench.library.state.epoch}`;
  }

  async #read(): Promise<void> {
    const ids = this.workbench.view.shown.map(({ id }) => id);
    const byRun = new Map(await Promise.all(ids.map(async (id) => [id, await this.#listOf(id)] as const)));
    // A list only ever grows, so its length tells whether anything need be redrawn.
    const shapeOf = (lists: SignalsState['byRun']): string => [...lists].map(([id, list]) => [id, list.length]).join();
    if (shapeOf(byRun) === shapeOf(this.state.byRun)) return;
    const byKey = new Map<string, Channel>();
    for (const channel of [...byRun.values()].flat()) if (!byKey.has(channel.key)) byKey.set(channel.key, channel);
    this.set({ byRun, byKey });
  }

  async #listOf(runId: string): Promise<readonly Channel[]> {
    const [known, version] = [this.state.byRun.get(runId), this.#versionOf(runId)];
    if (known && this.#readAt.get(runId) === version) return known;
    try {
      const list = await this.workbench.call('data.channels', { runId });
      this.#readAt.set(runId, version);
      return list;
    } catch {
      // The run was deleted meanwhile, or cannot be read, which the panels that draw it say.
      return known ?? [];
    }
  }
}
