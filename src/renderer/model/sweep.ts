import type { Grouping } from '../../core/analysis/sweep-table.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { Draft } from '../../protocol/session.ts';
import type { Margin, Opened } from '../../protocol/sweep.ts';
import { Slice } from './slice.ts';

/** What is typed and chosen in the Sweep tab. */
export interface SweepChoices {
  readonly mode: 'sweep' | 'margin';
  readonly axes: readonly { readonly key: string; readonly values: string }[];
  readonly seeds: string;
  /** Null shows the newest. */
  readonly sweepId: string | null;
  readonly grouping: Grouping;
  /** The chosen metric of each plot. Null leaves the choice to the plot. */
  readonly metricKeys: readonly (string | null)[];
  readonly interval: { readonly key: string; readonly low: string; readonly high: string };
}

export interface SweepState extends SweepChoices {
  /** With the draft that it was found for. */
  readonly margin: (Margin & { readonly draft: Draft }) | null;
  /** The run that was last asked for, while it is being simulated in full. */
  readonly opening: Promise<Opened> | null;
}

export class SweepSlice extends Slice<SweepState> {
  protected current: SweepState = {
    mode: 'sweep',
    axes: [{ key: '', values: '' }],
    seeds: '1',
    sweepId: null,
    grouping: 'mean',
    metricKeys: [null, null],
    interval: { key: '', low: '', high: '' },
    margin: null,
    opening: null,
  };

  choose(choices: Partial<SweepChoices>): void {
    this.set(choices);
  }

  /** Sweeps the draft. */
  start(plan: Omit<ParametersOf<'sweep.create'>, 'draft'>): Promise<void> {
    return this.#run(() => this.workbench.call('sweep.create', { draft: this.workbench.draft.state.draft, ...plan }));
  }

  resume(id: string): Promise<void> {
    return this.#run(async () => ({ id }));
  }

  async import({ token }: FileGrant): Promise<void> {
    const { id } = await this.workbench.call('sweep.import', { file: token });
    this.set({ mode: 'sweep', sweepId: id });
    this.workbench.library.refreshQueries();
  }

  async delete(sweepId: string): Promise<void> {
    await this.workbench.call('sweep.delete', { sweepId });
    this.workbench.library.refreshQueries();
  }

  findMargin(): Promise<void> {
    const { key, low, high } = this.state.interval;
    const { draft } = this.workbench.draft.state;
    return this.workbench.tasks.run('margin', async () => {
      this.set({ margin: null });
      const found = await this.workbench.call('margin.find', { draft, vary: `${key}=${low}..${high}` });
      this.set({ margin: found && { ...found, draft } });
    });
  }

  /** Makes a run that is being saved the active one, at its worst step. The tab stays, so more can be opened. */
  async showRun(opening: Promise<Opened>): Promise<void> {
    const { library, draft, view, layout } = this.workbench;
    const isWanted = (): boolean => this.state.opening === opening;
    this.set({ opening });
    try {
      const { runId, step } = await opening;
      await library.refresh();
      if (!isWanted()) return;
      // The editors would otherwise take on this run's values, and the next sweep would start from those.
      draft.hold();
      view.openRun(runId, step);
      this.workbench.toast('The run is saved, and open at its worst step.', {
        action: { label: 'Show commands', run: () => layout.showPanel('commands') },
      });
    } finally {
      if (isWanted()) this.set({ opening: null });
    }
  }

  /** Shows the sweep that `find` gives, and runs whatever it lacks. */
  #run(find: () => Promise<{ id: string }>): Promise<void> {
    return this.workbench.tasks.run('sweep', async () => {
      const { id: sweepId } = await find();
      this.set({ sweepId });
      await this.workbench.call('sweep.run', { sweepId });
    });
  }
}
