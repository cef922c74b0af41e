import type { Problem } from '../../core/errors.ts';
import { withValue } from '../../core/jsonc-edit.ts';
import type { JsonPath } from '../../core/jsonc.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { DraftFile, type Draft, type DraftCheck } from '../../protocol/session.ts';
import { latestOnly, oneByOne } from './order.ts';
import { Slice } from './slice.ts';

const CHECK_INTERVAL_MS = 150;

export const EMPTY_DRAFT: Draft = {
  scenarioText: '{\n  "name": "Untitled",\n  "durationS": 20\n}\n',
  overridesText: '{\n}\n',
  scenarioFile: null,
  vehicleFile: null,
  fromRun: null,
};

interface DraftState {
  readonly draft: Draft;
  /** The run that has this very text. Null once it is edited, so that opening a run leaves it alone. Empty at first. */
  readonly ranAs: string | null;
  /** It came from a file or an example and has not run yet, so the active run is nothing to compare it with. */
  readonly unrelated: boolean;
  /** The service's verdict, which follows an edit by a moment. */
  readonly check: DraftCheck | null;
  /** The problem whose line an editor should go to next. It waits here, since that editor may not be loaded yet. */
  readonly sought: Problem | null;
}

/** The text in the editors, which the next run starts from. */
export class DraftSlice extends Slice<DraftState> {
  protected current: DraftState = { draft: EMPTY_DRAFT, ranAs: '', unrelated: false, check: null, sought: null };
  /** A draft that had run when it was held. While the editors still have it, replacing it loses nothing. */
  #held: Draft | null = null;
  readonly #enqueueCheck = latestOnly(CHECK_INTERVAL_MS);
  /** A scenario and a polaris.json may be dropped together, and each is opened into what the other left. */
  readonly #inTurn = oneByOne();

  override connect(): void {
    this.subscribe((now, before) => now.draft !== before.draft && this.recheck());
  }

  recheck(): void {
    const check = async (): Promise<void> => {
      const { draft } = this.state;
      const verdict = await this.workbench.call('draft.check', { draft });
      if (this.state.draft === draft) this.set({ check: verdict });
    };
    this.#enqueueCheck(() => this.workbench.attempt(check));
  }

  edit(changes: Partial<Draft>): void {
    this.set({ draft: { ...this.state.draft, ...changes }, ranAs: null });
  }

  /** Sets one key of the scenario, such as `['link', 'delayMs']`, and keeps the rest as written. Undefined removes it. */
  editScenario(path: JsonPath, value: unknown): void {
    this.edit({ scenarioText: withValue(this.state.draft.scenarioText, path, value) });
  }

  /** Sets one vehicle override, by its dotted key. Undefined removes it. */
  editOverride(key: string, value: number | undefined): void {
    this.edit({ overridesText: withValue(this.state.draft.overridesText, [key], value) });
  }

  /** Keeps the present text in the editors when another run is opened. */
  hold(): void {
    if (this.state.ranAs === null) return;
    this.#held = this.state.draft;
    this.set({ ranAs: null });
  }

  /** Notes that a run has begun from `draft`, unless the editors have moved on from it. */
  markRun(draft: Draft | undefined, runId: string | null): void {
    if (this.state.draft === draft) this.set({ ranAs: runId, unrelated: false });
  }

  /** Puts another draft in the editors. Text that was never run can be brought back. */
  load(draft: Draft, ranAs: string | null = null, unrelated = ranAs === null): void {
    const replaced = this.state;
    this.set({ draft, ranAs, unrelated });
    const neverRan = replaced.ranAs === null && ![this.#held, EMPTY_DRAFT].includes(replaced.draft);
    if (!neverRan || JSON.stringify(replaced.draft) === JSON.stringify(draft)) return;
    const action = { label: 'Bring it back', run: () => this.load(replaced.draft, null, replaced.unrelated) };
    this.workbench.toast('The editors held text that was never run.', { action });
  }

  /** An opened polaris.json stays the base from one scenario to the next, until the user puts it away. */
  loadOverOpenVehicle(draft: Draft): void {
    const { vehicleFile } = this.state.draft;
    this.load(vehicleFile === null ? draft : { ...draft, vehicleFile });
  }

  loadOfRun(runId: string): Promise<void> {
    return this.#inTurn(async () => this.load(await this.workbench.call('draft.ofRun', { runId }), runId));
  }

  /** A scenario replaces the draft, and a polaris.json becomes its base values. */
  openFile({ token }: Pick<FileGrant, 'token'>): Promise<void> {
    return this.#inTurn(async () => {
      const opened = await this.workbench.call('draft.open', { file: token, into: this.state.draft });
      const isVehicle = opened.vehicleFile === token;
      if (isVehicle) this.edit({ vehicleFile: token });
      else this.load(opened);
      this.workbench.layout.showPanel(isVehicle ? 'overrides' : 'scenario');
    });
  }

  /** Shows the active run's text, unless the editors hold something that was never run. */
  async followActiveRun(): Promise<void> {
    const { view } = this.workbench;
    const { runId } = view.state;
    const isDue = (): boolean => ![null, runId].includes(this.state.ranAs) && view.state.runId === runId;
    if (runId === null || !isDue()) return;
    const draft = await this.workbench.call('draft.ofRun', { runId });
    if (isDue()) this.load(draft, runId);
  }

  showProblem(problem: Problem): void {
    this.workbench.layout.showPanel(problem.file === DraftFile.overrides ? 'overrides' : 'scenario');
    this.set({ sought: problem });
  }

  problemShown(): void {
    this.set({ sought: null });
  }
}
