import type { Alignment } from '../../core/analysis/alignment.ts';
import type { CompareOptions } from '../../core/analysis/compare.ts';
import type { PolicyOutcome } from '../../core/analysis/policies.ts';
import type { Tolerances } from '../../core/analysis/tolerance.ts';
import { InputError } from '../../core/errors.ts';
import type { BaselineCheck } from '../../protocol/compare.ts';
import type { RunInfo } from '../../protocol/library.ts';
import { runLabel } from './library.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';

export interface CompareChoices {
  readonly mode: 'runs' | 'what-if' | 'baselines';
  readonly detail: 'metrics' | 'channels' | 'inputs';
  /** These three are wishes. Each gives way to a default while it is not among what is shown. */
  readonly baselineId: string | null;
  readonly focusId: string | null;
  readonly channel: string | null;
  readonly alignment: Alignment;
  readonly overlapOnly: boolean;
}

interface CompareState extends CompareChoices {
  /** Null until they are read from the store. */
  readonly tolerances: Tolerances | null;
  /** The last run that was tried under every policy. */
  readonly trial: { readonly runId: string | null; readonly outcomes: readonly PolicyOutcome[] };
  readonly checks: readonly BaselineCheck[];
  /** The tolerances have been edited since the checks began. */
  readonly retolerated: boolean;
}

/** The Compare tab's choices, and the work that the menus can start while it is hidden. */
export class CompareSlice extends Slice<CompareState> {
  protected current: CompareState = {
    mode: 'runs',
    detail: 'metrics',
    baselineId: null,
    focusId: null,
    channel: null,
    alignment: { by: 'step' },
    overlapOnly: false,
    tolerances: null,
    trial: { runId: null, outcomes: [] },
    checks: [],
    retolerated: false,
  };
  readonly #ticket = tickets();
  /** Counts the changes to the vehicle file. */
  #revision = 0;

  /** A verdict does not outlive the vehicle that it was reached with. */
  override connect(): void {
    const { draft, platform } = this.workbench;
    platform.service.on('file-changed', ({ file }) => file === draft.state.draft.vehicleFile && this.#forgetChecks());
    draft.subscribe((now, before) => {
      if (![null, before.draft.vehicleFile].includes(now.draft.vehicleFile)) this.#forgetChecks();
    });
  }

  get options(): CompareOptions | null {
    const { alignment, overlapOnly, tolerances } = this.state;
    return tolerances && { alignment, overlapOnly, tolerances };
  }

  choose(choices: Partial<CompareChoices>): void {
    this.set(choices);
  }

  /** Shows just these runs, step for step, with the first of them active. */
  against(baselineId: string, runIds: readonly string[]): void {
    this.workbench.view.arrange({ runId: runIds[0], overlayIds: [baselineId, ...runIds], ghostId: null });
    const choices = { baselineId, focusId: runIds[0], channel: null, overlapOnly: false };
    this.set({ mode: 'runs', alignment: { by: 'step' }, ...choices });
  }

  async loadTolerances(): Promise<void> {
    const isNewest = this.#ticket();
    const tolerances = await this.workbench.call('compare.tolerances', {});
    if (isNewest()) this.set({ tolerances });
  }

  async saveTolerances(tolerances: Tolerances): Promise<void> {
    if (this.#ticket()()) this.set({ tolerances });
    this.set({ retolerated: true });
    await this.workbench.call('compare.saveTolerances', { tolerances });
  }

  tryPolicies(runId: string): Promise<void> {
    return this.#showAndRun('what-if', async () => {
      const outcomes = await this.workbench.call('compare.whatIf', { runId });
      await this.workbench.library.refresh();
      this.set({ trial: { runId, outcomes } });
    });
  }

  checkBaselines(): Promise<void> {
    const { workbench } = this;
    return this.#showAndRun('baselines', async () => {
      this.#forgetChecks();
      const revision = this.#revision;
      const checks = await workbench.call('baselines.check', { vehicleFile: workbench.draft.state.draft.vehicleFile });
      await workbench.library.refresh();
      if (revision !== this.#revision) {
        throw new InputError('The vehicle file changed during the check. Re-run the baselines.');
      }
      this.set({ checks });
    });
  }

  async acceptRerun(baseline: RunInfo, rerunId: string): Promise<void> {
    await this.workbench.call('baselines.accept', { baselineId: baseline.id, rerunId });
    await this.workbench.library.refresh();
    this.workbench.toast(`The re-run is now the baseline. ${runLabel(baseline)} is kept, unpinned.`, { tone: 'good' });
  }

  #forgetChecks(): void {
    this.#revision++;
    this.set({ checks: [], retolerated: false });
  }

  #showAndRun(mode: 'what-if' | 'baselines', work: () => Promise<void>): Promise<void> {
    this.set({ mode });
    this.workbench.layout.showPanel('compare');
    return this.workbench.tasks.run(mode, work);
  }
}
