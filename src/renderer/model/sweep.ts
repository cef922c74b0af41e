import { parseSeeds, valuesText } from '../../core/analysis/sweep-plan.ts';
import { InputError } from '../../core/errors.ts';
import type { Grouping, TableChoice } from '../../core/analysis/sweep-table.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { Draft } from '../../protocol/session.ts';
import type { Margin, Opened, SweepInfo } from '../../protocol/sweep.ts';
import { Slice } from './slice.ts';

/** What is typed and chosen in the Sweep tab. */
export interface SweepChoices {
  readonly mode: 'sweep' | 'margin' | 'hunt';
  readonly axes: readonly { readonly key: string; readonly values: string }[];
  readonly seeds: string;
  /** For the next sweep. Empty leaves it the scenario's. */
  readonly name: string;
  /** Null shows the newest. */
  readonly sweepId: string | null;
  /** Null leaves the choice to the sweep. */
  readonly grouping: Grouping | null;
  /** The chosen metric of each plot. Null leaves the choice to the plot. */
  readonly metricKeys: readonly (string | null)[];
  readonly interval: { readonly key: string; readonly low: string; readonly high: string };
  /** As `--resolution` takes it. Empty leaves it to the search. */
  readonly resolution: string;
  /** As `--criterion` takes it. Empty leaves it to the scenario. */
  readonly criterion: string;
}

export interface SweepState extends SweepChoices {
  /** The filter and the columns, by the sweep's id. */
  readonly tables: Readonly<Record<string, TableChoice | undefined>>;
  /** With the draft that it was found for. */
  readonly margin: (Margin & { readonly draft: Draft }) | null;
  /** The run that was last asked for, while it is being simulated in full. */
  readonly opening: Promise<Opened> | null;
}

function parseResolution(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  const gap = Number(text);
  if (gap > 0 && gap < Infinity) return gap;
  throw new InputError(
    `"Within" takes a number above 0, and not "${text}". Leave it empty for 1% of the range or less.`,
  );
}

export class SweepSlice extends Slice<SweepState> {
  protected current: SweepState = {
    mode: 'sweep',
    axes: [{ key: '', values: '' }],
    seeds: '1',
    sweepId: null,
    name: '',
    grouping: null,
    tables: {},
    metricKeys: [null, null],
    interval: { key: '', low: '', high: '' },
    resolution: '',
    criterion: '',
    margin: null,
    opening: null,
  };

  /** Counts the changes to what a margin is searched on. */
  #revision = 0;

  /** A margin does not outlive the scenario that it was found for. */
  override connect(): void {
    const { draft, platform } = this.workbench;
    this.remember('sweep-tables', ['tables']);
    const forget = (): void => {
      this.#revision++;
      this.set({ margin: null });
    };
    platform.service.on('file-changed', forget);
    draft.subscribe((now, before) => JSON.stringify(now.draft) !== JSON.stringify(before.draft) && forget());
  }

  choose(choices: Partial<SweepChoices>): void {
    this.set(choices);
  }

  chooseTable(sweepId: string, choice: TableChoice): void {
    const { tables } = this.state;
    this.set({ tables: { ...tables, [sweepId]: { ...tables[sweepId], ...choice } } });
  }

  /** Seeds that the draft would not count up to by itself are filled in as a key. */
  refill({ axes }: SweepInfo): void {
    const first = this.workbench.draft.state.check?.scenario?.seed ?? NaN;
    const { key, values } = axes.at(-1)!;
    const counted = key === 'seed' && values.length > 1 && values.every((seed, index) => seed === first + index);
    const typed = (counted ? axes.slice(0, -1) : axes).map((axis) => ({ key: axis.key, values: valuesText(axis) }));
    this.set({
      axes: typed.length > 0 ? typed : [{ key: '', values: '' }],
      seeds: String(counted ? values.length : 1),
    });
  }

  /** Sweeps the draft. An unfinished sweep is resumed, and a finished one is run again over its results. */
  start(plan: Omit<ParametersOf<'sweep.create'>, 'draft'>): Promise<void> {
    const { workbench } = this;
    return this.#run(async () => {
      const sweep = await workbench.call('sweep.create', { draft: workbench.draft.state.draft, ...plan });
      for (const warning of sweep.warnings) workbench.toast(warning, { tone: 'warning' });
      this.set({ name: '' });
      return { id: sweep.id, again: sweep.done === sweep.total };
    });
  }

  resume(id: string): Promise<void> {
    return this.#run(async () => ({ id }));
  }

  async import({ token }: FileGrant): Promise<void> {
    const { id } = await this.workbench.call('sweep.import', { file: token });
    this.set({ mode: 'sweep', sweepId: id });
    this.workbench.library.refreshQueries();
  }

  saveCsv({ id: sweepId, name }: SweepInfo): Promise<void> {
    const { workbench } = this;
    const stem = `${name} sweep`.replace(/[^\p{L}\p{N}]+/gu, '-');
    return workbench.saveWith('csv', `${stem}.csv`, (file) =>
      workbench.call('sweep.csv', { sweepId, file: file.token }),
    );
  }

  async rename(sweepId: string, name: string): Promise<void> {
    await this.workbench.call('sweep.rename', { sweepId, name });
    this.workbench.library.refreshQueries();
  }

  async delete(sweepId: string): Promise<void> {
    await this.workbench.call('sweep.delete', { sweepId });
    this.set({ tables: { ...this.state.tables, [sweepId]: undefined } });
    this.workbench.library.refreshQueries();
  }

  findMargin(): Promise<void> {
    const { key, low, high } = this.state.interval;
    const { resolution, criterion, seeds } = this.state;
    const { draft } = this.workbench.draft.state;
    const revision = this.#revision;
    return this.workbench.tasks.run('margin', async () => {
      this.set({ margin: null });
      const found = await this.workbench.call('margin.find', {
        draft,
        vary: `${key}=${low}..${high}`,
        resolution: parseResolution(resolution),
        criterion,
        seeds: parseSeeds(seeds || '1'),
      });
      if (found && revision !== this.#revision)
        throw new InputError('The scenario changed during the search. Find the margin again.');
      this.set({ margin: found && { ...found, draft } });
    });
  }

  /** Makes a run that is being saved the active one, at its worst step. The tab stays, so more can be opened. */
  async showRun(opening: Promise<Opened>): Promise<void> {
    const { library, view, layout } = this.workbench;
    const isWanted = (): boolean => this.state.opening === opening;
    this.set({ opening });
    try {
      const { runId, step } = await opening;
      await library.refresh();
      if (!isWanted()) return;
      view.openRun(runId, step);
      this.workbench.toast('The run is saved, and open at its worst step.', {
        action: { label: 'Show commands', run: () => layout.showPanel('commands') },
      });
    } finally {
      if (isWanted()) this.set({ opening: null });
    }
  }

  /** Shows the sweep that `find` gives, and runs whatever it lacks. */
  #run(find: () => Promise<{ id: string; again?: boolean }>): Promise<void> {
    return this.workbench.tasks.run('sweep', async () => {
      const { id: sweepId, again } = await find();
      this.set({ sweepId });
      const { remark } = await this.workbench.call('sweep.run', { sweepId, again });
      if (remark) this.workbench.toast(remark, { tone: 'warning' });
    });
  }
}
